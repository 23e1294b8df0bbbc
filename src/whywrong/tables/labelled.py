"""A table of responses with a `label` column -> what to train on."""

from collections.abc import Collection, Sequence
from pathlib import Path

from whywrong.records import InputError, Kind, Labelled, Response
from whywrong.tables.columns import LABEL_COLUMNS, RESPONSE_COLUMNS
from whywrong.tables.files import read_grids
from whywrong.tables.grid import Grid
from whywrong.tables.key import Key
from whywrong.tables.long import is_line, long_layout
from whywrong.tables.responses import read_responses
from whywrong.tables.students import display_names, students_in
from whywrong.tables.table import Table, find_table, fold, missing_column

_COLUMNS = {**RESPONSE_COLUMNS, "label": ("label", "labels", "misconception id", "diagnosis", "misconception")}
_KINDS = {
    **{str(kind): str(kind) for kind in (Kind.SOUND, Kind.SLIP, Kind.UNCLEAR)},
    "correct": str(Kind.SOUND),
    "neither": str(Kind.UNCLEAR),
}
_AMBIGUOUS = frozenset({"", "na", "nan", "none", "null", "nomisconception"})


def read_labelled(path: Path, key: Key | None = None) -> tuple[list[Labelled], list[Response]]:
    """The responses that have a label, and those whose label is empty."""
    grids = read_grids(path)
    if not (tables := _tables(grids)):
        remedy = "Training needs a row for each response, labelled with a misconception's id, sound, slip or unclear."
        raise missing_column(grids, "'label' beside 'working' or 'answer'", remedy)
    labelled, unlabelled = [], []
    for table in tables:
        layout = long_layout(table, key or Key())
        for row, student in zip(layout.table.rows, display_names(students_in(layout.table)), strict=True):
            (response,) = layout.read(row, student)
            if row.doubt:
                raise InputError(f"{table.grid.place}: {row.doubt}")
            label = table.text(row, "label")
            if label and fold(label) in _AMBIGUOUS:
                raise InputError(
                    f"{table.place(row)}: the label {label!r} may mean no misconception, or not labelled yet. "
                    "Write sound, slip or unclear, or leave the cell empty."
                )
            if response and label:
                labelled.append(Labelled(response, _KINDS.get(label.casefold(), label)))
            elif response:
                unlabelled.append(response)
    return labelled, unlabelled


def read_unlabelled(path: Path, key: Key | None = None) -> list[Response]:
    """The responses with no label, in a file that may have no such column."""
    return read_labelled(path, key)[1] if _tables(read_grids(path)) else read_responses(path, key).responses


def _tables(grids: Sequence[Grid]) -> list[Table]:
    return [table for grid in grids if (table := find_table(grid, _COLUMNS, _is_header, (*LABEL_COLUMNS, "label")))]


def _is_header(cells: Sequence[str], named: Collection[str]) -> bool:
    return "label" in named and ("working" in named or "answer" in named or any(map(is_line, cells)))
