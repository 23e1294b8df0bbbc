"""Fitting the linear model of the criteria: a softmax regression for each, in which every label weighs the same."""

from collections.abc import Sequence

import numpy as np

from whywrong.classifier.questions import softmax
from whywrong.classifier.vectors import Arrays, Space
from whywrong.training.classifier.descent import Vector, minimised
from whywrong.training.rater.bundles import Bundle, label_numbers, rarities
from whywrong.tutoring.rater import CRITERIA
from whywrong.tutoring.rater.wording import VIEWS

_PRIOR_VARIANCE = 0.8
_STEPS = 40


def fit_linear(bundles: Sequence[Bundle]) -> Arrays:
    """The terms, and their `weights`: terms × criteria × labels. Empty where no reply has labels."""
    rows = [row for bundle in bundles for row in zip(bundle.replies, bundle.labels, strict=True) if row[1]]
    if not rows:
        return {}
    replies = [reply for reply, _ in rows]
    space = Space.of(VIEWS, replies)
    vectors = space.vectors(replies)
    truth = (np.array([label_numbers(labels) for _, labels in rows])[..., None] == np.arange(3)).astype(np.float32)
    rarity = np.exp([rarities(bundles).get(name, [0.0] * 3) for name in CRITERIA]) / 3
    stakes = (truth * rarity).sum(axis=-1, keepdims=True).astype(np.float32)

    def objective(point: Vector) -> tuple[float, Vector]:
        chances = softmax((vectors @ point.reshape(vectors.shape[1], -1)).reshape(truth.shape))
        slopes = vectors.T @ (stakes * (chances - truth)).reshape(len(rows), -1)
        value = float(point @ point) / 2 / _PRIOR_VARIANCE - float((stakes * truth * np.log(chances + 1e-30)).sum())
        return value, point / np.float32(_PRIOR_VARIANCE) + slopes.ravel()

    weights = minimised(objective, np.zeros(vectors.shape[1] * truth[0].size, np.float32), _STEPS)
    return {**space.arrays, "weights": weights.reshape(vectors.shape[1], -1).astype(np.float16)}
