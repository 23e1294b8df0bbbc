"""Keys that may be wrong: ones that our own result disagrees with, or that a class's answers do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from whywrong.grading import unmarked
from whywrong.marking.answers import GivenAnswer, count_students, wrong_answers
from whywrong.maths.limits import OutOfWork, budget
from whywrong.maths.writing import to_text
from whywrong.questions import Task, read_task, written
from whywrong.records import Kind, Marking, Response, Verdict

_FEWEST_STUDENTS = 4
_MOST_ON_THE_KEY = 0.2
"""The share of a class that may give a wrong key, by making its writer's mistake or by copying."""


@dataclass(frozen=True, slots=True)
class KeyDoubt:
    reason: str
    """A sentence for the teacher."""
    may_be_right: frozenset[int] = frozenset()
    """The rows that are marked incorrect, and would be correct if the key were changed to the class's answer."""


def key_doubt(responses: Sequence[Response], markings: Sequence[Marking], rows: Sequence[int]) -> KeyDoubt | None:
    """Why the key of the question in these rows may be wrong: as the first pass found, or from the class."""
    if reason := next(filter(None, (markings[row].key_doubt for row in rows)), None):
        return KeyDoubt(reason)
    question = responses[rows[0]].question
    if len(rows) < _FEWEST_STUDENTS or not (question.key.strip() or question.solution.strip()):
        return None
    task = read_task(unmarked(question))
    return None if task.agrees else _from_the_class(task, responses, markings, rows)


def our_doubt(task: Task) -> str | None:
    """A sentence for the teacher, where our own result disagrees with their key."""
    return f"The key is {task.key}, but we make the answer {_our_answer(task)}." if task.key_in_doubt else None


def _our_answer(task: Task) -> str:
    try:
        with budget():
            return to_text(written(task, task.expected)) if task.expected else "something else"
    except OutOfWork:
        return "something else"


def _from_the_class(
    task: Task, responses: Sequence[Response], markings: Sequence[Marking], rows: Sequence[int]
) -> KeyDoubt | None:
    answering = count_students(responses, (row for row in rows if markings[row].verdict is not Verdict.BLANK))
    on_the_key = count_students(responses, (row for row in rows if markings[row].verdict is Verdict.CORRECT))
    if on_the_key > _MOST_ON_THE_KEY * answering:
        return None
    for answer in wrong_answers(responses, markings, rows)[:1]:
        faultless = count_students(responses, (row for row in answer.rows if _is_faultless(markings[row])))
        if faultless >= _FEWEST_STUDENTS and faultless > answering / 2:
            return KeyDoubt(_disagreement(task, answer, answering, on_the_key), frozenset(answer.rows))
    return None


def _is_faultless(marking: Marking) -> bool:
    """Whether no step is wrong, and neither a misconception nor stopping early accounts for the answer."""
    explained = marking.diagnosis is not None and marking.diagnosis.kind in (Kind.MISCONCEPTION, Kind.UNCLEAR)
    return marking.first_wrong_step is None and not explained


def _disagreement(task: Task, answer: GivenAnswer, answering: int, on_the_key: int) -> str:
    return (
        f"The key is {task.key}, but {answer.students} of {answering} students answered {answer.text} with no "
        f"error that we can find, and {f'only {on_the_key}' if on_the_key else 'none'} gave the key."
    )


def doubted(marking: Marking, doubt: KeyDoubt, row: int) -> Marking:
    """The marking sent for review, with no blame that rests on the key. Its verdict is still that of the key."""
    if marking.verdict is Verdict.BLANK:
        return replace(marking, key_doubt=None)
    marking = replace(marking, key_doubt=doubt.reason, needs_review=True)
    if marking.verdict in (Verdict.CORRECT, Verdict.INCORRECT):
        marking = replace(marking, reason=f"{marking.reason or 'It matches the key.'} Check the key. {doubt.reason}")
    withdrawn = marking.misconception or row in doubt.may_be_right
    return replace(marking, diagnosis=None, hint=None) if withdrawn else marking
