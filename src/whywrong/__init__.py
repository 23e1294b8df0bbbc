"""Says where each student's maths first went wrong, and why."""

from whywrong.grading import read_rubrics
from whywrong.marking import mark, mark_responses
from whywrong.marking.follow_ups import FollowUp, follow_up
from whywrong.maths import Comparison, Equality, Form, Shape, compare
from whywrong.misconceptions import Catalogue, Misconception, load_catalogue
from whywrong.records import (
    Diagnosis,
    Grade,
    GradedItem,
    InputError,
    Kind,
    Marking,
    Question,
    Response,
    Source,
    Status,
    Step,
    Verdict,
)

__all__ = [
    "Catalogue",
    "Comparison",
    "Diagnosis",
    "Equality",
    "FollowUp",
    "Form",
    "Grade",
    "GradedItem",
    "InputError",
    "Kind",
    "Marking",
    "Misconception",
    "Question",
    "Response",
    "Shape",
    "Source",
    "Status",
    "Step",
    "Verdict",
    "compare",
    "follow_up",
    "load_catalogue",
    "mark",
    "mark_responses",
    "read_rubrics",
]
