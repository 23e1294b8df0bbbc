"""The user's entries in order of how well they fit what we know of one wrong answer."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from math import exp
from operator import add
from typing import TYPE_CHECKING

from whywrong.misconceptions.catalogue import Catalogue, Misconception
from whywrong.misconceptions.taxonomy.lexical import WordIndex
from whywrong.records import InputError

if TYPE_CHECKING:
    from whywrong.misconceptions.taxonomy.semantic import MeaningIndex

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
NO_EMBEDDER = "none"
_TEMPERATURE = 0.12
_SOMETHING_ELSE = 0.6
"""The score of "none of these", so that the best of a poor list gets a low confidence."""


@dataclass(frozen=True, slots=True)
class Clue:
    """One thing that we know of a wrong answer, in words."""

    text: str
    by_meaning: float
    by_words: float


class Taxonomy:
    def __init__(self, entries: Sequence[Misconception], embedder: str | None) -> None:
        self._entries = entries
        texts = [". ".join(filter(None, (entry.name, entry.description, entry.topic))) for entry in entries]
        self._words = WordIndex(texts)
        self._meanings = _meaning_index(texts, embedder)

    def ranked(self, batch: Sequence[Sequence[Clue]], top: int) -> Iterator[list[tuple[Misconception, float]]]:
        """For each list of clues, the best entries, each with its share of the fit."""
        queries = [[(clue.text, clue.by_meaning) for clue in clues] for clues in batch]
        meanings = self._meanings.scores(queries) if self._meanings else None
        for row, clues in enumerate(batch):
            if meanings:
                by_words = self._words.scores((clue.text, clue.by_words) for clue in clues)
                scores = list(map(add, meanings[row], by_words))
            else:
                scores = self._words.scores((clue.text, clue.by_words + clue.by_meaning) for clue in clues)
            total = sum(exp(score / _TEMPERATURE) for score in (*scores, _SOMETHING_ELSE))
            best = nlargest(top, range(len(scores)), key=scores.__getitem__)
            yield [(self._entries[at], exp(scores[at] / _TEMPERATURE) / total) for at in best]

    def says_the_same(self, ours: Misconception, theirs: Misconception) -> bool:
        return self._meanings is not None and self._meanings.closeness(ours.name, theirs.name) > 0.8


@lru_cache(maxsize=4)
def taxonomy_of(catalogue: Catalogue) -> Taxonomy:
    return Taxonomy(catalogue.own, catalogue.embedder)


def _meaning_index(texts: Sequence[str], embedder: str | None) -> "MeaningIndex | None":
    """An embedder that the user named must load. The default may fall back to words alone, with a notice."""
    if embedder == NO_EMBEDDER:
        return None
    try:
        from whywrong.misconceptions.taxonomy.semantic import MeaningIndex

        return MeaningIndex(texts, embedder or DEFAULT_EMBEDDER)
    except ImportError:
        problem = 'An embedder needs the match extra: in whywrong\'s folder, run pip install ".[match]".'
    except InputError as error:
        problem = str(error)
    if embedder:
        raise InputError(problem)
    logging.getLogger(__name__).warning("Ranking your catalogue by shared words alone, which is weaker. %s", problem)
    return None
