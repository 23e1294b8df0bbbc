"""Any table file -> grids."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import IO
from zipfile import is_zipfile

from charset_normalizer import from_bytes

from whywrong.records import InputError
from whywrong.tables.archives import MOST_BYTES, is_archive, read_archive
from whywrong.tables.delimited import read_delimited
from whywrong.tables.grid import Grid, Row
from whywrong.tables.json_lines import read_json_lines
from whywrong.tables.parquet import read_parquet

_TABLES = frozenset({".csv", ".tsv", ".xlsx", ".xls", ".ods", ".jsonl", ".ndjson", ".parquet"})
_ZIP_OR_OLD_EXCEL = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")
_BLOCK_BYTES, _PIECE_ROWS = 2**20, 1_000
_JSON_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')
_BINARY = re.compile(r"%PDF|(?:[^\0]{0,20}\0){4}")


def read_grids(path: Path) -> list[Grid]:
    """Read each table in a file on disk."""
    return grids_in(str(path), read_bytes(path), path.parent)


def read_pieces(path: Path) -> Iterator[Grid]:
    """A file's rows, a thousand at a time; or nothing, where it is of a kind that can only be read whole."""
    if not path.is_file():  # A pipe can be read only once.
        return
    with path.open("rb") as data:
        opening = data.peek(4)
        if opening.startswith(b"PAR1") and path.suffix.lower() not in (".csv", ".tsv"):
            yield from _parquet_grids(str(path), data, _PIECE_ROWS)
        elif not opening.startswith((b"PK", *_ZIP_OR_OLD_EXCEL, *_UTF_16)) and path.suffix.lower() != ".xlsx":
            blocks = iter(lambda: data.read(_BLOCK_BYTES) + data.readline(), b"")
            yield from _text_grids(str(path), blocks, path.suffix.lower(), _PIECE_ROWS)


def read_bytes(path: Path) -> bytes:
    """A table file's content."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. Give the path of a CSV, TSV, XLSX, JSONL or Parquet file."
        ) from error


def grids_in(file: str, data: bytes, folder: Path | None = None) -> list[Grid]:
    """Read each table in a file, or in a ZIP of files. The content decides the format, as exports are misnamed."""
    found = _unpack(file, data) if is_archive(data) else [replace(g, folder=folder) for g in _parse(file, data)]
    grids = [grid for grid in found if grid.rows]
    if not grids:
        raise InputError(f"{file}: the file is empty. It needs a row of headers, then the rows to read.")
    return grids


def decoded(data: bytes) -> str | None:
    """The text in a file's bytes, or None where they are not text."""
    # Maths looks like noise to the detector: left to judge, it refuses x² and ÷, and ranks cp1252 above UTF-8 for −.
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    best = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset, default=None)
    return None if best is None or _BINARY.match(text := str(best)) else text


def _unpack(file: str, data: bytes) -> list[Grid]:
    tables = [member for member in read_archive(file, data) if member.suffix in _TABLES]
    if not tables:
        raise InputError(f"{file}: the archive holds no table. Give one with CSV, TSV, XLSX or JSONL files in it.")
    if sum(member.size for member in tables) > MOST_BYTES:
        raise InputError(f"{file}: its tables come to over {MOST_BYTES // 10**6} MB. Give fewer at a time.")
    return [grid for member in tables for grid in _parse(member.place, member.read(), member.suffix)]


def _parse(file: str, data: bytes, suffix: str = "") -> list[Grid]:
    suffix = suffix or PurePath(file).suffix.lower()
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or suffix == ".parquet"):
        return list(_parquet_grids(file, io.BytesIO(data), None))
    if data.startswith(b"PK") and suffix == ".zip" and not is_zipfile(io.BytesIO(data)):
        raise InputError(f"{file}: the archive is damaged. Download it again.")
    if data.startswith(_ZIP_OR_OLD_EXCEL) or suffix == ".xlsx":
        from whywrong.tables.workbook import read_workbook

        return read_workbook(file, data)
    return list(_text_grids(file, [data], suffix, None))


def _parquet_grids(file: str, data: IO[bytes], size: int | None) -> Iterator[Grid]:
    header: list[str] = []
    return _keyed(file, header, read_parquet(file, data, header, whole=size is None), size)


def _text_grids(file: str, data: Iterable[bytes], suffix: str, size: int | None) -> Iterator[Grid]:
    texts = (_text_of(file, block) for block in data)
    first = next(texts, "")
    if suffix in (".jsonl", ".ndjson", ".json") or _JSON_OPENING.match(first):
        header: list[str] = []
        return _keyed(file, header, read_json_lines(file, chain([first], texts), header), size)
    separator, rows = read_delimited(file, chain([first], texts))
    return (Grid(file, some, separator=separator) for some in _in_lots(rows, size))


def _text_of(file: str, data: bytes) -> str:
    if (text := decoded(data)) is None:
        raise InputError(f"{file}: this is neither a workbook nor text. Save it as XLSX or as CSV UTF-8.")
    return text


def _keyed(file: str, header: list[str], rows: Iterator[Row], size: int | None) -> Iterator[Grid]:
    return (Grid(file, [Row(0, [*header]), *some], keyed=True) for some in _in_lots(rows, size))


def _in_lots(rows: Iterator[Row], size: int | None) -> Iterator[list[Row]]:
    return iter(lambda: list(islice(rows, size)), [])
