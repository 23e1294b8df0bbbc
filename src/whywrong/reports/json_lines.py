"""A marking -> one line of JSON."""

import json

from msgspec import to_builtins

from whywrong.records import Marking

_ENCODER = json.JSONEncoder(check_circular=False)


def json_line(marking: Marking) -> str:
    """Write every field, and end the line. The result is ASCII, so it survives any console and any line splitter."""
    return _ENCODER.encode(to_builtins(marking)) + "\n"
