"""The loss, the selection, the folds and the thresholds, against values that were worked out apart from the code."""

from collections import Counter
from math import exp, log, sqrt

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax

from whywrong.classifier.vectors import fragments
from whywrong.evaluation.diagnoses import Outcome, diagnosis_figures
from whywrong.training.classifier.calibrating import fitted
from whywrong.training.classifier.descent import minimised
from whywrong.training.classifier.selection import ADAPTIVE, Subset, difficulty, subsets
from whywrong.training.classifier.student import three_terms
from whywrong.training.folds import stratified_folds
from whywrong.training.schedule import Schedule
from whywrong.training.thresholds import threshold_for

# The student says (1/2, 1/4, 1/4), the teacher (0.2, 0.8, 0), and the label is the second.
CE, KL = log(4), 0.2 * log(0.2 / 0.5) + 0.8 * log(0.8 / 0.25)
COSINE = 1 - (0.2 * 0.5 + 0.8 * 0.25) / sqrt(0.68 * 0.375)


@pytest.mark.parametrize(
    ("weights", "expected"),
    [((1, 0, 0), 1.386294), ((0, 1, 0), 0.747263), ((0, 0, 1), 0.405911), ((0.33, 0.33, 0.34), 0.842084)],
)
def test_each_term_of_the_loss(weights, expected):
    assert expected == pytest.approx(np.dot(weights, (CE, KL, COSINE)), abs=1e-6)
    scores = torch.tensor([[log(2), 0, 0, -1e4]], requires_grad=True)
    loss = three_terms(scores, torch.tensor([1]), torch.tensor([[0.2, 0.8, 0, 0]]), torch.tensor([weights]))
    assert loss.item() == pytest.approx(expected, abs=1e-5)
    loss.backward()
    assert scores.grad.isfinite().all() and scores.grad[0, 3] == 0


def test_each_row_has_its_own_weights():
    scores, teacher = torch.tensor([[log(2), 0, 0]] * 2), torch.tensor([[0.2, 0.8, 0]] * 2)
    weights = torch.from_numpy(ADAPTIVE[[Subset.NEAR_MISS_CLOSE, Subset.HARD_CLOSE]])
    assert three_terms(scores, torch.tensor([1, 1]), teacher, weights).item() == pytest.approx((CE + KL + COSINE) / 2)


SELECTED = [
    ((0.90, 0.04, 0.03, 0.02, 0.01), 0, Subset.EASY),
    ((0.43, 0.37, 0.10, 0.06, 0.04), 0, Subset.EASY),
    ((0.42, 0.38, 0.10, 0.06, 0.04), 0, Subset.NEAR_MISS_CLOSE),  # Difficulty 0.
    ((0.30, 0.22, 0.18, 0.16, 0.14), 2, Subset.NEAR_MISS_CLOSE),  # 0.12 × 0.208 = 0.025.
    # The gap alone would make the next row far, and the one after it close.
    ((0.40, 0.16, 0.15, 0.15, 0.14), 1, Subset.NEAR_MISS_CLOSE),  # 0.24 × 0.222 = 0.053, the median.
    ((0.60, 0.40, 0.00, 0.00, 0.00), 1, Subset.NEAR_MISS_FAR),  # 0.20 × 0.510 = 0.102.
    ((0.90, 0.04, 0.03, 0.02, 0.01), 2, Subset.NEAR_MISS_FAR),  # 0.87 × 0.636 = 0.553.
    ((0.30, 0.22, 0.18, 0.16, 0.14), 3, Subset.HARD_CLOSE),
    ((0.90, 0.04, 0.03, 0.02, 0.01), 4, Subset.HARD_FAR),
]


def test_the_subsets():
    teacher, labels, expected = map(np.array, zip(*SELECTED, strict=True))
    assert subsets(teacher, labels, 0.05).tolist() == expected.tolist()
    assert difficulty(teacher, labels)[5] == pytest.approx(0.2 * exp(0.6 * log(0.6) + 0.4 * log(0.4)))
    assert subsets(teacher, labels, 0.1)[1] == Subset.NEAR_MISS_CLOSE
    assert ADAPTIVE[1:].tolist() == [[1, 0, 0], [1, 1, 1], [0, 1, 1], [1, 1, 1]]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(0, 4), min_size=1, max_size=60), st.integers(2, 6))
def test_every_class_is_spread_evenly_over_the_folds(classes, count):
    sizes = Counter(zip(classes, stratified_folds(classes, range(len(classes)), count, 0), strict=True))
    for label in set(classes):
        spread = [sizes[label, fold] for fold in range(count)]
        assert max(spread) - min(spread) <= 1


def test_a_group_is_never_split():
    groups = [n // 3 for n in range(30)]
    assert len(set(zip(groups, stratified_folds([n % 2 for n in range(30)], groups, 4, 1), strict=True))) == 10


@pytest.mark.parametrize(("rate", "passing"), [(0, 0), (0.05, 45), (0.2, 191), (0.9, 500)])
def test_the_threshold_leaves_a_margin_under_the_rate(rate, passing):
    alarms = [n / 1000 for n in range(1, 1001)]
    assert sum(alarm > threshold_for(alarms, rate) for alarm in alarms) == passing


def test_descent_finds_what_scipy_finds():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(60, 8)).astype(np.float32), random.integers(0, 2, 60).astype(np.float32)

    def objective(w):
        return float(np.logaddexp(0, x @ w).sum() - y @ x @ w + w @ w), x.T @ (1 / (1 + np.exp(-x @ w)) - y) + 2 * w

    expected = minimize(objective, np.zeros(8), jac=True).x
    assert minimised(objective, np.zeros(8, np.float32), 50) == pytest.approx(expected, abs=2e-3)


def test_calibration_recovers_a_known_temperature():
    random = np.random.default_rng(0)
    scores = random.normal(0, 2, (5_000, 4)).astype(np.float32)
    labels = (log_softmax(scores, axis=1) + random.gumbel(size=scores.shape)).argmax(axis=1)
    noise = random.normal(0, 2, scores.shape).astype(np.float32)
    assert fitted(np.stack([3 * scores, noise]), labels, np.float32([0.5, 0.5])) == pytest.approx([1 / 3, 0], abs=0.03)


def test_fragments_belong_to_one_text_whatever_stands_beside_it():
    alone, together = fragments(["ab½"], 2, 5), fragments(["", "xy", "ab½"], 2, 5)
    assert len(set(alone.tolist())) == 4 + 3 + 2 + 1
    assert sorted(together[together >> 32 == 2] - (2 << 32)) == sorted(alone)


def test_each_epoch_has_every_row_once():
    batches = Schedule(2, 0.1, batch=4).batches([n % 7 for n in range(22)])
    assert [sorted(row for batch in half for row in batch) for half in (batches[:6], batches[6:])] == [[*range(22)]] * 2


def test_the_figures():
    outcomes = [
        Outcome("a", ["a", "b"], "a", 0.95),
        Outcome("a", ["b", "a"], "b", 0.95),
        Outcome("b", ["b"], None, 0.45),
        Outcome("sound", ["a", "b", "sound"], "a", 0.65),
        Outcome("unclear", ["sound"], "sound", 0.65),
    ]
    assert {figure.name: figure.value for figure in diagnosis_figures(outcomes)} == pytest.approx(
        {
            "named": 1 / 3,
            "false alarms": 1 / 2,
            "false alarms on sound work": 1,
            "coverage": 4 / 5,
            "accuracy": 2 / 5,
            "MAP@3": (1 + 1 / 2 + 1 + 1 / 3) / 5,
            "macro-F1": (1 / 2 + 2 / 3) / 4,
            "calibration error": (2 * 0.45 + 0.55 + 2 * 0.65) / 5,
        }
    )
