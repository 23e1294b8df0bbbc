"""Limits and Taylor polynomials from power series with rational terms, and geometric sums.

These cover school work and most first limits. Each function gives None where it does not apply.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from flint import ctx, fmpq, fmpq_series

from whywrong.maths.calculus import derivative
from whywrong.maths.limits import MAX_BITS, MathsError, TooLarge, Undecided, spend
from whywrong.maths.tree import ONE, Node, bare, div, mul, number, power
from whywrong.maths.values import precision, rational

_TERMS = 32
_AT_ZERO = frozenset("exp sin cos tan sinh cosh tanh asin atan asinh atanh".split())
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh"}


@dataclass(frozen=True, slots=True)
class Series:
    """A function of a small positive t, in rising powers of t."""

    order: int
    """The power of the first term."""
    terms: tuple[fmpq, ...]
    """As many as are known. The first is not zero."""

    @property
    def end(self) -> int:
        """The first power that is not known."""
        return self.order + len(self.terms)

    def at(self, exponent: int) -> fmpq:
        return self.terms[exponent - self.order] if exponent >= self.order else fmpq(0)


class _NoSeries(Undecided):
    pass


def near(body: Node, variable: str, point: fmpq | None, side: int) -> Series | None:
    """The body at `point + side × t` or, where the point is None for infinity, at `side / t`."""
    x = _series(-1, [fmpq(side)], _TERMS) if point is None else _series(0, [point, fmpq(side)], _TERMS)
    with precision():  # For its lock: the length of FLINT's series is also one setting for the whole process.
        outer, ctx.cap = ctx.cap, _TERMS
        try:
            return _expanded(body, variable, x)
        except _NoSeries:
            return None
        finally:
            ctx.cap = outer


def _series(order: int, terms: Sequence[fmpq], known: int) -> Series:
    if any(term.height_bits() > MAX_BITS for term in terms):
        raise TooLarge("a number in it is too large")
    zeros = next((position for position, term in enumerate(terms) if term), known)
    return Series(order + zeros, (*terms, *[fmpq(0)] * known)[zeros:known])


def _from_flint(order: int, series: fmpq_series) -> Series:
    return _series(order, series.coeffs(), series.prec)


def _constant(value: fmpq) -> Series:
    return _series(0, [value], _TERMS)


def _expanded(node: Node, variable: str, x: Series) -> Series:
    spend(_TERMS)
    op = node.op
    if op == "sym" and node.text == variable:
        return x
    if (value := rational(node)) is not None:
        return _constant(value)
    if op == "pow" and bare(node.args[0]) == Node("const", (), "e"):
        return _function("exp", _expanded(node.args[1], variable, x))
    if op == "call" and node.text == "root" and len(node.args) == 2:
        return _expanded(power(node.args[0], div(ONE, node.args[1])), variable, x)
    if op not in ("add", "paren", "neg", "sub", "mul", "div", "pow", "call") or (op == "call" and node.args[1:]):
        raise _NoSeries
    first, *rest = (_expanded(arg, variable, x) for arg in node.args)
    if op == "call":
        return _function(node.text, first)
    if op == "pow" and (exponent := rational(node.args[1])) is not None:
        return _raised(first, exponent)
    if op == "pow":
        return _function("exp", _product(rest[0], _function("ln", first)))
    if op in ("mul", "div"):
        return _product(first, rest[0] if op == "mul" else _raised(rest[0], fmpq(-1)))
    return _product(_constant(fmpq(-1)), first) if op in ("neg", "sub") else reduce(_sum, rest, first)


def _sum(a: Series, b: Series) -> Series:
    powers = range(min(a.order, b.order), min(a.end, b.end))
    return _series(powers.start, [a.at(n) + b.at(n) for n in powers], len(powers))


def _product(a: Series, b: Series) -> Series:
    known = min(len(a.terms), len(b.terms))
    if not known:
        return Series(a.order + b.order, ())
    return _from_flint(a.order + b.order, fmpq_series([*a.terms], prec=known) * fmpq_series([*b.terms], prec=known))


def _raised(base: Series, exponent: fmpq) -> Series:
    order = base.order * exponent
    lead = rational(power(number(base.terms[0]), number(exponent))) if base.terms else None
    if lead is None or order.q != 1:
        raise _NoSeries
    rest = fmpq_series([term / base.terms[0] for term in base.terms], prec=len(base.terms))
    return _from_flint(int(order.p), (rest.log() * fmpq_series([exponent])).exp() * fmpq_series([lead]))


def _function(name: str, inner: Series) -> Series:
    if name == "sqrt":
        return _raised(inner, fmpq(1, 2))
    if name == "abs" and inner.terms:
        return _product(_constant(fmpq(1 if inner.terms[0] > 0 else -1)), inner)
    if name in _RECIPROCALS:
        return _raised(_function(_RECIPROCALS[name], inner), fmpq(-1))
    # At any other point, these functions or their slopes are irrational.
    fits = inner.order == 0 and inner.terms[:1] == (fmpq(1),) if name == "ln" else name in _AT_ZERO and inner.order > 0
    if not fits:
        raise _NoSeries
    known = min(inner.end, _TERMS)
    argument = fmpq_series([inner.at(n) for n in range(known)], prec=known)
    return _from_flint(0, getattr(argument, "log" if name == "ln" else name)())


def common_ratio(term: Node, index: str) -> fmpq | None:
    """What each term of a geometric series is multiplied by to give the next."""
    try:
        return rational(_ratio(term, index)) or None
    except MathsError:
        return None


def _ratio(term: Node, index: str) -> Node:
    if index not in term.symbols:
        return ONE
    if term.op in ("paren", "neg"):
        return _ratio(term.args[0], index)
    if term.op in ("mul", "div"):
        return (mul if term.op == "mul" else div)(*(_ratio(arg, index) for arg in term.args))
    if term.op == "pow" and index not in term.args[0].symbols:
        return power(term.args[0], derivative(term.args[1], index))
    raise _NoSeries
