"""Scores whose intervals allow for items that share a problem, by a jackknife that leaves out one problem at a time.

Every score is a ratio of two sums over items, or a mean of such ratios. That covers accuracy, F1, macro-F1, a rate
among some of the items, and a mean over subjects.

A few problems may agree by luck, so an interval is never narrower than it would be if the items were independent.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from math import fsum, inf, sqrt
from statistics import fmean
from typing import NamedTuple

from whywrong.evaluation.metrics import Figure, wilson

_Z = 1.959964
_FEW_DEGREES = {1: 12.7062, 2: 4.3027, 3: 3.1824}
_NO_SPREAD = 1e-18


class Tally(NamedTuple):
    """What one item adds to one score."""

    problem: str
    top: float
    bottom: float = 1
    stratum: str = ""
    """The class or subject, where the score is a mean over them."""


def value_of(tallies: Iterable[Tally]) -> float | None:
    """None where no item counts towards it."""
    sums = _sums(tallies)
    return fmean(top / bottom for top, bottom in sums.values()) if sums else None


def clustered(name: str, tallies: Collection[Tally], count: int, unit: str = "") -> list[Figure]:
    """The score with its 95% interval; nothing where no item counts. Without a unit, it lies from 0 to 1."""
    value = value_of(tallies)
    if value is None:
        return []
    shifts = _shifts(tallies)
    if len(shifts) < 2:
        return [Figure(name, value, unit, count)]
    variance, t = max(_variance(shifts.values()), _variance(_shifts(_singly(tallies)).values())), _t(len(shifts) - 1)
    if unit:
        return [Figure(name, value, unit, count, value - t * sqrt(variance), value + t * sqrt(variance))]
    if 0 < value < 1 and variance < _NO_SPREAD:
        return [Figure(name, value, unit, count, value, value)]
    # Wilson's interval, for as many independent items as would vary this much. With all right, each problem is one.
    size = value * (1 - value) / variance if 0 < value < 1 else len(shifts)
    return [Figure(name, value, unit, count, *wilson(value, size, t))]


def difference(
    name: str, first: Collection[Tally], second: Collection[Tally], count: int, unit: str = ""
) -> list[Figure]:
    """The first score less the second, paired by problem."""
    ours, theirs = value_of(first), value_of(second)
    if ours is None or theirs is None:
        return []
    gap, shifts = ours - theirs, _paired(first, second)
    if len(shifts) < 2:
        return [Figure(name, gap, unit, count)]
    half = _t(len(shifts) - 1) * sqrt(max(_variance(shifts), _variance(_paired(_singly(first), _singly(second)))))
    most = inf if unit else 1
    return [Figure(name, gap, unit, count, max(gap - half, -most), min(gap + half, most))]


def _paired(first: Collection[Tally], second: Collection[Tally]) -> list[float]:
    a, b = _shifts(first), _shifts(second)
    return [a.get(problem, 0) - b.get(problem, 0) for problem in a | b]


def _singly(tallies: Iterable[Tally]) -> list[Tally]:
    """Each as a problem of its own, named by its place, so that two entrants' tallies still pair."""
    places, apart = Counter[str](), []
    for tally in tallies:
        places[tally.problem] += 1
        apart.append(tally._replace(problem=f"{tally.problem} {places[tally.problem]}"))
    return apart


def _sums(tallies: Iterable[Tally]) -> dict[str, tuple[float, float]]:
    strata = defaultdict[str, list[Tally]](list)
    for tally in tallies:
        if tally.bottom:
            strata[tally.stratum].append(tally)
    return {name: (fsum(one.top for one in its), fsum(one.bottom for one in its)) for name, its in strata.items()}


def _shifts(tallies: Collection[Tally]) -> dict[str, float]:
    """How far the score moves when each problem is left out. Only the strata that it is in are worked out again."""
    sums, problems = _sums(tallies), defaultdict[str, list[Tally]](list)
    for tally in tallies:
        problems[tally.problem].append(tally)
    whole, shifts = fsum(top / bottom for top, bottom in sums.values()), {}
    for problem, its in problems.items():
        total, strata = whole, len(sums)
        for stratum, (its_top, its_bottom) in _sums(its).items():
            top, bottom = sums[stratum]
            total -= top / bottom
            if bottom > its_bottom:
                total += (top - its_top) / (bottom - its_bottom)
            else:
                strata -= 1
        if strata:
            shifts[problem] = total / strata - whole / len(sums)
    return shifts


def _variance(shifts: Collection[float]) -> float:
    centre = fmean(shifts)
    return (len(shifts) - 1) / len(shifts) * fsum((shift - centre) ** 2 for shift in shifts)


def _t(degrees: int) -> float:
    """Student's 97.5th percentile, by Fisher's expansion, which is within 0.2% from four degrees of freedom."""
    z = _Z
    terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return _FEW_DEGREES.get(degrees) or z + sum(term / degrees**power for power, term in enumerate(terms, 1))
