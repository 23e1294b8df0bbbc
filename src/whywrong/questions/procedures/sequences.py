"""The rule of a sequence, from its first terms."""

from itertools import pairwise

from flint import fmpq

from whywrong.maths.limits import Undecided
from whywrong.maths.polynomials import simplified
from whywrong.maths.tree import ONE, TWO, Node, add, decimal, div, minus, mul, number, power, sym
from whywrong.questions.procedures.algebra import put_in
from whywrong.questions.procedures.common import entries, exact, procedure

_POSITION = sym("n")
_MAX_LISTED = 10


def _differences(values: list[fmpq]) -> list[fmpq]:
    return [b - a for a, b in pairwise(values)]


def _is_constant(values: list[fmpq]) -> bool:
    """One value shows no pattern."""
    return len(values) > 1 and len(set(values)) == 1


@procedure
def common_difference(terms: Node) -> Node | None:
    steps = _differences([exact(term) for term in entries(terms)])
    return decimal(steps[0]) if terms.op == "list" and _is_constant(steps) else None


@procedure
def second_difference(terms: Node) -> Node | None:
    """Of a quadratic sequence. 2, 3, 5, 8 is as likely to be Fibonacci's, so it has none."""
    values = [exact(term) for term in entries(terms)]
    steps = _differences(_differences(values))
    is_fibonacci = _differences(values)[1:] == values[:-2]
    return decimal(steps[0]) if _is_constant(steps) and steps[0] and not is_fibonacci else None


def _common_ratio(terms: Node) -> Node | None:
    values = [exact(term) for term in entries(terms)]
    ratios = [b / a for a, b in pairwise(values)] if all(values) else []
    return number(ratios[0]) if len(ratios) > 2 and _is_constant(ratios) and ratios[0] != 1 else None


@procedure
def rule_of(terms: Node) -> Node:
    """The nth term of a linear, geometric or quadratic sequence."""
    first, second, *_ = *entries(terms), ONE
    steps = minus(_POSITION, ONE)
    if ratio := _common_ratio(terms):
        return Node("mul", (first, power(ratio, steps)), "×")
    linear = add(first, mul(minus(second, first), steps))
    if common_difference(terms):
        return simplified(linear)
    if curve := second_difference(terms):
        return simplified(add(linear, mul(div(curve, TWO), mul(steps, minus(_POSITION, TWO)))))
    raise Undecided("its terms follow no rule that we know")


@procedure
def linear_rule(step: Node, constant: Node) -> Node:
    return simplified(add(mul(step, _POSITION), constant))


@procedure
def at_position(rule: Node, position: Node) -> Node | None:
    return put_in(rule, _POSITION, position) if rule.symbols == _POSITION.symbols else None


@procedure
def listed_terms(rule: Node, start: Node, count: Node) -> Node | None:
    size, first = exact(count), exact(start)
    if size.q != 1 or not 1 < size <= _MAX_LISTED or rule.symbols != _POSITION.symbols:
        return None
    return Node("list", tuple(put_in(rule, _POSITION, number(first + step)) for step in range(int(size.p))))
