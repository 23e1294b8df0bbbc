"""Records <-> the JSON in the store's columns. A field that an older release did not write takes its default."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

Record = TypeVar("Record")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def encoded(record: object) -> str:
    kind: type = type(record)
    return _adapter(kind).dump_json(record, exclude_defaults=True).decode()


def decoded(kind: type[Record], text: str) -> Record:
    record: Record = _adapter(kind).validate_json(text)  # type: ignore[arg-type]
    return record
