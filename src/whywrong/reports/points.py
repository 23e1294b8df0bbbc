"""Marks, as a range while any of them is undecided."""

from collections.abc import Iterable
from dataclasses import dataclass

from whywrong.records import Marking, Verdict


@dataclass(frozen=True, slots=True)
class Points:
    """What some work is worth."""

    low: float
    """If everything undecided goes against the student."""
    high: float
    """If it all goes their way."""
    out_of: float
    """Full marks."""

    @property
    def exact(self) -> float | None:
        """The score, where nothing undecided could change it."""
        return self.low if self.low == self.high else None

    @property
    def score(self) -> str:
        """``2``, or ``2 to 3``."""
        return " to ".join(dict.fromkeys(map(figure, (self.low, self.high))))

    def __str__(self) -> str:
        return f"{self.score} out of {figure(self.out_of)}"


def figure(points: float) -> str:
    """``2``, ``2.5``, ``0.33``."""
    return f"{round(points, 2):g}"


def points_of(marking: Marking) -> Points:
    """By its rubric. Without one, a question is worth one mark."""
    if grade := marking.grade:
        return Points(grade.low, grade.high, grade.out_of)
    lost = marking.verdict in (Verdict.INCORRECT, Verdict.BLANK)
    return Points(int(marking.verdict is Verdict.CORRECT), int(not lost), 1)


def total(points: Iterable[Points]) -> Points:
    """Their sum."""
    low = high = out_of = 0.0
    for some in points:
        low, high, out_of = low + some.low, high + some.high, out_of + some.out_of
    return Points(low, high, out_of)


def mean(points: Iterable[Points]) -> Points:
    """Their mean, to one decimal place."""
    each = list(points)
    whole, size = total(each), max(len(each), 1)
    return Points(*(round(part / size, 1) for part in (whole.low, whole.high, whole.out_of)))
