"""Gradescope's evaluations: a file for each question, with its rubric and a marker's ticks, but none of the work."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import PurePosixPath

from whywrong.records import InputError
from whywrong.tables.columns import STUDENT_COLUMNS
from whywrong.tables.evaluations import Evaluated, Evaluation
from whywrong.tables.grid import Grid, Row
from whywrong.tables.reading import Reading, roster_of
from whywrong.tables.receipt import Receipt, counted
from whywrong.tables.students import display_names, student_in, without_summary
from whywrong.tables.table import Table, find_table, fold
from whywrong.tables.writing import points_in

_COLUMNS = {
    "id": ["assignment submission id"],
    "submission": ["question submission id"],
    **{column: STUDENT_COLUMNS[column] for column in ("student", "first_name", "last_name", "student_id", "email")},
    "score": ["score"],
    "timestamp": ["submission time"],
    "adjustment": ["adjustment"],
    "comment": ["comments"],
}
_FOOTERS = ("pointvalues", "rubricnumbers", "scoringmethod", "rubrictype")
_TICKS = frozenset({"true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "1"})
_NUMBERED = re.compile(r"(\d+(?:\.\d+)*)[_ :]")


def read_gradescope(grid: Grid) -> Reading | None:
    """The rubric and the marks, where this is such a file."""
    footers = {name: cells[1:] for row in grid.rows[-8:] if (name := fold((cells := _filled(row))[0])) in _FOOTERS}
    body = [row for row in grid.rows[-8:] if fold(_filled(row)[0]) not in _FOOTERS]
    table = find_table(replace(grid, rows=grid.rows[:-8] + body), _COLUMNS, _is_header, _COLUMNS)
    if table is None:
        return None
    before, after = sorted((table.columns["timestamp"][0], table.columns["adjustment"][-1]))
    ticked = [position for position in range(before + 1, after) if table.headers[position]]
    points = [points_in(cell) for cell in footers.get("pointvalues", ())]
    values = [value for value in points if value is not None]
    if len(values) != len(ticked):
        raise InputError(
            f"{grid.place}: there are {len(ticked)} rubric items but {len(values)} Point Values under them. "
            "Export the evaluations from Gradescope again, and leave the last rows in."
        )
    marks = tuple(_mark(table, row, ticked) for row in without_summary(table).rows)
    is_negative = any(fold(cell) == "negative" for cells in footers.values() for cell in cells)
    values, start = _deductions(values, marks) if is_negative else (values, 0)
    items = tuple((table.headers[position], value) for position, value in zip(ticked, values, strict=True))
    students = [(None, mark.student) for mark in marks]
    note = f"It holds a rubric of {counted(len(items), 'item')} and its marks, but no work to mark."
    return Reading(
        [],
        [Receipt(grid.place, "Gradescope evaluations", students=len(set(students)), questions=1, notes=[note])],
        roster_of(students, display_names(students)),
        evaluations=[Evaluation(_question_id(grid), items, start, marks)],
    )


def _filled(row: Row) -> list[str]:
    """The last rows may not line up with the header, so only the order of their cells is used."""
    return [cell for cell in map(str.strip, row.cells) if cell] or [""]


def _is_header(_: Sequence[str], named: Collection[str]) -> bool:
    return {"submission", "timestamp", "adjustment"} <= {*named}


def _mark(table: Table, row: Row, positions: Sequence[int]) -> Evaluated:
    if row.doubt:
        raise InputError(f"{table.grid.place}: {row.doubt}")
    return Evaluated(
        student_in(table, row),
        tuple(row.cells[position].strip().casefold() in _TICKS for position in positions),
        points_in(table.text(row, "score")),
        points_in(table.text(row, "adjustment")) or 0,
        table.text(row, "comment"),
    )


def _deductions(values: list[float], marks: Sequence[Evaluated]) -> tuple[list[float], float]:
    """The file says neither the full marks nor which sign a deduction has, but the scores show both."""
    readings = []
    for signed in ([0 - value for value in values], values):
        starts = Counter(
            round(mark.score - mark.adjustment - sum(compress(signed, mark.applies)), 4)
            for mark in marks
            # A score of 0 may have been stopped there.
            if mark.score
        )
        start, agreeing = next(iter(starts.most_common(1)), (-sum(signed), 0))
        readings.append(((agreeing, sum(signed) < 0), signed, start))
    return max(readings)[1:]


def _question_id(grid: Grid) -> str:
    """``2.1`` from ``2.1_Chain_rule.csv``."""
    name = grid.sheet or PurePosixPath(grid.file.replace("\\", "/")).stem
    numbered = _NUMBERED.match(name)
    return numbered[1] if numbered else name
