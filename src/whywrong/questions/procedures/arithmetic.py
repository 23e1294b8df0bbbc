"""Place value, factors, multiples and estimates."""

from math import isqrt

from flint import fmpq

from whywrong.maths.limits import Undecided
from whywrong.maths.rounding import magnitude, to_figures
from whywrong.maths.tree import Node, decimal, number
from whywrong.maths.units import unit_of, without_units
from whywrong.questions.procedures.common import exact, like, procedure, size_of

_MAX_FACTORED = 10**6
_MAX_DIVIDED = 10**30
_MAX_MULTIPLES = 30


def counting_number(node: Node, most: int) -> int:
    size = exact(node)
    if size.q != 1 or not 0 < size <= most:
        raise Undecided("it is not a small counting number")
    return int(size.p)


@procedure
def is_fraction(node: Node) -> bool:
    """A whole number over a whole number."""
    return node.op == "div" and node.text == "/" and all(part.text.isdigit() for part in node.args)


@procedure
def is_division(node: Node) -> bool:
    return node.op == "div" and node.text == "÷"


@procedure
def column_of(digit: Node, numeral: Node) -> Node | None:
    """What the column is worth, where the digit stands in only one."""
    whole, _, part = numeral.text.partition(".")
    digits = whole + part
    if not digits.isdigit() or len(digit.text) != 1 or digits.count(digit.text) != 1:
        return None
    return decimal(fmpq(10) ** (len(whole) - 1 - digits.index(digit.text)))


@procedure
def divisors(node: Node) -> Node:
    size = counting_number(node, _MAX_FACTORED)
    small = [factor for factor in range(1, isqrt(size) + 1) if size % factor == 0]
    return Node("list", tuple(map(number, sorted({*small, *(size // factor for factor in small)}))))


@procedure
def counted_from(start: Node, length: Node) -> Node:
    """So many numbers, going up in ones."""
    return Node("list", tuple(number(exact(start) + step) for step in range(counting_number(length, _MAX_MULTIPLES))))


@procedure
def figure_step(node: Node, figures: Node) -> Node:
    """What the column of that significant figure is worth."""
    return decimal(fmpq(10) ** (magnitude(size_of(node)) + 1 - counting_number(figures, 50)))


@procedure
def roughly(node: Node) -> Node:
    """The calculation with each number, other than an index, rounded to one significant figure."""
    if node.op == "num":
        return decimal(to_figures(exact(node), 1))
    if node.op == "pow" or node.text == "root":
        return node.with_args((roughly(node.args[0]), node.args[1]))
    return node.with_args([roughly(arg) for arg in node.args])


@procedure
def moved_by(node: Node, step: Node, steps: Node) -> Node | None:
    """A rounded amount, moved by some part of the step that it was rounded to."""
    if unit_of(step) not in (None, unit_of(node)):
        return None
    size, gap = exact(without_units(node)), exact(without_units(step))
    return like(node, size + gap * exact(steps)) if gap > 0 and (size / gap).q == 1 else None


@procedure
def dividend(calculation: Node) -> Node:
    return calculation.args[0]


@procedure
def divisor(calculation: Node) -> Node:
    return calculation.args[1]


@procedure
def remainder_of(top: Node, bottom: Node) -> Node:
    return number(counting_number(top, _MAX_DIVIDED) % counting_number(bottom, _MAX_DIVIDED))
