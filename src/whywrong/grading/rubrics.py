"""A rubric as the grader holds it, whether it came from a file or from a worked solution."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction

from whywrong.grading.results import Result
from whywrong.grading.scripts import Script
from whywrong.records import InputError, Source

Specification = str | list[str] | Mapping[str, str | list[str]]
"""What follows the name of a check in a rubric. Every scalar is text."""


class Basis(Enum):
    """What a decision about a result rests on, where that bears on other items or on the estimate."""

    PLAIN = auto()
    CONTRADICTED = auto()
    """It has another formula for the same quantity."""
    UNPROVED = auto()
    """It has the result, or a later one, but we can't vouch for the way there."""
    CARRIED = auto()
    """It has what follows from its own earlier error."""


@dataclass(frozen=True, slots=True)
class Decision:
    """Whether an item applies, or a check is met. It knows nothing of points."""

    applies: bool | None
    """None where it can't be told."""
    reason: str
    step: int | None = None
    """1-based index of the step that shows it."""
    source: Source = Source.RULE
    estimate: float = 0.5
    """While it can't be told, the share of the item that a provisional score counts."""
    basis: Basis = Basis.PLAIN


@dataclass(frozen=True, slots=True)
class Check:
    """Something about a script that exact maths can decide."""

    kind: str
    """Its name in a rubric, such as `states`."""
    specification: Specification
    """As it was written."""
    run: Callable[[Script], Decision] = field(compare=False, repr=False)
    results: tuple[Result, ...] = field(default=(), compare=False, repr=False)
    """What it looks for, where that is a result."""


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
    follow_through: Check | None = None
    """What else will do in place of its result, where the student carries an earlier error."""
    working: tuple[Check, ...] = ()
    """Results on the way to its own. A script that has some of them may be due part marks, which a person gives."""

    @property
    def results(self) -> tuple[Result, ...]:
        """What its checks look for."""
        return tuple(result for check in (*self.when, *self.unless) for result in check.results)

    @property
    def route(self) -> tuple[Result, ...]:
        return tuple(result for check in self.working for result in check.results)

    @property
    def slot(self) -> tuple[str, str]:
        """The same for items of which only one can count."""
        return ("group", self.group) if self.group else ("item", self.id)


@dataclass(frozen=True, slots=True)
class Rubric:
    """How one question is scored."""

    items: tuple[Item, ...]
    out_of: Fraction
    start: Fraction
    """The score before any item: nothing for credits, full marks for deductions."""
    floor: Fraction
    ceiling: Fraction


def full_marks(items: Iterable[Item]) -> Fraction:
    """The sum of the credits, counting only the best of each group."""
    best: dict[tuple[str, str], Fraction] = {}
    for item in items:
        best[item.slot] = max(best.get(item.slot, Fraction()), item.points)
    return sum(best.values(), Fraction())


@dataclass(frozen=True, slots=True)
class Rubrics:
    """The rubrics in one file."""

    by_question: Mapping[str | None, Rubric]
    """By `question_id`. The key None holds a rubric for every response."""
    places: Mapping[str | None, str] = field(default_factory=dict)
    """The file and line of each, for messages."""

    def of(self, question_id: str | None) -> Rubric | None:
        return self.by_question.get(question_id) or self.by_question.get(None)

    def require(self, question_ids: Iterable[str | None]) -> None:
        """Refuse a rubric for a question that no response has, since its id is most likely mistyped."""
        present = set(question_ids)
        for id in self.by_question:
            if id is not None and id not in present:
                known = ", ".join(sorted(filter(None, present))[:10])
                remedy = f"Use one of theirs ({known}), or remove it" if known else "Give them a question_id column"
                raise InputError(f'{self.places[id]}: no response has the question_id "{id}". {remedy}.')

    def only(self) -> "Rubrics":
        """The file's one rubric, for a response that has no `question_id`."""
        (first, rubric), *others = self.by_question.items()
        if others:
            raise InputError(f"{self.places[first]}: the file has several rubrics. Give one that has only one.")
        return Rubrics({None: rubric})
