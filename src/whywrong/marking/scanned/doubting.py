"""Whether work that looks wrong may only have been misread. Nothing is mended: a doubt sends it to a person."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from whywrong.grading import unmarked
from whywrong.marking.scanned.confusions import lookalike_numbers, lookalikes, without_number
from whywrong.questions import read_task
from whywrong.records import Response, Status, Verdict
from whywrong.scans.sources import place
from whywrong.steps import check
from whywrong.transcripts import Ink, Line, Transcript

_MOST_TRIED = 150
_LETTER = re.compile(r"\\[A-Za-z]+|(?<![A-Za-z])[A-Za-z](?![A-Za-z])")
_NO_LETTER = frozenset({r"\frac", r"\sqrt", r"\times", r"\div", r"\cdot", r"\pm", r"\le", r"\ge", r"\ne", r"\approx"})


@dataclass(frozen=True, slots=True)
class _Judged:
    verdict: Verdict
    wrong: frozenset[int]
    """The indices of lines."""
    valid: frozenset[int]


def missing_from(transcript: Transcript) -> str:
    """Why a transcript may not be the whole of the work, however well its lines were read."""
    if bad := next((page for page in transcript.pages if page.problem), None):
        return f"{place(bad)} can't be read. {bad.problem}"
    if transcript.doubt:
        return transcript.doubt
    if transcript.written and not any(line.is_as_read for line in transcript.written):
        return ""
    if any(line.ink is Ink.DRAWING for line in transcript.lines):
        return "It has a drawing, or something large crossed out, which only a person or a vision model can judge."
    if transcript.lines and transcript.lines[-1].ink is Ink.CROSSED_OUT:
        return "Its last line seems to be crossed out."
    if any(line.is_doubtful and not line.text for line in transcript.lines):
        return "It has a line that could not be read."
    return ""


def doubt_about_wrong(response: Response, transcript: Transcript) -> str:
    """Why what is wrong with this work may be the reader's doing. Empty where the student wrote it, or it is right."""
    lines = transcript.written
    texts = transcript.working.split("\n")
    judged = _judged(response, texts)
    if not lines or not (judged.wrong or judged.verdict is Verdict.INCORRECT):
        return ""
    # A line that follows from the others is confirmed by them, however faintly it was read.
    for index, line in enumerate(lines):
        if line.is_doubtful and index not in judged.valid:
            return _uncertain(index, line)
    first = min(judged.wrong, default=len(lines) - 1)
    suspects = [first, *([first - 1] if first and first - 1 not in judged.valid else [])]
    for index in (index for index in suspects if lines[index].is_as_read):
        variants = islice(_variants(texts, index, response.question.id), _MOST_TRIED)
        tried = ((variant[index], _judged(response, variant)) for variant in variants)
        if better := {text: after.verdict is Verdict.CORRECT for text, after in tried if _is_better(after, judged)}:
            best = max(better, key=better.__getitem__)
            return f"Line {index + 1} was read as {texts[index]}, and the step is right if it says {best}."
    return _out_of_place(response, texts, first, judged) if lines[first].is_as_read else ""


def doubt_about_right(response: Response, transcript: Transcript) -> str:
    """A reader that mends a mistake gives itself away in the last line, which its other reading has as it was."""
    *before, last = transcript.written or (Line(""),)
    if last.is_doubtful and re.search(r"[\d=]", last.text):
        # The answer was found in an earlier line, and this one may take it back.
        if len(before) not in _judged(response, transcript.working.split("\n")).valid:
            return _uncertain(len(before), last)
    for other in last.readings[1:] if last.is_as_read else ():
        if not other:
            return f"Line {len(before) + 1} was read as {last.text}, but {last.doubt}."
        differs_in_number = re.findall(r"[\d-]", other) != re.findall(r"[\d-]", last.text)
        is_alike = _LETTER.findall(other) == _LETTER.findall(last.text)
        texts = [*(line.text for line in before), other]
        if differs_in_number and is_alike and _judged(response, texts).verdict is Verdict.INCORRECT:
            return f"Line {len(texts)} was read as {last.text}, which is right, and also as {other}, which is not."
    return ""


def _uncertain(index: int, line: Line) -> str:
    why = f"it may say {line.readings[1]}" if any(line.readings[1:]) else line.doubt
    return f"Line {index + 1} was read as {line.text}, but {why}."


def _variants(texts: Sequence[str], index: int, question_id: str | None) -> Iterator[list[str]]:
    if index == 0:
        yield from ([other, *texts[1:]] for other in without_number(texts[0], question_id))
    yield from ([*texts[:index], other, *texts[index + 1 :]] for other in lookalikes(texts[index]))
    for number, other in lookalike_numbers(texts[index]):
        yield [*texts[:index], *(re.sub(rf"(?<!\d){number}(?!\d)", other, text) for text in texts[index:])]


def _is_better(variant: _Judged, judged: _Judged) -> bool:
    """A mistake that the student carried into the next line is really there: mending it only breaks that line."""
    if not judged.wrong:
        return variant.verdict is Verdict.CORRECT and not variant.wrong
    return variant.wrong < judged.wrong and min(judged.wrong) in variant.valid


def _out_of_place(response: Response, texts: Sequence[str], index: int, judged: _Judged) -> str:
    """Signs of a misreading that no table of confusions holds."""
    others = [*texts[:index], "", *texts[index + 1 :]]
    if index < len(texts) - 1:
        without = _judged(response, others)
        if without.wrong < judged.wrong and index + 1 in without.valid:
            return f"Line {index + 1} was read as {texts[index]}, but the next line does not carry on from that."
    elsewhere = " ".join((response.question.text, *others)).casefold()
    letters = (letter for letter in _LETTER.findall(texts[index]) if letter not in _NO_LETTER)
    if stranger := next((letter for letter in letters if letter.casefold().lstrip("\\") not in elsewhere), None):
        return f"Line {index + 1} was read as {texts[index]}, but {stranger} is nowhere else in the work."
    return ""


def _judged(response: Response, texts: Sequence[str]) -> _Judged:
    working = "\n".join(texts)
    try:
        checked = check(read_task(unmarked(response.question)), working, response.answer)
    except Exception:  # The first pass reports a fault of ours. Here it must not cost the rest of the class.
        return _Judged(Verdict.UNSURE, frozenset(), frozenset())
    lines = [(working.count("\n", 0, step.start), step.status) for step in checked.steps]
    wrong, valid = (frozenset(n for n, status in lines if status is wanted) for wanted in (Status.WRONG, Status.VALID))
    return _Judged(checked.ruling.verdict, wrong, valid - wrong)
