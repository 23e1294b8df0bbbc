"""The records in a public data set's own files."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from io import StringIO
from itertools import zip_longest
from pathlib import Path
from typing import Any

from whywrong.evaluation.splits import Split
from whywrong.records import InputError
from whywrong.tables.files import decoded, read_grids
from whywrong.tables.grid import Row
from whywrong.tables.table import fold

_MOST_TITLES = 30
_fold = lru_cache(maxsize=1_024)(fold)


class Record(dict[str, Any]):
    """A field is found whatever its name's case and spacing. One that is missing gets a message that names the file."""

    def __init__(self, path: Path, fields: Iterable[tuple[str, Any]]) -> None:
        super().__init__(fields)
        self._path = path

    def code(self, name: str) -> str:
        """An id or a label, without the spaces or the `.0` that a spreadsheet or pandas may add."""
        return str(self[name]).strip().removesuffix(".0")

    def __missing__(self, name: str) -> Any:
        for given, value in self.items():
            if _fold(given) == _fold(name):
                return value
        raise InputError(f'{self._path}: a record can\'t be read, as it has no "{name}". Is it the set as published?')


@dataclass(frozen=True, slots=True)
class Data:
    """A folder of data sets, or the folder of one, and the split to read from it."""

    folder: Path
    split: Split = Split.ALL

    def path(self, name: str) -> Path | None:
        """Where a file such as `gsm8k/test.jsonl` is, if it is there."""
        inside = self.folder.resolve().parent / name
        candidates = (self.folder / name, *((inside,) if inside.parent == self.folder.resolve() else ()))
        return next((path for path in candidates if path.is_file()), None)

    def records(self, name: str, by: str | None = None) -> list[Record]:
        """The records of the split, chosen by the text in field `by` or else by row number."""
        rows = self.every_record(name)
        with self.reading(name):
            return [row for number, row in enumerate(rows) if self.split.holds(row[by] if by else number)]

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Turn a field of the wrong kind or shape into a message that names the file."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, StopIteration) as error:
            cause = f"{type(error).__name__}: {error}"
            raise InputError(
                f"{self.path(name)}: a record can't be read ({cause}). Is it the set as published?"
            ) from None

    def every_record(self, name: str) -> list[Record]:
        path = self.path(name)
        if path is None:
            return []
        with self.reading(name):
            return [Record(path, fields) for fields in (_rows(path) if path.suffix == ".csv" else _objects(path))]


def _rows(path: Path) -> Iterator[Iterable[tuple[str, Any]]]:
    """Kaggle's tables are fetched by hand, and may have been through a spreadsheet."""
    rows = read_grids(path)[0].rows
    widths = list(map(_width, rows[:_MOST_TITLES]))
    header, *body = rows[widths.index(max(widths)) :]
    for row in body:
        if row.doubt:
            raise InputError(f"{path}: {row.doubt}")
        if row.cells != header.cells and _width(row) > 1:
            yield zip_longest(header.cells, row.cells, fillvalue="")


def _width(row: Row) -> int:
    """A row of one cell is a title or a note."""
    return sum(map(bool, row.cells))


def _objects(path: Path) -> Iterator[Iterable[tuple[str, Any]]]:
    text = decoded(path.read_bytes()) or ""
    try:
        found = (
            map(json.loads, filter(str.strip, StringIO(text, None))) if path.suffix == ".jsonl" else json.loads(text)
        )
        yield from (one.items() for one in found)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: it is not JSON ({error.msg}). Download the data set again.") from None
