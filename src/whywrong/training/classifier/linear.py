"""Fitting the linear model: one softmax regression over every question, so that they share what kinds look like."""

import numpy as np

from whywrong.classifier.questions import KINDS, Numbers, Scores, softmax
from whywrong.classifier.words import Vocabulary, Weights
from whywrong.training.classifier.course import Course
from whywrong.training.classifier.descent import Vector, minimised

_PRIOR_VARIANCE = 8.0
_STEPS = 60


class Linear:
    """A course as vectors, which any number of fits then share."""

    def __init__(self, course: Course) -> None:
        self.course, known = course, course.labelled
        self.vocabulary = Vocabulary.of([course.cases[row] for row in known], course.questions[known])
        self._design = self.vocabulary.design(course.cases, course.questions)
        sizes = [len(question.labels) for question in course.layout.questions]
        self._shapes = [
            (self._design.shared.shape[1], len(KINDS)),
            *((vectors.shape[1], sizes[question]) for question, _, vectors in self._design.own),
        ]
        self._ends = np.cumsum([rows * columns for rows, columns in self._shapes])

    def fit(self, rows: Numbers) -> Weights:
        layout, shared = self.course.layout, self._design.shared[rows]
        places = np.full(len(self.course.labels), -1)
        places[rows] = np.arange(len(rows))
        blocks = []
        for question, its_rows, vectors in self._design.own:
            size, used = len(layout.questions[question].labels), np.flatnonzero(places[its_rows] >= 0)
            truth = np.eye(size, dtype=np.float32)[self.course.labels[its_rows[used]]]
            kinds = np.eye(len(KINDS), dtype=np.float32)[layout.kinds[question, :size]]
            taken = vectors[used]
            blocks.append((places[its_rows[used]], taken, taken.T, truth, kinds))

        def objective(point: Vector) -> tuple[float, Vector]:
            gradient = point / np.float32(_PRIOR_VARIANCE)
            value, weights, slopes = float(point @ gradient) / 2, self._weights(point), self._weights(gradient)
            of_kinds = shared @ weights.shared
            by_kind = np.zeros_like(of_kinds)
            for (at, vectors, turned, truth, kinds), own, slope in zip(blocks, weights.own, slopes.own, strict=True):
                chances = softmax(vectors @ own + of_kinds[at] @ kinds.T)
                value -= float(np.log((chances * truth).sum(axis=1) + 1e-30).sum())
                slope += turned @ (chances - truth)
                by_kind[at] = (chances - truth) @ kinds
            slopes.shared[:] += shared.T @ by_kind
            return value, gradient

        return self._weights(minimised(objective, np.zeros(self._ends[-1], np.float32), _STEPS))

    def scores(self, weights: Weights) -> Scores:
        """For every row of the course."""
        return weights.scores(self._design, self.course.layout)

    def _weights(self, point: Vector) -> Weights:
        shared, *own = map(np.reshape, np.split(point, self._ends[:-1]), self._shapes)
        return Weights(shared, own)
