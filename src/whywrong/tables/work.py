"""A row's cells -> one response."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from whywrong.records import Question, Response
from whywrong.tables.doubts import doubt_about
from whywrong.tables.grid import Row
from whywrong.tables.markup import as_typed
from whywrong.tables.table import Table, trim

_NOT_ASKED = frozenset({"absent", "not asked"})
_BETWEEN_ANSWERS = re.compile(r"[,;&]|\b(?:or|and)\b")


@dataclass(frozen=True, slots=True)
class Work:
    """The columns that hold the work on one question."""

    working: Sequence[int]
    """Positions of its lines, in order."""
    answer: Sequence[int]
    """Positions of its final answer."""


def response_in(table: Table, row: Row, work: Work, question: Question, student: str) -> Response | None:
    """Read a student's work, or nothing where the row says that they were absent or not asked."""
    lines, answers = _typed(row, work.working), list(dict.fromkeys(map(trim, _typed(row, work.answer))))
    cells = lines + answers
    if cells and not table.grid.keyed and all(cell[:20].strip().casefold() in _NOT_ASKED for cell in cells):
        return None
    doubt = row.doubt or _doubt(row, work, cells, answers) or doubt_about(question.key, "key")
    if not work.working and len(answers) == 1 and _shows_steps(answers[0]):
        lines, answers = _typed(row, work.answer)[:1], []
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


def _shows_steps(answer: str) -> bool:
    """Students put their working in the only box that they are given. `x = 2 or x = 3` is still just an answer."""
    return "\n" in answer or any(part.count("=") > 1 for part in _BETWEEN_ANSWERS.split(answer))


def _typed(row: Row, positions: Sequence[int]) -> list[str]:
    cells = (as_typed(row.formulas.get(position, row.cells[position])) for position in positions)
    return [cell for cell in cells if cell.strip()]


def _doubt(row: Row, work: Work, cells: Sequence[str], answers: Sequence[str]) -> str:
    if row.formulas and any(position in row.formulas for position in (*work.working, *work.answer)):
        return "The spreadsheet took this for a formula, and may have changed it."
    if len(answers) > 1:
        return "Two columns are headed as the answer, and they differ."
    return next(filter(None, map(doubt_about, cells)), "")
