"""XLSX, XLS and ODS -> a grid for each visible sheet."""

import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from xml.etree.ElementTree import ParseError
from zipfile import ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from whywrong.records import InputError
from whywrong.tables.archives import DAMAGE, check_limits
from whywrong.tables.grid import Grid, Row
from whywrong.tables.number_formats import show_number
from whywrong.tables.xlsx_entries import Entries, Entry, read_entries

_DAMAGE = (CalamineError, ParseError, LookupError, *DAMAGE)
_MOST_CELLS = 30_000_000
"""calamine takes 32 bytes for each cell up to the last filled one, empty or not."""
_PLAIN = Entry("", "")


def read_workbook(file: str, data: bytes) -> list[Grid]:
    """Read the cells as the spreadsheet showed them."""
    try:
        if data.startswith(b"PK"):
            check_limits(file, ZipFile(io.BytesIO(data)), len(data))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            sheets = read_entries(data, names)
            if any(sheet.area > _MOST_CELLS for sheet in sheets.values()):
                raise InputError(
                    f"{file}: a sheet has something far below or beside its table. "
                    "Delete that, or copy the table to a new workbook."
                )
            has_merges = bool(sheets) or not data.startswith(b"PK")  # ODS has none to give.
            return [
                Grid(
                    file,
                    _rows(
                        book.get_sheet_by_name(name, load_merged_cells=has_merges),
                        sheets[name].entries if name in sheets else {},
                    ),
                    name if len(names) > 1 else "",
                )
                for name in names
            ]
    except PasswordError as error:
        raise InputError(f"{file}: the workbook has a password. Save a copy without one.") from error
    except _DAMAGE as error:
        raise InputError(f"{file}: this is not a workbook, or it is damaged. Save it again as XLSX or CSV.") from error


def _rows(sheet: CalamineSheet, entries: Entries) -> list[Row]:
    cells: defaultdict[int, dict[int, str]] = defaultdict(dict)
    formulas: defaultdict[int, dict[int, str]] = defaultdict(dict)
    # Its rows begin at the top of the sheet, but its columns at the first that is filled.
    rows: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for y, row in enumerate(rows):
        if row.count("") < len(row):
            for x, value in enumerate(row, sheet.start[1] if sheet.start else 0):
                if value != "":
                    entry = entries.get((y, x), _PLAIN)
                    cells[y][x] = entry.text or _text(value, entry.number_format)
    last = max(cells, default=0)
    for (y, x), entry in entries.items():
        if entry.formula:
            formulas[y][x] = entry.formula
            # A program that writes a formula need not store its value.
            cells[y].setdefault(x, entry.formula)
    # A name or a question merged down several rows belongs to each of them.
    with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            for y in range(top + 1, min(bottom, last) + 1):
                if y in cells and left in cells[top]:
                    cells[y][left] = cells[top][left]
    return [
        Row(y + 1, [row.get(x, "") for x in range(max(row) + 1)], formulas[y])
        for y, row in sorted(cells.items())
        if any(map(str.strip, row.values()))
    ]


def _text(value: object, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return show_number(value, number_format)
        case CellError():
            return value.value
        case datetime():
            return value.isoformat(" ", "seconds")
        case date() | time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case _:
            return str(value)
