"""One thing that a tutor may say."""

from dataclasses import dataclass
from enum import StrEnum

from flint import fmpq


class Move(StrEnum):
    """What a tutor's turn is for. The first five are the ladder, lightest first."""

    POINT = "point"
    ASK = "ask"
    RECALL = "recall"
    METHOD = "method"
    EXAMPLE = "example"
    PROMPT = "prompt"
    FRESH = "fresh"
    FINISH = "finish"


@dataclass(frozen=True, slots=True)
class Hint:
    move: Move
    """What it is for."""
    text: str
    """Two sentences at most, of which at most one is a question."""
    shown: tuple[str, ...] = ()
    """Lines to put on the board beside it: a worked example, or a question to try."""
    values: tuple[fmpq, ...] = ()
    """The numbers in a right reply to it, where it asks for any."""
    conflict: bool = False
    """Whether it asks if two things agree, so that the right reply is no."""

    def __str__(self) -> str:
        return "\n".join((self.text, *self.shown))
