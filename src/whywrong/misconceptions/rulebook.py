"""Many rewrites, indexed so that a line is tried only against the few that fit its shape."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from whywrong.maths.limits import budget
from whywrong.maths.matching import Match, Place, matches, places_for
from whywrong.maths.patterns import read_pattern
from whywrong.maths.remembering import remembered
from whywrong.maths.rules import Rule
from whywrong.maths.tree import Node
from whywrong.misconceptions.procedures import rule
from whywrong.misconceptions.procedures.substitution import SEALED
from whywrong.questions.phrases import grammar

MAX_WORK = 60_000
"""On the rules for one round of a search."""
_MAX_RESULTS = 4
_MAX_SHAPES = 2_000
_OF_SHAPE = frozenset(
    "hasLetter isMatrix isMonomial isNumber isPercent isPlain isReady isTerm "
    "bareAmounts leftToRight meaning sidesSwapped sumsFirst withoutBrackets".split()
)
"""Procedures that apply to every tree of one shape, or to none."""


class Change(NamedTuple):
    """One rewrite, applied at one place."""

    id: str
    before: Node
    after: Node
    """The part that it changed, before and after."""


Path = tuple[Node, int, "Path"] | None
"""Where a part stands in a tree: its parent, its position there, and where the parent stands."""


class _Group(NamedTuple):
    """The rules that share a pattern and could apply to one shape."""

    pattern: Node
    rules: list[tuple[str, Rule]]
    places: list[Place] | None
    """In a longer sum, the terms that could match."""


class Rulebook:
    def __init__(self, rules: Iterable[tuple[str, str]]) -> None:
        self._unread: dict[str, list[tuple[str, str]]] = {}
        for id, text in rules:
            self._unread.setdefault(_function_of(text), []).append((id, text))
        self._groups = lru_cache(maxsize=256)(self._read)
        self._by_shape: dict[object, list[_Group]] = {}
        self._at = remembered(self._changes_at, 1_024, MAX_WORK)

    def _read(self, op: str, function: str) -> list[tuple[Node, dict[str, list[str]]]]:
        """The patterns for one operation or named function, and each one's rules by id. Those are read if it fits."""
        groups: dict[Node, dict[str, list[str]]] = {}
        for id, text in (*(self._unread.get(function, ()) if function else ()), *self._unread.get("", ())):
            pattern = read_pattern(text)
            if pattern.op in (op, "sym") or (pattern.op, op) == ("neg", "sub"):
                groups.setdefault(pattern, {}).setdefault(id, []).append(text)
        return list(groups.items())

    def _patterns_for(self, node: Node) -> list[tuple[Node, dict[str, list[str]]]]:
        return self._groups(node.op, node.text if node.text in self._unread else "")

    def _fitting(self, node: Node) -> list[_Group]:
        """The rules that could apply to a tree of this shape."""
        fitting = []
        for pattern, by_id in self._patterns_for(node):
            ways, places = _loose_matches(pattern, node)
            rules = [(id, rule(text).for_shape(ways, _OF_SHAPE)) for id in by_id if ways for text in by_id[id]]
            if possible := [(id, one) for id, one in rules if one]:
                fitting.append(_Group(pattern, possible, places))
        return fitting

    def _changes_at(self, node: Node) -> list[Change]:
        shape = _shape(node)
        fitting = self._by_shape.get(shape)
        if fitting is None:
            if len(self._by_shape) > _MAX_SHAPES:
                self._by_shape.clear()
            with budget():  # Its own, or the first tree of each shape would pay for the rest.
                fitting = self._by_shape[shape] = self._fitting(node)
        found = []
        for pattern, rules, places in fitting:
            ways = matches(pattern, node, False, places)
            for id, one in rules if ways else ():
                made = 0
                for way in ways:
                    if result := one.result(way):
                        if result.size != node.size or result != node:
                            found.append(Change(id, node, result))
                        if (made := made + 1) == _MAX_RESULTS:
                            break
        return found

    def sites(self, tree: Node) -> Iterator[tuple[list[Change], Path]]:
        """For each part of the tree that a rule changes, outermost first: its changes, and where it stands."""
        for node, path in _parts(tree):
            if changes := self._at(node):
                yield changes, path

    def first_by(self, id: str, tree: Node) -> Node | None:
        """The tree after the first change that one misconception makes to it. No other's rules are run."""
        for node, path in _parts(tree):
            for pattern, texts in self._patterns_for(node):
                for text in texts.get(id, ()):
                    for result in islice(filter(None, map(rule(text).result, matches(pattern, node))), _MAX_RESULTS):
                        if result != node:
                            return placed(result, path)
        return None

    def changes(self, tree: Node) -> Iterator[tuple[Change, Node]]:
        """Each change that a rule makes anywhere in the tree, with the whole tree that results."""
        for changes, path in self.sites(tree):
            for change in changes:
                yield change, placed(change.after, path)


def placed(part: Node, path: Path) -> Node:
    """The whole tree, with this part at the end of the path."""
    while path:
        parent, position, path = path
        args = list(parent.args)
        args[position : position + 1] = part.args if parent.op == "add" == part.op and not part.text else (part,)
        part = Node(parent.op, tuple(args), parent.text, parent.start, parent.end)
    return part


def _parts(tree: Node) -> Iterator[tuple[Node, Path]]:
    """The operations that a rule may change, each before its operands."""
    stack: list[tuple[Node, Path]] = [(tree, None)] if tree.args else []
    while stack:
        node, path = stack.pop()
        if node.op != "paren":
            yield node, path
        if node.op != "mixed" and node.text not in SEALED:
            for position in reversed(range(len(node.args))):
                if node.args[position].args:
                    stack.append((node.args[position], (node, position, path)))


def _loose_matches(pattern: Node, node: Node) -> tuple[list[Match], list[Place] | None]:
    """With the places in a sum at which they are."""
    if pattern.op != "add":
        return matches(pattern, node, loose=True), None
    found = {place: matches(pattern, node, True, [place]) for place in places_for(pattern, node)}
    return [way for ways in found.values() for way in ways], [place for place, ways in found.items() if ways]


def _function_of(rule: str) -> str:
    """The named quantity that a rule's whole pattern is, if it is one."""
    name, _, rest = rule.partition("->")[0].strip().partition("(")
    depths = accumulate((char == "(") - (char == ")") for char in rest[:-1])
    return name if name in grammar().definitions and -1 not in depths else ""


def _shape(node: Node) -> object:
    """All that a loose match can see of a tree. A sum or an integral may hide a letter, so its own counts."""
    shape: list[object] = [node.op, node.text, not node.symbols]
    for arg in node.args:
        shape.append(arg.op if arg.op in ("num", "sym") else _shape(arg))
    return tuple(shape)
