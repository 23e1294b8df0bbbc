"""Whether two expressions have the same value wherever both have one."""

from collections.abc import Iterator

from flint import fmpq

from whywrong.maths.limits import MathsError, TooLarge, Undecided, Undefined
from whywrong.maths.polynomials import Ring
from whywrong.maths.roots import around, edges, zeros
from whywrong.maths.tree import IMAGINARY, OPAQUE, UNIT, VARIABLE, Node, minus, unsigned
from whywrong.maths.units import dimension
from whywrong.maths.values import Point, rational, sign

# Small whole numbers come first, since they make the counter-example that a reader can check in their head. Whole
# numbers of each parity and order also reach expressions such as (-2)^n and sums, which have no value elsewhere.
_SAMPLES = [
    [fmpq(value) for value in row.split()]
    for row in (
        "2 3 5 7 11",
        "5 2 3 4 1",
        "3/7 2/11 9/13 4/17 5/19",
        "-3 -2 -7 -4 -5",
        "23/7 -17/11 19/5 -8/13 29/9",
        "-13/9 31/7 -4/11 27/5 -43/17",
        "67/7 47/11 37/13 89/5 14/9",
        "-2/9 -61/7 -12/5 -3/13 -33/7",
    )
]
_ENOUGH = 2
_ENOUGH_IF_SMOOTH = 5


def counter_example(left: Node, right: Node, imaginary: bool = False) -> Point | None:
    """A point at which the two differ, or None where they are equal. Raises MathsError where we can't tell."""
    holds = left.holds | right.holds
    if holds & OPAQUE:
        raise Undecided("part of it is in words or in notation that we don't know")
    if holds & UNIT and dimension(left) != dimension(right):
        return {}
    if not holds & VARIABLE:
        a, b = rational(left), rational(right)
        if a is not None and b is not None:
            return None if a == b else {}
        if "∞" in (unsigned(left).text, unsigned(right).text):
            return None if _sign_of(left) == _sign_of(right) and unsigned(left) == unsigned(right) else {}
    ring = Ring()
    try:
        top, _ = ring.difference(left, right)
        if not top and holds & VARIABLE:
            return None
        proved_different = bool(top) and ring.is_rational(top)
    except TooLarge:
        proved_different = False
    return _by_testing(minus(left, right), imaginary or bool(holds & IMAGINARY), proved_different)


def equal(left: Node, right: Node) -> bool:
    """Whether they are known to be equal."""
    try:
        return counter_example(left, right) is None
    except MathsError:
        return False


def _sign_of(node: Node) -> int:
    return 1 if node.op not in ("neg", "sub", "paren") else _sign_of(node.args[0]) * (1 if node.op == "paren" else -1)


def _by_testing(difference: Node, imaginary: bool, proved_different: bool) -> Point | None:
    names = sorted(difference.symbols)
    if not names:
        return None if sign(difference, {}, imaginary) == 0 else {}
    kinks = [] if imaginary else list(edges(difference, poles=False))
    agreed = 0
    problem: MathsError = Undecided("we found too few values at which both are defined")
    for point in _points(kinks, names):
        try:
            if sign(difference, point, imaginary) != 0:
                return point
            agreed += 1
        except Undefined:
            continue
        except Undecided as error:
            problem = error
        if agreed == _ENOUGH_IF_SMOOTH and not kinks:
            break
    if agreed < _ENOUGH or proved_different:
        raise problem
    return None


def _points(kinks: list[Node], names: list[str]) -> Iterator[Point]:
    def at(row: list[fmpq]) -> dict[str, fmpq]:
        return {name: row[i % 5] + i // 5 for i, name in enumerate(names)}

    yield from map(at, _SAMPLES)
    for row in (_SAMPLES[2], _SAMPLES[4]) if len(names) > 1 else _SAMPLES[:1]:
        for name in names:
            fixed = {other: value for other, value in at(row).items() if other != name}
            try:
                gaps = around(zeros(kinks, name, fixed))
            except Undefined:
                continue
            # Also off the whole numbers, where functions such as floor agree by accident.
            outside = [gap + fmpq(side, 7) for gap, side in zip(gaps, (-1, 1), strict=False)]
            yield from ({**fixed, name: x} for x in gaps + outside)
