"""The records in a public data set's own files."""

import csv
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whywrong.evaluation.splits import Split
from whywrong.records import InputError

Record = dict[str, Any]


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
        try:
            return [row for number, row in enumerate(rows) if self.split.holds(row[by] if by else number)]
        except KeyError:
            raise InputError(f'{self.path(name)}: a record has no "{by}". Is this the data set as published?') from None

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Turn a record that lacks a field, or has one of another kind, into a message that names the file."""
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
        try:
            with path.open(encoding="utf-8-sig", newline="") as file:
                if path.suffix == ".csv":
                    return list(csv.DictReader(file))
                return (
                    [json.loads(line) for line in file if line.strip()]
                    if path.suffix == ".jsonl"
                    else list(json.load(file))
                )
        except (ValueError, csv.Error) as error:
            raise InputError(f"{path}: {error}. Download the data set again.") from None
