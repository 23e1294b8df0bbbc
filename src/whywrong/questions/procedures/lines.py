"""Straight lines and vectors."""

from whywrong.maths.limits import Undecided
from whywrong.maths.polynomials import simplified
from whywrong.maths.tree import STRUCTURE, ZERO, Node, add, minus, mul, relation, substitute, sym
from whywrong.questions.procedures.algebra import coefficients, solved_for
from whywrong.questions.procedures.common import exact, procedure


@procedure
def graph(equation: Node) -> Node | None:
    """Just the formula where y is the subject, since nobody rearranges that; otherwise the equation."""
    if equation.op != "rel" or equation.text != "=":
        return None
    return equation.args[1] if equation.args[0].text == "y" and equation.args[1].symbols == {"x"} else equation


def _equation(graph: Node) -> Node:
    return graph if graph.op == "rel" else relation(sym("y"), "=", graph)


@procedure
def slope(graph: Node) -> Node:
    equation = _equation(graph)
    height = solved_for(minus(*equation.args), "y") if equation.symbols <= {"x", "y"} else None
    if height is None or (height.op == "div" and height.args[1].symbols):
        raise Undecided("it is not a line with a gradient")
    _, gradient, *curved = *coefficients(height, "x"), ZERO, ZERO
    if any(map(exact, curved)):
        raise Undecided("it is not a straight line")
    return gradient


@procedure
def on_vertical_axis(graph: Node) -> Node | None:
    """The one value of y at which x is zero."""
    equation = _equation(graph)
    is_graph = equation.symbols == {"x", "y"}
    return solved_for(substitute(minus(*equation.args), {"x": ZERO}), "y") if is_graph else None


@procedure
def on_horizontal_axis(graph: Node) -> Node | None:
    swapped = substitute(_equation(graph), {"x": sym("y"), "y": sym("x")})
    return on_vertical_axis(swapped)


@procedure
def straight_line(gradient: Node, intercept: Node) -> Node:
    return relation(sym("y"), "=", simplified(add(mul(gradient, sym("x")), intercept)))


@procedure
def components(vector: Node) -> Node | None:
    """A point, a row or a column, as a point."""
    if vector.op == "call" and vector.text == "binomial":  # LaTeX writes a column vector with \binom too.
        return Node("tuple", vector.args)
    if vector.op == "matrix" and all(len(row.args) == 1 for row in vector.args):
        return Node("tuple", tuple(row.args[0] for row in vector.args))
    return vector if vector.op == "tuple" and not any(arg.holds & STRUCTURE for arg in vector.args) else None
