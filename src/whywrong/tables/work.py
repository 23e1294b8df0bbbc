"""A row's cells -> one response."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from whywrong.records import Question, Response
from whywrong.tables.doubts import doubt_about, serial_date
from whywrong.tables.grid import Row
from whywrong.tables.markup import PICTURE, as_typed
from whywrong.tables.table import Table, trim

CONFIRM = "Confirm the question."
"""How a doubt about a question's text begins."""
_ABOUT_THE_QUESTION = (CONFIRM, "The key holds")
_NOT_ASKED = frozenset({"absent", "not asked"})
_ELSEWHERE = re.compile(
    rf"{re.escape(PICTURE)}|https://(?:drive\.google|[\w-]{{1,63}}\.sharepoint)\.com/|^Attachments: ", re.M
)
_BETWEEN_ANSWERS = re.compile(r"[,;&]|\b(?:or|and)\b")


@dataclass(frozen=True, slots=True)
class Work:
    """The columns that hold the work on one question."""

    working: Sequence[int]
    """Positions of its lines, in order."""
    answer: Sequence[int]
    """Positions of its final answer."""
    typed: Callable[[str], str] = as_typed
    """From a cell to what was typed. Only a platform knows which of its columns hold HTML."""


def response_in(table: Table, row: Row, work: Work, question: Question, student: str) -> Response | None:
    """Read a student's work, or nothing where the row says that they were absent or not asked."""
    lines, given = (_typed(row, positions, work.typed) for positions in (work.working, work.answer))
    answers = list(dict.fromkeys(map(trim, given)))
    cells = lines + answers
    if cells and not table.grid.keyed and all(cell[:20].strip().casefold() in _NOT_ASKED for cell in cells):
        return None
    doubt = row.doubt or _doubt(row, work, cells, answers) or (_doubt_from(question, cells[-1]) if cells else "")
    if not work.working and len(answers) == 1 and _shows_steps(answers[0]):
        lines, answers = given[:1], []
    return Response(
        question,
        # Untrimmed, because a step's offsets refer to the working as it was given.
        working="\n".join(lines),
        answer=answers[0] if answers else "",
        id=table.text(row, "id") or None,
        student=student or None,
        class_id=table.text(row, "class_id") or None,
        doubt=doubt,
    )


def with_question(response: Response, question: Question) -> Response:
    """The response to a question that the teacher has confirmed or mended, without any doubt about the old one."""
    lifted = response.doubt.startswith(_ABOUT_THE_QUESTION)
    return replace(response, question=question, doubt=doubt_about(question.key, "key") if lifted else response.doubt)


def doubted(response: Response, doubt: str) -> Response:
    """With this doubt, unless it has one about its own cells, which would outlast a mended question."""
    is_free = not response.doubt or response.doubt.startswith(_ABOUT_THE_QUESTION)
    return replace(response, doubt=doubt) if doubt and is_free else response


def unguarded(cell: str) -> str:
    """A plain-text cell, without the apostrophe that keeps a spreadsheet from running ``-3`` as a formula."""
    return cell[1:] if cell.startswith(("'-", "'=", "'+", "'@")) else cell


def _doubt_from(question: Question, answer: str) -> str:
    return serial_date(answer, question.key or question.text) or doubt_about(question.key, "key")


def _shows_steps(answer: str) -> bool:
    """Students put their working in the only box that they are given. `x = 2 or x = 3` is still just an answer."""
    return "\n" in answer or any(part.count("=") > 1 for part in _BETWEEN_ANSWERS.split(answer))


def _typed(row: Row, positions: Sequence[int], typed: Callable[[str], str]) -> list[str]:
    cells = (typed(row.formulas.get(position, row.cells[position])) for position in positions)
    return [cell for cell in cells if cell.strip()]


def _doubt(row: Row, work: Work, cells: Sequence[str], answers: Sequence[str]) -> str:
    if row.formulas and any(position in row.formulas for position in (*work.working, *work.answer)):
        return "The spreadsheet took this for a formula, and may have changed it."
    if len(answers) > 1:
        return "Two columns are headed as the answer, and they differ."
    if any(_ELSEWHERE.search(cell) for cell in cells):
        return "Some of the work is in a picture or an attached file, which is not in this table."
    return next(filter(None, map(doubt_about, cells)), "")
