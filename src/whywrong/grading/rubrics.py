"""A rubric as the grader holds it, whether it came from a file or from a worked solution."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from whywrong.records import Source

if TYPE_CHECKING:
    from whywrong.grading.scripts import Script

Specification = str | list[str] | Mapping[str, str | list[str]]
"""What follows the name of a check in a rubric. Every scalar is text."""


@dataclass(frozen=True, slots=True)
class Decision:
    """Whether an item applies, or a check is met. It knows nothing of points."""

    applies: bool | None
    """None where it can't be told."""
    reason: str
    step: int | None = None
    """1-based index of the step that shows it."""
    source: Source = Source.RULE


@dataclass(frozen=True, slots=True)
class Check:
    """Something about a script that exact maths can decide."""

    kind: str
    """Its name in a rubric, such as `states`."""
    specification: Specification
    """As it was written."""
    run: Callable[["Script"], Decision] = field(compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    text: str
    """In plain language."""
    points: Fraction
    """Negative for a deduction."""
    when: tuple[Check, ...] = ()
    """It applies only if every one of these is met."""
    unless: tuple[Check, ...] = ()
    """It does not apply if every one of these is met."""
    part: str = ""
    """The part of the question whose lines it is checked against; empty for the whole script."""
    group: str = ""
    """Of the items that share a group, only the first that applies counts."""
    needs: tuple[str, ...] = ()
    """It applies only where these items do."""
    implied_by: tuple[str, ...] = ()
    """Later results, any of which earns it too when reached by a valid route."""
    follow_through: str = ""
    """`yes`, or a formula in the student's own earlier values. Either lets a result that carries an error count."""


@dataclass(frozen=True, slots=True)
class Rubric:
    """How one question is scored."""

    items: tuple[Item, ...]
    out_of: Fraction
    start: Fraction
    """The score before any item: nothing for credits, full marks for deductions."""
    floor: Fraction
    ceiling: Fraction


@dataclass(frozen=True, slots=True)
class Rubrics:
    """The rubrics in one file."""

    by_question: Mapping[str | None, Rubric]
    """By `question_id`. The key None holds a rubric for every response."""
    places: Mapping[str | None, str] = field(default_factory=dict)
    """The file and line of each, for messages."""

    def of(self, question_id: str | None) -> Rubric | None:
        return self.by_question.get(question_id) or self.by_question.get(None)
