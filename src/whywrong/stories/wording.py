"""What a line says that its number is, and how nearly two lines say the same."""

import re
from collections import Counter
from collections.abc import Sequence
from math import sqrt

from whywrong.maths.limits import spend

Claim = frozenset[str]

_PLAIN = frozenset(
    "the an of to in is are was were and so he she it they his her their that this for on has have had will be we "
    "step then therefore thus there with by at as from number if since which can would answer".split()
)
_CLAUSE_BREAK = re.compile(
    r"[,.] (?:so|then|which means|that means|meaning|therefore|thus)\b|\. |, (?=(?:he|she|they|there|the) )"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_ENDING = re.compile(r"(?:ing|ed|es|s|e)$")
_STEM = 6
_DAMPING = 0.3
"""Keeps two lines of one word each from counting as a perfect match."""


def claim_of(line: str) -> Claim:
    """The word stems of the clause that holds the line's last calculation, without what leads up to it."""
    clauses = _CLAUSE_BREAK.split(line.lower())
    last = max((index for index, clause in enumerate(clauses) if "=" in clause), default=len(clauses) - 1)
    stems: set[str] = set()
    for clause in reversed(clauses[: last + 1]):
        stems.update(_ENDING.sub("", word)[:_STEM] for word in _WORD.findall(clause) if word not in _PLAIN)
        if len(stems) > 1:
            break
    return frozenset(stems)


def likeness(ours: Sequence[Claim], theirs: Sequence[Claim]) -> list[list[float]]:
    """For each pair, from 0 to 1. A word counts for less the more lines have it."""
    spend(len(ours) * len(theirs))
    counts = Counter(stem for claim in (*ours, *theirs) for stem in claim)

    def weight(claim: Claim) -> float:
        return sum(1 / counts[stem] for stem in sorted(claim))

    sizes = {claim: sqrt(_DAMPING + weight(claim)) for claim in (*ours, *theirs)}
    return [[weight(one & other) / (sizes[one] * sizes[other]) for other in theirs] for one in ours]
