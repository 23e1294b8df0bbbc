"""JSON objects, a line each or in one array -> rows."""

import json
import re
from collections.abc import Iterable, Iterator

from whywrong.records import InputError
from whywrong.tables.grid import Row

# Numbers keep their spelling, since 0.50 and 0.5 are different answers. NaN is how pandas writes an empty cell.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda name: "" if name == "NaN" else name, strict=False
)
_OPENING = re.compile(r"\s*(\[?)\s*")
_BETWEEN = re.compile(r"[\s,]*")
_REMEDY = 'Write one object a line, such as {"question": "2 + 3", "answer": "5"}.'


def read_json_lines(file: str, blocks: Iterable[str], header: list[str]) -> Iterator[Row]:
    """A row for each object. `header` gains each key as it is first met. A block is whole lines."""
    names: dict[str, None] = {}
    for line, record in _records(file, iter(blocks)):
        if not record.keys() <= names.keys():
            names |= dict.fromkeys(record)
            header[:] = map(_text, names)
        yield Row(line, [record.get(name, "") for name in names])


def _records(file: str, blocks: Iterator[str]) -> Iterator[tuple[int, dict[str, str]]]:
    text = next(blocks, "")
    opening = _OPENING.match(text)
    assert opening
    line, start = 1, opening.end()
    while True:
        following, counted = next(blocks, None), 0
        if following is None and opening[1]:
            text = text.rstrip().removesuffix("]")
        while (start := _past_gap(text, start)) < len(text):
            line, counted = line + text.count("\n", counted, start), start
            try:
                value, end = _DECODER.raw_decode(text, start)
                if not isinstance(value, dict):
                    raise InputError(f"{file}, line {line}: this is not a JSON object. {_REMEDY}")
                yield (
                    line,
                    {
                        name: item if type(item) is str and item.isascii() else _text(item)
                        for name, item in value.items()
                    },
                )
            except json.JSONDecodeError as error:
                if following is not None and _may_go_on(error):
                    break
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                raise InputError(f"{file}, line {line}: this is not valid JSON ({cause}). {_REMEDY}") from error
            except RecursionError as error:
                raise InputError(f"{file}, line {line}: the JSON is nested too deeply. {_REMEDY}") from error
            start = end
        if following is None:
            return
        line, text, start = line + text.count("\n", counted, start), text[start:] + following, 0


def _past_gap(text: str, start: int) -> int:
    gap = _BETWEEN.match(text, start)
    assert gap
    return gap.end()


def _may_go_on(error: json.JSONDecodeError) -> bool:
    """Whether the text ended inside the object."""
    return error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip("] \t\r\n")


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
