"""A response with its marking, and what the reports show of the two."""

from dataclasses import dataclass
from enum import StrEnum

from whywrong.records import Diagnosis, Kind, Marking, Response, Status, Step, Verdict
from whywrong.reports.points import Points, points_of
from whywrong.reports.wording import clip

_WORTH_A_THOUGHT = 0.25


class Outcome(StrEnum):
    """A verdict, with right answers parted by whether the working holds. In the order that reports list them."""

    WRONG = "wrong"
    FLAWED = "right answer, wrong step"
    UNSURE = "unsure"
    UNREADABLE = "unreadable"
    BLANK = "blank"
    RIGHT = "right"


_OUTCOMES = {
    Verdict.CORRECT: Outcome.RIGHT,
    Verdict.INCORRECT: Outcome.WRONG,
    Verdict.UNSURE: Outcome.UNSURE,
    Verdict.UNREADABLE: Outcome.UNREADABLE,
    Verdict.BLANK: Outcome.BLANK,
}


@dataclass(frozen=True, slots=True)
class Marked:
    """One row of the input, and what we made of it."""

    number: int
    """Its place in the input, from 1."""
    response: Response
    """What was handed in."""
    marking: Marking
    """What we say about it."""

    @property
    def outcome(self) -> Outcome:
        """How it went."""
        flawed = self.marking.verdict is Verdict.CORRECT and self.marking.first_wrong_step
        return Outcome.FLAWED if flawed else _OUTCOMES[self.marking.verdict]

    @property
    def who(self) -> str:
        """The student, or failing that a name for the row."""
        return clip(self.response.student or f"Response {self.response.id or self.number}", 80)

    @property
    def wrong_step(self) -> Step | None:
        """The first line that does not follow."""
        number = self.marking.first_wrong_step
        return self.marking.steps[number - 1] if number else None

    @property
    def misconception(self) -> Diagnosis | None:
        """The diagnosis, where it is one."""
        return self.marking.misconception

    @property
    def is_unexplained(self) -> bool:
        """Whether the answer is wrong and we assert no cause. A model's "unclear" is not one."""
        diagnosis = self.marking.diagnosis
        return self.outcome is Outcome.WRONG and (diagnosis is None or diagnosis.id == Kind.UNCLEAR)

    @property
    def possibly(self) -> Diagnosis | None:
        """The best candidate, where none is asserted but it is worth a teacher's thought."""
        if self.marking.diagnosis:
            return None
        return next((found for found in self.marking.candidates[:1] if found.confidence >= _WORTH_A_THOUGHT), None)

    @property
    def points(self) -> Points:
        """What it is worth."""
        return points_of(self.marking)

    @property
    def lines(self) -> tuple[Step, ...]:
        """The working, line by line, whether or not it could be judged."""
        working = self.response.working
        if self.marking.steps or not working.strip():
            return self.marking.steps
        return (Step(working, 0, len(working), Status.UNCHECKED),)

    @property
    def open_items(self) -> list[str]:
        """The rubric items that a person must decide."""
        grade = self.marking.grade
        return [item.text for item in grade.items if item.applies is None] if grade else []

    @property
    def why(self) -> str:
        """Our best account of what went wrong: the diagnosis, else the step's fault, else the verdict's."""
        if self.outcome is Outcome.RIGHT:
            return self.response.doubt or self.marking.key_doubt or ""
        diagnosis, step = self.marking.diagnosis, self.wrong_step
        return (diagnosis and diagnosis.name) or (step and step.reason) or self.marking.reason or ""
