"""Infinity, and what a limit's notation says about its point and its reach."""

from typing import Final

from whywrong.maths.limits import Undefined
from whywrong.maths.tree import Node, add, unsigned
from whywrong.maths.values import rational

INFINITY: Final = Node("const", (), "∞")
SIDES_DIFFER = "its limits from the left and from the right differ"
NO_TAYLOR_SERIES = "it has no Taylor series there"


class Divergent(Undefined):
    """A limit, sum or integral that has no value, not even an infinite one."""


def is_infinite(node: Node) -> bool:
    return unsigned(node) == INFINITY


def approach(limit: Node) -> tuple[Node, list[int]]:
    """The point of a limit, and the sides that it is taken from: 1 for above and -1 for below."""
    point = limit.args[1]
    if point.op == "list":
        return point.args[0], [1 if rational(point.args[-1]) == 1 else -1]
    return point, [1, -1]


def with_reach(node: Node) -> Node:
    """`lim f(x) - x` as the limit of the whole difference, since x means nothing outside it."""
    for position, term in enumerate(node.args):
        rest = node.args[position + 1 :]
        if term.op in ("lim", "sum") and any(term.text in other.symbols for other in rest):
            return add(*node.args[:position], term.with_args([add(term.args[0], *rest), *term.args[1:]]))
    return node
