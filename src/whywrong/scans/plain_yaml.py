"""YAML as text, lists and mappings. No scalar is given a type, so `007` and `0.50` stay as they were written."""

from collections.abc import Iterator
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
        events = yaml.parse(text.replace("\N{NO-BREAK SPACE}", " "), yaml.CBaseLoader)
        (document,) = list(_values(events, {})) or [None]
        return document
    except (yaml.YAMLError, RecursionError, KeyError, TypeError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{place}{f', line {mark.line + 1}' if mark else ''}: this is not YAML. "
            "Check the indentation, and put maths in single quotes."
        ) from None


def _values(events: Iterator[Any], anchors: dict[str, Any]) -> Iterator[Any]:
    """Up to the end of a list or a mapping. The library's own tree of nodes takes 100 times the file's size."""
    import yaml

    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            return
        if isinstance(event, yaml.AliasEvent):
            yield anchors[event.anchor or ""]
        elif isinstance(event, yaml.NodeEvent):
            value: Any = event.value if isinstance(event, yaml.ScalarEvent) else list(_values(events, anchors))
            if isinstance(event, yaml.MappingStartEvent):
                value = dict(zip(value[::2], value[1::2], strict=True))
            if event.anchor:
                anchors[event.anchor] = value
            yield value
