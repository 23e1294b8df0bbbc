"""How far two graders agree."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import sqrt
from statistics import fmean

from whywrong.evaluation.metrics import Figure

_Z = 1.96


def kappa(name: str, pairs: Sequence[tuple[Hashable, Hashable]]) -> list[Figure]:
    """Cohen's kappa, with its large-sample interval; nothing where both graders always give the same one label."""
    n = len(pairs)
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = sum(count * second[label] for label, count in first.items())
    if by_chance == n * n:
        return []
    chance, observed = by_chance / n**2, fmean(a == b for a, b in pairs)
    value = (observed - chance) / (1 - chance)
    half = _Z * sqrt(observed * (1 - observed) / n) / (1 - chance)
    return [Figure(name, value, "", n, max(value - half, -1), min(value + half, 1))]


def mean_of_shares(name: str, groups: Sequence[Sequence[bool]]) -> list[Figure]:
    """Each group's share, averaged so that a large group counts for no more than a small one."""
    groups = [group for group in groups if group]
    if not groups:
        return []
    value = fmean(map(fmean, groups))
    # Agresti and Coull's adjustment, so that a perfect score on a few scripts still has an interval.
    adjusted = [((sum(group) + _Z**2 / 2) / (len(group) + _Z**2), len(group) + _Z**2) for group in groups]
    half = _Z * sqrt(sum(p * (1 - p) / n for p, n in adjusted)) / len(groups)
    return [Figure(name, value, "%", sum(map(len, groups)), max(value - half, 0), min(value + half, 1))]
