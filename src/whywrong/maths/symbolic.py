"""Limits, infinite sums, improper integrals and Taylor polynomials, held to a stated size.

What our own series settle never goes to SymPy, so it comes out the same whether or not that extra is installed.
"""

from flint import fmpq

from whywrong.maths import by_sympy
from whywrong.maths.infinity import (
    INFINITY,
    NO_TAYLOR_SERIES,
    SIDES_DIFFER,
    Divergent,
    approach,
    is_infinite,
    with_reach,
)
from whywrong.maths.limits import MathsError, TooLarge, Undefined
from whywrong.maths.polynomials import simplified
from whywrong.maths.series import Series, common_ratio, near
from whywrong.maths.tree import CALCULUS, Node, add, bare, minus, mul, neg, number, power, substitute, sym
from whywrong.maths.values import Point, approximately, evaluate, precision, rational

MAX_SIZE = 120
"""Nodes in one limit, sum or integral."""
MAX_NUMBER_BITS = 64
MAX_EXPONENT = 400
"""The product of the exponents and factorials that are stacked on one another."""
_TOO_LARGE = "it is too large to work out"


def with_limits_done(node: Node) -> Node:
    """The tree with each limit, infinite sum and improper integral replaced by its value, which may be ±∞."""
    if not node.holds & CALCULUS:
        return node
    if node.op == "add":
        node = with_reach(node)
    if not _is_limiting(node):
        return node.with_args([with_limits_done(arg) for arg in node.args])
    _refuse_if_large(node)
    own = _limit_by_series(node) if node.op == "lim" else _geometric_sum(node) if node.op == "sum" else None
    return own or by_sympy.value(node)


def limit(body: Node, variable: str, point: Node) -> Node:
    return with_limits_done(Node("lim", (body, point), variable))


def taylor_polynomial(function: Node, variable: str, centre: Node, degree: int) -> Node:
    request = Node("tuple", (function, centre, number(degree)), variable)
    _refuse_if_large(request)
    at = rational(centre)
    series = None if at is None else near(function, variable, at, 1)
    if at is None or series is None or series.end <= degree:
        return by_sympy.taylor_polynomial(request)
    if series.order < 0:
        raise Undefined(NO_TAYLOR_SERIES)
    x = sym(variable)
    polynomial = simplified(add(*(mul(number(series.at(n)), power(x, number(n))) for n in range(degree + 1))))
    return substitute(polynomial, {variable: Node("paren", (simplified(minus(x, centre)),))}) if at else polynomial


def _is_limiting(node: Node) -> bool:
    if node.op == "lim" or (node.op in ("sum", "bar", "integral") and any(map(is_infinite, node.args[1:]))):
        return True
    if node.op not in ("integral", "bar") or len(node.args) < 3 or node.symbols:
        return False
    try:
        for end in node.args[1:]:
            evaluate(node.args[0], {node.text: evaluate(end)})
        if node.op == "integral":
            evaluate(node)
    except MathsError:
        return True
    return False


def _limit_by_series(node: Node) -> Node | None:
    point, sides = approach(node)
    at = rational(point)
    if at is None and bare(point) not in (INFINITY, neg(INFINITY)):
        return None
    if at is None:
        sides = [1 if bare(point) == INFINITY else -1]
    values = {_at_zero(near(node.args[0], node.text, at, side)) for side in sides}
    if None in values:
        return None
    if len(values) > 1:
        raise Divergent(SIDES_DIFFER)
    return values.pop()


def _at_zero(series: Series | None) -> Node | None:
    if series is None or (series.order <= 0 and not series.terms):
        return None
    return number(series.at(0)) if series.order >= 0 else _infinity_like(series.terms[0])


def _infinity_like(value: fmpq) -> Node:
    return INFINITY if value > 0 else neg(INFINITY)


def _geometric_sum(node: Node) -> Node | None:
    term, start = node.args[0], rational(node.args[1])
    if start is None or start.q != 1 or bare(node.args[2]) != INFINITY:
        return None
    first, ratio = rational(term, {node.text: start}), common_ratio(term, node.text)
    if not first or ratio is None:
        return None
    if ratio <= -1:
        raise Divergent("its terms do not tend to zero")
    return _infinity_like(first) if ratio >= 1 else number(first / (1 - ratio))


def _refuse_if_large(node: Node) -> None:
    if node.size > MAX_SIZE:
        raise TooLarge(_TOO_LARGE)
    _growth(node, [{}])


def _growth(node: Node, points: list[Point]) -> fmpq:
    """How far its powers magnify a number at these points: one huge power is one call, and so escapes the count."""
    if node.op == "num" and node.value is not None and node.value.height_bits() > MAX_NUMBER_BITS:
        raise TooLarge(_TOO_LARGE)
    if node.text and node.op in ("lim", "sum", "integral", "bar", "tuple"):
        ends = [end.args[0] if end.op == "list" else end for end in node.args[1 : 2 if node.op == "tuple" else 3]]
        values = [value for end in ends for point in points if (value := _size(end, point)) is not None]
        moved: list[Point] = [
            {**point, node.text: sign * value} for point in points for value in values for sign in (1, -1)
        ]
        points = moved[:16]
    inner = max((_growth(arg, points or [{}]) for arg in node.args), default=fmpq(1))
    magnifying = node.args[1:] if node.op == "pow" else node.args if node.text in ("fact", "binomial") else ()
    sizes = [_size(arg, point) or 1 for arg in magnifying for point in points or [{}]]
    growth: fmpq = inner * max([fmpq(1), *sizes])
    if growth > MAX_EXPONENT:
        raise TooLarge(_TOO_LARGE)
    return growth


def _size(node: Node, point: Point) -> fmpq | None:
    """Its magnitude, with any other letter as 1; None where that is infinite."""
    try:
        with precision():
            return approximately(abs(evaluate(node, dict.fromkeys(node.symbols, fmpq(1)) | dict(point))))
    except TooLarge:
        raise
    except MathsError:
        return None
