"""How well diagnoses agree with people's labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from whywrong.evaluation.metrics import Figure, mean, share
from whywrong.records import Kind, Marking, kind_of

_BINS = 10


@dataclass(frozen=True, slots=True)
class Outcome:
    """What was said of one labelled response."""

    label: str
    """What a person said."""
    ranked: Sequence[str]
    """The candidates' ids, best first."""
    asserted: str | None
    """The id of the diagnosis, where there is one."""
    confidence: float | None = None
    """That of the best candidate."""

    @property
    def is_right(self) -> bool:
        return bool(self.ranked) and self.ranked[0] == self.label

    @property
    def raises_alarm(self) -> bool:
        return self.asserted is not None and kind_of(self.asserted) is Kind.MISCONCEPTION

    def precision(self, top: int) -> float:
        """With one right label, average precision is one over its rank."""
        return next((1 / rank for rank, id in enumerate(self.ranked[:top], 1) if id == self.label), 0.0)


def outcome(label: str, marking: Marking) -> Outcome:
    candidates, found = marking.candidates, marking.diagnosis
    ranked = dict.fromkeys(one.label for one in candidates)
    asserted = found.label if found else None
    return Outcome(label, tuple(ranked), asserted, candidates[0].confidence if candidates else None)


def by_lookup(label: str, counts: Iterable[Counter[str]]) -> Outcome:
    """The trivial baseline: the commonest labels among like rows, from the most alike to the least."""
    ranked = list(dict.fromkeys(id for its in counts for id, _ in its.most_common(3)))
    return Outcome(label, ranked, ranked[0] if ranked else None)


def diagnosis_figures(outcomes: Sequence[Outcome], prefix: str = "") -> list[Figure]:
    """The figures that belong together: any one of them alone can be had by a trivial strategy."""
    flawed = [one for one in outcomes if kind_of(one.label) is Kind.MISCONCEPTION]
    others = [one for one in outcomes if kind_of(one.label) is not Kind.MISCONCEPTION]
    figures = [
        *share(f"{prefix}named", (one.asserted == one.label for one in flawed)),
        *share(f"{prefix}false alarms", (one.raises_alarm for one in others)),
        *share(f"{prefix}false alarms on sound work", (one.raises_alarm for one in others if one.label == Kind.SOUND)),
        *share(f"{prefix}coverage", (one.asserted is not None for one in outcomes)),
        *share(f"{prefix}accuracy", (one.is_right for one in outcomes)),
        *mean(f"{prefix}MAP@3", (one.precision(3) for one in outcomes)),
    ]
    if outcomes:
        figures.append(Figure(f"{prefix}macro-F1", macro_f1(outcomes), count=len(outcomes)))
    if bins := reliability(outcomes):
        count = sum(size for _, _, size in bins)
        error = sum(abs(confidence - accuracy) * size for confidence, accuracy, size in bins) / count
        figures.append(Figure(f"{prefix}calibration error", error, count=count))
    return figures


def macro_f1(outcomes: Sequence[Outcome]) -> float:
    """Of the best candidate, over every label that is given or predicted."""
    seen = Counter(id for one in outcomes for id in (one.label, *one.ranked[:1]))
    right = Counter(one.label for one in outcomes if one.is_right)
    return fmean(2 * right[id] / count for id, count in seen.items())


def reliability(outcomes: Iterable[Outcome]) -> list[tuple[float, float, int]]:
    """Mean confidence, accuracy and size, for each tenth of the range of confidence that has any outcome."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for one in outcomes:
        if one.confidence is not None:
            bins.setdefault(min(int(one.confidence * _BINS), _BINS - 1), []).append((one.confidence, one.is_right))
    return [
        (fmean(confidence for confidence, _ in found), fmean(right for _, right in found), len(found))
        for _, found in sorted(bins.items())
    ]
