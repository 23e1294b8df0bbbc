"""Rows with more cells than headers, because a separator inside a cell was not quoted."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from whywrong.tables.grid import Row

# The two sides of a decimal comma. A bare number is the likelier reading, so it is tried first.
_DECIMAL_COMMAS = (
    (re.compile(r"(?:[a-z] ?= ?)?[-−£$€]?\d+"), re.compile(r"\d+ ?[%€a-z]*")),
    (re.compile(r".*\d", re.DOTALL), re.compile(r"\d.*", re.DOTALL)),
)
_MOST_COMMAS = 100


def line_up(rows: list[Row], width: int, separator: str, labels: Collection[int], last_is_optional: bool) -> list[Row]:
    """Bring each row down to ``width`` cells, and put it in doubt where there is more than one way to do so."""
    # Where the last column is never left empty, an empty cell beyond it is only a stray separator.
    last_is_optional = last_is_optional or any(len(row.cells) == width and not row.cells[-1] for row in rows)
    return [
        _rejoin(row, width, separator, labels)
        if len(row.cells) > width and (last_is_optional or any(row.cells[width:]))
        else row
        for row in rows
    ]


def _rejoin(row: Row, width: int, separator: str, labels: Collection[int]) -> Row:
    cells = row.cells
    gathered = [*cells[: width - 1], separator.join(cells[width - 1 :]).rstrip(separator)]
    if width == 1:
        return replace(row, cells=gathered)
    if separator == "," and any(cells[width:]) and len(cells) - width <= _MOST_COMMAS:
        for before, after in _DECIMAL_COMMAS:
            commas = {
                position
                for position, (left, right) in enumerate(pairwise(cells))
                if position not in labels and before.fullmatch(left) and after.fullmatch(right)
            }
            if len(commas) == len(cells) - width:
                return replace(row, cells=_joined(cells, commas))
    doubt = (
        f"Row {row.number} has {len(cells):,} cells under {width} headers, so its columns may have slipped. "
        f"Put quote marks around any cell that holds {separator!r}."
    )
    return replace(row, cells=gathered, doubt=doubt)


def _joined(cells: list[str], commas: Collection[int]) -> list[str]:
    groups: list[list[str]] = []
    for position, cell in enumerate(cells):
        if position - 1 in commas:
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return [",".join(group) for group in groups]
