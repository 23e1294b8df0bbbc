"""Decisions and points -> a grade, in exact fractions."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from whywrong.grading.rubrics import Decision, Item, Rubric
from whywrong.records import Grade, GradedItem


def add_up(rubric: Rubric, decisions: Mapping[str, Decision], blank: bool = False) -> Grade:
    slots: dict[tuple[str, str], list[Item]] = {}
    for item in rubric.items:
        slots.setdefault(item.slot, []).append(item)
    worths = [_worth(items, decisions) for items in slots.values()]
    low, estimate, high = (_bounded(rubric, rubric.start + sum(column)) for column in zip(*worths, strict=True))
    if blank:
        low = estimate = rubric.floor
    # An estimate is no better than a tenth of a mark.
    score = low if low == high else min(max(round(estimate, 1), low), high)
    items = tuple(graded_item(item, decisions[item.id]) for item in rubric.items)
    return Grade(_plain(score), _plain(rubric.out_of), items, _plain(low), _plain(high))


def _worth(items: Sequence[Item], decisions: Mapping[str, Decision]) -> tuple[Fraction, Fraction, Fraction]:
    """The least, the estimate and the most that items add, of which only the first that applies counts."""
    low = estimate = high = Fraction()
    for item in reversed(items):
        decision = decisions[item.id]
        if decision.applies:
            low = estimate = high = item.points
        elif decision.applies is None:
            share = Fraction(round(decision.estimate * 100), 100)
            low, high = min(low, item.points), max(high, item.points)
            estimate = share * item.points + (1 - share) * estimate
    return low, estimate, high


def _bounded(rubric: Rubric, score: Fraction) -> Fraction:
    return min(max(score, rubric.floor), rubric.ceiling)


def _plain(points: Fraction) -> float:
    """Whole numbers stay whole, so that they print without a point."""
    return int(points) if points.denominator == 1 else float(points)


def graded_item(item: Item, decision: Decision) -> GradedItem:
    decided = decision.applies is not None
    return GradedItem(
        item.id,
        item.text,
        _plain(item.points),
        decision.applies,
        decision.step,
        decision.reason,
        decision.source if decided else None,
        None if decided else round(decision.estimate, 2),
    )
