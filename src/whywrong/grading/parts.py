"""The parts of a question, such as (a) and (b), as a mark scheme or a script labels them."""

import re
import unicodedata

_HEADING = (
    r"(?:[\s*#【】]|\d{1,2}[.:]\s|\([^()]*(?:points|marks)\)|(?:detailed|solution|proof|answers?|part)\b[:.：]?)*"
)
_LABEL = re.compile(
    _HEADING + r"(?:[(（]\s*([1-9a-h]|[ivx]{1,4}|[Ⅰ-Ⅹⅰ-ⅹ])\s*[)）]|([1-9a-h]|[ivx]{1,4})\)|(?<=part )(\w)\b)[.:*]*"
    r"(?!\s*[-+×÷*/=^−,]\s|[-+×÷*/=^−,])",
    re.IGNORECASE,
)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


def ordinal(label: str) -> int | None:
    """2 for `2`, `b`, `ii` and `(II)`, since a student may number the parts in another way than the question does."""
    label = unicodedata.normalize("NFKC", label).lower().strip("(). ")
    if label in _ROMAN:
        return _ROMAN.index(label) + 1
    if re.fullmatch("[1-9]", label):
        return int(label)
    return ord(label) - ord("a") + 1 if re.fullmatch("[a-h]", label) else None


def split_label(line: str) -> tuple[str, str]:
    """The part's label that a line starts with, if any, and the rest of the line."""
    match = _LABEL.match(line[:100])
    label = next(filter(None, match.groups())) if match else ""
    return (label, line[match.end() :]) if match and ordinal(label) else ("", line)


def is_subdivision(label: str, first: str) -> bool:
    """Whether a label divides a part, as (ii) does within (a) or (II), where `first` is how the parts began."""
    small = [unicodedata.normalize("NFKC", text) in _ROMAN for text in (label, first)]
    return small[0] and not small[1]
