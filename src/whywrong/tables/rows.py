"""Any table file -> rows of text by column name."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from whywrong.records import InputError
from whywrong.tables.files import read_grids
from whywrong.tables.table import Vocabulary, find_table, missing_column


@dataclass(frozen=True, slots=True)
class NamedRow:
    """One row of a table."""

    place: str
    """The file and row, to begin a message with."""
    fields: Mapping[str, str]
    """The trimmed text of every column that was asked for, empty where the file has none."""


def read_rows(path: Path, columns: Vocabulary, required: Collection[str]) -> list[NamedRow]:
    """Read every sheet that has the ``required`` columns.

    ``columns`` gives each column the other headers that may stand for it: ``{"id": ["code"], "name": []}``.
    """
    vocabulary = {column: (column, *synonyms) for column, synonyms in columns.items()}
    grids = read_grids(path)
    found = [find_table(grid, vocabulary, lambda _, named: set(required) <= set(named)) for grid in grids]
    tables = [table for table in found if table]
    if not tables:
        nearest = [table for grid in grids if (table := find_table(grid, vocabulary, lambda _, named: bool(named)))]
        missing = [column for column in required if not nearest or column not in nearest[0].columns]
        raise missing_column(grids, " or ".join(map(repr, missing)), f"The table needs {', '.join(required)}.")
    rows = []
    for table in tables:
        for row in table.rows:
            if row.doubt:
                raise InputError(f"{table.grid.place}: {row.doubt}")
            rows.append(NamedRow(table.place(row), {column: table.text(row, column) for column in columns}))
    return rows
