"""Many rewrites, indexed so that a line is tried only against the few that fit its shape."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from whywrong.maths.patterns import Rewrite, apply, matches, read_rewrite
from whywrong.maths.tree import Node
from whywrong.misconceptions.procedures import PROCEDURES
from whywrong.misconceptions.procedures.substitution import SEALED
from whywrong.questions.phrases import grammar

_MAX_RESULTS = 4
_SHAPE_DEPTH = 7


@dataclass(frozen=True, slots=True)
class Change:
    """One rewrite, applied at one place."""

    id: str
    before: Node
    after: Node
    """The part that it changed, before and after."""


class Rulebook:
    def __init__(self, rules: Iterable[tuple[str, str]]) -> None:
        self._unread: dict[str, list[tuple[str, str]]] = {}
        for id, text in rules:
            self._unread.setdefault(_function_of(text), []).append((id, text))
        self._rewrites = lru_cache(maxsize=None)(self._read)
        self._by_shape: dict[object, list[tuple[str, Rewrite]]] = {}
        self._at = lru_cache(maxsize=4_096)(self._changes_at)

    def _read(self, function: str) -> list[tuple[str, Rewrite]]:
        """The rules about one named function, or all the others. They are read on first use, for a quick start."""
        return [(id, read_rewrite(text)) for id, text in self._unread.get(function, ())]

    def _changes_at(self, node: Node) -> tuple[Change, ...]:
        shape = _shape(node, _SHAPE_DEPTH)
        fitting = self._by_shape.get(shape)
        if fitting is None:
            named = self._rewrites(node.text) if node.op == "call" else []
            fitting = [rule for rule in (*named, *self._rewrites("")) if matches(rule[1].pattern, node, loose=True)]
            if len(self._by_shape) > 20_000:
                self._by_shape.clear()
            self._by_shape[shape] = fitting
        found = []
        for id, rewrite in fitting:
            for count, result in enumerate(apply(rewrite, node, PROCEDURES), 1):
                if result != node:
                    found.append(Change(id, node, result))
                if count == _MAX_RESULTS:
                    break
        return tuple(found)

    def changes(self, node: Node) -> Iterator[tuple[Change, Node]]:
        """Each change that a rule makes anywhere in the tree, with the whole tree that results."""
        if node.op != "paren" and node.args:
            for change in self._at(node):
                yield change, change.after
        for position, arg in enumerate(node.args):
            if arg.args and node.op != "mixed" and node.text not in SEALED:
                for change, result in self.changes(arg):
                    spliced = result.args if node.op == "add" == result.op and not result.text else (result,)
                    yield change, node.with_args((*node.args[:position], *spliced, *node.args[position + 1 :]))


def _function_of(rule: str) -> str:
    """The named quantity that a rule's whole pattern is, if it is one."""
    name, _, rest = rule.partition("->")[0].strip().partition("(")
    depths = list(accumulate((char == "(") - (char == ")") for char in rest))
    return name if name in grammar().definitions and -1 not in depths[:-1] else ""


def _shape(node: Node, depth: int) -> object:
    """All that a loose match can see of a tree."""
    if not node.args or not depth:
        return node.op if node.op in ("num", "sym") else (node.op, node.text, node.holds)
    return (node.op, node.text, *[_shape(arg, depth - 1) for arg in node.args])
