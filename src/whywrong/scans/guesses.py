"""A model's tokens and their chances -> what a line says, what else it may say, and whether to trust it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from whywrong.scans.latex import spelling, tidied

_MOST_READINGS = 3
_UNSURE_BELOW = 0.5
_SYMBOL = re.compile(r"\s*(\\[A-Za-z]+|\\.|\S|$)")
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
    readings = {spelling(raw): tidied(raw)}
    if not line.ended or not tidied(raw):
        return Guess((tidied(raw),), "the reader could not make it out")
    for _, position, token in sorted(line.rivals, reverse=True):
        before, rival = "".join(texts[:position]), vocabulary[token]
        symbol = _SYMBOL.match(raw, len(before))
        if symbol and _PLAIN.fullmatch(rival) and tidied(symbol[1]) and not before.endswith("\\"):
            other = before + rival + raw[symbol.end() :]
            readings.setdefault(spelling(other), tidied(other))
    unclear = any(
        chance < _UNSURE_BELOW
        and tidied(("\\" if position and texts[position - 1].endswith("\\") else "") + text.strip("\\ "))
        for position, (text, chance) in enumerate(zip(texts, line.chances, strict=True))
    )
    return Guess(tuple(readings.values())[:_MOST_READINGS], "a symbol in it is unclear" if unclear else "")
