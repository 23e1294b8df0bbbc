"""Rewrites written as maths, such as `a(B ± C) -> aB + C if a > 1`. docs/rules.md describes the notation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from whywrong.maths.choices import Choice
from whywrong.maths.limits import Unreadable, budget
from whywrong.maths.matching import EQUATION, WITH_VARIABLE
from whywrong.maths.reading import read_tree
from whywrong.maths.tree import Node, bare, walk

Procedure = Callable[..., Node | bool | None]
"""Takes trees and gives a tree or a truth value; None or False where it does not apply."""

_SPELLED = {"mixed": ("mixed", ""), "partOf": ("mul", "of")}


@dataclass(frozen=True, slots=True)
class Rewrite:
    pattern: Node
    result: Node
    conditions: tuple[Node, ...]


@lru_cache(maxsize=4_096)
def template(text: str) -> Node:
    with budget():  # Its own, or the first response to need a rule would pay for reading it.
        return _spelled_out(read_tree(text, Choice.PATTERN))


def _spelled_out(node: Node) -> Node:
    """`mixed(a, b/c)` and `partOf(A, B)` as the trees that a pattern has no other way to write."""
    args = tuple(map(_spelled_out, node.args))
    if node.op == "call" and node.text in _SPELLED:
        op, text = _SPELLED[node.text]
        return Node(op, args, text)
    return node.with_args(args) if args else node


@lru_cache(maxsize=4_096)
def read_pattern(text: str) -> Node:
    """Just the part of a rewrite before its arrow."""
    return bare(template(text.partition("->")[0].replace("==", EQUATION).strip()))


def read_rewrite(text: str) -> Rewrite:
    """Raises Unreadable, with the cause, where the text is not a rewrite."""
    rule, _, conditions = text.replace("==", EQUATION).partition(" if ")
    _, arrow, result = rule.partition("->")
    if not arrow:
        raise Unreadable('it has no "->" between the pattern and the result')
    tests = template(conditions.replace("not ", "¬")) if conditions else Node("list")
    rewrite = Rewrite(read_pattern(text), template(result.strip()), tests.args if tests.op == "list" else (tests,))
    bound = rewrite.pattern.symbols | {node.text for node in walk(rewrite.pattern) if node.op in WITH_VARIABLE}
    if unknown := (rewrite.result.symbols | tests.symbols) - bound:
        raise Unreadable(f"{min(unknown)} is not in its pattern")
    return rewrite


def calls(rewrite: Rewrite) -> set[str]:
    """The names of the functions that it uses."""
    trees = (rewrite.pattern, rewrite.result, *rewrite.conditions)
    return {node.text for tree in trees for node in walk(tree) if node.op == "call"}
