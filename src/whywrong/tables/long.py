"""The long layout: a row for each response."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from whywrong.records import Response
from whywrong.tables.grid import Row
from whywrong.tables.key import Key, question_in
from whywrong.tables.layout import Layout
from whywrong.tables.students import without_summary
from whywrong.tables.table import Table, fold
from whywrong.tables.work import Work, response_in

_NUMBERED_LINE = re.compile(r"(?:step|line|working)\d+")


def is_line(header: str) -> bool:
    """Whether a column holds one line of the working, as ``Step 2`` does."""
    return bool(_NUMBERED_LINE.fullmatch(fold(header)))


def long_work(table: Table) -> Work:
    """Find the columns that hold the work."""
    lines = [position for position, header in enumerate(table.headers) if is_line(header)]
    return Work([*table.columns.get("working", ()), *lines], table.columns.get("answer", ()))


def long_layout(table: Table, key: Key) -> Layout:
    """Read each row: its response, or None for a student who was absent."""
    work = long_work(table)
    complete = lru_cache(4_096)(key.complete)

    def read(row: Row, student: str) -> list[Response | None]:
        response = response_in(table, row, work, complete(question_in(table, row)), student)
        scan = table.text(row, "scan")
        return [_with_scan(response, scan, table.grid.folder) if response and scan else response]

    return Layout("long", without_summary(table), read, {*work.working, *work.answer}, row_is_student=False)


def _with_scan(response: Response, scan: str, folder: Path | None) -> Response:
    if folder is not None:
        # A table made on Windows is often marked elsewhere.
        return replace(response, scan=str(folder / scan.replace("\\", "/")))
    if response.working or response.answer:
        return response
    return replace(response, doubt=f"The work is in the scan {scan[:80]!r}, which did not come with the table.")
