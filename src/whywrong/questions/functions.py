"""What a question asks about a function that it defines: a value, a composite, an inverse or a derivative."""

from whywrong.maths.tree import Node, bare, call, sym
from whywrong.questions.names import INVERSE, Names


def function_asked_for(asked: Node, formulas: Names) -> Node | None:
    """It stays a named quantity, still to be worked out, so that the misconceptions about it can be run."""
    asked = formulas.applied(asked)
    if derivative := _derivative(asked, formulas):
        return derivative
    if asked.op != "apply" or len(asked.args) != 1:
        return None
    name, argument = asked.text.removesuffix(INVERSE), bare(asked.args[0])
    outer = _function(name, formulas)
    if outer is None:
        return None
    if name != asked.text:
        return call("inverseAt", *outer, formulas.meaning(argument))
    inner = _function(argument.text, formulas) if argument.op == "apply" and len(argument.args) == 1 else None
    if inner and inner[1] == outer[1]:
        return call("composite", outer[0], *inner, formulas.meaning(argument.args[0]))
    return None if argument == outer[1] else call("valueAt", *outer, formulas.meaning(argument))


def _function(name: str, formulas: Names) -> tuple[Node, Node] | None:
    """Its formula and its variable."""
    parameters, body = formulas.meanings.get(name, ((), None))
    return (bare(formulas.meaning(body)), sym(parameters[0])) if body and len(parameters) == 1 else None


def _derivative(asked: Node, formulas: Names) -> Node | None:
    """`dy/dx` or `f'(x)` as the derivative of the formula."""
    leibniz = asked.op == "sym" and "/" in asked.text
    name = asked.text[1] if leibniz else asked.text.removesuffix("'")
    if name == asked.text or name not in formulas:
        return None
    body = bare(formulas.meaning(sym(name)))
    if len(body.symbols) != 1:
        return None
    (variable,) = body.symbols
    in_its_variable = asked.text[-1] == variable if leibniz else all(arg.text == variable for arg in asked.args)
    return Node("deriv", (body,), variable) if in_its_variable else None
