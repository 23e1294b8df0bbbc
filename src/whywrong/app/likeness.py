"""Which responses one correction can stand for: in this class, and in the next."""

import re
from enum import IntEnum

from whywrong.marking.corrections import label_of
from whywrong.models.cache import content_key
from whywrong.records import Correction, Marking, Response, Verdict

_IDLE_SPACE = re.compile(r"(?<![\w.])[^\S\n]+|[^\S\n]+(?![\w.])")
"""Any but a space between numbers or words: 1 1/2 is not 11/2."""
_IDLE_TIMES = re.compile(r"(?<![\w/^÷.])(?<![/^÷]-)(\d+)\*(?=[a-z(])")
"""As in 2*a, but not in 1/2*a."""
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "×": "*", "\r": None})
_ASKS_WHY = re.compile(r"\b(?:prove|disprove|show (?:that|why)|explain|justify)\b", re.IGNORECASE)
SURE = 0.8
"""The confidence from which a diagnosis needs no second look."""


class Rank(IntEnum):
    """How much a group needs a person, the most first. It follows our own marking, so no correction moves a group."""

    IN_DOUBT = 0
    UNEXPLAINED = 1
    EXPLAINED = 2
    BLANK = 3
    RIGHT = 4


def plain(text: str) -> str:
    return _IDLE_TIMES.sub(r"\1", _IDLE_SPACE.sub("", text.strip().translate(_SPELLINGS)))


def work_of(response: Response) -> str:
    return f"{plain(response.working)}\0{plain(response.answer)}"


def line_of(marking: Marking, number: int | None) -> str:
    return plain(marking.steps[number - 1].text) if number and number <= len(marking.steps) else ""


def line_like(text: str, marking: Marking) -> int | None:
    """The number of the line that says this."""
    return next((number for number, step in enumerate(marking.steps, 1) if plain(step.text) == text), None)


def item_states(marking: Marking) -> str:
    grade = marking.grade
    return repr((float(grade.out_of), [(item.text, item.applies) for item in grade.items]) if grade else None)


def grouping(id: int, response: Response, ours: Marking, correction: Correction | None) -> str:
    """The same for responses to one question that a teacher would judge together. It starts with their rank."""
    rank = _rank(ours)
    if _is_unread(response, ours):
        what = str(id)  # Only its own page can settle a reading.
    elif ours.verdict is Verdict.BLANK or rank is Rank.RIGHT or (rank is Rank.EXPLAINED and ours.misconception):
        what = ""  # One idea, however each student wrote it down.
    elif ours.verdict is Verdict.UNSURE and _ASKS_WHY.search(response.question.text):
        what = work_of(response)  # A sound proof and a flawed one end alike.
    elif ours.answer and not response.doubt and (ours.grade is None or ours.grade.settled) and not ours.notes:
        # Behind a right answer, the wrong line is the only thing to judge.
        line = line_of(ours, ours.first_wrong_step) if ours.verdict is Verdict.CORRECT else ""
        what = f"{line}\0{plain(ours.answer)}"
    else:
        what = work_of(response)
    said = correction and (correction.verdict, correction.label, correction.items, correction.score, correction.hint)
    parts = what, ours.verdict, label_of(ours), item_states(ours), said
    return f"{rank:d}{content_key(repr(parts))[:16]}"


def mistake(response: Response, ours: Marking) -> str | None:
    """The same for the same wrong line and answer, or else the same work, on the same question in any class."""
    if not response.question.text or response.doubt or _is_unread(response, ours) or ours.verdict is Verdict.BLANK:
        return None
    line = line_of(ours, ours.first_wrong_step)
    what = f"{line}\0{plain(ours.answer)}" if line and ours.answer else work_of(response)
    return content_key(plain(response.question.text), plain(ours.key or ""), what)[:32]


def _is_unread(response: Response, ours: Marking) -> bool:
    """Whether it is in doubt, and its page may hold more than its transcript does."""
    transcript = response.transcript
    if transcript is None or not ours.needs_review:
        return False
    is_partial = transcript.doubt or not transcript.written or len(transcript.lines) > len(transcript.written)
    return bool(is_partial) or any(line.is_doubtful for line in transcript.lines) or ours.verdict is Verdict.UNSURE


def _rank(ours: Marking) -> Rank:
    if ours.needs_review:
        return Rank.IN_DOUBT
    if ours.verdict is not Verdict.INCORRECT:
        return Rank.BLANK if ours.verdict is Verdict.BLANK else Rank.RIGHT
    return Rank.EXPLAINED if ours.diagnosis and ours.diagnosis.confidence >= SURE else Rank.UNEXPLAINED
