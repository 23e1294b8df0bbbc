"""Rubrics, the checks that decide their items, and the score."""

from pathlib import Path

from whywrong.grading.grades import graded, rescored, rubric_for
from whywrong.grading.judging import Judge, Referral
from whywrong.grading.rubrics import Decision, Item, Rubric, Rubrics
from whywrong.grading.schemes import unmarked
from whywrong.misconceptions import Catalogue
from whywrong.questions.marks import without_marks

__all__ = [
    "Decision",
    "Item",
    "Judge",
    "Referral",
    "Rubric",
    "Rubrics",
    "graded",
    "read_rubrics",
    "rescored",
    "rubric_for",
    "unmarked",
    "without_marks",
]


def read_rubrics(path: Path, catalogue: Catalogue | None = None) -> Rubrics:
    """The rubrics in a YAML file. `catalogue` holds the misconceptions that it may name. Raises InputError."""
    from whywrong.grading.files import read_file  # YAML is slow to import, and most runs have no rubric file.

    return read_file(path, catalogue)
