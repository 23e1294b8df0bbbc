"""Which rows the second stage learns from, and with what weights, by where the teacher was unsure or wrong."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from whywrong.classifier.questions import Numbers, Scores


class Subset(IntEnum):
    EASY = 0
    NEAR_MISS_CLOSE = 1
    NEAR_MISS_FAR = 2
    HARD_CLOSE = 3
    HARD_FAR = 4


# The weights of cross-entropy with the label, of KL divergence from the teacher, and of cosine distance from it.
LABELS_ALONE, FIRST_STAGE, TEACHER_ALONE = (1.0, 0.0, 0.0), (0.33, 0.33, 0.34), (0.0, 0.33, 0.34)
ADAPTIVE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 1), (0, 1, 1), (1, 1, 1)], np.float32)
"""A row for each subset."""
_NEAR = 3


def difficulty(teacher: Scores, labels: Numbers) -> NDArray[np.float32]:
    """How far the label is behind the teacher's best, and the more so the surer the teacher is."""
    entropy = -(teacher * np.log(np.maximum(teacher, 1e-30))).sum(axis=1)
    return np.asarray((teacher.max(axis=1) - teacher[np.arange(len(labels)), labels]) * np.exp(-entropy))


def subsets(teacher: Scores, labels: Numbers, delta: float) -> Numbers:
    """Each row's `Subset`, from the teacher's out-of-fold chances."""
    rank = 1 + (teacher > teacher[np.arange(len(labels)), labels, None]).sum(axis=1)
    ordered = np.sort(np.pad(teacher, ((0, 0), (0, 1))), axis=1)
    is_near_miss = np.where(rank == 1, ordered[:, -1] - ordered[:, -2] <= delta, rank <= _NEAR)
    hardness, found = difficulty(teacher, labels), np.full(len(labels), Subset.EASY, np.intp)
    for members, close, far in (
        (is_near_miss, Subset.NEAR_MISS_CLOSE, Subset.NEAR_MISS_FAR),
        (rank > _NEAR, Subset.HARD_CLOSE, Subset.HARD_FAR),
    ):
        if members.any():
            found[members] = np.where(hardness[members] <= np.median(hardness[members]), close, far)
    return found
