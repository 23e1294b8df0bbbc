"""Gradients of curves, and antiderivatives of sums of powers and standard functions."""

from whywrong.maths.calculus import derivative, with_calculus_done
from whywrong.maths.polynomials import simplified
from whywrong.maths.tree import TWO, Node, bare, call, div, mul, number, sym
from whywrong.maths.values import rational
from whywrong.questions.procedures.algebra import put_in
from whywrong.questions.procedures.common import procedure, rule

_STANDARD = (
    "sin(U) -> -cos(U)",
    "cos(U) -> sin(U)",
    "sec(U)^2 -> tan(U)",
    "sqrt(U) -> 2U^(3/2)/3",
    "a/U -> ln(U)",
    "a/U^n -> aU^(1 - n)/(1 - n) if n ≠ 1",
    "U^N -> U^(N + 1)/(N + 1) if N ≠ -1",
)


@procedure
def abscissa(place: Node) -> Node | None:
    """The x of a point, or of `x = 2`."""
    is_value = place.op == "rel" and place.text == "=" and place.args[0].text == "x"
    found = place.args[1] if is_value else place.args[0] if place.op == "tuple" else None
    return None if found is None or found.symbols else found


@procedure
def value_of_slope(slope: Node, place: Node) -> Node | None:
    return put_in(with_calculus_done(slope), sym("x"), place) if slope.symbols == {"x"} else None


@procedure
def antiderivative(integral: Node) -> Node | None:
    """Without its constant. None unless each term is a multiple of a standard function of `ax + b`."""
    body, name = bare(integral.args[0]), integral.text
    found = _of(body, name) or _of(simplified(body), name)
    return found and simplified(found)


def _of(node: Node, name: str) -> Node | None:
    node = bare(node)
    if name not in node.symbols:
        return mul(node, sym(name))
    if node.op == "sym":
        return div(mul(node, node), TWO)
    if node.op in ("add", "neg", "sub"):
        parts = [part for arg in node.args if (part := _of(arg, name))]
        return node.with_args(parts) if len(parts) == len(node.args) else None
    if node.op == "mul" and name not in node.args[0].symbols:
        return (rest := _of(node.args[1], name)) and mul(node.args[0], rest)
    if node.op == "div" and name not in node.args[1].symbols:
        return (rest := _of(node.args[0], name)) and div(rest, node.args[1])
    return _of_function(node, name)


def _of_function(node: Node, name: str) -> Node | None:
    """Each guess is differentiated, and kept if that gives a constant multiple of the function."""
    guesses = [node, *(guess for text in _STANDARD for guess in rule(text).apply(node))]
    for guess in guesses:
        if scale := rational(simplified(div(derivative(guess, name), node))):
            is_log = guess is not node and guess.text == "ln"
            return div(call("ln", call("abs", guess.args[0])) if is_log else guess, number(scale))
    return None
