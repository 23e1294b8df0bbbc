"""Closeness in meaning, by an embedder."""

from collections.abc import Sequence

import numpy as np

from whywrong.models.embedder import Embedder, Vectors, unit

_FEW = 20
"""A taxonomy of about this many entries gives only half a measure of what entries have in common."""


class MeaningIndex:
    def __init__(self, texts: Sequence[str], model: str) -> None:
        self._embedder = Embedder(model)
        vectors = self._embedder.embed_and_keep(texts)
        # Every entry says "a mistake in maths". Taking that away leaves what tells them apart.
        self._common = vectors.sum(axis=0) / (len(texts) + _FEW)
        self._vectors = self._centred(vectors)

    def scores(self, batch: Sequence[Sequence[tuple[str, float]]]) -> list[list[float]]:
        """For each list of weighted queries, and each indexed text, the weighted sum of their cosines."""
        queries = [(row, text, share) for row, listed in enumerate(batch) for text, share in listed if text]
        sums = np.zeros((len(batch), self._vectors.shape[1]), np.float32)
        if queries:
            vectors = self._centred(self._embedder.embed([text for _, text, _ in queries]))
            for (row, _, share), vector in zip(queries, vectors, strict=True):
                sums[row] += share * vector
        return list((sums @ self._vectors.T).tolist())

    def closeness(self, first: str, second: str) -> float:
        vectors = self._embedder.embed([first, second])
        return float(vectors[0] @ vectors[1])

    def _centred(self, vectors: Vectors) -> Vectors:
        return unit(vectors - self._common)
