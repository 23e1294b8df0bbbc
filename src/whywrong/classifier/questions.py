"""The questions that a model was trained on, each with its own labels, and whether a response is like their rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from whywrong.classifier.cases import Case
from whywrong.classifier.wording import Index, Wording, wording_of
from whywrong.records import Kind, Question, kind_of

Scores = NDArray[np.float32]
"""A row for each response, and a column for each label of its question, in that question's order."""
Numbers = NDArray[np.intp]

NEVER = -1e4
"""The score in a column past a question's last label."""
KINDS = (Kind.MISCONCEPTION, Kind.SLIP, Kind.SOUND, Kind.UNCLEAR)


@dataclass(frozen=True, slots=True)
class KnownQuestion:
    """A question with enough labelled rows to learn from, or a family that differs only in its numbers."""

    wording: Wording
    labels: Sequence[str]
    counts: Sequence[int]
    """How many rows had each label."""
    situations: frozenset[int]
    """Hashes of every outcome in its rows, and of the findings in those whose outcome no other row had."""

    def is_like(self, case: Case) -> bool:
        """Whether cross-validation met responses like this one, so that its false-alarm rate speaks for it."""
        return situation(case.outcome) in self.situations or situation(case.finding) in self.situations

    @property
    def novelty(self) -> float:
        """The chance that the next response has a label that none had yet, by Good and Turing's estimate."""
        return self.counts.count(1) / (sum(self.counts) + 1)


def situation(text: str) -> int:
    return crc32(text.encode(errors="replace"))


class Layout:
    """The known questions, and where their labels stand in a table of scores."""

    def __init__(self, questions: Sequence[KnownQuestion]) -> None:
        self.questions = questions
        self.width = max((len(question.labels) for question in questions), default=1)
        self._index = Index([question.wording for question in questions])
        self.find = lru_cache(maxsize=4_096)(self._find)

    def _find(self, question: Question) -> int | None:
        wording = wording_of(question)
        return self._index.find(wording, otherwise=wording.family)

    @cached_property
    def kinds(self) -> Numbers:
        """For each question and column, the place of its label's kind in `KINDS`."""
        kinds = np.zeros((len(self.questions), self.width), np.intp)
        for row, question in zip(kinds, self.questions, strict=True):
            row[: len(question.labels)] = [KINDS.index(kind_of(label)) for label in question.labels]
        return kinds

    @cached_property
    def floor(self) -> Scores:
        """For each question and column, nothing, or `NEVER` past its last label."""
        sizes = np.array([len(question.labels) for question in self.questions])
        return np.where(np.arange(self.width) < sizes[:, None], 0, NEVER).astype(np.float32)

    @cached_property
    def outputs(self) -> Numbers:
        """For each question and column, the encoder's output that scores it. Its first outputs score the kinds."""
        is_label = self.floor == 0
        return np.where(is_label, len(KINDS) - 1 + np.cumsum(is_label).reshape(is_label.shape), 0)

    def from_outputs(self, outputs: Scores, questions: Numbers) -> Scores:
        own, of_kind = (np.take_along_axis(outputs, at[questions], 1) for at in (self.outputs, self.kinds))
        return own + of_kind + self.floor[questions]


def softmax(scores: Scores) -> Scores:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True), np.float32)
