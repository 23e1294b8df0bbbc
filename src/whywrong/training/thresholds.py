"""The confidence that a misconception must pass, for false alarms to stay under a rate."""

from collections.abc import Sequence
from math import sqrt

from whywrong.records import LIKELY

_MARGIN = 0.67
"""Standard errors. New rows then keep to the rate three times in four, and not just on average."""


def threshold_for(alarms: Sequence[float], rate: float) -> float:
    """`alarms` has, for each held-out row with no misconception, the confidence with which one came first, or 0."""
    expected = rate * len(alarms)
    allowed = max(int(expected - _MARGIN * sqrt(expected * (1 - rate))), 0)
    return max([LIKELY, *sorted(alarms, reverse=True)[allowed:]])
