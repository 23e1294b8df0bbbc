"""Any table file -> responses, in whichever layout it has."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from whywrong.records import InputError
from whywrong.tables.archives import MOST_BYTES
from whywrong.tables.columns import LABEL_COLUMNS, QUESTION_COLUMNS, RESPONSE_COLUMNS, STUDENT_COLUMNS
from whywrong.tables.files import grids_in, read_grids
from whywrong.tables.gathering import gathered
from whywrong.tables.grid import Grid
from whywrong.tables.key import QUESTION_NUMBER, Key, key_from
from whywrong.tables.layout import Layout
from whywrong.tables.long import is_line, long_layout, long_work
from whywrong.tables.mapping import ColumnMap, UnknownLayout, mapped_layout, preview_of
from whywrong.tables.platforms import marks_only, platform_layout, read_gradescope
from whywrong.tables.reading import Reading, in_class, merged
from whywrong.tables.receipt import Receipt
from whywrong.tables.table import Table, find_table, fold, missing_column
from whywrong.tables.wide import Column, asks_question, wide_columns, wide_layout

_KEY_SHEETS = frozenset({"key", "answerkey", "markscheme"})
_WHO = frozenset({*STUDENT_COLUMNS, "timestamp", "id"})


def read_responses(path: Path, key: Key | None = None) -> Reading:
    """Read a file of responses. Without ``key``, a sheet named Key in the same workbook serves as one."""
    return read_all(str(path), read_grids(path), key)


def read_upload(name: str, data: bytes, key: Key | None = None, columns: ColumnMap | None = None) -> Reading:
    """Read a file that came as bytes. ``columns`` says what each column holds, where the layout is not recognised."""
    if len(data) > MOST_BYTES:
        raise InputError(f"{name}: the file is over {MOST_BYTES // 10**6} MB. Split it into smaller ones.")
    return read_all(name, grids_in(name, data), key, columns)


def read_all(file: str, grids: Sequence[Grid], key: Key | None = None, columns: ColumnMap | None = None) -> Reading:
    """Read the sheets of one file."""
    key_sheets = [grid for grid in grids if fold(grid.sheet) in _KEY_SHEETS and len(grids) > 1]
    if key is None:
        key = key_from(key_sheets) if key_sheets else Key()
    grids = [grid for grid in grids if grid not in key_sheets] or grids
    sheets = [_read_grid(grid, key, columns, grids) for grid in grids]
    receipts = [receipt for sheet in sheets for receipt in sheet.receipts]
    if not any(receipt.layout for receipt in receipts):
        if cause := next(filter(None, map(marks_only, grids)), None):
            raise InputError(f"{file}: {cause}")
        remedy = "Rename the column that holds the work, or give each student a row and each question a column."
        raise UnknownLayout(str(missing_column(grids, "'working' or 'answer'", remedy)), preview_of(grids))
    if not any(sheet.responses or sheet.evaluations or sheet.receipts[0].absent for sheet in sheets):
        if any(receipt.set_aside or receipt.missing for receipt in receipts):
            raise InputError(f"{file}: nobody has handed in typed work. Download it again once they have.")
        raise InputError(f"{file}: there are no responses under the headers. Add a row for each.")

    # Sheets that set the same questions hold different classes.
    questions = [{asked.question for asked in sheet.questions} for sheet in sheets if sheet.responses]
    if len(questions) > 1 and set.intersection(*questions):
        sheets = [in_class(s, grid.sheet) if grid.sheet else s for s, grid in zip(sheets, grids, strict=True)]
    return merged(sheets)


def layout_of(grid: Grid, key: Key) -> Layout | None:
    """How a grid holds its responses, if it has any."""
    return None if marks_only(grid) else platform_layout(grid, key) or _plain_layout(grid, key)


def _read_grid(grid: Grid, key: Key, columns: ColumnMap | None, grids: Sequence[Grid]) -> Reading:
    if not columns and (evaluated := read_gradescope(grid)):
        return evaluated
    layout = mapped_layout(grid, grids, columns, key) if columns else layout_of(grid, key)
    return gathered(layout, key) if layout else Reading([], [Receipt(grid.place, "")])


def _plain_layout(grid: Grid, key: Key) -> Layout | None:
    table = find_table(grid, RESPONSE_COLUMNS, partial(_is_header, key), LABEL_COLUMNS)
    if table is None:
        return None
    columns = _wide_columns(table, key)
    return wide_layout(table, columns) if columns else long_layout(table, key)


def _is_header(key: Key, cells: Sequence[str], named: Collection[str]) -> bool:
    if "working" in named or "answer" in named or "scan" in named or any(map(is_line, cells)):
        return True
    if QUESTION_COLUMNS.intersection(named):
        return False
    if _WHO.intersection(named):
        return any(asks_question(cell, key) for cell in cells)
    return sum(cell[:1] in "Qq" and bool(QUESTION_NUMBER.fullmatch(cell.strip())) for cell in cells) > 1


def _wide_columns(table: Table, key: Key) -> list[Column]:
    """The question columns, or none where the layout is long. A form repeats "Show your working" for each question."""
    work = long_work(table)
    if QUESTION_COLUMNS.intersection(table.columns) or 1 in (len(work.working), len(work.answer)):
        return []
    if "scan" in table.columns or any(map(is_line, table.headers)):
        return []
    asked = {position for position, header in enumerate(table.headers) if asks_question(header, key)}
    return wide_columns(table, asked, key.complete)
