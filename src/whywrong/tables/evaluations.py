"""A rubric with a person's marks by it, and the files that carry them on."""

from collections.abc import Sequence
from dataclasses import dataclass

from whywrong.tables.students import Student
from whywrong.tables.writing import csv_file, figure, inert

_HEADING = "# From Gradescope. Give each item a check, then: whywrong mark RESPONSES --rubric THIS_FILE\n"


@dataclass(frozen=True, slots=True)
class Evaluated:
    """What a marker made of one student's work."""

    student: Student
    """Whose it is."""
    applies: tuple[bool, ...]
    """For each item of the rubric."""
    score: float | None
    """None where it is not marked yet."""
    adjustment: float = 0
    """What the marker added to the rubric's points."""
    comment: str = ""
    """The marker's words."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    """One question's rubric, and everyone's marks."""

    question_id: str
    """From the file's name."""
    items: tuple[tuple[str, float], ...]
    """What each says and adds. A deduction is negative."""
    start: float
    """The score before any item."""
    marks: tuple[Evaluated, ...]
    """In the order of the file."""


def rubric_file(evaluations: Sequence[Evaluation]) -> bytes:
    """The rubrics, as ``--rubric`` reads them. Every item is open until it is given a check."""
    import yaml

    questions = {
        evaluation.question_id: {
            **({"start": evaluation.start, "out_of": evaluation.start} if evaluation.start else {}),
            "items": [{"text": text, "points": points} for text, points in evaluation.items],
        }
        for evaluation in evaluations
    }
    return (
        _HEADING + yaml.safe_dump({"version": 1, "questions": questions}, sort_keys=False, allow_unicode=True)
    ).encode()


def marks_file(evaluations: Sequence[Evaluation]) -> bytes:
    """A CSV with a row for each student and question. ``items`` lists the numbers of those that apply."""
    rows = [["student", "student_id", "email", "question_id", "score", "adjustment", "items", "comment"]]
    for evaluation in evaluations:
        for mark in evaluation.marks:
            who = (mark.student.name, mark.student.student_id, mark.student.email, evaluation.question_id)
            items = " ".join(str(number) for number, applies in enumerate(mark.applies, 1) if applies)
            score = "" if mark.score is None else figure(mark.score)
            rows.append([*map(inert, who), score, figure(mark.adjustment), items, inert(mark.comment)])
    return csv_file(rows)
