"""Where an expression is zero. A candidate is only a candidate: callers test each one in the statement itself."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from flint import acb, arb, fmpq, fmpq_poly

from whywrong.maths.limits import TooLarge, Undecided, spend
from whywrong.maths.polynomials import Polynomial, Ring, could_be_dense, height, used
from whywrong.maths.scanning import by_scanning
from whywrong.maths.tree import CALLS, ONE, VARIABLE, ZERO, Node, add, call, minus, number, power, walk
from whywrong.maths.values import PRECISION, Evaluator, Point, Value, approximately, is_near_zero, precision, rational
from whywrong.maths.vocabulary import TRIGONOMETRY

_MAX_DEGREE = 120
_MAX_COMBINATIONS = 300
_MAX_LOGARITHM = 100
_E, _TEN = Node("const", (), "e"), number(10)
_SAMPLES = (fmpq(3, 7), fmpq(-13, 5), fmpq(23, 3))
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
    if len(present) == 1 and top.total_degree() == 1:
        (value,) = _of_polynomial(top, present[0], imaginary)
        if undone := _undone(ring.nodes[present[0]], value):
            return roots(*undone, variable, fixed)
    whole = minus(left, right)
    # A repeated factor may change no sign in the whole, so it is scanned by itself too.
    split = top.factor_squarefree()[1] if len(top) < 30 and not could_be_dense(top) else []
    repeated = [ring.tree(factor) for factor, times in split if times > 1]
    scanned = [whole, *(factor for factor in repeated if variable in factor.symbols)]
    found = [x for node in scanned for x in by_scanning(node, variable, fixed, breakpoints([node], variable, fixed))]
    return Roots(found, complete=not is_periodic(whole))


def _undone(function: Node, value: fmpq) -> tuple[Node, Node] | None:
    """The sides of `log(A) = value` or `b^A = value` with the function undone, which spares a scan."""
    if function.op == "pow":
        base, inner = function.args
        is_exponential = value > 0 and (base == _E or (base.value is not None and 0 < base.value != 1))
        return (inner, ZERO if value == 1 else call("log", number(value), base)) if is_exponential else None
    if function.op != "call" or function.text not in ("log", "ln") or abs(value) > _MAX_LOGARITHM:
        return None
    inner, base, *_ = *function.args, _E if function.text == "ln" else _TEN
    return (inner, power(base, number(value))) if base == _E or (base.value is not None and base.value > 1) else None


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
