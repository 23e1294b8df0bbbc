"""A response as the checks of a rubric see it: its lines, their parts, and the results in them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from whywrong.grading.parts import is_subdivision, ordinal, split_label
from whywrong.grading.results import Result, results_of
from whywrong.maths.choices import Choice
from whywrong.maths.tree import Node
from whywrong.questions import Task
from whywrong.records import Marking, Response, Status, Verdict


@dataclass(frozen=True, slots=True)
class Line:
    index: int
    """0-based, among the steps and then the answer that was given apart."""
    text: str
    """Without its part's label."""
    status: Status
    part: int | None
    """Which part of the question it is in, where the script says."""
    results: tuple[Result, ...]
    unread: bool
    """Whether it holds maths that can't be read."""


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """What the question and the rubric state. A class shares one, so what follows from it is worked out once."""

    given: tuple[Result, ...]
    """What the question itself states."""
    expected: tuple[Result, ...]
    """Every result that the rubric gives marks for."""
    names: frozenset[str]
    """The names of those, of the results on the way to them, and of what is given."""
    letters: frozenset[str]
    """The letters in all of them."""


@dataclass(frozen=True, eq=False)
class Script:
    response: Response
    marking: Marking
    task: Task
    lines: tuple[Line, ...]
    """Those of one part, where an item belongs to a part."""
    every_line: tuple[Line, ...]
    known: Known
    unused: frozenset[str]
    """The letters that the rubric brings in and the script never uses, such as the C of a `+ C`."""
    invented: frozenset[str]
    """The letters that the script brings in and the rubric never uses, such as the k of a `+ k`."""

    def part(self, label: str) -> "Script":
        """The lines of one part; all of them, where the student labelled none."""
        if not label or not self._parts:
            return self
        return self._parts.get(ordinal(label) or 0) or replace(self, lines=())

    @cached_property
    def _parts(self) -> dict[int, "Script"]:
        """What comes before any label belongs to the first part."""
        numbers = {line.part or 1 for line in self.lines} if any(line.part for line in self.lines) else ()
        return {n: replace(self, lines=tuple(line for line in self.lines if (line.part or 1) == n)) for n in numbers}

    def step(self, index: int | None) -> int | None:
        """The 1-based step of a line. An answer given apart is not a step."""
        return index + 1 if index is not None and index < len(self.marking.steps) else None

    @property
    def attempted(self) -> bool:
        return any(re.search(r"[^\s\-–—_.?/]", line.text) for line in self.lines)

    @cached_property
    def results(self) -> list[Result]:
        return [result for line in self.lines for result in line.results]

    @property
    def solved(self) -> bool:
        """Whether it has one final answer, which is right, and no step that is wrong."""
        whole = len(self.lines) == len(self.every_line) and not self._parts
        return whole and self.marking.verdict is Verdict.CORRECT and self.first_wrong is None

    @cached_property
    def first_wrong(self) -> int | None:
        return next((line.index for line in self.lines if line.status is Status.WRONG), None)


def script_of(
    response: Response, marking: Marking, task: Task, expected: Iterable[Result], route: Iterable[Result]
) -> Script:
    judged = [(step.text, step.status) for step in marking.steps]
    if response.answer.strip():
        judged.append((response.answer, Status.UNCHECKED))
    labelled = [split_label(text) for text, _ in judged]
    results, unread = results_of([text for _, text in labelled], task.reading)
    by_line: dict[int, list[Result]] = {}
    for result in results:
        by_line.setdefault(result.line, []).append(result)
    parts = _part_of_each([label for label, _ in labelled])
    lines = tuple(
        Line(index, text, judged[index][1], parts[index], tuple(by_line.get(index, ())), index in unread)
        for index, (_, text) in enumerate(labelled)
    )
    known = _known(response.question.text, task.reading, tuple(expected), tuple(route))
    asked = _letters(task.pieces)
    ours, theirs = known.letters - asked, _letters(result.tree for result in results) - asked
    return Script(response, marking, task, lines, lines, known, ours - theirs, theirs - ours)


@lru_cache(maxsize=256)
def _known(question: str, reading: frozenset[Choice], expected: tuple[Result, ...], route: tuple[Result, ...]) -> Known:
    given = given_in(question, reading)
    every = (*given, *expected, *route)
    names = frozenset(result.label for result in every if result.name)
    return Known(given, expected, names, _letters(result.tree for result in every))


def _letters(trees: Iterable[Node]) -> frozenset[str]:
    return frozenset().union(*(tree.symbols for tree in trees))


@lru_cache(maxsize=2_048)
def given_in(question: str, reading: frozenset[Choice]) -> tuple[Result, ...]:
    return tuple(results_of([split_label(line)[1] for line in question.splitlines()], reading)[0])


def _part_of_each(labels: list[str]) -> list[int | None]:
    """The part of each line. A label that goes back to a part already met numbers a case, and starts no part."""
    first = next(filter(None, labels), "")
    parts: list[int | None] = []
    for label in labels:
        starts = bool(label) and not is_subdivision(label, first) and ordinal(label) not in parts
        parts.append(ordinal(label) if starts else parts[-1] if parts else None)
    return parts
