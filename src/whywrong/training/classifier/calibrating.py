"""A calibration, fitted to scores for rows that the models had not seen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from whywrong.classifier.calibration import Calibration
from whywrong.classifier.questions import KINDS, NEVER, Numbers, Scores, softmax
from whywrong.evaluation.diagnoses import Outcome
from whywrong.records import Kind
from whywrong.training.classifier.course import Course
from whywrong.training.thresholds import threshold_for

_PRECISIONS = np.array([1, 1 / 2, 1 / 3], np.float32)
_SPARING_COSTS = 0.0005
"""The expected MAP@3 that may be given up, for sure rows to skip the encoders."""
_PULL = 2.0
"""Toward the usual weights, which keeps a few rows from making the model too sure."""
_LEAST_WEIGHT = 0.02


def calibrated(course: Course, rows: Numbers, linear: Scores, encoded: Sequence[Scores], rate: float) -> Calibration:
    """`linear` has scores for every labelled row, and each of `encoded` for just `rows`."""
    calibration = Calibration(alone=_weights([linear], course.labels[course.labelled])[0])
    if encoded:
        together = replace(calibration, blend=_weights([linear[rows], *encoded], course.labels[rows]), sure=2.0)
        both = (chances_of(one, linear[rows], encoded) for one in (calibration, together))
        calibration = replace(together, sure=_sure_enough(*both))
    chances, kinds = chances_of(calibration, linear[rows], encoded), course.layout.kinds[course.questions[rows]]
    is_named = kinds == KINDS.index(Kind.MISCONCEPTION)
    at = np.arange(len(rows))
    alarms = (chances.max(axis=1) * is_named[at, chances.argmax(axis=1)])[~is_named[at, course.labels[rows]]]
    return replace(calibration, threshold=threshold_for(alarms.tolist(), rate))


def chances_of(calibration: Calibration, linear: Scores, encoded: Sequence[Scores]) -> Scores:
    return calibration.chances(linear, [scores[calibration.doubtful(linear)] for scores in encoded])


def outcomes_of(course: Course, rows: Numbers, chances: Scores, calibration: Calibration) -> list[Outcome]:
    outcomes = []
    for row, its in zip(rows, chances, strict=True):
        labels = course.layout.questions[course.questions[row]].labels
        ranked, chance = [labels[at] for at in np.argsort(-its[: len(labels)], kind="stable")], float(its.max())
        asserted = ranked[0] if calibration.asserts(ranked[0], chance) else None
        outcomes.append(Outcome(labels[course.labels[row]], ranked, asserted, chance))
    return outcomes


def fitted(tables: Scores, labels: Numbers, usual: Sequence[float], floor: Scores | None = None) -> Scores:
    """The weights of a sum of tables of scores that make the labels most likely, pulled toward the usual ones.

    None is below nothing. Leaving a row out makes its own label the rarest, and a negative weight would learn that.
    """
    at, spreads = np.arange(len(labels)), tables.std(axis=(1, 2)) + np.float32(1e-3)
    scaled, start = tables / spreads[:, None, None], usual * spreads
    of_labels = scaled[:, at, labels].sum(axis=1)

    def objective(point: Scores) -> tuple[float, Scores]:
        total: Scores = np.tensordot(point.astype(np.float32), scaled, 1)
        chances = softmax(total if floor is None else total + floor)
        value = _PULL * float((point - start) @ (point - start)) - np.log(chances[at, labels] + 1e-30).sum(dtype=float)
        return value, np.tensordot(scaled, chances, 2) - of_labels + 2 * _PULL * (point - start)

    found = minimize(objective, start, jac=True, bounds=[(0, None)] * len(tables), options={"maxfun": 60})
    return np.asarray(found.x / spreads, np.float32)


def _weights(tables: Sequence[Scores], labels: Numbers) -> tuple[float, ...]:
    """All above nothing, so that a column with no label stays impossible."""
    floor = np.where(tables[0] < NEVER / 2, np.float32(NEVER), np.float32(0))
    usual = [1 / len(tables)] * len(tables)
    return tuple(fitted(np.where(floor, 0, tables), labels, usual, floor).clip(_LEAST_WEIGHT).tolist())


def _sure_enough(alone: Scores, together: Scores) -> float:
    """The loss is judged by the blend's own chances and not by the labels, which would be far noisier."""

    def expected(order_by: Scores) -> Scores:
        best = np.take_along_axis(together, np.argsort(-order_by, axis=1)[:, : len(_PRECISIONS)], axis=1)
        return np.asarray(best @ _PRECISIONS[: best.shape[1]])

    sureness = alone.max(axis=1)
    order = np.argsort(-sureness)
    lost = np.cumsum((expected(together) - expected(alone))[order]) / len(order)
    spared = int(np.searchsorted(lost, _SPARING_COSTS))
    return float(sureness[order[spared - 1]]) if spared else 1.0
