"""Rows -> a CSV file, and numbers to and from its cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

_NUMBER = re.compile(r"([-+−]?\d{1,9}(?:[., ]\d{3})*?)(?:[.,](\d{1,20}))?(e[-+]?\d\d?)?", re.IGNORECASE)


def csv_file(rows: Iterable[Sequence[str]]) -> bytes:
    """UTF-8 with commas. The byte-order mark, which Canvas and Moodle write too, lets Excel open it rightly."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def figure(points: float) -> str:
    """To two places at most, with no thousands separator and no exponent."""
    return f"{round(points, 2) + 0:.2f}".rstrip("0").removesuffix(".")


def points_in(cell: str) -> float | None:
    """A number of marks, with a decimal point or a decimal comma: ``2``, ``2,50``, ``1,000.00``."""
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).strip().removeprefix("'"))
    if not found:
        return None
    whole = re.sub(r"[., ]", "", found[1]).replace("−", "-")
    return float(f"{whole}.{found[2] or 0}{found[3] or ''}")
