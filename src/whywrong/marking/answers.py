"""A class's wrong answers to one question, grouped by value and not by spelling."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import read, whole
from whywrong.maths.tree import Node
from whywrong.maths.values import precision
from whywrong.misconceptions.signatures import signature
from whywrong.records import Marking, Response, Verdict

_WORK = 20_000


@dataclass(frozen=True, slots=True)
class GivenAnswer:
    """One wrong value, and who gave it."""

    text: str
    """Its shortest spelling."""
    rows: tuple[int, ...]
    """0-based places in the input."""
    students: int
    """How many different students those rows come from."""


def _count_students(responses: Sequence[Response], rows: Iterable[int]) -> int:
    """A second attempt is not a second student. A row with no name is taken to be a student of its own."""
    return len({(responses[row].class_id or "", responses[row].student or row) for row in rows})


def wrong_answers(responses: Sequence[Response], markings: Sequence[Marking], rows: Iterable[int]) -> list[GivenAnswer]:
    """The different wrong answers in these rows, the most widely given first."""
    groups: defaultdict[Hashable, list[tuple[int, str]]] = defaultdict(list)
    for row in rows:
        marking = markings[row]
        if marking.verdict is Verdict.INCORRECT and marking.answer:
            value, text = meaning(marking.answer)
            groups[value].append((row, text))
    answers = []
    for group in groups.values():
        giving, spellings = zip(*group, strict=True)
        shortest = min(spellings, key=lambda text: (len(text), text))
        answers.append(GivenAnswer(shortest, giving, _count_students(responses, giving)))
    return sorted(answers, key=lambda answer: (-answer.students, answer.text))


@lru_cache(maxsize=4_096)
def meaning(answer: str) -> tuple[Hashable, str]:
    """What an answer is worth, and the part of it that says so. One with no value stands for itself."""
    try:
        with budget(_WORK), precision(96):
            result = _result(whole(read(answer)))
            found = signature(result)
    except (MathsError, OutOfWork):
        return answer, answer
    if found is None:
        return answer, answer
    value = found.kind, tuple(f"{number:.10g}" for number in found.numbers)
    return value, answer[result.start : result.end] or answer


def _result(answer: Node) -> Node:
    """`3/7` from `2/3 + 1/4 = 3/7`, while `x = 4` and `2x = 8` stay whole."""
    if answer.op != "rel" or set(answer.text.split()) != {"="}:
        return answer
    first, last = answer.args[0], answer.args[-1]
    states_an_equation = len(answer.args) == 2 and first.symbols != last.symbols
    return answer if states_an_equation else last
