"""Limits, sums, improper integrals and Taylor polynomials that our own series do not settle, by SymPy.

SymPy is an extra. It is imported on need and is given expressions built from our tree, never text. It is held to a
counted number of calls, and a limit that it finds is confirmed by ball arithmetic.
"""

import sys
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from inspect import CO_GENERATOR
from types import FrameType
from typing import Any

from flint import acb, fmpq

from whywrong.maths.infinity import (
    INFINITY,
    NO_TAYLOR_SERIES,
    SIDES_DIFFER,
    Divergent,
    approach,
    is_infinite,
    with_reach,
)
from whywrong.maths.limits import MathsError, NeedsExtra, OutOfWork, Undecided, Undefined, allowance, spend
from whywrong.maths.tree import (
    CALCULUS,
    OPAQUE,
    UNIT,
    UNKNOWN_FUNCTION,
    Node,
    add,
    bare,
    call,
    div,
    mul,
    neg,
    number,
    power,
    sym,
    unsigned,
    walk,
)
from whywrong.maths.values import evaluate, precision

MAX_CALLS = 3_000_000
"""Function calls that SymPy may make on one limit, sum or integral."""

Expression = Any
"""A SymPy expression. SymPy has no type annotations."""

_SAME_NAMES = "sin cos tan sec csc cot sinh cosh tanh sech asin acos atan asinh acosh atanh exp floor sign binomial"
_NAMES = {name: name for name in _SAME_NAMES.split()} | {"ln": "log", "abs": "Abs", "fact": "factorial"}
_OUR_NAMES = {theirs: ours for ours, theirs in _NAMES.items()}
_CALLS_A_UNIT = 10
_BEYOND_US = "we can't work it out"


class _OutOfCalls(BaseException):
    """Not an Exception, so that none of SymPy's fallbacks goes on working after it."""


def value(node: Node) -> Node:
    """The value of a limit, a sum or an integral."""
    return _remembered(_value, node)


def taylor_polynomial(request: Node) -> Node:
    """For a tuple of the function, the centre and the degree, whose text is the variable."""
    return _remembered(_taylor, request)


def _remembered(work: Callable[[Node], Node], node: Node) -> Node:
    result, calls = _attempt(work, node, min(MAX_CALLS, allowance() * _CALLS_A_UNIT))
    spend(calls // _CALLS_A_UNIT)
    if isinstance(result, MathsError):
        raise type(result)(*result.args)
    return result


@lru_cache(maxsize=1024)
def _attempt(work: Callable[[Node], Node], node: Node, most: int) -> tuple[Node | MathsError, int]:
    """The result or the reason for none, and the calls made. A class's copies of one hard limit cost one attempt."""
    if node.holds & (OPAQUE | UNKNOWN_FUNCTION | UNIT) or any(part.text.endswith("°") for part in walk(node)):
        return Undecided(_BEYOND_US), 0  # So the extra is not asked for in vain.
    try:
        import sympy  # noqa: F401  Loading it is not charged to the first expression.
    except ModuleNotFoundError:
        raise NeedsExtra from None

    calls = 0

    def count(frame: FrameType, _event: str, _argument: object) -> None:
        nonlocal calls
        calls += 1
        # An exception is lost in a generator that is being closed, and would break an import.
        if calls > most and not frame.f_code.co_flags & CO_GENERATOR:
            if frame.f_globals.get("__name__", "").startswith(("sympy", "mpmath")):
                raise _OutOfCalls

    outer = sys.gettrace()
    sys.settrace(count)
    try:
        return work(node), calls
    except MathsError as error:
        return error, calls
    except _OutOfCalls:
        return Undecided("it takes more work than the limit allows"), calls
    except OutOfWork:
        raise
    except Exception:  # SymPy gives up by raising many classes of its own, which share no narrower base.
        return Undecided(_BEYOND_US), calls
    finally:
        sys.settrace(outer)


def _value(node: Node) -> Node:
    return _tree(_expression(node, {}))


def _taylor(request: Node) -> Node:
    import sympy

    function, centre, degree = request.args
    x, step, at = sympy.Symbol(request.text, real=True), sympy.Dummy(positive=True), _expression(centre, {})
    series = sympy.series(_expression(function, {request.text: at + step}), step, 0, int(degree.text) + 1).removeO()
    if not series.is_polynomial(step):
        raise Undefined(NO_TAYLOR_SERIES)
    return _tree(series.subs(step, x - at))


def _expression(node: Node, bound: Mapping[str, Expression]) -> Expression:
    import sympy

    op = node.op
    if node.value is not None:
        return sympy.Rational(int(node.value.p), int(node.value.q))
    if op == "sym":
        return bound[node.text] if node.text in bound else sympy.Symbol(node.text, real=True)
    if op == "const" and node.text in "πei∞":
        return {"π": sympy.pi, "e": sympy.E, "i": sympy.I, "∞": sympy.oo}[node.text]
    if op in _BINDERS and len(node.args) > 1:
        return _BINDERS[op](node, bound)
    if op == "add" and (reaching := with_reach(node)) is not node:
        return _expression(reaching, bound)
    args = [_expression(arg, bound) for arg in node.args]
    if op == "deriv":
        return sympy.diff(args[0], _expression(sym(node.text), bound))
    if op == "call" and node.text in _NAMES:
        return getattr(sympy, _NAMES[node.text])(*args)
    operations: dict[str, Callable[..., Expression]] = {
        "add": sympy.Add,
        "mixed": sympy.Add,
        "paren": sympy.Add,
        "mul": sympy.Mul,
        "pow": sympy.Pow,
        "neg": lambda a: -a,
        "sub": lambda a: -a,
        "div": lambda a, b: a / b,
        "sqrt": sympy.sqrt,
        "root": sympy.real_root,
        "log": lambda a, base=10: sympy.log(a, base),
    }
    operation = operations.get(node.text if op == "call" else op)
    if operation is None:
        raise Undecided(_BEYOND_US)
    return operation(*args)


def _limit(node: Node, bound: Mapping[str, Expression]) -> Expression:
    import sympy

    body = node.args[0]
    point, sides = approach(node)
    at = _expression(point, bound)
    if at.is_infinite:
        sides = [1 if at > 0 else -1]
    # Each side becomes a limit at infinity, where SymPy's algorithm is at home and the variable has a known sign.
    far = sympy.Dummy(positive=True)
    values = set()
    for side in sides:
        samples = _samples(node, point, side)
        if samples is None:
            continue
        path = side * far if at.is_infinite else at + side / far
        along = _expression(body, {**bound, node.text: path})
        found = sympy.limit(sympy.gammasimp(along) if along.has(sympy.factorial) else along, far, sympy.oo)
        if isinstance(found, sympy.AccumBounds):
            if not _oscillates_plainly(node):
                raise Undecided(_BEYOND_US)
            raise Divergent("it oscillates, and so has no limit")
        _confirm(_tree(found), samples)
        values.add(sympy.simplify(found))
    if len(values) == 2 and sympy.Ne(*values) is sympy.true:
        raise Divergent(SIDES_DIFFER)
    if len(values) != 1:
        raise Undecided(_BEYOND_US)
    return values.pop()


def _oscillates_plainly(node: Node) -> bool:
    """SymPy's bounds may be loose, as for sin² + cos², but not where one wave stands alone and runs over the reals."""
    return sum(part == sym(node.text) for part in walk(node.args[0])) == 1 and node.text not in "nkm"


def _samples(node: Node, point: Node, side: int) -> list[acb] | None:
    """The body's values nearer and nearer to the point; None where it is not defined on that side."""
    if node.symbols or node.args[0].holds & CALCULUS:
        return []
    samples = []
    for distance in (fmpq(1, 10**2), fmpq(1, 10**4), fmpq(1, 10**10)):
        try:
            with precision():
                x = side / distance if is_infinite(point) else evaluate(point) + side * distance
                samples.append(acb(evaluate(node.args[0], {node.text: x})))
        except Undefined:
            continue
        except Undecided:
            return samples
    return samples or None


def _confirm(limit: Node, samples: list[acb]) -> None:
    """Refuse a finite limit that the samples do not close in on."""
    if len(samples) < 2 or is_infinite(limit):
        return
    with precision():
        first, last = (abs(sample - evaluate(limit)) for sample in (samples[0], samples[-1]))
        if last > 1e-3 and last > first * 0.9:
            raise Undecided("we can't confirm its limit")


def _sum(node: Node, bound: Mapping[str, Expression]) -> Expression:
    import sympy

    index = sympy.Dummy(integer=True, nonnegative=unsigned(node.args[1]) == bare(node.args[1]) or None)
    ends = [_expression(end, bound) for end in node.args[1:]]
    total = sympy.summation(_expression(node.args[0], {**bound, node.text: index}), (index, *ends))
    if isinstance(total, sympy.Piecewise) and total.free_symbols:
        total = total.args[0].expr  # A power series is compared where it converges.
    return sympy.simplify(sympy.expand_func(total))


def _integral(node: Node, bound: Mapping[str, Expression]) -> Expression:
    import sympy

    x = sympy.Dummy(real=True)
    ends = [_expression(end, bound) for end in node.args[1:]]
    return sympy.integrate(_expression(node.args[0], {**bound, node.text: x}), (x, *ends))


def _bar(node: Node, bound: Mapping[str, Expression]) -> Expression:
    lower, upper = (
        _limit(Node("lim", (node.args[0], Node("list", (end, number(side)))), node.text), bound)
        for end, side in zip(node.args[1:], (1, -1), strict=True)
    )
    return upper - lower


_BINDERS = {"lim": _limit, "sum": _sum, "integral": _integral, "bar": _bar}


def _tree(expression: Expression) -> Node:
    import sympy

    constants = {sympy.pi: "π", sympy.E: "e", sympy.I: "i", sympy.oo: "∞"}
    if expression.is_Rational:
        return number(fmpq(expression.p, expression.q))
    if expression.is_Symbol and not expression.is_Dummy:
        return sym(expression.name)
    if expression in constants:
        return Node("const", (), constants[expression])
    if expression == -sympy.oo:
        return neg(INFINITY)
    if expression.has(sympy.oo, -sympy.oo):
        raise Undecided(_BEYOND_US)
    if expression.is_Add:
        first, *rest = map(_tree, expression.as_ordered_terms())
        return add(first, *(Node("sub", term.args) if term.op == "neg" else term for term in rest))
    if expression.is_Mul:
        if expression.could_extract_minus_sign():
            return neg(_tree(-expression))
        top, bottom = sympy.fraction(expression)
        return reduce(mul, map(_tree, expression.args)) if bottom == 1 else div(_tree(top), _tree(bottom))
    if expression.is_Pow:
        base = _tree(expression.base)
        return call("sqrt", base) if expression.exp is sympy.S.Half else power(base, _tree(expression.exp))
    if expression.func.__name__ in _OUR_NAMES:
        return call(_OUR_NAMES[expression.func.__name__], *map(_tree, expression.args))
    raise Undecided(_BEYOND_US)
