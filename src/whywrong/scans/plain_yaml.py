"""YAML as text, lists and mappings. No scalar is given a type, so `007` and `0.50` stay as they were written."""

from typing import Any

from whywrong.records import InputError
from whywrong.tables.files import decoded

MOST_BYTES = 20_000_000


def read_yaml(place: str, data: bytes) -> Any:
    import yaml

    if len(data) > MOST_BYTES:
        raise InputError(f"{place}: it is larger than {MOST_BYTES // 10**6} MB. Split it.")
    if (text := decoded(data)) is None:
        raise InputError(f"{place}: this is not text. Save it as plain text, in UTF-8.")
    try:
        return yaml.load(text.replace("\N{NO-BREAK SPACE}", " "), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{place}{f', line {mark.line + 1}' if mark else ''}: this is not YAML. "
            "Check the indentation, and put maths in single quotes."
        ) from None
