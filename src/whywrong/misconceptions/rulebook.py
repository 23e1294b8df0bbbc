"""Many rewrites, indexed so that a line is tried only against the few that fit its shape."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from whywrong.maths.matching import matches
from whywrong.maths.patterns import Rewrite, could_apply, read_pattern, read_rewrite, results
from whywrong.maths.tree import Node
from whywrong.misconceptions.procedures import PROCEDURES
from whywrong.misconceptions.procedures.substitution import SEALED
from whywrong.questions.phrases import grammar

_MAX_RESULTS = 4
_MAX_SHAPES = 20_000
_TESTS_OF_SHAPE = {
    name: PROCEDURES[name]
    for name in ("hasLetter", "isMatrix", "isMonomial", "isNumber", "isPercent", "isPlain", "isTerm")
}
"""Conditions that give the same answer for every tree of one shape."""


class Change(NamedTuple):
    """One rewrite, applied at one place."""

    id: str
    before: Node
    after: Node
    """The part that it changed, before and after."""


_Group = tuple[Node, list[tuple[str, Rewrite]]]
"""A pattern, and the rules that share it."""


class Rulebook:
    def __init__(self, rules: Iterable[tuple[str, str]]) -> None:
        self._unread: dict[str, list[tuple[str, str]]] = {}
        for id, text in rules:
            self._unread.setdefault(_function_of(text), []).append((id, text))
        self._groups = lru_cache(maxsize=None)(self._read)
        self._by_shape: dict[object, list[_Group]] = {}
        self._at = lru_cache(maxsize=4_096)(self._changes_at)

    def _read(self, function: str) -> list[tuple[Node, list[tuple[str, str]]]]:
        """The rules about one named function, or all the others, by pattern. The rest of each is read if it fits."""
        groups: dict[Node, list[tuple[str, str]]] = {}
        for id, text in self._unread.get(function, ()):
            groups.setdefault(read_pattern(text), []).append((id, text))
        return list(groups.items())

    def _fitting(self, node: Node) -> list[_Group]:
        """The rules that could apply to a tree of this shape."""
        shape = _shape(node)
        fitting = self._by_shape.get(shape)
        if fitting is None:
            fitting = []
            for pattern, texts in (*(self._groups(node.text) if node.op == "call" else ()), *self._groups("")):
                if ways := matches(pattern, node, loose=True):
                    rules = [(id, read_rewrite(text)) for id, text in texts]
                    if possible := [rule for rule in rules if could_apply(rule[1], ways, _TESTS_OF_SHAPE)]:
                        fitting.append((pattern, possible))
            if len(self._by_shape) > _MAX_SHAPES:
                self._by_shape.clear()
            self._by_shape[shape] = fitting
        return fitting

    def _changes_at(self, node: Node) -> tuple[Change, ...]:
        found = []
        for pattern, rules in self._fitting(node):
            if ways := matches(pattern, node):
                for id, rewrite in rules:
                    for result in islice(results(rewrite, ways, PROCEDURES), _MAX_RESULTS):
                        if result != node:
                            found.append(Change(id, node, result))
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
    depths = accumulate((char == "(") - (char == ")") for char in rest[:-1])
    return name if name in grammar().definitions and -1 not in depths else ""


def _shape(node: Node) -> object:
    """All that a loose match can see of a tree."""
    if not node.args:
        return node.op if node.op in ("num", "sym") else (node.op, node.text)
    return (node.op, node.text, *map(_shape, node.args))
