"""Letters and functions that a question or a working has defined."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from whywrong.maths.calculus import derivative
from whywrong.maths.limits import TooLarge, spend
from whywrong.maths.tree import (
    OPAQUE,
    PLUS_MINUS,
    UNKNOWN_FUNCTION,
    VARIABLE,
    Node,
    bare,
    div,
    rebuilt,
    substitute,
    walk,
)
from whywrong.maths.values import rational

INVERSE = "⁻¹"
_LEIBNIZ = re.compile(r"d([²³⁴]?)(\w)/d(\w).?")
_ORDERS = {"": 1, "²": 2, "³": 3, "⁴": 4}
_MAX_DEPTH = 6
_MAX_SIZE = 3_000
_MAX_NAMES = 40


def defined_name(statement: Node) -> Node | None:
    """The `u` of `u = 3x`, or the `f(x)` of `f(x) = x²`."""
    if statement.op != "rel" or statement.text not in ("=", "≈"):
        return None
    name, meaning = statement.args
    is_name = name.op == "sym" or (name.op == "apply" and all(arg.op == "sym" for arg in name.args))
    usable = not meaning.holds & (OPAQUE | PLUS_MINUS) and bare(meaning).op not in ("rel", "or", "and", "list")
    return name if is_name and usable and not any(part.text == name.text for part in walk(meaning)) else None


def is_derivative(name: str) -> bool:
    return name.endswith("'") or "/" in name


@dataclass(frozen=True, slots=True)
class Names:
    meanings: Mapping[str, tuple[tuple[str, ...], Node]] = field(default_factory=dict)
    """For each name, its parameters and what it stands for."""

    def __contains__(self, name: str) -> bool:
        return name in self.meanings

    def including(self, statements: Iterable[Node]) -> "Names":
        """These names, and those that the statements define."""
        meanings = dict(self.meanings)
        for statement in statements:
            if name := defined_name(statement):
                meanings.pop(name.text, None)
                meanings[name.text] = tuple(arg.text for arg in name.args), statement.args[1]
        return Names(dict(list(meanings.items())[-_MAX_NAMES:]))

    def without(self, names: Iterable[str]) -> "Names":
        gone = set(names)
        return Names({name: meaning for name, meaning in self.meanings.items() if name not in gone})

    def meaning(self, node: Node) -> Node:
        """The tree with every defined name replaced by what it stands for."""
        for _ in range(_MAX_DEPTH if self.meanings else 0):
            result = rebuilt(self.applied(node), VARIABLE | UNKNOWN_FUNCTION, self._replaced)
            spend(result.size)
            if result.size > _MAX_SIZE:
                raise TooLarge("it expands to something too large")
            if result == node:
                break
            node = result
        return node

    def applied(self, node: Node) -> Node:
        """The tree with `fg(x)` as f of g of x and `f⁻¹(x)` as an inverse, which the reader takes for products."""
        has_functions = any(parameters for parameters, _ in self.meanings.values())
        return rebuilt(node, VARIABLE, self._application) if has_functions else node

    def _application(self, node: Node) -> Node:
        if node.op != "mul" or node.text or node.args[1].op not in ("apply", "paren"):
            return node
        front, argument = node.args
        if front.op == "mul" and not front.text:
            inner = self._application(front.with_args((front.args[1], argument)))
            return self._application(node.with_args((front.args[0], inner))) if inner.op == "apply" else node
        inverse = front.op == "pow" and rational(front.args[1]) == -1
        name = front.args[0] if inverse else front
        if name.op != "sym" or not self.meanings.get(name.text, ((), None))[0]:
            return node
        return Node("apply", (bare(argument),), name.text + INVERSE * inverse, node.start, node.end)

    def _replaced(self, node: Node) -> Node:
        if node.op not in ("sym", "apply"):
            return node
        parameters, meaning = self.meanings.get(node.text) or self._derivative(node.text) or ((), node)
        if meaning is node:
            return node
        if node.op == "apply":
            parameters = parameters or tuple(meaning.symbols)
            if len(parameters) != len(node.args):
                return Node("mul", (Node("paren", (meaning,)), node.args[0])) if not parameters else node
            meaning = substitute(meaning, {p: _fenced(arg) for p, arg in zip(parameters, node.args, strict=True)})
        return _fenced(meaning)

    def _derivative(self, name: str) -> tuple[tuple[str, ...], Node] | None:
        """What `y'` or `dy/du` stands for, where y is defined."""
        leibniz = _LEIBNIZ.fullmatch(name)
        function = leibniz[2] if leibniz else name.rstrip("'")
        if function == name or function not in self.meanings:
            return None
        parameters, body = self.meanings[function]
        # A letter that has only been given a value is still the variable: dy/dx at x = 2.
        formulas = Names({k: v for k, v in self.meanings.items() if v[1].symbols and k != function})
        body = formulas.meaning(body)
        variable = parameters[0] if parameters else "x" if "x" in body.symbols else min(body.symbols, default="x")
        by = leibniz[3] if leibniz else variable
        for _ in range(_ORDERS[leibniz[1]] if leibniz else len(name) - len(function)):
            if by in formulas:
                body = div(derivative(body, variable), derivative(formulas.meaning(Node("sym", (), by)), variable))
            else:
                body = derivative(body, by)
        return parameters, body


def _fenced(node: Node) -> Node:
    return Node("paren", (node,)) if node.op in ("add", "neg", "div", "mixed") else node
