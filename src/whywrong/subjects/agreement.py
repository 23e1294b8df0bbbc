"""Whether two things have the same value, once their limits, derivatives and matrix arithmetic are worked out."""

from flint import acb, fmpq

from whywrong.maths.comparing import Difference, difference, worked
from whywrong.maths.infinity import is_infinite
from whywrong.maths.limits import MathsError, Undecided
from whywrong.maths.rounding import decimals, figures, is_rounding
from whywrong.maths.symbolic import with_limits_done
from whywrong.maths.tree import IMAGINARY, STRUCTURE, Node, minus, unsigned, walk
from whywrong.maths.values import evaluate, precision, rational, sign

_POSITIVE_SAMPLES = (fmpq(3, 7), fmpq(67, 7))


def worked_out(node: Node) -> Node:
    return worked(with_limits_done(node))


def disagreement(right: Node, given: Node) -> Difference | None:
    """How they differ, or None. Raises Undecided where rounding or an unspoken domain could be the cause."""
    right, given = worked_out(right), worked_out(given)
    if is_infinite(right) != is_infinite(given):
        evaluate(given if is_infinite(right) else right)
        return Difference({}, note="one of {0} and {1} is infinite and the other is not")
    found = difference(right, given)
    if found is None or is_infinite(right):
        return found
    if decimals(right) or decimals(given):
        if (right.holds | given.holds) & STRUCTURE or right.symbols | given.symbols:
            raise Undecided("its decimals may have been rounded")
        if unsigned(given).op == "num" and figures(unsigned(given)) > 2 and is_rounding(given, evaluate(right)):
            return None
        if _are_close(right, given):
            raise Undecided("it is close, but its decimals have been rounded")
    if found.point and _agree_on_a_branch(right, given):
        raise Undecided("it holds for some values of its letters, and no domain is given")
    return found


def _are_close(right: Node, given: Node) -> bool:
    with precision():
        a, b = (acb(evaluate(side, None, bool(side.holds & IMAGINARY))) for side in (right, given))
        return bool(abs(a - b) < abs(a) / 50)


def _agree_on_a_branch(right: Node, given: Node) -> bool:
    """Whether they agree where the letters are positive, as √(x²) and x do."""
    gap = minus(right, given)
    if gap.holds & STRUCTURE or not any(map(_has_branches, walk(gap))):
        return False
    for value in _POSITIVE_SAMPLES:
        try:
            if sign(gap, {name: value + fmpq(i, 11) for i, name in enumerate(sorted(gap.symbols))}) == 0:
                return True
        except MathsError:
            continue
    return False


def _has_branches(node: Node) -> bool:
    if node.op == "pow":
        return (exponent := rational(node.args[1])) is not None and exponent.q != 1
    return node.op == "call" and node.text in ("sqrt", "abs", "asin", "acos", "atan")
