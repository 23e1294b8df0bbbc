"""The places where text may have had a superscript before it was flattened."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

_RAISED = str.maketrans("0123456789-−+()nxt", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺⁽⁾ⁿˣᵗ")
_LONGEST_QUESTION = 5_000
_END = r"(?![\d^²³]|[.,]\d)"
# Each has what is raised as its one group. `x2` is not here, since the reader of maths takes that for x² anyway.
_LIKELY = (
    rf"(?<=\))([2-9]|[1-9]\d){_END}",  # (x + 3)2
    rf"[×x*·] ?10([-−]\d\d?|[1-9]\d?){_END}",  # 3 × 103
)
_POSSIBLE = (
    rf"(?<![\d.,a-z)^])(?:[2-9]|[1-9]\d|\d\.\d)([2-9]){_END}",  # 32
    rf"(?<![\d.,a-z)^])(?:[2-9]|10)(0|1\d|20){_END}",  # 50, 210
    rf"(?<=[\da-z)])([-−]\d\d?){_END}",  # x-2
    rf"(?<=[a-z)])([01]){_END}",  # x0, which may be read as a subscript
    r"(?<=[\da-z)])([-−]?\\frac\{\d\}\{\d\})",
    r"(?<=[\da-z)])(\([-−]?\d\d?(?:[-−+×*/]\d\d?)?\))",  # a(5+3)
    rf"(?<=[a-z)])(\d\d?[-−+×]\d\d?){_END}(?![a-z(])",  # a5+3
    rf"\d ?x([2-9]){_END}",  # 9 x2, which may be read as 9 × 2
    r"(?<![a-df-z])e([-−]?\d?[xt])(?![a-z])",  # e2x
    r"(?<=[\d)])([nx](?:[-−+]1)?)(?![a-z\d(])",  # 2n-1
    rf"(?<=[\da-z)])([-−]?[1-3]/[2-4]){_END}",  # x1/2
)
_PATTERNS = [re.compile(pattern) for pattern in (*_LIKELY, *_POSSIBLE)]
_LABEL = re.compile(r"(?:(?:^\(?|\s\()(?:[a-h]|[iv]{1,3})|^\d\d?)\)\Z", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Place:
    """Some characters that may have been raised."""

    start: int
    """Offset of the first."""
    end: int
    """Offset just past the last."""
    written: str
    """With what they follow. The same writing was raised everywhere, or nowhere."""
    kind: int
    """Which pattern found it."""

    @property
    def likely(self) -> bool:
        """Whether people seldom write it so in any other sense."""
        return self.kind < len(_LIKELY)


def places(text: str) -> Iterator[Place]:
    """The likely ones first. They may overlap."""
    for kind, pattern in enumerate(_PATTERNS):
        for found in pattern.finditer(text):
            start, end = found.span(1)
            yield Place(start, end, text[min(found.start(), start - 1) : end], kind)


def raised(text: str, chosen: Collection[Place]) -> str:
    """The text with these places as superscripts. It keeps its length, unless one has a sign with no raised form."""
    limit = len(text)
    for place in sorted(chosen, key=lambda place: -place.start):
        if place.end <= limit:
            text = text[: place.start] + superscript(text[place.start : place.end]) + text[place.end :]
            limit = place.start - 1
    return text


def superscript(power: str) -> str:
    """In raised characters, where there is one for each."""
    return power.translate(_RAISED) if all(ord(sign) in _RAISED for sign in power) else f"^({power})"


def with_bracket_powers(text: str) -> str:
    """A teacher who sets ``(x + 3)2`` set (x + 3)². In ``(a)2`` the bracket only names a part."""
    if len(text) > _LONGEST_QUESTION:
        return text
    after_brackets = (place for place in places(text) if place.likely and place.written[0] == ")")
    return raised(
        text, [place for place in after_brackets if not _LABEL.search(text, max(place.start - 8, 0), place.start)]
    )
