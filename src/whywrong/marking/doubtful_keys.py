"""Keys that may be wrong: ones that our own result disagrees with, or that a class's answers do."""

from dataclasses import replace

from whywrong.grading import unmarked
from whywrong.maths.limits import OutOfWork, budget
from whywrong.maths.writing import to_text
from whywrong.questions import Task, read_task, written
from whywrong.records import Kind, Marking, Question, Verdict

_FEWEST_STUDENTS = 4
_MOST_ON_THE_KEY = 0.2
"""The share of a class that may give a wrong key, by making its writer's mistake or by copying."""


def our_doubt(task: Task) -> str | None:
    """A sentence for the teacher, where our own result disagrees with their key."""
    return f"The key is {task.key}, but we make the answer {_our_answer(task)}." if task.key_in_doubt else None


def _our_answer(task: Task) -> str:
    try:
        with budget():
            return to_text(written(task, task.expected)) if task.expected else "something else"
    except OutOfWork:
        return "something else"


def unconfirmed_key(question: Question) -> str | None:
    """The teacher's key, unless our own result confirms it."""
    if not (question.key.strip() or question.solution.strip()):
        return None
    task = read_task(unmarked(question))
    return None if task.agrees else task.key


def class_doubt(key: str, answer: str, giving: int, faultless: int, answering: int, on_the_key: int) -> str | None:
    """A sentence for the teacher, where the class's commonest wrong answer may be the right one. All count students."""
    if on_the_key > _MOST_ON_THE_KEY * answering or faultless < _FEWEST_STUDENTS or faultless <= answering / 2:
        return None
    return (
        f"The key is {key}, but {giving} of {answering} students answered {answer} with no "
        f"error that we can find, and {f'only {on_the_key}' if on_the_key else 'none'} gave the key."
    )


def is_faultless(marking: Marking) -> bool:
    """Whether no step is wrong, and neither a misconception nor stopping early accounts for the answer."""
    explained = marking.diagnosis is not None and marking.diagnosis.kind in (Kind.MISCONCEPTION, Kind.UNCLEAR)
    return marking.first_wrong_step is None and not explained


def doubted(marking: Marking, doubt: str, may_be_right: bool) -> Marking:
    """The marking sent for review, with no blame that rests on the key. Its verdict is still that of the key."""
    if marking.verdict is Verdict.BLANK:
        return replace(marking, key_doubt=None)
    marking = replace(marking, key_doubt=doubt, needs_review=True)
    if marking.verdict in (Verdict.CORRECT, Verdict.INCORRECT):
        marking = replace(marking, reason=f"{marking.reason or 'It matches the key.'} Check the key. {doubt}")
    withdrawn = marking.misconception or may_be_right
    return replace(marking, diagnosis=None, hint=None) if withdrawn else marking
