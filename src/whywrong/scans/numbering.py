"""A script -> a response for each question, by the numbers that the student wrote."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from whywrong.records import Question, Response
from whywrong.scans.latex import spelling
from whywrong.tables.key import plain_id
from whywrong.transcripts import Ink, Line, Script, Transcript

_NUMBER = r"(?P<number>\d{1,2}(?:\.\d{1,2}(?=[.):\s]|$))?)"
_PART = r"(?:\.? ?\((?P<part>[a-h])\)| ?(?P<bare_part>[a-h])(?=[.):]))?"
# From the surest way to write a question's number to the least sure.
_STYLES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:q|qu|question|problem|exercise|\\?#)[ ._{{]*{_NUMBER}{_PART}\}}?(?:[.):]+|(?=\s|$))",
        rf"{_NUMBER}{_PART}(?:\.?\)|[.:](?=\s|$)|(?<=\))(?=\s|$))(?!\s*[=+×÷^])",
        rf"\({_NUMBER}{_PART}\)(?=\s|$)(?!\s*[-=+×÷^(])",
        rf"{_NUMBER}(?P<part>[a-h])?(?P<bare_part>)(?=\s|$)(?!\s*[=+×÷^])",
    )
)
_NAMED, _STOPPED, _BRACKETED, _BARE = range(4)
_PART_ALONE = re.compile(r"\(?([a-h])\)(?!\s*[=+×÷^])")
_HEADING = re.compile(r"(?:(?:full |first |sur|student )?name|date|class)\s*:|page \d+(?: of \d+)?$", re.IGNORECASE)
_INDENT = 0.015


@dataclass(frozen=True, slots=True)
class _Label:
    name: str
    style: int
    length: int
    """How much of its line it takes up."""
    goes_on: bool = False
    """Whether it starts a later part of the same question."""


def responses_of(script: Script, questions: Sequence[Question] = ()) -> list[Response]:
    """One for each question, and one more for any work that no number claims. With no questions, each number is one."""
    lines = [line for line in script.transcript.lines if not _HEADING.match(line.text)]
    asked = {plain_id(question.id or str(number)): question for number, question in enumerate(questions, 1)}
    labels = _labels(lines, asked)
    if len(questions) == 1 or not (asked or labels):
        # The whole script is the work, whatever else in it is numbered.
        first = min(labels, default=None)
        own = lines if first is None or any(map(_is_work, lines[:first])) else _unlabelled(lines, labels, first, None)
        return [_response(script, questions[0] if questions else Question(), own)]

    starts = sorted(labels)
    sections: dict[str, list[list[Line]]] = {}
    for start, end in zip(starts, [*starts[1:], None], strict=bool(starts)):
        found = sections.setdefault(labels[start].name, [])
        earlier = found.pop() if labels[start].goes_on and found else []
        found.append(earlier + _unlabelled(lines, labels, start, end))
    asked = asked or {name: Question(name) for name in sections}
    names = list(asked)
    responses = []
    for name, following in zip(names, [*names[1:], None], strict=True):
        found, doubt = sections.pop(name, []), ""
        if not found and lines:
            doubt = f"No work numbered {asked[name].id or name} was found."
        elif len(found) > 1:
            doubt = f"More than one piece of work is numbered {asked[name].id or name}."
        elif following and lines and not any(label.name == following for label in labels.values()):
            doubt = f"No work numbered {asked[following].id or following} was found, so it may be among these lines."
        responses.append(_response(script, asked[name], [line for section in found for line in section], doubt))
    for name, found in sections.items():
        strays = [line for section in found for line in section]
        if f"{name}a" not in asked or any(map(_is_work, strays)):
            responses.append(_response(script, Question(name), strays, f"There is no question {name} in the key."))
    unclaimed = lines[: min(starts, default=len(lines))]
    if unclaimed and (not starts or any(map(_is_work, unclaimed))):
        responses.append(_response(script, Question(), unclaimed, "It has no question's number before it."))
    return responses


def _labels(lines: Sequence[Line], asked: Collection[str]) -> dict[int, _Label]:
    """By the index of the line that each one starts."""
    labels: dict[int, _Label] = {}
    number = ""
    for index, line in enumerate(lines):
        part = _PART_ALONE.match(line.text)
        if line.ink is not Ink.WRITING:
            continue
        if part and f"{number}{part[1]}" in asked:
            labels[index] = _Label(f"{number}{part[1]}", _STOPPED, part.end())
        elif found := next(_readings_as_label(lines, index, asked, number), None):
            number, labels[index] = found
    # Equations are numbered (1) and (2) too, and an answer may end in a full stop.
    ranks = {
        index: (label.style, label.style != _NAMED and label.length == len(lines[index].text))
        for index, label in labels.items()
    }
    surest = {labels[index].name: ranks[index] for index in sorted(labels, key=ranks.__getitem__, reverse=True)}
    unbracketed = any(label.style < _BRACKETED for label in labels.values())
    return {
        index: label
        for index, label in labels.items()
        if (label.goes_on or ranks[index] == surest[label.name]) and not (unbracketed and label.style == _BRACKETED)
    }


def _readings_as_label(
    lines: Sequence[Line], index: int, asked: Collection[str], last: str
) -> Iterator[tuple[str, _Label]]:
    text = lines[index].text
    for style, pattern in enumerate(_STYLES):
        if not (match := pattern.match(text)):
            continue
        number, part = plain_id(match["number"]), (match["part"] or match["bare_part"] or "").lower()
        is_next = number == str(int(float(last or 0)) + 1) or (number == last and bool(part))
        in_margin = _is_in_margin(lines, index)
        if style == _BARE and not (in_margin and (is_next or number + part in asked)):
            continue
        if style != _NAMED and match.end() == len(text) and not (in_margin or is_next):
            continue
        if number + part in asked or (not part and number in asked):
            yield number, _Label(number + part, style, match.end())
        elif number in asked or not asked:
            # The part stays in the working, where a rubric looks for it.
            length = match.end("number") if part else match.end()
            yield number, _Label(number, style, length, goes_on=number == last and bool(part))
        elif f"{number}a" in asked or style == _NAMED or (style == _STOPPED and len(asked) > 1):
            yield number, _Label(number + part, style, match.end())


def _is_in_margin(lines: Sequence[Line], index: int) -> bool:
    """Whether it starts to the left of the next line, or of the one before if it is the last."""
    box, other = lines[index].box, lines[index + 1 if index + 1 < len(lines) else index - 1].box
    return bool(box and other and box.left < other.left - _INDENT)


def _unlabelled(lines: Sequence[Line], labels: dict[int, _Label], start: int, end: int | None) -> list[Line]:
    first, label = lines[start], lines[start].text[: labels[start].length]

    def cut(text: str) -> str:
        match = next(filter(None, (pattern.match(text) for pattern in (*_STYLES, _PART_ALONE))), None)
        return text[len(label) if text.startswith(label) else match.end() if match else 0 :].strip()

    readings = tuple(dict.fromkeys(map(cut, first.readings)))
    rest = [replace(first, text=text, readings=readings)] if (text := cut(first.text)) else []
    return [*rest, *lines[start + 1 : end]]


def _is_work(line: Line) -> bool:
    """As against a title or a name."""
    return line.ink is Ink.DRAWING or "=" in line.text


def _response(script: Script, question: Question, lines: Sequence[Line], doubt: str = "") -> Response:
    own = [line for line in lines if not _repeats(line, question)]
    pages = script.transcript.pages
    transcript = Transcript(pages, tuple(own), script.transcript.doubt or doubt)
    scan = pages[own[0].page - 1 if own else 0].path if pages else ""
    return Response(question, transcript.working, student=script.student or None, scan=scan, transcript=transcript)


def _repeats(line: Line, question: Question) -> bool:
    """Whether it is the question's own words, as a worksheet prints them."""
    said, asked = spelling(line.text).casefold(), spelling(question.text).casefold()
    if not re.search(r"(?<![\\a-z])[a-z]{4}", said):
        return False
    matcher = SequenceMatcher(None, said, asked, autojunk=False)
    blocks = [block for block in matcher.get_matching_blocks() if block.size > 2]
    # An answer written on the same line comes after the question's words, and must not be lost with them.
    reaches_end = bool(blocks) and not re.search(r"\w", said[blocks[-1].a + blocks[-1].size :])
    return reaches_end and sum(block.size for block in blocks) >= 0.8 * len(said)
