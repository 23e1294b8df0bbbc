"""From the parts' scores to chances that mean what they say, and from those to what is asserted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whywrong.classifier.questions import Numbers, Scores, softmax
from whywrong.records import LIKELY, is_sure_enough, kind_of


@dataclass(frozen=True, slots=True)
class Calibration:
    alone: float = 1.0
    """What the linear model's scores are multiplied by, where it answers alone."""
    blend: Sequence[float] = ()
    """The same for the linear model and then each encoder, where they answer together."""
    sure: float = 0.0
    """The chance at which the linear model answers alone, and spares the encoders."""
    threshold: float = LIKELY
    """The chance that a misconception must pass to be asserted."""

    def doubtful(self, linear: Scores) -> Numbers:
        """The rows that need the encoders."""
        return np.flatnonzero(softmax(self.alone * linear).max(axis=1) < self.sure)

    def chances(self, linear: Scores, encoded: Sequence[Scores]) -> Scores:
        """`encoded` has each encoder's scores for just the doubtful rows."""
        chances = softmax(self.alone * linear)
        if len(rows := self.doubtful(linear)):
            chances[rows] = softmax(np.tensordot(np.array(self.blend, np.float32), [linear[rows], *encoded], 1))
        return chances

    def asserts(self, label: str, chance: float) -> bool:
        return is_sure_enough(kind_of(label), chance, self.threshold)
