"""Wrong ways with the digits of a numeral."""

import re

from flint import fmpq

from whywrong.maths.limits import Undecided
from whywrong.maths.numerals import value_of
from whywrong.maths.rounding import magnitude
from whywrong.maths.tree import Node, bare, decimal, div, literal, number, unsigned
from whywrong.questions.procedures import exact, procedure, value


def numeral(text: str) -> Node:
    return literal(text, value_of(text))


def sides(node: Node) -> tuple[str, str]:
    """The digits before and after the point of a number that is not negative, as they were written."""
    node = bare(node)
    whole, _, part = (node if node.op == "num" else value(node)).text.partition(".")
    if not (whole + part).isdigit():
        raise Undecided("it is not a plain decimal")
    return whole or "0", part


@procedure
def side_by_side(left: Node, right: Node) -> Node | None:
    """4 and 5 as 45."""
    (first, part), (second, other) = sides(left), sides(right)
    return None if part or other else numeral(first + second)


@procedure
def each_side(calculation: Node) -> Node | None:
    """Worked as if the digits before and after the point were two whole numbers."""
    first, second = (arg.args[0] if arg.op == "sub" else arg for arg in calculation.args)
    (a, b), (c, d) = sides(first), sides(second)
    if not b:
        return None

    def result(left: str, right: str) -> str:
        operand = Node("sub", (numeral(right),)) if calculation.args[1].op == "sub" else numeral(right)
        return str(exact(calculation.with_args((numeral(left), operand))))

    whole, part = result(a, c), result(b, d or ("0" if calculation.op == "add" else c))
    return numeral(f"{whole}.{part}") if (whole + part).isdigit() else None


@procedure
def places_in(node: Node) -> Node:
    return number(len(sides(unsigned(node))[1]))


@procedure
def digits_of(node: Node) -> Node:
    """The whole number that is left when the point is rubbed out."""
    return number(int("".join(sides(node))))


@procedure
def after_point(node: Node) -> Node | None:
    """7 as 0.7, and 25 as 0.25."""
    whole, part = sides(node)
    return None if part else numeral(f"0.{whole}")


@procedure
def is_power_of_ten(node: Node) -> bool:
    """10, 100, 1000 and so on."""
    return node.op == "num" and node.text != "1" and node.text.rstrip("0") == "1"


@procedure
def is_multiple_of_ten(node: Node) -> bool:
    return node.op == "num" and node.text.isdigit() and node.text.endswith("0") and node.text != "0"


@procedure
def without_zeros(node: Node) -> Node | None:
    """With the zeros between its other digits closed up: 3.05 as 3.5."""
    whole, part = sides(node)
    text = f"{whole}.{part}" if part else whole
    closed = re.sub(r"(?<=[1-9])(\.?)0+(?=\.?[1-9])", r"\1", text)
    return numeral(closed) if closed != text else None


@procedure
def without_end_zeros(node: Node) -> Node | None:
    whole, part = sides(node)
    return numeral(whole.rstrip("0")) if not part and whole.endswith("0") and whole.strip("0") else None


@procedure
def count_of_zeros(node: Node) -> Node:
    """The zeros at the end of a whole number, or just after the point of a decimal."""
    whole, part = sides(node)
    return number(len(part) - len(part.lstrip("0")) if part else len(whole) - len(whole.rstrip("0")))


@procedure
def as_terminating(node: Node) -> Node | None:
    """A recurring decimal, stopped after its digits have been written once."""
    return numeral(re.sub(r"[()]", "", node.text)) if node.op == "num" and "(" in node.text else None


@procedure
def exponent_of(node: Node) -> Node | None:
    """Its power of ten in standard form."""
    return number(magnitude(size)) if (size := exact(node)) else None


@procedure
def mantissa_of(node: Node) -> Node:
    size = exact(node)
    return decimal(size / fmpq(10) ** magnitude(size))


@procedure
def digit_cancelled(top: Node, bottom: Node) -> Node | None:
    """The fraction that is left when a digit is struck out of both numbers."""
    shared = sorted(set(top.text) & set(bottom.text) & set("123456789"))
    if not shared or not all(node.text.isdigit() and len(node.text) > 1 for node in (top, bottom)):
        return None
    return div(*(numeral(node.text.replace(shared[0], "", 1)) for node in (top, bottom)))


@procedure
def as_spoken(node: Node) -> Node | None:
    """Each part of its name written in full: three thousand and five as 30005."""
    whole, part = sides(node)
    head = whole[: (len(whole) - 1) % 3 + 1] if len(whole) > 3 else whole[0]
    tail = whole[len(head) :].lstrip("0")
    return numeral(head.ljust(len(whole), "0") + tail) if tail and len(whole) > 2 and not part else None


@procedure
def one_zero_fewer(node: Node) -> Node | None:
    """With one of a run of zeros left out."""
    return numeral(node.text.replace("00", "0", 1)) if node.text.isdigit() and "00" in node.text else None


@procedure
def as_one_fraction(calculation: Node) -> Node:
    return number(exact(calculation))
