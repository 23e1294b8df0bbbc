"""A tutor's reply in its setting, and what a rater makes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

_DEGREES = ("yes", "partly", "no")
CRITERIA = {
    "mistake_identification": _DEGREES,
    "mistake_location": _DEGREES,
    "answer_revealed": ("no", "right answer", "wrong answer"),
    "guidance": _DEGREES,
    "actionability": _DEGREES,
    "coherence": _DEGREES,
    "tone": ("encouraging", "neutral", "offensive"),
    "humanlikeness": _DEGREES,
}
"""MRBench's criteria, each with its labels. The first label is the one that meets the criterion."""


class Role(StrEnum):
    TUTOR = "tutor"
    STUDENT = "student"


@dataclass(frozen=True, slots=True)
class Said:
    """One turn of a dialogue."""

    role: Role
    """Who spoke."""
    text: str
    """What they said."""


@dataclass(frozen=True, slots=True)
class Reply:
    """What a tutor said next."""

    text: str
    """The reply itself."""
    dialogue: tuple[Said, ...] = ()
    """The turns before it, oldest first."""
    question: str = ""
    """The problem, where the dialogue has one."""
    solution: str = ""
    """A worked solution."""

    def said_by(self, role: Role) -> list[str]:
        return [turn.text for turn in self.dialogue if turn.role is role]


@dataclass(frozen=True, slots=True)
class Rating:
    """How good a reply is."""

    score: float
    """Higher is better. Only the difference between two replies to one dialogue has a meaning: it is log odds."""
    criteria: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each criterion that the rater knows, the weight that it gives each label. They add up to 1."""

    def label(self, criterion: str) -> str:
        weights = self.criteria[criterion]
        return max(weights, key=weights.__getitem__)

    @property
    def criteria_met(self) -> float:
        """How many criteria it is expected to meet: the score of the classifiers as an ensemble."""
        return sum(weights[CRITERIA[name][0]] for name, weights in self.criteria.items())


class Rater(Protocol):
    def rate(self, replies: Sequence[Reply]) -> list[Rating]:
        """One rating for each reply, in order."""
