"""Closeness in meaning, by an embedder."""

from collections.abc import Iterator, Sequence

import numpy as np

from whywrong.models.embedder import Embedder, Vectors, unit

_FEW = 20
"""A taxonomy of about this many entries gives only half a measure of what entries have in common."""
_NEIGHBOURS = 0.08
"""The share of the entries that count as one entry's neighbours."""
_MAX_COMPARED = 3_000
_CROWDING = 1.4
_REMEMBERED = 20_000


class MeaningIndex:
    def __init__(self, texts: Sequence[str], model: str) -> None:
        self.embedder = Embedder(model)
        vectors = self.embedder.embed_and_keep(texts)
        # Every entry says "a mistake in maths". Taking that away leaves what tells them apart.
        self._common = vectors.sum(axis=0) / (len(texts) + _FEW)
        self.vectors = self._centred(vectors)
        self._handicaps = _CROWDING * _crowding(self.vectors)
        self._recent: dict[str, Vectors] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Recent texts are not run again: a class gives the same few wrong answers, and each is asked for twice."""
        known = self._recent if len(self._recent) < _REMEMBERED else {}
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, self.embedder.embed(new), strict=True))
        self._recent = known
        return np.array([known[text] for text in texts])

    def scores(self, batch: Sequence[Sequence[tuple[str, float]]]) -> Iterator[list[float]]:
        """For each list of weighted queries, and each indexed text, the weighted sum of their cosines."""
        queries = [(row, text, share) for row, listed in enumerate(batch) for text, share in listed if text]
        sums = np.zeros((len(batch), self.vectors.shape[1]), np.float32)
        if queries:
            vectors = self._centred(self.embed([text for _, text, _ in queries]))
            for (row, _, share), vector in zip(queries, vectors, strict=True):
                sums[row] += share * vector
        return (row.tolist() for row in sums @ self.vectors.T - self._handicaps)

    def closeness(self, first: str, second: str) -> float:
        vectors = self.embedder.embed([first, second])
        return float(vectors[0] @ vectors[1])

    def _centred(self, vectors: Vectors) -> Vectors:
        return unit(vectors - self._common)


def _crowding(vectors: Vectors) -> Vectors:
    """How much closer than usual each entry is to its neighbours. A vague one is near everything, and wins unfairly."""
    others = vectors[:: 1 + len(vectors) // _MAX_COMPARED]
    count = int(_NEIGHBOURS * len(others))
    if not count:
        return np.zeros(len(vectors), np.float32)
    # The very nearest is the entry itself.
    closeness = np.sort(vectors @ others.T, axis=1)[:, -count - 1 : -1].mean(axis=1)
    return np.asarray(closeness - closeness.mean(), np.float32)
