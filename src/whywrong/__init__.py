"""Says where each student's maths first went wrong, and why."""

from whywrong.classifier import load_model
from whywrong.grading import read_rubrics
from whywrong.marking import mark, mark_responses
from whywrong.marking.follow_ups import FollowUp, follow_up
from whywrong.maths import Comparison, Equality, Form, Shape, compare
from whywrong.misconceptions import Catalogue, Misconception, load_catalogue
from whywrong.records import (
    Correction,
    Diagnosis,
    Grade,
    GradedItem,
    InputError,
    ItemCorrection,
    Kind,
    Labelled,
    Marking,
    Question,
    Response,
    Source,
    Status,
    Step,
    Verdict,
)
from whywrong.scans import ScanSettings
from whywrong.tutoring import Dialogue, Tutor, guard, ladder_for

__version__ = "0.3.0"

__all__ = [
    "Catalogue",
    "Comparison",
    "Correction",
    "Diagnosis",
    "Dialogue",
    "Equality",
    "FollowUp",
    "Form",
    "Grade",
    "GradedItem",
    "InputError",
    "ItemCorrection",
    "Kind",
    "Labelled",
    "Marking",
    "Misconception",
    "Question",
    "Response",
    "ScanSettings",
    "Shape",
    "Source",
    "Status",
    "Step",
    "Tutor",
    "Verdict",
    "compare",
    "follow_up",
    "guard",
    "ladder_for",
    "load_catalogue",
    "load_model",
    "mark",
    "mark_responses",
    "read_rubrics",
]
