"""Every line that right steps and one or two wrong ones lead to, within a counted budget.

The search goes in rounds, the likeliest first, and a round is worked out only when it is asked for. Nothing in it
depends on the student, so a class shares one search for each line.
"""

import threading
import tomllib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property
from importlib.resources import files
from itertools import islice
from typing import TypeVar

from whywrong.maths.limits import OutOfWork, budget
from whywrong.maths.tree import Node
from whywrong.misconceptions.catalogue import Catalogue
from whywrong.misconceptions.estimates import might_match
from whywrong.misconceptions.rulebook import MAX_WORK, Change, Rulebook, placed
from whywrong.misconceptions.signatures import Signature, bounded_signature

_Item = TypeVar("_Item")

ROUNDS = 6
"""How many right steps may come before the wrong one."""
_LINES_A_ROUND = (1, 3, 3, 2, 1, 1, 1)
_MAX_OUTCOMES = 100
"""In one round."""
_FIRST_ERRORS = 8
_MAX_SIZE = 120
_RIGHT_STEP = 0.7
"""How much less likely an explanation is for each right step that the student must have left unwritten."""
_SAME_AGAIN = 1.5
"""A student who holds a misconception applies it wherever it fits, so twice is likelier than once."""


class Outcome:
    """A line that a student could reach, and how. Treat it as frozen."""

    # A plain class, as for Node. It does not hold its search, since a cycle would keep both until the collector ran.
    __slots__ = ("_letters", "_signature", "changes", "line", "weight")

    def __init__(self, line: Node, changes: tuple[Change, ...], weight: float, letters: tuple[str, str]) -> None:
        self.line = line
        self.changes = changes
        """The wrong steps, in order."""
        self.weight = weight
        self._letters = letters
        self._signature: Signature | None = None

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(change.id for change in self.changes))

    @property
    def signature(self) -> Signature:
        if self._signature is None:
            self._signature = bounded_signature(self.line, *self._letters) or _NO_VALUE
        return self._signature


_NO_VALUE = Signature("no value", ())


@cache
def methods() -> Rulebook:
    steps = tomllib.loads((files(__package__) / "methods.toml").read_text("utf-8"))["steps"]
    return Rulebook(("", step) for step in steps)


class Search:
    def __init__(self, start: Node, catalogue: Catalogue, unknown: str = "", integrated_by: str = "") -> None:
        self.catalogue = catalogue
        self.unknown, self.integrated_by = self._letters = unknown, integrated_by
        self.right = self.signature(start)
        self._lines = [[start] if start.size <= _MAX_SIZE else []]
        self._rounds: list[list[Outcome]] = []
        self._made: dict[Node, list[Change]] = {}
        """The changes of the rounds so far, by the part that they change."""
        self._lock = threading.RLock()

    def signature(self, line: Node) -> Signature | None:
        return bounded_signature(line, self.unknown, self.integrated_by)

    def filter_for(self, target: Signature, slack: float = 0.0) -> Callable[[Node], bool]:
        """A quick test that every line with this signature passes."""
        return (lambda _: True) if self.integrated_by else might_match(target, self.unknown, slack)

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
        wrong: Iterable[Outcome] = likeliest
        if right := self.right:
            might_be = self.filter_for(right)
            wrong = (first for first in likeliest if not (might_be(first.line) and first.signature.matches(right)))
        outcomes = (
            Outcome(line, (*first.changes, change), first.weight * self.catalogue[change.id].weight, self._letters)
            for first in islice(wrong, _FIRST_ERRORS)
            for change, line in self.catalogue.rulebook.changes(first.line)
            if change.id != first.changes[0].id
        )
        return _within_budget(outcomes, _MAX_OUTCOMES)

    def _from(self, line: Node, weight: float) -> Iterator[Outcome]:
        catalogue, letters = self.catalogue, self._letters
        places: dict[str, list[Change]] = {}
        counts: dict[Node, int] = {}
        for changes, path in catalogue.rulebook.sites(line):
            part = changes[0].before
            made = self._made.setdefault(part, [])
            # The same change to the same part means the same thing, whichever right steps came before it.
            earlier = made[: counts.setdefault(part, len(made))]
            for change in changes:
                if change not in earlier:
                    made.append(change)
                    places.setdefault(change.id, []).append(change)
                    yield Outcome(placed(change.after, path), (change,), weight * catalogue[change.id].weight, letters)
        for id, changes in places.items():
            if len(changes) > 1 and (again := self._again(line, changes)):
                yield Outcome(*again, weight * catalogue[id].weight * _SAME_AGAIN, letters)

    def _again(self, line: Node, changes: list[Change]) -> tuple[Node, tuple[Change, ...]] | None:
        """The line with one misconception applied wherever it fits. None where that is nothing new."""
        by_part: dict[Node, Change] = {}
        for change in changes:
            by_part.setdefault(change.before, change)
        for part, count in Counter(change.before for change in changes).items():
            if count > 1 and part.op == "add":
                by_part[part] = self._repeated(by_part[part], count - 1)
        used: list[Change] = []
        result = _everywhere(line, by_part, used) if self._is_new(by_part.values()) else line
        return (result, tuple(used)) if self._is_new(used) else None

    def _is_new(self, changes: Collection[Change]) -> bool:
        return len(changes) > 1 or any(change not in self._made[change.before] for change in changes)

    def _repeated(self, change: Change, times: int) -> Change:
        """One change to a sum, and then the same again to other terms of it."""
        after = change.after
        for _ in range(times):
            if (again := self.catalogue.rulebook.first_by(change.id, after)) is None:
                break
            after = again
        return Change(change.id, change.before, after)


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
        with budget(MAX_WORK):
            return list(islice(items, most))
    except OutOfWork:
        return []
