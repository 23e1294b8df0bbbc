"""The value of a tree at a point: an exact rational where there is one, otherwise a ball that contains it."""

import threading
from collections.abc import Callable, Mapping
from functools import reduce
from math import factorial
from typing import Any
from zlib import crc32

from flint import acb, arb, ctx, fmpq, fmpz

from whywrong.maths.limits import MAX_BITS, MathsError, OutOfWork, TooLarge, Undecided, Undefined, spend
from whywrong.maths.tree import CALLS, UNIT, Node
from whywrong.maths.units import UNITS
from whywrong.maths.vocabulary import TRIGONOMETRY

Value = Any
"""An fmpq, an arb or an acb. They mix freely in arithmetic, which python-flint's own types can't express."""
Point = Mapping[str, Value]

PRECISION = 512
_CLOSED = UNIT | CALLS
"""What a tree may hold and still have one value everywhere."""
_MAX_PRECISION = 1 << 14
_MAX_TERMS = 5_000
_LARGE = 2_000
"""Bits past which one operation counts as more than one unit of work."""
_ZERO = fmpq(0)
_TINY = arb(2) ** -64
_TOO_LARGE = "a number in it is too large"
_lock = threading.RLock()


class precision:
    """Work to this many bits. FLINT keeps one precision for the whole process, so threads take turns."""

    __slots__ = ("bits", "outer")

    def __init__(self, bits: int = PRECISION) -> None:
        self.bits = min(bits, _MAX_PRECISION)

    def __enter__(self) -> None:
        _lock.acquire()
        self.outer = ctx.prec
        ctx.prec = self.bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self.outer
        _lock.release()


class _Irrational(Undecided):
    pass


def rational(node: Node, point: Point | None = None) -> fmpq | None:
    """The exact value, or None where it is irrational, undefined, too large or depends on another variable."""
    if node.value is not None:
        return node.value
    is_closed = not node.holds & ~_CLOSED
    if node.exact is not None or (point is None and not is_closed):
        return node.exact
    evaluator = Evaluator(point or {}, exact_only=True)
    try:
        value: fmpq = evaluator.value(node)
    except MathsError:
        return None
    if is_closed and not evaluator.was_charged:  # What is charged for once must be charged for every time.
        node.exact = value
    return value


def evaluate(node: Node, point: Point | None = None, imaginary: bool = False) -> Value:
    spend(node.size)
    with precision():
        return Evaluator(point or {}, imaginary).value(node)


def sign(node: Node, point: Point, imaginary: bool = False) -> int | None:
    """-1, 0 or 1; or None for a complex number that is not real.

    A ball that contains zero counts as zero only at a precision well past the sizes of all the numbers met on the
    way, so that a tiny difference is never lost beside a large one.
    """
    bits = PRECISION
    while True:
        spend(node.size * (bits // PRECISION) ** 2)
        evaluator = Evaluator(point, imaginary)
        with precision(bits):
            value = evaluator.value(node)
            if type(value) is fmpq and not evaluator.snapped:
                return (value > 0) - (value < 0)
            ball = acb(value)
            if not ball.contains(0):
                return (1 if ball.real > 0 else -1) if ball.imag.contains(0) else None
            needed = 128 + 2 * evaluator.bits
            if needed <= bits:
                if ball.rad() < _TINY:
                    return 0
                raise Undecided("its value is too close to call")
        if needed > _MAX_PRECISION:
            raise TooLarge(_TOO_LARGE)
        bits = needed


def is_near_zero(value: Value) -> bool:
    if type(value) is fmpq:
        return not value
    return bool(value.contains(0) and value.rad() < _TINY)


def approximately(value: Value) -> fmpq:
    """A rational at the centre of a real value."""
    if type(value) is fmpq:
        return value
    mantissa, exponent = value.real.mid().man_exp()
    if abs(exponent) > MAX_BITS:
        raise TooLarge(_TOO_LARGE)
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


class Evaluator:
    """Evaluates trees at one point. Use it inside `precision`."""

    __slots__ = ("bits", "exact_only", "imaginary", "point", "snapped", "was_charged")

    def __init__(self, point: Point, imaginary: bool = False, exact_only: bool = False) -> None:
        self.point = point
        self.imaginary = imaginary
        self.exact_only = exact_only
        self.bits = 0
        """The total size of the numbers met, large or small."""
        self.snapped = False
        """Whether a tiny ball was taken to be zero, so that a rational result may not be exact."""
        self.was_charged = False
        """Whether it met a number large enough to be charged for."""

    def value(self, node: Node) -> Value:
        known = node.value
        if known is not None:
            self.bits += known.height_bits()
            return known
        result = _OPERATIONS.get(node.op, _no_value)(self, node)
        if type(result) is fmpq:
            if (size := result.height_bits()) > _LARGE:
                if size > MAX_BITS:
                    raise TooLarge(_TOO_LARGE)
                self.was_charged = True
                spend(size // 256)
        elif not result.is_finite():
            raise Undefined("it has no value")
        return result

    def ball(self, value: Value) -> Value:
        if self.exact_only:
            raise _Irrational
        return acb(value) if self.imaginary else value if type(value) is arb else arb(value)

    def settled(self, node: Node) -> Value:
        """The value, with a tiny ball around zero made zero: a root or a quotient behaves differently there."""
        value = self.value(node)
        if type(value) is not fmpq and is_near_zero(value):
            self.snapped = True
            return _ZERO
        return value

    def measured(self, value: Value) -> Value:
        if type(value) is fmpq:
            self.bits += value.height_bits()
        elif value.is_finite() and not value.contains(0):
            mantissa, exponent = abs(value).mid().man_exp()
            self.bits += abs(int(exponent) + mantissa.bit_length())
        return value

    def power(self, base: Value, exponent: Value) -> Value:
        if type(base) is fmpq and not base:
            if type(exponent) is not acb and exponent > 0:
                return _ZERO
            raise Undefined("it divides by zero")
        if type(exponent) is not fmpq:
            return self.measured(self.ball(base) ** self.modest(exponent))
        if exponent.q != 1:
            return self.power(self.root(base, exponent.q), fmpq(exponent.p))
        count = exponent.p
        if type(base) is fmpq and base.height_bits() > 1 and (base.height_bits() - 1) * abs(count) > MAX_BITS:
            raise TooLarge(_TOO_LARGE)
        if count.bit_length() > 60:
            if type(base) is not fmpq or abs(base) != 1:
                raise TooLarge(_TOO_LARGE)
            count %= 2
        return self.measured(base ** int(count))

    def root(self, base: Value, index: fmpz) -> Value:
        if not self.imaginary and base < 0:
            if index % 2 == 0:
                raise Undefined("it takes the root of a negative number")
            return -self.root(-base, index)
        if type(base) is fmpq and base >= 0 and index < 64:
            candidate = fmpq(base.p.root(int(index)), base.q.root(int(index)))
            if candidate ** int(index) == base:
                return candidate
        ball = self.ball(base)
        return ball.sqrt() if index == 2 else ball ** self.ball(fmpq(1, index))

    def modest(self, value: Value) -> Value:
        """The value as a ball, if it is small enough to be an exponent or an angle."""
        ball = self.ball(value)
        if not abs(ball) < 2**40:
            raise TooLarge(_TOO_LARGE)
        return ball

    def real(self, node: Node) -> Value:
        value = self.settled(node)
        if type(value) is acb:
            if not value.imag.contains(0):
                raise Undefined("it orders complex numbers")
            return value.real
        return value

    def whole(self, node: Node) -> int:
        value = self.value(node)
        if type(value) is not fmpq or value.q != 1:
            raise Undefined("it needs a whole number")
        return int(value.p)


def _no_value(_: Evaluator, node: Node) -> Value:
    raise Undecided(
        "part of it is in words or in notation that we don't know" if node.op == "words" else "it is not a number"
    )


def _variable(evaluator: Evaluator, node: Node) -> Value:
    try:
        return evaluator.point[node.text]
    except KeyError:
        raise Undecided(f"{node.text} has no value") from None


def _constant(evaluator: Evaluator, node: Node) -> Value:
    one = evaluator.ball(1)
    if node.text == "i" and evaluator.imaginary:
        return acb(0, 1)
    if node.text not in ("π", "e"):
        raise Undecided(f"{node.text} is not a real number")
    return one * arb.pi() if node.text == "π" else one.exp()


def _add(evaluator: Evaluator, node: Node) -> Value:
    total = _ZERO
    for term in node.args:
        total = total + evaluator.value(term)
        if type(total) is fmpq and total.height_bits() > MAX_BITS:
            raise TooLarge(_TOO_LARGE)
    return total


def _divide(evaluator: Evaluator, node: Node) -> Value:
    bottom = evaluator.settled(node.args[1])
    if type(bottom) is fmpq and not bottom:
        raise Undefined("it divides by zero")
    return evaluator.value(node.args[0]) / bottom


def _unit(evaluator: Evaluator, node: Node) -> Value:
    return evaluator.ball(1) * arb.pi() / 180 if node.text == "°" else UNITS[node.text].size


def _unknown_function(evaluator: Evaluator, node: Node) -> Value:
    """A fixed function for each name, with no symmetry that would make two different uses of it agree."""
    seed = crc32(node.text.encode())
    total = fmpq(seed % 89 + 1, 97)
    for position, arg in enumerate(node.args, 2):
        x = evaluator.value(arg)
        total = total + (x + fmpq(seed % 83, 79)) * (x * x + position) / (x * x + fmpq(seed % 71 + 1, 7))
    return total


def _series(evaluator: Evaluator, node: Node) -> Value:
    first, last = evaluator.whole(node.args[1]), evaluator.whole(node.args[2])
    if last < first - 1:
        raise Undefined("its limits are the wrong way round")
    if last - first > _MAX_TERMS:
        raise TooLarge(f"it has more than {_MAX_TERMS:,} terms")
    outer = evaluator.point
    total: Value = fmpq(node.op == "prod")
    try:
        for index in range(first, last + 1):
            evaluator.point = {**outer, node.text: fmpq(index)}
            term = evaluator.value(node.args[0])
            total = total * term if node.op == "prod" else total + term
            size = total.height_bits() if type(total) is fmpq else 0
            spend(node.size + size // 256)
            if size > MAX_BITS:
                raise TooLarge(_TOO_LARGE)
    finally:
        evaluator.point = outer
    return total


def _integral(evaluator: Evaluator, node: Node) -> Value:
    if len(node.args) < 3:
        raise Undecided("an integral without limits has no single value")
    lower, upper = (acb(evaluator.ball(evaluator.value(bound))) for bound in node.args[1:])

    calls = 0

    def integrand(x: acb, analytic: bool) -> acb:
        nonlocal calls
        calls += 1
        try:
            return acb(_Analytic({**evaluator.point, node.text: x}, analytic).value(node.args[0]))
        except (MathsError, OutOfWork):  # An exception can't pass through FLINT's own loop.
            return acb("nan")

    spend(node.size * 1_000)
    with precision(112):
        result = acb.integral(integrand, lower, upper, eval_limit=8_000)
    spend(node.size * max(calls - 1_000, 0))
    if not result.rad() < _TINY:
        raise Undecided("the integral could not be worked out")
    return result if evaluator.imaginary else result.real


class _Analytic(Evaluator):
    """Evaluates on complex balls for quadrature, which must be told when a ball touches a branch cut."""

    __slots__ = ("analytic",)

    def __init__(self, point: Point, analytic: bool) -> None:
        super().__init__(point, imaginary=True)
        self.analytic = analytic

    def settled(self, node: Node) -> Value:
        return self.value(node)

    def value(self, node: Node) -> Value:
        if node.op == "call" and node.text == "abs":
            return acb(self.value(node.args[0])).real_abs(analytic=self.analytic)
        fractional = node.op == "pow" and (node.args[1].value is None or node.args[1].value.q != 1)
        if self.analytic and (fractional or (node.op == "call" and node.text not in (*TRIGONOMETRY, "exp"))):
            inner = acb(self.value(node.args[0]))
            cut = abs(inner) < 1 if node.text.startswith("a") else inner.real > 0 or not inner.imag.contains(0)
            if not cut:
                raise Undefined
        return super().value(node)


def _factorial(evaluator: Evaluator, value: Value) -> Value:
    if type(value) is not fmpq or value.q != 1:
        return evaluator.measured(evaluator.modest(value + 1).gamma())
    if value < 0:
        raise Undefined("it takes the factorial of a negative number")
    if value.p * value.p.bit_length() > MAX_BITS:
        raise TooLarge(_TOO_LARGE)
    return evaluator.measured(fmpq(factorial(int(value.p))))


def _binomial(evaluator: Evaluator, n: Node, k: Node) -> Value:
    top, chosen = evaluator.value(n), evaluator.value(k)
    if type(top) is fmpq is type(chosen) and top.q == 1 == chosen.q and top >= 0 and not 0 <= chosen <= top:
        return _ZERO
    return _factorial(evaluator, top) / _factorial(evaluator, chosen) / _factorial(evaluator, top - chosen)


def _logarithm(evaluator: Evaluator, inner: Node, base: Node | None = None) -> Value:
    x, b = evaluator.settled(inner), evaluator.settled(base) if base else fmpq(10)
    if type(x) is fmpq is type(b) and x > 0 < b != 1:
        with precision(64):
            close = float(arb(x).log() / arb(b).log()) if abs(b - 1) > fmpq(1, 99) else 0.0
        parts = next((parts for parts in range(1, 13) if abs(close * parts - round(close * parts)) < 1e-6), 1)
        guess = fmpq(round(close * parts), parts)
        if (b.height_bits() * abs(guess.p) < MAX_BITS) and b ** int(guess.p) == x ** int(guess.q):
            return guess
    return evaluator.ball(x).log() / evaluator.ball(b).log()


def _floor(evaluator: Evaluator, value: Value) -> Value:
    if type(value) is fmpq:
        return fmpq(value.floor())
    if value.rad() > _TINY:
        raise Undecided("its value is too close to call")
    evaluator.snapped = True
    return fmpq(approximately(value + value.rad() * 2).floor())


def _call(evaluator: Evaluator, node: Node) -> Value:
    name, args = node.text, node.args
    if name in _FUNCTIONS:
        function, fewest, most = _FUNCTIONS[name]
        if not fewest <= len(args) <= most:
            raise Undecided(f"{name} has the wrong number of arguments")
        return function(evaluator, *args)
    in_degrees, name = name.endswith("°"), name.rstrip("°")
    if len(args) != 1 or name not in _SMOOTH:
        raise Undecided(f"we can't work out {name}")
    angle = evaluator.modest(evaluator.value(args[0]))
    if name.startswith("a"):
        at_end = name in ("asin", "acos") and is_near_zero(abs(angle) - 1)
        result = getattr(evaluator.ball(1 if angle.real > 0 else -1) if at_end else angle, name)()
        return result * 180 / arb.pi() if in_degrees else result
    if name not in TRIGONOMETRY:
        evaluator.measured((angle * 2).exp())  # tanh(100) differs from 1 only by this much.
    result = getattr(angle * arb.pi() / 180 if in_degrees else angle, name)()
    if name in TRIGONOMETRY and result.rad() > abs(result).mid() > 1:
        raise Undefined("it has no value")
    return result


_SMOOTH = frozenset({*TRIGONOMETRY, *(name + "h" for name in TRIGONOMETRY), "exp"}).union(
    "a" + name + end for name in ("sin", "cos", "tan") for end in ("", "h")
)
_FUNCTIONS: dict[str, tuple[Callable[..., Value], int, int]] = {
    "sqrt": (lambda e, x: e.root(e.settled(x), fmpz(2)), 1, 1),
    "root": (lambda e, x, n: e.power(e.settled(x), 1 / fmpq(e.whole(n) or e.power(_ZERO, _ZERO))), 2, 2),
    "abs": (lambda e, x: abs(e.value(x)), 1, 1),
    "ln": (lambda e, x: _ZERO if (v := e.settled(x)) == 1 and type(v) is fmpq else e.ball(v).log(), 1, 1),
    "log": (_logarithm, 1, 2),
    "fact": (lambda e, x: _factorial(e, e.value(x)), 1, 1),
    "binomial": (_binomial, 2, 2),
    "floor": (lambda e, x: _floor(e, e.real(x)), 1, 1),
    "ceil": (lambda e, x: -_floor(e, -e.real(x)), 1, 1),
    "sign": (lambda e, x: fmpq(int((v := e.real(x)) > 0) - int(v < 0)), 1, 1),
    "min": (lambda e, *xs: min(map(e.real, xs)), 1, 99),
    "max": (lambda e, *xs: max(map(e.real, xs)), 1, 99),
    "gcd": (lambda e, *xs: fmpq(reduce(fmpz.gcd, (fmpz(e.whole(x)) for x in xs))), 2, 99),
    "lcm": (lambda e, *xs: fmpq(reduce(fmpz.lcm, (fmpz(e.whole(x)) for x in xs))), 2, 99),
}
_OPERATIONS: dict[str, Callable[[Evaluator, Node], Value]] = {
    "sym": _variable,
    "const": _constant,
    "unit": _unit,
    "add": _add,
    "mixed": _add,
    "neg": lambda e, node: -e.value(node.args[0]),
    "sub": lambda e, node: -e.value(node.args[0]),
    "paren": lambda e, node: e.value(node.args[0]),
    "percent": lambda e, node: e.value(node.args[0]) / 100,
    "mul": lambda e, node: e.value(node.args[0]) * e.value(node.args[1]),
    "qty": lambda e, node: e.value(node.args[0]) * e.value(node.args[1]),
    "div": _divide,
    "pow": lambda e, node: e.power(e.settled(node.args[0]), e.value(node.args[1])),
    "call": _call,
    "apply": _unknown_function,
    "sum": _series,
    "prod": _series,
    "integral": _integral,
}
FUNCTION_NAMES = frozenset({*_SMOOTH, *_FUNCTIONS, "det"})
