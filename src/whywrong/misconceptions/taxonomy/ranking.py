"""The user's entries in order of how well they fit what we know of one wrong answer."""

import logging
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from math import exp
from operator import add
from typing import TYPE_CHECKING

from whywrong.misconceptions.catalogue import Catalogue, Misconception
from whywrong.misconceptions.taxonomy.clues import Clue
from whywrong.misconceptions.taxonomy.lexical import WordIndex
from whywrong.misconceptions.taxonomy.sameness import agrees, overlap
from whywrong.records import InputError

if TYPE_CHECKING:
    from whywrong.misconceptions.taxonomy.semantic import MeaningIndex

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
NO_EMBEDDER = "none"
_TEMPERATURE = 0.17
_CLOSE = 0.72
_FAIR_FIT = 0.32
"""The cosine that "none of these" has with every clue, so that the best of a poor list gets a low confidence."""


class Taxonomy:
    def __init__(self, entries: Sequence[Misconception], embedder: str | None) -> None:
        self.entries = entries
        self.texts = [". ".join(filter(None, (entry.name, entry.description, entry.topic))) for entry in entries]
        self.words = WordIndex(self.texts)
        self.meanings = _meaning_index(self.texts, embedder)
        self._closeness = lru_cache(maxsize=4_096)(self.meanings.closeness if self.meanings else overlap)

    def ranked(self, batch: Sequence[Sequence[Clue]], top: int) -> Iterator[list[tuple[Misconception, float]]]:
        """For each list of clues, the best entries, each with its share of the fit."""
        for clues, scores in zip(batch, self.scores(batch), strict=True):
            something_else = _FAIR_FIT * sum(clue.by_meaning + clue.by_words for clue in clues if clue.text)
            total = sum(exp(score / _TEMPERATURE) for score in (*scores, something_else))
            best = nlargest(top, range(len(scores)), key=scores.__getitem__)
            yield [(self.entries[at], exp(scores[at] / _TEMPERATURE) / total) for at in best]

    def says_the_same(self, ours: Misconception, theirs: Misconception, setting: str) -> bool:
        """Whether one of the user's entries is a built-in one in other words, given the words of the question."""
        return agrees(ours, theirs, setting) and self._closeness(ours.name, theirs.name) >= _CLOSE

    def scores(self, batch: Sequence[Sequence[Clue]]) -> Iterator[list[float]]:
        if self.meanings is None:
            for clues in batch:
                yield self.words.scores((clue.text, clue.by_words + clue.by_meaning) for clue in clues)
            return
        queries = [[(clue.text, clue.by_meaning) for clue in clues if clue.by_meaning] for clues in batch]
        for clues, by_meaning in zip(batch, self.meanings.scores(queries), strict=True):
            by_words = self.words.scores((clue.text, clue.by_words) for clue in clues if clue.by_words)
            yield list(map(add, by_meaning, by_words))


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
