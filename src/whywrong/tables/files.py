"""Any table file -> grids."""

import math
import re
from pathlib import Path

from charset_normalizer import from_bytes

from whywrong.records import InputError
from whywrong.tables.delimited import read_delimited
from whywrong.tables.grid import Grid
from whywrong.tables.json_lines import read_json_lines

_ZIP_OR_OLD_EXCEL = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')
_BINARY = re.compile(r"%PDF|(?:[^\0]{0,20}\0){4}")


def read_grids(path: Path) -> list[Grid]:
    """Read each table in a file. The content decides the format, as exports are often misnamed."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a CSV, TSV, XLSX or JSONL file.") from error
    grids = [grid for grid in _parse(path, data) if grid.rows]
    if not grids:
        raise InputError(f"{path}: the file is empty. It needs a row of headers, then the rows to read.")
    return grids


def decoded(data: bytes) -> str | None:
    """The text in a file's bytes, or None where they are not text."""
    # Maths looks like noise to the detector: left to judge, it refuses x² and ÷, and ranks cp1252 above UTF-8 for −.
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    best = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    return None if best is None or _BINARY.match(text := str(best)) else text


def _parse(path: Path, data: bytes) -> list[Grid]:
    if data.startswith(_ZIP_OR_OLD_EXCEL) or path.suffix.lower() == ".xlsx":
        from whywrong.tables.workbook import read_workbook

        return read_workbook(str(path), data)
    if (text := decoded(data)) is None:
        raise InputError(f"{path}: this is neither a workbook nor text. Save it as XLSX or as CSV UTF-8.")
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or _JSON_OPENING.match(text):
        return [read_json_lines(str(path), text)]
    return [read_delimited(str(path), text)]
