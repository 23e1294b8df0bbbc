"""Derivatives and evaluation bars, worked out on the tree."""

from whywrong.maths.choices import Choice
from whywrong.maths.limits import TooLarge, Undecided, spend
from whywrong.maths.reading import read_tree
from whywrong.maths.tree import (
    CALCULUS,
    ONE,
    ZERO,
    Node,
    add,
    bare,
    call,
    div,
    minus,
    mul,
    neg,
    number,
    power,
    rebuilt,
    substitute,
)
from whywrong.maths.values import rational

_MAX_SIZE = 5_000
_SLOPES = {
    "sin": "cos(u)",
    "cos": "-sin(u)",
    "tan": "sec(u)^2",
    "sec": "sec(u)tan(u)",
    "csc": "-csc(u)cot(u)",
    "cot": "-csc(u)^2",
    "sinh": "cosh(u)",
    "cosh": "sinh(u)",
    "tanh": "sech(u)^2",
    "asin": "1/sqrt(1-u^2)",
    "acos": "-1/sqrt(1-u^2)",
    "atan": "1/(1+u^2)",
    "asinh": "1/sqrt(u^2+1)",
    "acosh": "1/sqrt(u^2-1)",
    "atanh": "1/(1-u^2)",
    "exp": "exp(u)",
    "ln": "1/u",
    "sqrt": "1/(2sqrt(u))",
    "abs": "u/abs(u)",
}


def derivative(node: Node, variable: str) -> Node:
    """The derivative, with other letters held constant."""
    spend(1)
    op, args = node.op, node.args
    if op == "integral" and len(args) == 1 and node.text == variable:
        return args[0]
    if variable not in node.symbols and not node.holds & CALCULUS:
        return ZERO
    if op == "sym":
        return ONE
    if op == "paren":
        return derivative(args[0], variable)
    if op in ("add", "neg", "sub", "percent"):
        slopes = [slope for arg in args if (slope := derivative(arg, variable)) is not ZERO]
        return ZERO if not slopes else add(*slopes) if op == "add" else node.with_args(slopes)
    if op in ("mul", "div"):
        u, v = args
        first, second = _times(derivative(u, variable), v), _times(u, derivative(v, variable))
        if op == "mul":
            return add(*[term for term in (first, second) if term is not ZERO] or [ZERO])
        if second is ZERO:
            return div(derivative(u, variable), v)
        return div(neg(second) if first is ZERO else minus(first, second), power(v, number(2)))
    if op == "pow":
        return _of_power(node, variable)
    if op == "call" and node.text == "log":
        return derivative(div(call("ln", args[0]), call("ln", args[1] if args[1:] else number(10))), variable)
    if op == "call" and node.text == "root":
        return derivative(power(args[0], div(ONE, args[1])), variable)
    if op == "call" and node.text in _SLOPES:
        outer = substitute(read_tree(_SLOPES[node.text], Choice.PATTERN), {"u": args[0]})
        return _times(derivative(args[0], variable), outer)
    if op == "integral" and len(args) == 3 and variable not in args[0].symbols - {node.text}:
        lower, upper = (_times(substitute(args[0], {node.text: end}), derivative(end, variable)) for end in args[1:])
        return minus(upper, lower)
    raise Undecided("we can't differentiate it")


def _of_power(node: Node, variable: str) -> Node:
    base, exponent = node.args
    if variable in exponent.symbols:
        is_e = bare(base).op == "const" and bare(base).text == "e"
        return _times(derivative(exponent if is_e else mul(exponent, call("ln", base)), variable), node)
    value = rational(exponent)
    lowered = power(base, minus(exponent, ONE) if value is None else number(value - 1))
    return _times(_times(exponent, derivative(base, variable)), base if value == 2 else ONE if value == 1 else lowered)


def _times(left: Node, right: Node) -> Node:
    if left is ZERO or right is ZERO:
        return ZERO
    if left.size + right.size > _MAX_SIZE:
        raise TooLarge("its derivative is too large")
    return right if left is ONE else left if right is ONE else mul(left, right)


def with_calculus_done(node: Node) -> Node:
    """The tree with each derivative and evaluation bar replaced by its result."""

    def done(part: Node) -> Node:
        if part.op == "deriv":
            if part.text not in part.args[0].symbols and bare(part.args[0]).symbols & {"y", "u", "v"}:
                raise Undecided("it differentiates a function that is not given")
            return derivative(part.args[0], part.text)
        if part.op == "bar":
            body, lower, upper = part.args
            result = minus(substitute(body, {part.text: upper}), substitute(body, {part.text: lower}))
            spend(body.size)
            if result.size > _MAX_SIZE:
                raise TooLarge("it expands to something too large")
            return result
        return part

    return rebuilt(node, CALCULUS, done)
