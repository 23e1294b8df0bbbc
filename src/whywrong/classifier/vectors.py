"""Texts -> sparse TF-IDF vectors. Terms are kept as hashes, so a model folder holds no student's sentence."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Generic, Self, TypeVar
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Arrays = Mapping[str, NDArray[Any]]
Bag = NDArray[np.uint64]
"""One entry for each time that a row holds a term: the row's number in the upper half, the term's hash in the lower."""
T = TypeVar("T")

_HALF = np.uint64(32)
_MIX = np.uint64(0x9E3779B97F4A7C15)


def terms(rows: Iterable[Iterable[str]]) -> Bag:
    hashes = [at << 32 | crc32(term.encode(errors="replace")) for at, row in enumerate(rows) for term in row]
    return np.array(hashes, np.uint64)


def with_pairs(words: Sequence[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def fragments(texts: Sequence[str], shortest: int, longest: int) -> Bag:
    """Every run of that many characters, hashed for all the texts at once."""
    joined = "".join(f" {text} " for text in texts)
    characters = np.frombuffer(joined.encode("utf-32-le", errors="replace"), np.uint32).astype(np.uint64)
    rows = np.repeat(np.arange(len(texts), dtype=np.uint64), [len(text) + 2 for text in texts])
    hashes, found = np.zeros_like(characters), []
    for size in range(1, longest + 1):
        count = max(len(characters) - size + 1, 0)
        hashes = (hashes[:count] + characters[size - 1 :]) * _MIX
        if size >= shortest:
            found.append((rows[:count] << _HALF | hashes >> _HALF)[rows[:count] == rows[size - 1 :]])
    return np.concatenate(found)


@dataclass(frozen=True, slots=True)
class View(Generic[T]):
    """One way of looking at a row."""

    bag: Callable[[Sequence[T]], Bag]
    weight: float = 1.0
    """The length of its vector."""
    least: int = 1
    """The rows that must hold a term for it to count."""
    is_flags: bool = False
    """Whether each term simply has that weight, however rare it is."""


@dataclass(frozen=True, slots=True)
class Space(Generic[T]):
    """The terms that some rows hold in each view, with how rare each is."""

    views: Mapping[str, View[T]]
    arrays: Arrays

    @classmethod
    def of(cls, views: Mapping[str, View[T]], rows: Sequence[T]) -> Self:
        arrays: dict[str, NDArray[Any]] = {}
        for name, view in views.items():
            held, _ = np.unique(view.bag(rows), return_counts=True)  # With counts it sorts, which is faster here.
            hashes, counts = np.unique(held.astype(np.uint32), return_counts=True)
            kept = counts >= view.least
            arrays[f"{name}.terms"] = hashes[kept]
            arrays[f"{name}.rarity"] = (1 + np.log((1 + len(rows)) / (1 + counts[kept]))).astype(np.float32)
        return cls(views, arrays)

    def vectors(self, rows: Sequence[T]) -> sparse.csr_array:
        """Every view, side by side."""
        return sparse.hstack([self.vectors_in(name, rows) for name in self.views], format="csr")

    def vectors_in(self, name: str, rows: Sequence[T]) -> sparse.csr_array:
        view, known = self.views[name], self.arrays[f"{name}.terms"]
        if not len(known):
            return sparse.csr_array((len(rows), 0), dtype=np.float32)
        held, counts = np.unique(view.bag(rows), return_counts=True)
        columns = np.minimum(np.searchsorted(known, held.astype(np.uint32)), len(known) - 1)
        kept = known[columns] == held.astype(np.uint32)
        places, columns = (held[kept] >> _HALF).astype(np.int32), columns[kept].astype(np.int32)
        values = np.ones(len(columns))
        if not view.is_flags:
            values = (1 + np.log(counts[kept])) * self.arrays[f"{name}.rarity"][columns]
            values /= np.sqrt(np.bincount(places, values**2))[places]
        starts = np.searchsorted(places, np.arange(len(rows) + 1)).astype(np.int32)
        return sparse.csr_array(((view.weight * values).astype(np.float32), columns, starts), (len(rows), len(known)))


def named(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays of one part of a model, named for keeping beside those of the others."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def parts(arrays: Arrays) -> Mapping[str, Arrays]:
    """The opposite of `named`."""
    found: dict[str, dict[str, NDArray[Any]]] = {}
    for name, array in arrays.items():
        prefix, _, rest = name.partition("/")
        found.setdefault(prefix, {})[rest] = array
    return found
