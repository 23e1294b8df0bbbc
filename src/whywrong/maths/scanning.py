"""The zeros of an expression that is not algebraic, found where it changes sign."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from flint import arb, fmpq

from whywrong.maths.limits import MathsError, spend
from whywrong.maths.tree import Node, walk
from whywrong.maths.values import Evaluator, Value, approximately, is_near_zero, precision
from whywrong.maths.vocabulary import TRIGONOMETRY

_GRID = sorted(
    {fmpq(4 * k + 1, 13) for k in range(-40, 40)}
    | {side * fmpq(3, 2) ** k for k in range(-9, 16) for side in (1, -1)}
    | {side * fmpq(10) ** k for k in (-12, -6, -3, 3, 4, 5, 6, 9, 12) for side in (1, -1)}
)


def by_scanning(node: Node, variable: str, fixed: Mapping[str, fmpq], breaks: Sequence[Value]) -> list[Value]:
    """`breaks` are where it may change its formula or stop having a value, so that a root may lie close by."""

    def at(x: Value) -> Value:
        spend(node.size)
        try:
            return arb(Evaluator({**fixed, variable: x}).value(node))
        except MathsError:
            return None

    names = {part.text for part in walk(node) if part.op == "call"}
    ends = [approximately(end) for end in breaks]
    grid = [*_GRID, *(end + side * fmpq(1, 10**k) for end in ends for k in (1, 3, 9) for side in (1, -1))]
    with precision(256):
        # A curve that only touches zero changes no sign, so try the places where school problems put such roots.
        likely: list[Value] = [fmpq(k) for k in range(-4, 9)]
        if any(name.endswith("°") for name in names):
            likely += [fmpq(k) for k in range(-360, 721, 90)]
            grid = [fmpq(2 * k + 1, 2) for k in range(-368, 728, 7)]
        elif names & TRIGONOMETRY:
            likely += [arb.pi() * k / 4 for k in range(-8, 17)]
            grid = [x for x in grid if abs(x) < 13]
        found = [x for x in likely if (y := at(x)) is not None and is_near_zero(y)]
        if len(found) == len(likely):
            return []
        # A root may fall on the grid itself. With that point left out, its neighbours enclose it.
        signed = ((x, y) for x in sorted(grid) if (y := at(arb(x))) is None or not y.contains(0))
        for (a, fa), (b, fb) in pairwise(signed):
            crosses = fa is not None and fb is not None and fa * fb < 0
            if (
                crosses
                and not any(a < x < b for x in found)
                and (root := _refined(at, arb(a), fa, arb(b), fb)) is not None
            ):
                found.append(root)
    return found


def _refined(at: Value, a: arb, fa: arb, b: arb, fb: arb) -> Value:
    """The root between two points, by bisection and then secants; None where the change of sign is a jump."""
    for step in range(40):
        x = ((a + b) / 2 if step < 14 else b - fb * (b - a) / (fb - fa)).mid()
        fx = at(x) if x.is_finite() else None
        if fx is None:
            return None
        if fx.contains(0) or (step > 14 and abs(x - b) < abs(x) * arb(2) ** -200):
            centre = approximately(x)
            simple = Fraction(int(centre.p), int(centre.q)).limit_denominator(10**6)
            exact = fmpq(simple.numerator, simple.denominator)
            return exact if abs(exact - centre) < fmpq(1, 2**150) else arb(x, abs(x) * arb(2) ** -180)
        if step >= 14 or fx * fb < 0:
            a, fa = b, fb
        b, fb = x, fx
    return None
