"""Rounded numbers: making them, and recognising them."""

from collections.abc import Collection

from flint import arb, fmpq

from whywrong.maths.limits import MathsError
from whywrong.maths.tree import Node, decimal, decimal_places, unsigned, walk
from whywrong.maths.values import Evaluator, Point, Value, approximately, precision, rational

_SCHOOL_PIS = [decimal(fmpq(pi)) for pi in ("314/100", "3142/1000", "22/7")]


def rounded(value: fmpq, step: fmpq) -> fmpq:
    """To the nearest multiple of `step`, with halves going away from zero."""
    count = (abs(value) / step + fmpq(1, 2)).floor()
    return count * step * (-1 if value < 0 else 1)


def magnitude(value: fmpq) -> int:
    """The power of ten of its first significant figure."""
    size = abs(value)
    guess = (size.p.bit_length() - size.q.bit_length()) * 30103 // 100000 + 1
    while size and fmpq(10) ** guess > size:
        guess -= 1
    return int(guess) if size else 0


def to_figures(value: fmpq, figures: int) -> fmpq:
    return rounded(value, fmpq(10) ** (magnitude(value) - figures + 1))


def places(number: Node) -> int:
    """The decimal places that a number was written with."""
    return len(number.text.partition("e")[0].rstrip("…").partition(".")[2]) if number.op == "num" else 0


def figures(number: Node) -> int:
    """The significant figures that a number was written with, counting zeros at the end of a whole number."""
    return len(number.text.partition("e")[0].rstrip("…").replace(".", "").lstrip("0"))


def is_rounding(written: Node, value: Value, cut_off: bool = True) -> bool:
    """Whether a plain number is `value` to the places shown, rounded or, if allowed, cut off."""
    number, shown = unsigned(written), rational(written)
    if number.op != "num" or shown is None or "e" in number.text:
        return False
    true, step = approximately(value), fmpq(1, 10 ** places(number))
    return rounded(true, step) == shown or (cut_off and true * shown > 0 and 0 <= abs(true) - abs(shown) < step)


def uses_school_pi(exact: Node, worked_out: Node) -> bool:
    """Whether a calculation with π comes to the number shown, with 3.14, 3.142 or 22/7 in its place."""
    shown = rational(worked_out)
    if shown is None or not any(part.text == "π" for part in walk(exact)):
        return False
    digits = places(unsigned(worked_out))
    slack = fmpq(1, 2 * 10**digits) if digits else 0
    values = (rational(_with_pi_as(exact, pi)) for pi in _SCHOOL_PIS)
    return any(value is not None and abs(value - shown) <= slack for value in values)


def _with_pi_as(node: Node, pi: Node) -> Node:
    if node.text == "π":
        return pi
    return node.with_args([_with_pi_as(arg, pi) for arg in node.args]) if node.args else node


def is_inexact(node: Node) -> bool:
    """Whether any part of a calculation has a value that a short decimal can't hold."""
    for part in walk(node):
        if not part.symbols and part.op not in ("num", "unit"):
            value = rational(part)
            if value is None or (decimal_places(value) or 0) > 3 or decimal_places(value) is None:
                return True
    return False


def decimals(node: Node) -> set[Node]:
    return {part for part in walk(node) if part.op == "num" and "." in part.text and "(" not in part.text}


def could_be_zero(node: Node, loose: Collection[Node], point: Point) -> bool:
    """Whether it could be zero if each of the `loose` numbers had been rounded or cut off."""
    try:
        with precision(64):
            return bool(arb(_Loose(point, loose).value(node)).contains(0))
    except (MathsError, TypeError):  # A complex value has no real ball.
        return False


class _Loose(Evaluator):
    __slots__ = ("loose",)

    def __init__(self, point: Point, loose: Collection[Node]) -> None:
        super().__init__(point)
        self.loose = loose

    def value(self, node: Node) -> Value:
        if node.op == "num":
            if node not in self.loose or node.value is None:
                return node.value
            step = fmpq(1, 10 ** places(node))
            return arb(node.value + step / 4, step * fmpq(749, 1000))
        return super().value(node)
