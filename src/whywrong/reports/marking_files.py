"""Markings -> JSONL, CSV or Parquet, some at a time."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, BinaryIO, get_args, get_origin, get_type_hints

from msgspec import to_builtins

from whywrong.extras import needing
from whywrong.records import Marking
from whywrong.reports.json_lines import json_line
from whywrong.reports.wording import clip
from whywrong.tables.writing import inert

Write = Callable[[Sequence[Marking]], object]

_LONGEST_CELL = 32_000
_DIAGNOSIS = ("id", "name", "kind", "confidence", "source", "evidence")
_GRADE = ("score", "out_of", "low", "high")
_LEADING = ("id", "student", "question_id", "verdict", "reason", "first_wrong_step")
_TRAILING = ("hint", "needs_review", "key", "answer", "key_doubt", "transcript")
_HEADER = (*_LEADING, *(f"diagnosis_{name}" for name in _DIAGNOSIS), "candidates", *_GRADE, *_TRAILING, "notes")


@contextmanager
def writing_jsonl(file: BinaryIO) -> Iterator[Write]:
    yield lambda markings: file.write("".join(map(json_line, markings)).encode())


@contextmanager
def writing_csv(file: BinaryIO) -> Iterator[Write]:
    """UTF-8 and flat: without the steps and the rubric's items."""

    def write(rows: Sequence[Sequence[object]]) -> None:
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        file.write(text.getvalue().encode(errors="replace"))

    write([_HEADER])
    yield lambda markings: write([*map(_flat, markings)])


@contextmanager
def writing_parquet(file: BinaryIO) -> Iterator[Write]:
    """With every field, nested as in JSONL, and the same schema whatever the markings hold."""
    pyarrow = arrow()
    schema = pyarrow.schema(_arrow_type(Marking))
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        yield lambda markings: writer.write_table(pyarrow.Table.from_pylist(to_builtins(markings), schema))


def arrow() -> Any:
    """The library that writes Parquet, or the message that it is missing."""
    with needing("parquet", "Writing Parquet"):
        import pyarrow.parquet
    return pyarrow


def _flat(marking: Marking) -> list[object]:
    cells = (
        *(getattr(marking, name) for name in _LEADING),
        *(getattr(marking.diagnosis, name, None) for name in _DIAGNOSIS),
        "\n".join(candidate.id for candidate in marking.candidates),
        *(getattr(marking.grade, name, None) for name in _GRADE),
        *(getattr(marking, name) for name in _TRAILING),
        "\n".join(marking.notes),
    )
    return [inert(clip(cell, _LONGEST_CELL)) if isinstance(cell, str) else cell for cell in cells]


def _arrow_type(hint: Any) -> Any:
    pyarrow = arrow()
    if get_origin(hint) is UnionType:
        (hint,) = set(get_args(hint)) - {NoneType} - ({int} if float in get_args(hint) else set())
    if get_origin(hint) is tuple:
        return pyarrow.list_(_arrow_type(get_args(hint)[0]))
    if is_dataclass(hint):
        return pyarrow.struct([(name, _arrow_type(field)) for name, field in get_type_hints(hint).items()])
    return {bool: pyarrow.bool_(), int: pyarrow.int64(), float: pyarrow.float64()}.get(hint, pyarrow.string())
