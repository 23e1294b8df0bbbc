"""A marking -> one line of JSON."""

import json
from typing import Any

from whywrong.records import Marking


def _fields(record: Any) -> dict[str, object]:
    return {name: getattr(record, name) for name in record.__slots__}


_ENCODER = json.JSONEncoder(default=_fields, check_circular=False)


def json_line(marking: Marking) -> str:
    """Write every field, and end the line. The result is ASCII, so it survives any console and any line splitter."""
    return _ENCODER.encode(marking) + "\n"
