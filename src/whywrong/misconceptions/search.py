"""Every line that right steps and one or two wrong ones lead to, within a counted budget.

The search goes in rounds, the likeliest first, and a round is worked out only when it is asked for. Nothing in it
depends on the student, so a class shares one search for each line.
"""

import threading
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import islice
from typing import TypeVar

from whywrong.maths.limits import OutOfWork, budget
from whywrong.maths.tree import Node
from whywrong.misconceptions.catalogue import Catalogue
from whywrong.misconceptions.rulebook import Change, Rulebook
from whywrong.misconceptions.signatures import Signature, bounded_signature

_Item = TypeVar("_Item")

ROUNDS = 6
"""How many right steps may come before the wrong one."""
_LINES_A_ROUND = (1, 3, 3, 2, 1, 1, 1)
_MAX_OUTCOMES = 100
"""In one round."""
_FIRST_ERRORS = 8
_MAX_SIZE = 120
_WORK = 60_000
_RIGHT_STEP = 0.7
"""How much less likely an explanation is for each right step that the student must have left unwritten."""
_SAME_AGAIN = 1.5
"""A student who holds a misconception applies it wherever it fits, so twice is likelier than once."""


@dataclass(frozen=True)
class Outcome:
    """A line that a student could reach, and how."""

    line: Node
    changes: tuple[Change, ...]
    """The wrong steps, in order."""
    weight: float
    search: "Search"

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(change.id for change in self.changes))

    @cached_property
    def signature(self) -> Signature:
        return self.search.signature(self.line) or _NO_VALUE


_NO_VALUE = Signature("no value", ())


@cache
def methods() -> Rulebook:
    steps = tomllib.loads((files(__package__) / "methods.toml").read_text("utf-8"))["steps"]
    return Rulebook(("", step) for step in steps)


class Search:
    def __init__(self, start: Node, catalogue: Catalogue, unknown: str = "", integrated_by: str = "") -> None:
        self.catalogue = catalogue
        self.unknown, self.integrated_by = unknown, integrated_by
        self.right = self.signature(start)
        self._lines = [[start] if start.size <= _MAX_SIZE else []]
        self._rounds: list[list[Outcome]] = []
        self._made: set[Change] = set()
        self._lock = threading.RLock()

    def signature(self, line: Node) -> Signature | None:
        return bounded_signature(line, self.unknown, self.integrated_by)

    def lines(self, steps: int) -> list[Node]:
        """The lines that take this many right steps to reach."""
        with self._lock:
            while len(self._lines) <= steps:
                known = {line for lines in self._lines for line in lines}
                onward = (result for line in self._lines[-1] for _, result in islice(methods().changes(line), 3))
                fresh = (line for line in _distinct(onward, known) if line.size <= _MAX_SIZE)
                self._lines.append(_within_budget(fresh, _LINES_A_ROUND[len(self._lines)]))
            return self._lines[steps]

    def round(self, steps: int) -> list[Outcome]:
        """The outcomes of one misconception, applied once or wherever it fits, after this many right steps."""
        with self._lock:
            while len(self._rounds) <= steps:
                done = len(self._rounds)
                outcomes = (outcome for line in self.lines(done) for outcome in self._from(line, _RIGHT_STEP**done))
                self._rounds.append(_within_budget(outcomes, _MAX_OUTCOMES))
            return self._rounds[steps]

    @cached_property
    def single(self) -> list[Outcome]:
        """The outcomes of every round that have a value."""
        outcomes = (outcome for steps in range(ROUNDS + 1) for outcome in self.round(steps))
        return [outcome for outcome in outcomes if outcome.signature is not _NO_VALUE]

    @cached_property
    def pairs(self) -> list[Outcome]:
        """The outcomes of a second misconception, after each of the likeliest few first ones."""
        likeliest = sorted((*self.round(0), *self.round(1)), key=lambda outcome: -outcome.weight)
        wrong = (first for first in likeliest if not (self.right and first.signature.matches(self.right)))
        outcomes = (
            Outcome(line, (*first.changes, change), first.weight * self.catalogue[change.id].weight, self)
            for first in islice(wrong, _FIRST_ERRORS)
            for change, line in self.catalogue.rulebook.changes(first.line)
            if change.id != first.changes[0].id
        )
        return _within_budget(outcomes, _MAX_OUTCOMES)

    def _from(self, line: Node, weight: float) -> Iterator[Outcome]:
        places: dict[str, dict[Node, Change]] = {}
        earlier = frozenset(self._made)
        for change, result in self.catalogue.rulebook.changes(line):
            # The same change to the same part means the same thing, whichever right steps came before it.
            if change not in earlier:
                self._made.add(change)
                first = places.setdefault(change.id, {}).setdefault(change.before, change)
                if first is not change and change.before.op == "add":
                    places[change.id][change.before] = self._twice(first)
                yield Outcome(result, (change,), weight * self.catalogue[change.id].weight, self)
        for id, changes in places.items():
            if len(changes) > 1 or not self._made.issuperset(changes.values()):
                used: list[Change] = []
                result = _everywhere(line, changes, used)
                if len(used) > 1 or not self._made.issuperset(used):
                    yield Outcome(result, tuple(used), weight * self.catalogue[id].weight * _SAME_AGAIN, self)

    def _twice(self, change: Change) -> Change:
        """One change to a sum, and then the same again to other terms of it."""
        again = (result for other, result in self.catalogue.rulebook.changes(change.after) if other.id == change.id)
        return Change(change.id, change.before, next(again, change.after))


def _everywhere(node: Node, changes: dict[Node, Change], used: list[Change]) -> Node:
    if change := changes.get(node):
        used.append(change)
        return change.after
    return node.with_args([_everywhere(arg, changes, used) for arg in node.args]) if node.args else node


def _distinct(lines: Iterable[Node], known: set[Node]) -> Iterator[Node]:
    for line in lines:
        if line not in known:
            known.add(line)
            yield line


def _within_budget(items: Iterable[_Item], most: int) -> list[_Item]:
    try:
        with budget(_WORK):
            return list(islice(items, most))
    except OutOfWork:
        return []
