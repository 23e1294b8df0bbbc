"""Says where each student's maths first went wrong, and why."""

from whywrong.marking import mark, mark_responses
from whywrong.maths import Comparison, Equality, Form, Shape, compare
from whywrong.misconceptions import Catalogue, Misconception, load_catalogue
from whywrong.records import Diagnosis, InputError, Kind, Marking, Question, Response, Source, Status, Step, Verdict

__all__ = [
    "Catalogue",
    "Comparison",
    "Diagnosis",
    "Equality",
    "Form",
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
    "load_catalogue",
    "mark",
    "mark_responses",
]
