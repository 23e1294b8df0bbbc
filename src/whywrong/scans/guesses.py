"""A model's tokens and their chances -> what a line says, what else it may say, and whether to trust it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from whywrong.scans.latex import spelling, tidied

_MOST_READINGS = 3
_FAINT_DIGIT, _FAINT = 0.5, 0.25
"""A plain x often gets under half, as its chance is shared with other ways to type it. A digit has no such excuse."""
_SYMBOL = re.compile(r"\s*(\\(?:begin|end)\{array\}(?: \{[ lcr]+\})?|\\[A-Za-z]+|\\.|\S)")
_LAYOUT = re.compile(r"[{}&~]|\\(?:\W|begin.*|end.*|left|right|q?quad|text\w*|math\w+|displaystyle|[Bb]ig\w*)")
_NO_PRODUCT = re.compile(r"\\chi(?![a-z])|(?:^|(?<=[-+=({]))\\times(?![a-z])|\\times(?=[+=)^}]|$)")
"""An x that was taken for a Greek letter, or for a times sign where there is nothing to multiply."""
_PLAIN = re.compile(r"\s*[A-Za-z\d+=<>.,/!-]")


@dataclass(slots=True)
class Decoded:
    tokens: list[int] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    """Of each token, on average over the views."""
    rivals: list[tuple[float, int, int]] = field(default_factory=list)
    """The log chance of each token that came close, its position, and the token."""
    ended: bool = False
    """Whether the model stopped by itself, and was not stopped for repeating."""
    stopped: bool = False


@dataclass(frozen=True, slots=True)
class Guess:
    """What a model made of one cutting."""

    readings: tuple[str, ...]
    """The likeliest first."""
    doubt: str = ""


def guess_from(line: Decoded, vocabulary: Sequence[str]) -> Guess:
    """Doubt about a font, a space or the size of a bracket is no doubt about the maths."""
    texts = [vocabulary[token] for token in line.tokens]
    raw = "".join(texts)
    if not line.ended or not _reading(raw):
        return Guess((_reading(raw),), "the reader could not make it out")
    starts = [0, *accumulate(map(len, texts))]
    symbols = [symbol for symbol in _SYMBOL.finditer(raw) if not _LAYOUT.fullmatch(symbol[1])]
    readings = {spelling(_reading(raw)): _reading(raw)}
    for _, position, token in sorted(line.rivals, reverse=True):
        start, rival = starts[position], vocabulary[token]
        ends = [symbol.end() for symbol in symbols if start in (symbol.start(), symbol.start(1))]
        if _PLAIN.fullmatch(rival) and (ends or start == len(raw)):
            other = _reading(raw[:start] + rival + raw[max(ends, default=start) :])
            readings.setdefault(spelling(other), other)
    tokens = zip(starts[1:], texts, line.chances, strict=True)
    faint = (end for end, text, chance in tokens if chance < (_FAINT_DIGIT if text.isdigit() else _FAINT))
    unclear = any(symbol.start(1) < end <= symbol.end() for end in faint for symbol in symbols)
    return Guess(tuple(readings.values())[:_MOST_READINGS], "a symbol in it is unclear" if unclear else "")


def _reading(raw: str) -> str:
    return _NO_PRODUCT.sub("x", tidied(raw))
