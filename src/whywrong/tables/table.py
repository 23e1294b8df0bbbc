"""A grid -> a table: its header found, its columns named and its rows lined up under them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest

from whywrong.records import InputError
from whywrong.tables.grid import Grid, Row
from whywrong.tables.overflow import line_up

Vocabulary = Mapping[str, Sequence[str]]
"""For each column, the headers that may stand for it, best first. An earlier column has first claim on a header."""

_TITLE_ROWS = 30
_MOST_COLUMNS = 16_384
_ASIDE = re.compile(r"\((?:optional|required|text|if any)\)")


@dataclass(frozen=True, slots=True)
class Table:
    """Rows under a header."""

    grid: Grid
    """Where it came from."""
    headers: list[str]
    """As written."""
    columns: Mapping[str, list[int]]
    """The positions of each column that was recognised: several where its header repeats."""
    rows: list[Row]
    """The data, with a cell for every header."""

    def text(self, row: Row, column: str) -> str:
        """A row's text in a column, trimmed. Empty where the table has no such column."""
        for position in self.columns.get(column, ()):
            if text := trim(row.cells[position]):
                return text.replace("\xa0", " ")
        return ""

    def column(self, position: int) -> list[str]:
        """The trimmed text of the cells under a header that are not empty."""
        return [text for row in self.rows if (text := row.cells[position].strip())]

    def place(self, row: Row) -> str:
        """How a message names a row."""
        return f"{self.grid.place}, {'line' if self.grid.keyed else 'row'} {row.number}"


def trim(text: str) -> str:
    """Drop what cannot be seen at the ends, and spell accents one way so that a name matches itself."""
    return unicodedata.normalize("NFC", text.strip().strip("\0\ufeff\u200b"))


@lru_cache(maxsize=4_096)
def fold(header: str) -> str:
    """Reduce a header to its letters and digits, so that ``Question ID:`` is ``question_id``."""
    plain = _ASIDE.sub("", unicodedata.normalize("NFKD", header[:200]).casefold())
    return "".join(filter(str.isalnum, plain.replace("#", "number")))


def name_columns(headers: Sequence[str], vocabulary: Vocabulary) -> dict[str, list[int]]:
    """Find the positions of the columns that a vocabulary knows."""
    unclaimed: dict[str, list[int]] = {}
    for position, header in enumerate(headers):
        unclaimed.setdefault(fold(header), []).append(position)
    columns = {}
    for column, synonyms in vocabulary.items():
        if found := next((synonym for synonym in map(fold, synonyms) if synonym in unclaimed), None):
            columns[column] = unclaimed.pop(found)
    return columns


def find_table(
    grid: Grid,
    vocabulary: Vocabulary,
    is_header: Callable[[Sequence[str], Collection[str]], bool],
    names: Collection[str] = ("id",),
) -> Table | None:
    """Find the table under any title rows.

    ``is_header`` judges a row from its cells and the columns recognised in it. ``names`` are the columns that hold
    labels rather than maths, in which a comma is never a decimal comma.
    """
    top = [row.cells[:_MOST_COLUMNS] for row in grid.rows[: 1 if grid.keyed else _TITLE_ROWS]]
    named = [name_columns(cells, vocabulary) for cells in top]
    candidates = [index for index, cells in enumerate(top) if is_header(cells, named[index])]
    if not candidates:
        return None
    # A title such as "Answers" can pass for a header, but the real one names more columns, or else has more cells.
    index = max(candidates, key=lambda at: (len(named[at]), sum(map(bool, top[at]))))
    if any(grid.rows[index].cells[_MOST_COLUMNS:]):
        raise InputError(f"{grid.place}: it has over {_MOST_COLUMNS:,} columns. Split it, or drop unused ones.")
    return table_under(grid, top[index], named[index], grid.rows[index + 1 :], names)


def table_under(
    grid: Grid,
    headers: Sequence[str],
    columns: Mapping[str, list[int]],
    rows: list[Row],
    names: Collection[str],
    last_is_optional: bool = False,
) -> Table:
    """Line rows up under a header whose columns are known. Rows elsewhere may show that the last can be empty."""
    if not grid.keyed:
        rows = [row for row in rows if not _repeats(row.cells, headers) and not _is_rule(row.cells, headers)]
    if grid.separator:
        labels = {position for name in names for position in columns.get(name, ())}
        rows = line_up(rows, len(headers), grid.separator, labels, last_is_optional)
    width = len(headers)
    rows = [row if len(row.cells) == width else replace(row, cells=(row.cells + [""] * width)[:width]) for row in rows]
    return Table(grid, [trim(header) for header in headers], columns, rows)


def missing_column(grids: Sequence[Grid], wanted: str, remedy: str) -> InputError:
    """The error for a file in which no table has a column that we need."""
    widest = max((row.cells for grid in grids for row in grid.rows[:_TITLE_ROWS]), key=len)
    found = ", ".join(repr(cell[:30]) for cell in widest[:8] if cell) + (", ..." if len(widest) > 8 else "")
    return InputError(f"{grids[0].file}: no column is headed {wanted} (found {found or 'none'}). {remedy}")


def _is_rule(cells: Sequence[str], headers: Sequence[str]) -> bool:
    """Whether a row only draws a line across the table, or fences it."""
    return len(headers) > 1 and not any(cell.strip(" -`") for cell in cells)


def _repeats(cells: Sequence[str], headers: Sequence[str]) -> bool:
    """Whether a row is the header again, as when exports are pasted together."""
    return all(trim(cell) == trim(header) for cell, header in zip_longest(cells, headers, fillvalue=""))
