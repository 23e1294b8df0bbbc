"""Rows dealt into folds, for predictions that are made without having seen the row."""

from collections import Counter
from collections.abc import Hashable, Sequence
from random import Random


def stratified_folds(classes: Sequence[Hashable], groups: Sequence[Hashable], count: int, seed: int) -> list[int]:
    """Each row's fold. Every class is spread as evenly as it can be, however rare, and no group is split."""
    members: dict[Hashable, list[int]] = {}
    for row, group in enumerate(groups):
        members.setdefault(group, []).append(row)
    folds, sizes, of_class = [0] * len(classes), [0] * count, Counter[tuple[Hashable, int]]()
    for rows in sorted(Random(seed).sample(list(members.values()), len(members)), key=len, reverse=True):
        _, _, fold = min((of_class[classes[rows[0]], at], size, at) for at, size in enumerate(sizes))
        for row in rows:
            folds[row] = fold
            of_class[classes[row], fold] += 1
        sizes[fold] += len(rows)
    return folds
