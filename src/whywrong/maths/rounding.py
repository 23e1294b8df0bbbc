"""Rounded numbers: making them, and recognising them."""

from collections.abc import Collection

from flint import arb, fmpq

from whywrong.maths.limits import MathsError
from whywrong.maths.tree import Node, decimal_places, unsigned, walk
from whywrong.maths.values import Evaluator, Point, Value, approximately, precision, rational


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
        return super().value(node if node.value is None else node.with_args(node.args))
