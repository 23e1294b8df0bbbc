"""The linear model: weights for each question's labels, and weights for the kinds that all questions share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from scipy import sparse

from whywrong.classifier.cases import Case, numbers
from whywrong.classifier.questions import Layout, Numbers, Scores
from whywrong.classifier.vectors import Arrays, Bag, Space, View, fragments, named, parts, terms, with_pairs

_NUMBERS_PAIRED = 8


def _words(cases: Sequence[Case]) -> Bag:
    return terms(with_pairs(case.words.split()) for case in cases)


def _number_pairs(case: Case) -> Iterator[str]:
    """Which numbers a student puts together shows their method, whatever the words between."""
    return map(" ".join, combinations(sorted(list(dict.fromkeys(numbers(case.words)))[:_NUMBERS_PAIRED]), 2))


SHARED: dict[str, View[Case]] = {
    "words": View(_words, 0.3, least=2),
    "facts": View(lambda cases: terms(case.facts for case in cases), 0.3, is_flags=True),
}
OWN: dict[str, View[Case]] = {
    "words": View(_words, 0.6, least=2),
    "fragments": View(lambda cases: fragments([case.words for case in cases], 2, 5), 0.8, least=2),
    "numbers": View(lambda cases: terms(map(_number_pairs, cases)), 0.3),
    "facts": View(lambda cases: terms(case.particulars for case in cases), 0.3, is_flags=True),
    "answer": View(lambda cases: terms((case.answer,) for case in cases), 0.45, is_flags=True),
}


@dataclass(frozen=True, slots=True)
class Design:
    """Some responses, as vectors."""

    shared: sparse.csr_array
    own: Sequence[tuple[int, Numbers, sparse.csr_array]]
    """Each question's number, its rows, and their vectors."""


@dataclass(frozen=True, slots=True)
class Weights:
    shared: Scores
    """A row for each shared term, and a column for each kind."""
    own: Sequence[Scores]
    """For each question, a row for each of its terms and a column for each of its labels."""

    def scores(self, design: Design, layout: Layout) -> Scores:
        of_kinds = design.shared @ self.shared
        scores = np.zeros((len(of_kinds), layout.width), np.float32)
        for question, rows, vectors in design.own:
            scores[rows] = of_kinds[rows][:, layout.kinds[question]] + layout.floor[question]
            scores[rows, : self.own[question].shape[1]] += vectors @ self.own[question]
        return scores


@dataclass(frozen=True, slots=True)
class Vocabulary:
    shared: Space[Case]
    own: Sequence[Space[Case]]

    @classmethod
    def of(cls, cases: Sequence[Case], questions: Numbers) -> Self:
        own = [Space.of(OWN, [cases[row] for row in rows]) for _, rows in _by_question(questions)]
        return cls(Space.of(SHARED, cases), own)

    def design(self, cases: Sequence[Case], questions: Numbers) -> Design:
        own = [(at, rows, self.own[at].vectors([cases[row] for row in rows])) for at, rows in _by_question(questions)]
        return Design(self.shared.vectors(cases), own)


def to_arrays(vocabulary: Vocabulary, weights: Weights) -> Arrays:
    pairs = enumerate(zip((vocabulary.shared, *vocabulary.own), (weights.shared, *weights.own), strict=True))
    stored = (named(str(at), {**space.arrays, "weights": its.astype(np.float16)}) for at, (space, its) in pairs)
    return {name: array for part in stored for name, array in part.items()}


def from_arrays(arrays: Arrays) -> tuple[Vocabulary, Weights]:
    shared, *own = (part for _, part in sorted(parts(arrays).items(), key=lambda item: int(item[0])))
    weights = Weights(shared["weights"].astype(np.float32), [part["weights"].astype(np.float32) for part in own])
    return Vocabulary(Space(SHARED, shared), [Space(OWN, part) for part in own]), weights


def _by_question(questions: Numbers) -> Iterator[tuple[int, Numbers]]:
    order = np.argsort(questions, kind="stable")
    found, starts = np.unique(questions[order], return_index=True)
    return zip(found.tolist(), np.split(order, starts[1:]), strict=False)
