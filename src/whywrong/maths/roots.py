"""Where an expression is zero. A candidate is only a candidate: callers test each one in the statement itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product

from flint import acb, arb, fmpq, fmpq_poly

from whywrong.maths.limits import MathsError, TooLarge, Undecided, spend
from whywrong.maths.polynomials import Polynomial, Ring, height, used
from whywrong.maths.tree import CALLS, ONE, VARIABLE, ZERO, Node, add, minus, walk
from whywrong.maths.values import PRECISION, Evaluator, Point, Value, approximately, is_near_zero, precision, rational
from whywrong.maths.vocabulary import TRIGONOMETRY

_MAX_DEGREE = 120
_MAX_COMBINATIONS = 300
_SAMPLES = (fmpq(3, 7), fmpq(-13, 5), fmpq(23, 3))
_GRID = sorted(
    {fmpq(4 * k + 1, 13) for k in range(-40, 40)}
    | {side * fmpq(3, 2) ** k for k in range(-9, 16) for side in (1, -1)}
    | {side * fmpq(10) ** k for k in (-12, -6, -3, 3, 4, 5, 6, 9, 12) for side in (1, -1)}
)
_BREAKS_AT_ZERO = frozenset({"abs", "sqrt", "root", "ln", "log", "sign", "floor", "ceil"})


@dataclass(frozen=True, slots=True)
class Roots:
    values: list[Value]
    complete: bool
    """False where the equation is periodic, so that they go on past the range that was scanned."""


def roots(left: Node, right: Node, variable: str, fixed: Mapping[str, fmpq], imaginary: bool = False) -> Roots:
    """The values of one variable at which two sides may be equal, with the other variables fixed."""
    ring = Ring(fixed)
    top, _ = ring.difference(left, right)
    if len(ring.nodes) == 1 and variable in ring.indices:
        return Roots(_of_polynomial(top, 0, imaginary) if top.total_degree() > 0 else [], complete=True)
    moving = {index for index, node in enumerate(ring.nodes) if variable in node.symbols}
    if moving.isdisjoint(used(top)):
        return Roots([], complete=True)
    index = ring.indices.get(variable, -1)
    for radical in sorted(ring.relations, reverse=True):
        if radical in used(top) and (radical in moving or top.degrees()[index] > 2):
            top = _resultant(top, ring.relations[radical], radical)
    present = used(top)
    if present == [index]:
        return Roots(_of_polynomial(top, index, imaginary), complete=True)
    if moving.intersection(present) == {index} and top.degrees()[index] <= 2:
        return Roots(_by_formula(top, index, ring, imaginary), complete=True)
    if top and not present:
        return Roots([], complete=True)
    if right == ZERO and left.op in ("mul", "pow"):
        # A product is zero only where a factor is, and a power only where its base is.
        factors = left.args if left.op == "mul" else left.args[:1]
        each = [roots(factor, ZERO, variable, fixed, imaginary) for factor in factors]
        return Roots([value for some in each for value in some.values], all(some.complete for some in each))
    if imaginary:
        raise Undecided("we can't solve it over the complex numbers")
    whole = minus(left, right)
    # A repeated factor may change no sign in the whole, so it is scanned by itself too.
    repeated = [ring.tree(factor) for factor, times in top.factor_squarefree()[1] if times > 1] if len(top) < 30 else []
    scanned = [whole, *(factor for factor in repeated if variable in factor.symbols)]
    return Roots([x for node in scanned for x in _by_scanning(node, variable, fixed)], complete=not is_periodic(whole))


def is_periodic(node: Node) -> bool:
    parts = walk(node) if node.holds & CALLS else ()
    return any(part.op == "call" and part.text.rstrip("°") in TRIGONOMETRY and part.symbols for part in parts)


def _resultant(a: Polynomial, b: Polynomial, index: int) -> Polynomial:
    order = int(a.degrees()[index] + b.degrees()[index])
    degree = int(a.total_degree() * b.total_degree())
    if order > 16 or degree > 2 * _MAX_DEGREE or len(a) * len(b) > 1_500 or (height(a) + height(b)) * order > 20_000:
        raise TooLarge("it is too large to solve")
    spend(len(a) * len(b) * order)
    return a.resultant(b, index)


def _of_polynomial(polynomial: Polynomial, index: int, imaginary: bool) -> list[Value]:
    """The roots of one that holds no generator but this."""
    degree = int(polynomial.total_degree())
    size = height(polynomial) if degree > 1 else 0
    if degree > _MAX_DEGREE or (degree > 1 and degree * size > 40_000):
        raise TooLarge("its degree is too high")
    coefficients = polynomial.coeffs()[::-1]
    if len(coefficients) <= degree:
        coefficients = [fmpq(0)] * (degree + 1)
        for powers, coefficient in polynomial.terms():
            coefficients[powers[index]] = coefficient
    if degree == 1:
        return [-coefficients[0] / coefficients[1]]
    found: list[Value] = []
    for factor, _ in fmpq_poly(coefficients).factor()[1]:
        if factor.degree() == 1:
            found.append(-factor[0] / factor[1])
            continue
        spend(factor.degree() ** 2 * (8 + size // 16))
        with precision(2 * PRECISION + 4 * size):
            pairs: list[Value] = factor.complex_roots()
            found += [z.real if z.imag.is_zero() else z for z, _ in pairs if imaginary or z.imag.is_zero()]
    return found


def _by_formula(polynomial: Polynomial, index: int, ring: Ring, imaginary: bool) -> list[Value]:
    """The roots of a line or a quadratic whose coefficients are irrational."""
    with precision(2 * PRECISION + 4 * height(polynomial)):
        evaluator = Evaluator(ring.fixed, imaginary)
        constants = {i: evaluator.value(ring.nodes[i]) for i in used(polynomial) if i != index}
        coefficients: list[Value] = [fmpq(0)] * 3
        for powers, coefficient in polynomial.terms():
            for i, constant in constants.items():
                coefficient = coefficient * constant ** int(powers[i])
            coefficients[powers[index]] += coefficient
        c, b, a = coefficients
        if is_near_zero(a):
            return [] if is_near_zero(b) else [-c / b]
        discriminant = b * b - 4 * a * c
        if is_near_zero(discriminant):
            return [-b / (2 * a)]
        if not imaginary and discriminant < 0:
            return []
        root = (acb if imaginary else arb)(discriminant).sqrt()
        return [(-b - root) / (2 * a), (-b + root) / (2 * a)]


def _by_scanning(node: Node, variable: str, fixed: Mapping[str, fmpq]) -> list[Value]:
    def at(x: Value) -> Value:
        spend(node.size)
        try:
            return arb(Evaluator({**fixed, variable: x}).value(node))
        except MathsError:
            return None

    names = {part.text for part in walk(node) if part.op == "call"}
    ends = [approximately(end) for end in breakpoints([node], variable, fixed)]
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
        for (a, fa), (b, fb) in pairwise((x, at(arb(x))) for x in sorted(grid)):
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


def breakpoints(trees: Sequence[Node], variable: str, fixed: Mapping[str, fmpq]) -> list[Value]:
    """The values of one variable at which any of the trees may change its formula or stop having a value."""
    return zeros([edge for tree in trees for edge in edges(tree)], variable, fixed)


def zeros(trees: Sequence[Node], variable: str, fixed: Mapping[str, fmpq]) -> list[Value]:
    moving = dict.fromkeys(tree for tree in trees if variable in tree.symbols)
    return [value for tree in moving for value in roots(tree, ZERO, variable, fixed).values]


def edges(tree: Node, poles: bool = True) -> Iterator[Node]:
    """The expressions at whose zeros the tree changes its formula or, with `poles`, is divided by zero."""
    stack = [tree]
    while stack:
        node = stack.pop()
        if not node.holds & VARIABLE:
            continue
        stack += node.args[::-1]
        if node.op == "div" and poles:
            yield node.args[1]
        elif node.op == "pow":
            exponent = rational(node.args[1])
            if exponent is None or exponent.q != 1 or (poles and exponent < 0):
                yield node.args[0]
        elif node.op == "call":
            if node.text in _BREAKS_AT_ZERO:
                yield node.args[0]
            if node.text in ("min", "max"):
                yield from (minus(a, b) for a, b in pairwise(node.args))
            elif node.text.rstrip("°") in ("asin", "acos", "acosh", "atanh", "floor", "ceil"):
                yield from (minus(node.args[0], ONE), add(node.args[0], ONE))


def around(values: Sequence[Value]) -> list[fmpq]:
    """A simple rational in each gap between the real values, and one beyond each end."""
    marks = sorted({approximately(value) for value in values if type(value) is not acb})
    if not marks:
        return []
    points = [fmpq(marks[0].ceil() - 1), fmpq(marks[-1].floor() + 1)]
    for low, high in pairwise(marks):
        if high - low > fmpq(1, 2**140) or max(low.height_bits(), high.height_bits()) < 140:
            whole = fmpq(low.floor() + 1)
            points.append(whole if whole + fmpq(1, 2**60) < high and whole - low > fmpq(1, 2**60) else (low + high) / 2)
    return points


def system_roots(
    equations: Sequence[tuple[Node, Node]], variables: Sequence[str], fixed: Mapping[str, fmpq], imaginary: bool
) -> list[Point]:
    """Candidate solutions of several equations. Variables that they leave free take sample values."""
    ring = Ring(fixed)
    polynomials = [top for left, right in equations if (top := ring.difference(left, right)[0])]
    polynomials += ring.relations.values()
    if any(node.op != "sym" and node.symbols and i not in ring.relations for i, node in enumerate(ring.nodes)):
        raise Undecided("we can't solve these equations together")
    choices = []
    for name in variables:
        index = ring.indices.get(name, -1)
        remaining = polynomials
        for other in reversed(range(len(ring.nodes))):
            if other != index and (ring.nodes[other].symbols or other in ring.relations):
                remaining = _eliminated(remaining, other)
        if any(polynomial.is_constant() for polynomial in remaining):
            return []
        single = [polynomial for polynomial in remaining if index in used(polynomial)]
        if not single:
            rest = [other for other in variables if other != name]
            samples = [sample + len(rest) for sample in _SAMPLES[: 3 if len(fixed) < 2 else 1]]
            return [point for x in samples for point in system_roots(equations, rest, {**fixed, name: x}, imaginary)]
        lowest = min(single, key=lambda polynomial: polynomial.total_degree())
        choices.append(
            roots(ring.tree(lowest), ZERO, name, fixed, imaginary).values
            if len(used(lowest)) > 1
            else _of_polynomial(lowest, index, imaginary)
        )
    points: list[Point] = []
    for values in product(*choices):
        points.append({**fixed, **dict(zip(variables, values, strict=True))})
        if len(points) > _MAX_COMBINATIONS:
            raise TooLarge("it has too many solutions")
    return points


def _eliminated(polynomials: list[Polynomial], index: int) -> list[Polynomial]:
    """Consequences of the polynomials that do not hold one generator."""
    holding = sorted((p for p in polynomials if p.degrees()[index] > 0), key=lambda p: (p.degrees()[index], len(p)))
    others = [p for p in polynomials if p.degrees()[index] <= 0]
    return others + [result for p in holding[1:] if (result := _resultant(holding[0], p, index))]
