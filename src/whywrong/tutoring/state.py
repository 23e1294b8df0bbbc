"""All that a tutor knows in a dialogue. Each reply is chosen from this, so the twentieth is as good as the second."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from flint import fmpq

from whywrong.hints import Hint, Move
from whywrong.records import Diagnosis, Marking, Question


class Heard(StrEnum):
    """What a student's message turned out to be. Most also name the words that the reply opens with."""

    SOLVED = "solved"
    MENDED = "mended"
    STEP = "step"
    FOUND = "found"
    FACT = "fact"
    ADDS_UP = "adds_up"
    NOTICED = "noticed"
    UNNOTICED = "unnoticed"
    MISCOUNTED = "miscounted"
    STANDING_STILL = "standing_still"
    WRONG = "wrong"
    AGAIN = "again"
    UNMATCHED = "unmatched"
    UNREADABLE = "unreadable"
    STUCK = "stuck"
    DEMAND = "demand"
    UPSET = "upset"
    TALK = "talk"
    CHATTER = "chatter"
    GOODBYE = "goodbye"


@dataclass(frozen=True, slots=True)
class Turn:
    """A student's message, and the tutor's reply."""

    message: str
    """The first is the working that the dialogue began with, and may be empty."""
    heard: Heard
    """What the message was."""
    text: str
    """The reply."""
    hint: Hint
    """The move that the reply makes, in the ladder's words."""
    by_model: bool = False
    """Whether a language model worded it."""

    @property
    def reply(self) -> str:
        """The reply, with any example or new question under it."""
        return "\n".join((self.text, *self.hint.shown))


@dataclass(frozen=True, slots=True)
class Progress:
    """How far the student has got with one question."""

    question: Question
    """With no marks in its solution."""
    since: int = 0
    """How many turns came before it."""
    kept: tuple[str, ...] = ()
    """The lines so far that are right. A new line carries on from these."""
    error: str = ""
    """The working that holds the error now being worked on; empty where there is none."""
    marking: Marking | None = None
    """Of that working."""
    tried: tuple[str, ...] = ()
    """The wrong lines that they have sent."""
    fixed: tuple[str, ...] = ()
    """The wrong lines that they have put right."""
    found: frozenset[fmpq] = frozenset()
    """In a word problem, the quantities of the solution that they have reached."""
    given: tuple[Hint, ...] = ()
    """The hints that they have had."""
    asked: Hint | None = None
    """The hint that their next message replies to."""

    def mended(self) -> "Progress":
        """With the error put right."""
        line = self.marking.steps[: self.marking.first_wrong_step][-1:] if self.marking else ()
        return replace(self, error="", marking=None, fixed=(*self.fixed, *(step.text for step in line)))


@dataclass(frozen=True, slots=True)
class Dialogue:
    """A dialogue as it stands. It holds the answer, so it is not for the student's eyes."""

    progress: Progress
    """On the question now being worked."""
    turns: tuple[Turn, ...] = ()
    """Oldest first."""
    earlier: tuple[Progress, ...] = ()
    """On the questions that have been solved."""
    misconception: Diagnosis | None = None
    """The first that was named, which the fresh question tests."""
    student: str | None = field(default=None, repr=False)
    """Their name, so that it can be kept from a language model."""

    @property
    def reply(self) -> str:
        """What the tutor said last."""
        return self.turns[-1].reply

    @property
    def move(self) -> Move:
        return self.turns[-1].hint.move

    @property
    def finished(self) -> bool:
        return self.move is Move.FINISH

    def summary(self) -> dict[str, object]:
        """The last turn and the state, as JSON that a student may see."""
        turn, progress = self.turns[-1], self.progress
        return {
            "reply": turn.reply,
            "move": turn.hint.move,
            "heard": turn.heard,
            "by_model": turn.by_model,
            "finished": self.finished,
            "question": progress.question.text,
            "misconception": self.misconception and self.misconception.id,
            "kept": progress.kept,
            "tried": progress.tried,
            "fixed": progress.fixed,
        }
