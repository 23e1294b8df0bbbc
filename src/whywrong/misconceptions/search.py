"""Every line that right steps and one or two wrong ones lead to, within a counted budget."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from whywrong.maths.tree import Node
from whywrong.maths.values import precision
from whywrong.misconceptions.catalogue import Catalogue
from whywrong.misconceptions.rulebook import Change, Rulebook
from whywrong.misconceptions.signatures import Signature, signature

_MAX_LINES = 12
"""Lines reached by right steps, at each of which every rule is tried."""
_MAX_OUTCOMES = 120
_MAX_FIRST_ERRORS = 10
"""Wrong lines that a second error is looked for in."""
_MAX_SIZE = 120
_RIGHT_STEP = 0.7
"""How much less likely an explanation is for each right step that the student must have left unwritten."""
_SAME_AGAIN = 1.5
"""A student who holds a misconception applies it wherever it fits, so twice is likelier than once."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """A line that a student could reach, and how."""

    line: Node
    signature: Signature
    changes: tuple[Change, ...]
    """The wrong steps, in order."""
    weight: float

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(change.id for change in self.changes))


@cache
def methods() -> Rulebook:
    steps = tomllib.loads((files(__package__) / "methods.toml").read_text("utf-8"))["steps"]
    return Rulebook(("", step) for step in steps)


def right_lines(start: Node, limit: int = _MAX_LINES) -> dict[Node, int]:
    """The line, and those that right steps lead to, each with how many steps it takes."""
    lines = {start: 0}
    queue = [start]
    for line in queue:
        # Two ways on from each line at first and one after, so that the budget reaches the end of the usual route.
        fresh = (result for _, result in methods().changes(line) if result not in lines and result.size <= _MAX_SIZE)
        for result, _ in zip(fresh, range(3 if not lines[line] else 2 if len(lines) < limit // 2 else 1), strict=False):
            if len(lines) == limit:
                return lines
            lines[result] = lines[line] + 1
            queue.append(result)
    return lines


class Search:
    """The outcomes of one line. They do not depend on the student, so a class shares them."""

    def __init__(self, start: Node, catalogue: Catalogue, unknown: str = "", integrated_by: str = "") -> None:
        self.catalogue = catalogue
        self.reading = unknown, integrated_by
        self.lines = right_lines(start) if start.size <= _MAX_SIZE else {}
        self.right = self.signature(start)
        self.single = self._extended([(line, (), _RIGHT_STEP**steps) for line, steps in self.lines.items()])
        """The outcomes of one misconception, applied once or wherever it fits."""
        self.single += self._repeated(self.single)
        self._double: list[Outcome] | None = None

    def signature(self, line: Node) -> Signature | None:
        with precision(96):
            return signature(line, *self.reading)

    @property
    def double(self) -> list[Outcome]:
        """The outcomes of two different misconceptions. Worked out only where one does not explain the line."""
        if self._double is None:
            wrong = [o for o in self.single if not (self.right and o.signature.matches(self.right))]
            firsts = sorted(wrong, key=lambda outcome: -outcome.weight)[:_MAX_FIRST_ERRORS]
            pairs = self._extended([(outcome.line, outcome.changes, outcome.weight) for outcome in firsts])
            self._double = [outcome for outcome in pairs if len(outcome.ids) > 1]
        return self._double

    def _extended(self, starts: list[tuple[Node, tuple[Change, ...], float]]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        seen: set[tuple[str, Node]] = set()
        for line, earlier, weight in starts:
            for change, result in self.catalogue.rulebook.changes(line):
                # The same change to the same part means the same thing, whichever right steps came before it.
                key = change.id, change.after if not earlier else result
                if key in seen and not (line is starts[0][0] and not earlier):
                    continue
                seen.add(key)
                if found := self.signature(result):
                    outcomes.append(
                        Outcome(result, found, (*earlier, change), weight * self.catalogue[change.id].weight)
                    )
                if len(outcomes) == _MAX_OUTCOMES:
                    return outcomes
        return outcomes

    def _repeated(self, outcomes: list[Outcome]) -> list[Outcome]:
        places: dict[tuple[str, float], list[Outcome]] = {}
        for outcome in outcomes:
            places.setdefault((outcome.changes[0].id, outcome.weight), []).append(outcome)
        result = []
        for first, *others in places.values():
            line, changes = first.line, first.changes
            for other in others[:3]:
                wanted = other.changes[0]
                if wanted.before != first.changes[0].before:
                    line = next(
                        (whole for change, whole in self.catalogue.rulebook.changes(line) if change == wanted), line
                    )
                    changes = (*changes, wanted)
            if line is not first.line and (found := self.signature(line)):
                result.append(Outcome(line, found, changes, first.weight * _SAME_AGAIN))
        return result
