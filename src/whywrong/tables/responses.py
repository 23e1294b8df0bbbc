"""Any table file -> responses, in whichever layout it has."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from whywrong.records import InputError, Response
from whywrong.tables.columns import LABEL_COLUMNS, RESPONSE_COLUMNS
from whywrong.tables.files import read_grids
from whywrong.tables.grid import Grid
from whywrong.tables.key import QUESTION_NUMBER, Key, key_from
from whywrong.tables.long import is_line, long_work, read_long
from whywrong.tables.receipt import Receipt
from whywrong.tables.table import Table, find_table, fold, missing_column
from whywrong.tables.wide import Column, asks_question, read_wide, wide_columns

_KEY_SHEETS = frozenset({"key", "answerkey", "markscheme"})
_WHO = frozenset({"student", "first_name", "last_name", "student_id", "email", "timestamp", "id", "class_id"})
_WHAT = frozenset({"question", "question_id", "key", "solution"})


@dataclass(frozen=True, slots=True)
class Reading:
    """What a file holds."""

    responses: list[Response]
    """In the order of the file."""
    receipts: list[Receipt]
    """One for each sheet."""


def read_responses(path: Path, key: Key | None = None) -> Reading:
    """Read a file of responses. Without ``key``, a sheet named Key in the same workbook serves as one."""
    grids = read_grids(path)
    key_sheets = [grid for grid in grids if fold(grid.sheet) in _KEY_SHEETS and len(grids) > 1]
    if key is None:
        key = key_from(key_sheets) if key_sheets else Key()
    sheets = [(grid, *_read_grid(grid, key)) for grid in grids if grid not in key_sheets]
    if not any(receipt.layout for _, _, receipt in sheets):
        raise missing_column(
            grids,
            "'working' or 'answer'",
            "Rename the column that holds the work, or give each student a row and each question a column.",
        )
    if not any(receipt.responses or receipt.absent for _, _, receipt in sheets):
        raise InputError(f"{path}: there are no responses under the headers. Add a row for each.")

    # Sheets that set the same questions hold different classes.
    questions = [{response.question for response in found} for _, found, _ in sheets if found]
    are_classes = len(questions) > 1 and bool(set.intersection(*questions))
    responses = [
        replace(response, class_id=grid.sheet) if are_classes and not response.class_id else response
        for grid, found, _ in sheets
        for response in found
    ]
    return Reading(responses, [receipt for _, _, receipt in sheets])


def _read_grid(grid: Grid, key: Key) -> tuple[list[Response], Receipt]:
    table = find_table(grid, RESPONSE_COLUMNS, partial(_is_header, key), LABEL_COLUMNS)
    if table is None:
        return [], Receipt(grid.place, "")
    if columns := _wide_columns(table, key):
        layout, works, found = "wide", [column.work for column in columns], list(read_wide(table, columns))
    else:
        works = [long_work(table)]
        layout, found = "long", list(read_long(table, works[0], key))

    responses = [response for response in found if response]
    used = {position for positions in table.columns.values() for position in positions}
    used |= {position for work in works for position in (*work.working, *work.answer)}
    questions = [question for question in dict.fromkeys(r.question for r in responses) if question.id or question.text]
    attempts = [
        (r.class_id, r.student, r.question) for r in responses if r.student and (r.question.id or r.question.text)
    ]
    return responses, Receipt(
        grid.place,
        layout,
        responses=len(responses),
        students=len({(r.class_id, r.student) for r in responses if r.student}),
        questions=len({question.id or question.text for question in questions}),
        in_doubt=sum(bool(response.doubt) for response in responses),
        absent=len(found) - len(responses),
        repeats=len(attempts) - len(set(attempts)),
        ignored=[header for position, header in enumerate(table.headers) if header and position not in used],
        not_in_key=[q.id or q.text for q in questions if key != Key() and not key.find(q)],
    )


def _is_header(key: Key, cells: Sequence[str], named: Collection[str]) -> bool:
    if "working" in named or "answer" in named or any(map(is_line, cells)):
        return True
    if _WHAT.intersection(named):
        return False
    if _WHO.intersection(named):
        return any(asks_question(cell, key) for cell in cells)
    return sum(cell[:1] in "Qq" and bool(QUESTION_NUMBER.fullmatch(cell.strip())) for cell in cells) > 1


def _wide_columns(table: Table, key: Key) -> list[Column]:
    """The question columns, or none where the layout is long. A form repeats "Show your working" for each question."""
    work = long_work(table)
    if _WHAT.intersection(table.columns) or 1 in (len(work.working), len(work.answer)):
        return []
    if any(map(is_line, table.headers)):
        return []
    return wide_columns(table, key)
