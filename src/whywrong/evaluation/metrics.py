"""Figures, each with its interval."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, stdev

_Z = 1.96


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    """`%` for a share, which is given from 0 to 1."""
    count: int | None = None
    """How many items it was measured on."""
    low: float | None = None
    high: float | None = None
    """The ends of its 95% interval."""


def share(name: str, outcomes: Iterable[bool]) -> list[Figure]:
    """The share that are true, with Wilson's interval; nothing where there are no items."""
    results = list(outcomes)
    n = len(results)
    if not n:
        return []
    return [Figure(name, sum(results) / n, "%", n, *wilson(sum(results) / n, n))]


def wilson(p: float, n: float, z: float = _Z) -> tuple[float, float]:
    centre = (p + z**2 / (2 * n)) / (1 + z**2 / n)
    half = z * sqrt(p * (1 - p) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return min(max(centre - half, 0), p), max(min(centre + half, 1), p)


def mean(name: str, scores: Iterable[float], unit: str = "") -> list[Figure]:
    """The mean, with the normal interval, which values that are all alike can't give; nothing where there are none."""
    values = list(scores)
    if not values:
        return []
    if len(set(values)) == 1:
        return [Figure(name, fmean(values), unit, len(values))]
    half = _Z * stdev(values) / sqrt(len(values))
    return [Figure(name, fmean(values), unit, len(values), fmean(values) - half, fmean(values) + half)]


def shown(figure: Figure, value: float | None = None) -> str:
    """A figure's value, or an end of its interval, as people read it."""
    value = figure.value if value is None else value
    if figure.unit == "%":
        return f"{value:.1%}"
    if abs(value) >= 100 or isinstance(value, int):
        return f"{value:,.0f}"
    return f"{value:.4f}" if figure.count and not figure.unit and abs(figure.value) <= 1 else f"{value:.3g}"
