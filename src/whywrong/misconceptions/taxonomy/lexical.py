"""Closeness by the words that two texts share, the rarer the better. It needs no model."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import hypot, log

_EMPTY = frozenset(
    "a an the of to in is are be and or for with when that this it its as by on at from they you their them can what "
    "which believes thinks does do know understand following".split()
)
_SYNONYMS = {
    word: usual
    for usual, others in {
        "not": "doesn't don't cannot can't without forgets forgot fails",
        "instead": "rather",
        "confuses": "mixes",
        "power": "index indices exponent exponents",
        "whole": "integer integers wholes",
        "variable": "letter letters unknown",
        "numerator": "top tops",
        "denominator": "bottom bottoms",
        "bracket": "parentheses",
        "divide": "division",
        "multiply": "multiplication",
        "halve": "half",
        "larger": "bigger greater",
    }.items()
    for word in others.split()
}
_ENDING = re.compile(r"(?<=...)(?:ications?|ations?|itions?|ions?|ing|ed|es|s|e|ly)$")
_STEM_LENGTH = 6
_PAIR = 0.5
"""What two neighbouring words count for, beside what each counts for alone."""


@lru_cache(maxsize=16_384)
def _stem(word: str) -> str:
    return _ENDING.sub("", re.sub("ie[sd]$", "y", _SYNONYMS.get(word, word)))[:_STEM_LENGTH]


def stems(text: str) -> list[str]:
    return [_stem(word) for word in re.findall(r"[^\W\d_]+(?:'t)?|\d+", text.casefold()) if word not in _EMPTY]


def terms(text: str) -> list[str]:
    """The stems of its words, and each neighbouring pair of them."""
    words = stems(text)
    return list(dict.fromkeys((*words, *map(" ".join, pairwise(words)))))


class WordIndex:
    """Cosines between texts as TF-IDF vectors."""

    def __init__(self, texts: Sequence[str]) -> None:
        listed = [terms(text) for text in texts]
        counts = Counter(term for its in listed for term in its)
        self._size = len(texts)
        self._rarity = {term: log(1 + len(texts) / n) * (_PAIR if " " in term else 1) for term, n in counts.items()}
        self._holders: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for position, its in enumerate(listed):
            for term, weight in self._vector(its).items():
                self._holders[term].append((position, weight))

    def scores(self, queries: Iterable[tuple[str, float]]) -> list[float]:
        """For each indexed text, the weighted sum of its cosines with the queries."""
        scores = [0.0] * self._size
        for text, share in queries:
            for term, weight in self._vector(terms(text)).items():
                for position, its_weight in self._holders[term]:
                    scores[position] += share * weight * its_weight
        return scores

    def _vector(self, listed: Iterable[str]) -> dict[str, float]:
        known = {term: self._rarity[term] for term in listed if term in self._rarity}
        length = hypot(*known.values())
        return {term: rarity / length for term, rarity in known.items()}
