"""A question that asks for several things: in lettered parts, or by a key that names each of its values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SERIES = (tuple("abcdefgh"), ("i", "ii", "iii", "iv", "v", "vi"))
_NAME = r"[a-h]|i{1,3}|iv|vi?"
_LABEL_OR_BRACKET = re.compile(
    rf"(?<![^\s,;:.])(?:\(({_NAME})\)|({_NAME})\))(?![+×÷*/^,)]| [+×÷*/^])|^({_NAME})[.:](?= )|[()]", re.I | re.M
)
_JOINT = re.compile(r"(?:[,;]|\band)$")
_SEPARATOR_OR_BRACKET = re.compile(r"[,;\n](?!\d{3}\b)(?: and\b)?| and |[()\[\]]")
_NAMED = re.compile(r"\s*((?:[xy]-)?[a-z]{3,20}(?: [a-z]{3,20})?)(?: ?([=:])| is\b| (?![-+] ))\s*(\S.*)", re.I)


class Passage(NamedTuple):
    """The stretch of a text that one label begins."""

    label: str
    start: int
    body: int
    """Where the label ends."""
    end: int


def passages(text: str) -> list[Passage]:
    """What follows each `(a)`, `b)` or `(ii)`. The end of `(x + a)` is no label."""
    found, depth = [], 0
    for match in _LABEL_OR_BRACKET.finditer(text):
        if match.lastindex and not depth:
            found.append(match)
        else:
            depth = max(depth + match[0].count("(") - match[0].count(")"), 0)
    ends = [*(match.start() for match in found[1:]), len(text)]
    return [Passage(m[m.lastindex or 0].lower(), *m.span(), end) for m, end in zip(found, ends, strict=False)]


def lettered(text: str) -> dict[str, str]:
    """Each part by its label, after the words that come before them all. Empty unless they run (a), (b), ..."""
    found = passages(text) if "b)" in text or "ii)" in text or "B)" in text else []
    labels = tuple(passage.label for passage in found)
    if len(found) < 2 or not any(labels == series[: len(labels)] for series in _SERIES):
        return {}
    stem = text[: found[0].start]
    return {part.label: (stem + _JOINT.sub("", text[part.body : part.end].strip())).strip() for part in found}


def listed(text: str) -> Iterator[str]:
    """What stands between its commas and "and"s, outside brackets."""
    start = depth = 0
    for match in _SEPARATOR_OR_BRACKET.finditer(text):
        depth += (match[0] in "([") - (match[0] in ")]")
        if not depth and match[0] not in ")]":
            yield text[start : match.start()]
            start = match.end()
    yield text[start:]


def named_values(key: str, question: str) -> dict[str, str]:
    """The values of "gradient 3, intercept 4" by name. With no sign, a name must be one of several that were asked."""
    if not _NAMED.match(key):
        return {}
    items = [_NAMED.fullmatch(item) for item in listed(key)]
    named = {m[1].lower(): m[3] for m in items if m and (m[2] or (len(items) > 1 and m[1].lower() in question.lower()))}
    return named if len(named) == len(items) else {}
