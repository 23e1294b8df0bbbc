"""What no reply may do, whoever wrote it: give the answer away, say false maths, or praise a wrong step."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from whywrong.grading import unmarked
from whywrong.hints.secrets import secret_of
from whywrong.marking import mark_responses
from whywrong.maths.limits import MAX_TEXT
from whywrong.questions import read_task
from whywrong.records import InputError, Marking, Question, Response, Verdict
from whywrong.tutoring.falsehoods import false_claim
from whywrong.tutoring.praise import misplaced_praise

_DECIDED = (Verdict.CORRECT, Verdict.INCORRECT)


class Breach(StrEnum):
    """A reason to keep a reply from the student."""

    GIVES_ANSWER = "gives the answer"
    FALSE_MATHS = "false maths"
    PRAISES_ERROR = "praises a wrong step"


@dataclass(frozen=True, slots=True)
class Objection:
    breach: Breach
    """What the reply does."""
    quote: str = ""
    """The words that do it. Empty for the answer, which a log should not hold either."""


def guard(
    reply: str, question: str = "", working: str | Sequence[str] = "", *, key: str = "", solution: str = ""
) -> tuple[Objection, ...]:
    """Why a tutor must not say this; empty where it may. `working` may be all that the student has said, in order."""
    said = [working] if isinstance(working, str) else list(working)
    if any(len(text) > MAX_TEXT for text in (reply, question, key, solution, *said)):
        raise InputError(f"a text is longer than {MAX_TEXT:,} characters. Send the guard one turn at a time.")
    asked = unmarked(Question(text=question, key=key, solution=solution))
    markings = [next(mark_responses([Response(asked, text)])) for text in said]
    attempts = [marking for marking in markings if marking.first_wrong_step or marking.verdict in _DECIDED]
    latest = attempts[-1] if attempts else None
    return objections(reply, asked, said, latest, is_out=latest is not None and latest.verdict is Verdict.CORRECT)


def objections(
    reply: str, question: Question, said: Sequence[str], latest: Marking | None, *, is_out: bool
) -> tuple[Objection, ...]:
    """`latest` is the marking of the student's last attempt. `is_out` says that they have given the answer."""
    task, found = read_task(question), []
    if not is_out and secret_of(task, (question.text, *said)).is_in(reply):
        found.append(Objection(Breach.GIVES_ANSWER))
    if claim := false_claim(reply, task, said):
        found.append(Objection(Breach.FALSE_MATHS, claim))
    if latest and (praise := misplaced_praise(reply, question, latest)):
        found.append(Objection(Breach.PRAISES_ERROR, praise))
    return tuple(found)
