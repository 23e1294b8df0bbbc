"""Fitting the linear model. It has the encoder's outputs, and learns from the same pairs and labels."""

from collections.abc import Sequence
from random import Random

import numpy as np
from scipy import sparse
from scipy.special import expit

from whywrong.classifier.questions import Scores, softmax
from whywrong.classifier.vectors import Arrays, Space
from whywrong.training.classifier.descent import Vector, minimised
from whywrong.training.rater.bundles import DECOY_WEIGHT, Bundle, label_numbers, rarities, with_decoys
from whywrong.tutoring.rater import CRITERIA
from whywrong.tutoring.rater.wording import VIEWS

_REWARD_VARIANCE, _CRITERIA_VARIANCE = 2.0, 0.8
"""Of each weight, before any data."""
_DRAWS_OF_DECOYS = 2
_STEPS = 40


def fit_linear(bundles: Sequence[Bundle], seed: int) -> Arrays:
    """The terms, and their `weights`: terms × outputs."""
    chance = Random(seed)
    drawn = [with_decoys(bundle, bundles, chance) for _ in range(_DRAWS_OF_DECOYS) for bundle in bundles]
    space = Space.of(VIEWS, [reply for bundle in drawn[: len(bundles)] for reply in bundle.replies])
    vectors = space.vectors([reply for bundle in drawn for reply in bundle.replies])
    weights = np.column_stack([_reward(vectors, drawn), _criteria(vectors, drawn[: len(bundles)])])
    return {**space.arrays, "weights": weights.astype(np.float16)}


def _reward(vectors: sparse.csr_array, bundles: Sequence[Bundle]) -> Vector:
    pairs, start = [], 0
    for bundle in bundles:
        for places, weight in ((bundle.pairs, 1), (bundle.hollow, DECOY_WEIGHT), (bundle.dressed, DECOY_WEIGHT)):
            pairs += [(start + better, start + worse, weight / len(places)) for better, worse in places]
        start += len(bundle.replies)
    better, worse, stakes = map(np.array, zip(*pairs, strict=True))
    differences = vectors[better] - vectors[worse]

    def objective(point: Vector) -> tuple[float, Vector]:
        gaps = differences @ point
        value = float(point @ point) / 2 / _REWARD_VARIANCE + float(stakes @ np.logaddexp(0, -gaps))
        return value, np.asarray(point / _REWARD_VARIANCE - differences.T @ (stakes * expit(-gaps)), np.float32)

    return minimised(objective, np.zeros(vectors.shape[1], np.float32), _STEPS)


def _criteria(vectors: sparse.csr_array, bundles: Sequence[Bundle]) -> Scores:
    """A softmax regression for each criterion, in which every label weighs the same."""
    numbers = np.array([label_numbers(labels) for bundle in bundles for labels in bundle.labels])
    rows = np.flatnonzero(numbers.max(axis=1) >= 0)
    vectors, truth = vectors[rows], (numbers[rows, :, None] == np.arange(3)).astype(np.float32)
    rarity, shape = rarities(bundles), (vectors.shape[1], 3 * len(CRITERIA))
    stakes = (truth * np.exp([rarity.get(name, [0.0] * 3) for name in CRITERIA]) / 3).sum(axis=-1, keepdims=True)

    def objective(point: Vector) -> tuple[float, Vector]:
        chances = softmax((vectors @ point.reshape(shape)).reshape(truth.shape))
        slopes = vectors.T @ (stakes * (chances - truth)).reshape(len(rows), shape[1])
        value = float(point @ point) / 2 / _CRITERIA_VARIANCE - float((stakes * truth * np.log(chances + 1e-30)).sum())
        return value, np.asarray(point / _CRITERIA_VARIANCE + slopes.ravel(), np.float32)

    return minimised(objective, np.zeros(shape[0] * shape[1], np.float32), _STEPS).reshape(shape)
