"""JSON objects, a line each or in one array -> a grid."""

import json
import re
from collections.abc import Iterator

from whywrong.records import InputError
from whywrong.tables.grid import Grid, Row

# Numbers keep their spelling, since 0.50 and 0.5 are different answers. NaN is how pandas writes an empty cell.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda name: "" if name == "NaN" else name, strict=False
)
_OPENING = re.compile(r"\s*(\[?)\s*")
_BETWEEN = re.compile(r"[\s,]*")
_REMEDY = 'Write one object a line, such as {"question": "2 + 3", "answer": "5"}.'


def read_json_lines(file: str, text: str) -> Grid:
    """Make a row of each object, under a header of all their keys."""
    positions: dict[str, int] = {}
    rows = []
    for line, record in _records(file, text):
        for name in record:
            positions.setdefault(name, len(positions))
        rows.append(Row(line, [record.get(name, "") for name in positions]))
    header = [Row(0, [_text(name) for name in positions])] if rows else []
    return Grid(file, header + rows, keyed=True)


def _records(file: str, text: str) -> Iterator[tuple[int, dict[str, str]]]:
    opening = _OPENING.match(text)
    assert opening
    text = text.rstrip().removesuffix("]") if opening[1] else text
    line, counted, start = 1, 0, opening.end()
    while start < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
            if not isinstance(value, dict):
                raise InputError(f"{file}, line {line}: this is not a JSON object. {_REMEDY}")
            yield line, {name: _text(item) for name, item in value.items()}
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise InputError(f"{file}, line {line}: this is not valid JSON ({cause}). {_REMEDY}") from error
        except RecursionError as error:
            raise InputError(f"{file}, line {line}: the JSON is nested too deeply. {_REMEDY}") from error
        gap = _BETWEEN.match(text, end)
        assert gap
        start = gap.end()


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            # JSON can spell half a surrogate pair, which no output could encode.
            return value if value.isascii() else value.encode(errors="replace").decode()
        case list():
            return "\n".join(map(_text, value))
        case _:
            return json.dumps(value)
