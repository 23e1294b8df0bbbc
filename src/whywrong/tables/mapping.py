"""A table that we don't recognise, read by the roles that a person gives its columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from whywrong.records import InputError, Response
from whywrong.tables.columns import LABEL_COLUMNS, RESPONSE_COLUMNS
from whywrong.tables.files import grids_in
from whywrong.tables.grid import Grid, Row
from whywrong.tables.key import Key, question_in
from whywrong.tables.layout import Layout
from whywrong.tables.long import long_layout
from whywrong.tables.table import Table, name_columns, table_under, trim
from whywrong.tables.wide import asks_question, wide_columns, wide_layout
from whywrong.tables.work import Work, response_in

ROLES: Mapping[str, str] = {
    "": "Ignore",
    "student": "Student's name",
    "first_name": "First name",
    "last_name": "Last name",
    "student_id": "Student's id",
    "email": "Email",
    "class_id": "Class",
    "responses": "Answers to the question in the header",
    "question_id": "Question number",
    "question": "Question",
    "working": "Student's working",
    "answer": "Student's final answer",
    "key": "Right answer",
    "solution": "Worked solution",
    "topic": "Topic",
}
"""What a column can hold, with words for a menu."""

_SAMPLES = 5
_LOOKED_AT = 50
_MOST_SHOWN = 200


@dataclass(frozen=True, slots=True)
class Preview:
    """The top of a table, for a person to say what its columns are."""

    place: str
    """The file, and the sheet where there are several."""
    header_row: int
    """The row that we take for the header, as a spreadsheet numbers it."""
    headers: list[str]
    """One for each column."""
    rows: list[list[str]]
    """The first few under the header."""
    roles: list[str]
    """Our guess for each column, from ``ROLES``."""


@dataclass(frozen=True, slots=True)
class ColumnMap:
    """What a person says that a table's columns are."""

    roles: Sequence[str]
    """One of ``ROLES`` for each column."""
    header_row: int = 1
    """The row of headers, as a spreadsheet numbers it; 0 where there is none."""


class UnknownLayout(InputError):
    """No column could be taken for the work."""

    def __init__(self, message: str, preview: Preview) -> None:
        super().__init__(message)
        self.preview = preview


def preview(name: str, data: bytes) -> Preview:
    """The top of a file's longest table."""
    return preview_of(grids_in(name, data))


def preview_of(grids: Sequence[Grid]) -> Preview:
    """The header is the first row that is about as full as those below it."""
    grid = _longest(grids)
    top = grid.rows[:_LOOKED_AT]
    filled = [sum(map(bool, row.cells)) for row in top]
    usual = max(Counter(filled).items(), key=lambda pair: (pair[1], pair[0]))[0]
    at = (
        0
        if grid.keyed
        else next(at for at, count in enumerate(filled) if count >= min(usual, 2) and 2 * count >= usual)
    )
    width = min(max(len(row.cells) for row in top[at:]), _MOST_SHOWN)
    headers, *rows = ([*map(trim, row.cells), *[""] * width][:width] for row in top[at : at + 1 + _SAMPLES])
    named = {p: name for name, ps in name_columns(headers, RESPONSE_COLUMNS).items() for p in ps}
    guesses = [named.get(p) or "responses" * asks_question(header, Key()) for p, header in enumerate(headers)]
    return Preview(grid.place, top[at].number, headers, rows, [role if role in ROLES else "" for role in guesses])


def mapped_layout(grid: Grid, grids: Sequence[Grid], columns: ColumnMap, key: Key) -> Layout | None:
    """Read the table that was previewed, and any other sheet with the same header."""
    if unknown := set(columns.roles) - set(ROLES):
        raise InputError(f"{grid.place}: a column cannot be {min(unknown)!r}. Choose from {', '.join(ROLES)[2:]}.")
    if {"responses", "working", "answer"}.isdisjoint(columns.roles):
        raise InputError(f"{grid.place}: no column holds the students' work. Choose their answers or their working.")
    header, shown = (_row(some, columns.header_row) for some in (grid, _longest(grids)))
    if header != shown or (not header and grid is not _longest(grids)):
        return None
    rows = [row for row in grid.rows if row.number > columns.header_row]
    width = max(len(columns.roles), len(header))
    headers = [*header, *[""] * width][:width]
    positions: dict[str, list[int]] = {}
    for position, role in enumerate(columns.roles):
        positions.setdefault(role, []).append(position)
    positions.pop("", None)
    asked = positions.pop("responses", [])
    for number, position in enumerate(asked, 1):
        headers[position] = headers[position].strip() or f"Q{number}"
    table = table_under(grid, headers, positions, rows, LABEL_COLUMNS)
    return wide_layout(table, wide_columns(table, asked, key.complete)) if asked else long_layout(table, key)


def response_from(cells: Mapping[str, str]) -> Response:
    """One response from its columns, each under our own name for it. It is read as a line of JSON is."""
    row = Row(1, list(cells.values()))
    table = Table(Grid("", [row], keyed=True), list(cells), {name: [at] for at, name in enumerate(cells)}, [row])
    work = Work(table.columns.get("working", ()), table.columns.get("answer", ()))
    response = response_in(table, row, work, question_in(table, row), table.text(row, "student"))
    assert response  # Only in a spreadsheet does "absent" leave a row out.
    return response


def _longest(grids: Sequence[Grid]) -> Grid:
    return max(grids, key=lambda grid: len(grid.rows))


def _row(grid: Grid, number: int) -> list[str]:
    return next((row.cells for row in grid.rows if row.number == number), [])
