"""Ranking labels on a new question: by their text, and by the labels of earlier errors that are like this one.

Kernel ridge regression carries each precedent's label over to the new error. It carries the label's meaning and words
too, so that a label that no one has used yet gains from those that resemble it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from whywrong.classifier.cases import spelt, without_numbers
from whywrong.classifier.questions import Numbers, Scores, softmax
from whywrong.classifier.vectors import Arrays, Space, View, fragments, named, parts, terms, with_pairs
from whywrong.misconceptions import Catalogue, Misconception
from whywrong.misconceptions.taxonomy import lexical
from whywrong.misconceptions.taxonomy.clues import Clue, clues_of
from whywrong.misconceptions.taxonomy.ranking import Taxonomy
from whywrong.models.embedder import unit
from whywrong.records import Kind, Marking, Response

_RIDGE = 1.0
_RULE_AT = 0.2
_BY_MEANING = ("error", "story", "skill")
_EXPECTED, _SHARPNESS = "expected", 4.0
"""The meaning that text alone gave each precedent. Taking it away leaves what text alone gets wrong."""
_OF_THE_QUESTION = ("story", "skill", "topic", "strand", "everything", "asked", "written")
_OF_THE_ANSWER = ("error", "differences", "answer")
_SPARSE = ("data", "indices", "indptr")


@dataclass(frozen=True, slots=True)
class Error:
    """A response that may be wrong, and what the rules made of it."""

    response: Response
    marking: Marking
    clues: Sequence[Clue]

    def clue(self, name: str) -> str:
        return next(clue.text for clue in self.clues if clue.name == name)

    @property
    def rules(self) -> list[str]:
        found = self.marking.candidates
        return [one.id for one in found if one.kind is not Kind.SOUND and one.confidence >= _RULE_AT]

    def shape(self, *texts: str) -> str:
        return without_numbers(spelt(" ".join(texts)[:1_000]))


def errors_of(marked: Sequence[tuple[Response, Marking]], catalogue: Catalogue) -> list[Error]:
    return [Error(response, marking, clues_of(response, marking, catalogue)) for response, marking in marked]


def _asked(error: Error, *more: str) -> str:
    return error.shape(error.response.question.text, error.marking.key or "", *more)


VIEWS: dict[str, View[Error]] = {
    "topic": View(lambda errors: terms(lexical.terms(one.response.question.topic) for one in errors)),
    "strand": View(lambda errors: terms(one.response.question.topic.lower().split(":")[:1] for one in errors)),
    "everything": View(lambda errors: terms(lexical.terms(one.clue("everything")) for one in errors)),
    "asked": View(lambda errors: fragments([_asked(one) for one in errors], 2, 5)),
    "written": View(lambda errors: fragments([_asked(one, one.response.answer) for one in errors], 1, 4)),
    "differences": View(lambda errors: terms(lexical.terms(one.clue("differences")) for one in errors)),
    "answer": View(lambda errors: fragments([one.shape(one.clue("answer")) for one in errors], 1, 4)),
    "said": View(lambda errors: terms(with_pairs(one.shape(one.response.working).split()) for one in errors)),
    "rules": View(lambda errors: terms(one.rules for one in errors)),
}


@dataclass(frozen=True, slots=True)
class Precedents:
    """Labelled errors, as vectors."""

    labels: Sequence[str]
    space: Space[Error]
    vectors: dict[str, Any]
    """For each view, a row for each precedent."""
    weights: Scores
    """What each of `Ranker.features` counts for."""

    @classmethod
    def of(cls, errors: Sequence[Error], labels: Sequence[str], untrained: Scores, taxonomy: Taxonomy) -> Self:
        space = Space.of(VIEWS, errors)
        vectors = _vectors(errors, space, taxonomy)
        if taxonomy.meanings:
            vectors[_EXPECTED] = softmax(_SHARPNESS * untrained) @ taxonomy.meanings.vectors
        return cls(labels, space, vectors, np.zeros(0, np.float32))

    def to_arrays(self) -> Arrays:
        arrays = {"labels/": np.array(self.labels), "weights/": self.weights, **named("space", self.space.arrays)}
        for name, rows in self.vectors.items():
            kept = {part: getattr(rows, part) for part in _SPARSE} if name in VIEWS else {"": rows.astype(np.float16)}
            arrays |= named(name, kept)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        kept = parts(arrays)
        labels, space = kept["labels"][""].tolist(), Space(VIEWS, kept["space"])
        vectors = {name: kept[name][""].astype(np.float32) for name in (*_BY_MEANING, _EXPECTED) if name in kept}
        for name in VIEWS:
            shape = len(labels), len(space.arrays[f"{name}.terms"])
            vectors[name] = sparse.csr_array(tuple(kept[name][part] for part in _SPARSE), shape)
        return cls(labels, space, vectors, kept["weights"][""])


class Ranker:
    """Precedents, set against the entries of a taxonomy. It may have gained or lost entries since training."""

    def __init__(self, precedents: Precedents, taxonomy: Taxonomy, catalogue: Catalogue) -> None:
        self.precedents, self.taxonomy, self._catalogue = precedents, taxonomy, catalogue
        places = {entry.id: at for at, entry in enumerate(taxonomy.entries)}
        self.places: Numbers = np.array([places.get(label, -1) for label in precedents.labels])
        """Of each precedent's label among the entries."""
        self.likeness, self.same_strand = self._kernel(precedents.vectors)
        self.inverse = np.linalg.inv(self.likeness + _RIDGE * np.eye(len(self.places), dtype=np.float32))
        used = np.unique(self.places[self.places >= 0])
        self._has_label = sparse.csr_array((self.places[:, None] == used).astype(np.float32))
        by_words = [taxonomy.words.scores([(taxonomy.texts[at], 1.0)]) for at in used]
        self._carried = [(used[:, None] == np.arange(len(places))).astype(np.float32)]
        self._carried.append(np.array(by_words, np.float32).reshape(len(used), len(places)))
        meanings = taxonomy.meanings.vectors if taxonomy.meanings else np.zeros((len(places), 1), np.float32)
        self._carried.append(meanings[used] @ meanings.T)
        self._expected = precedents.vectors.get(_EXPECTED, np.zeros((len(self.places), meanings.shape[1]), np.float32))
        self._meanings = meanings

    def ranked(
        self, marked: Sequence[tuple[Response, Marking]], top: int
    ) -> Iterator[list[tuple[Misconception, float]]]:
        errors = errors_of(marked, self._catalogue)
        likeness, same_strand = self._kernel(_vectors(errors, self.precedents.space, self.taxonomy))
        untrained = np.array(list(self.taxonomy.scores([error.clues for error in errors])), np.float32)
        features = self.features(untrained, (likeness @ self.inverse).astype(np.float32), likeness, same_strand)
        for chances in softmax(np.tensordot(self.precedents.weights, features, 1)):
            best = np.argsort(-chances, kind="stable")[:top]
            yield [(self.taxonomy.entries[at], float(chances[at])) for at in best]

    def features(self, untrained: Scores, shares: Scores, likeness: Scores, same_strand: Scores) -> Scores:
        """Seven tables like `untrained`, of errors by entries. The other arguments are of errors by precedents."""
        nearest = np.zeros((2, len(self.taxonomy.entries) + 1, len(untrained)), np.float32)
        for best, table in zip(nearest, (likeness, same_strand), strict=True):
            np.maximum.at(best, self.places, table.T)
        votes = shares @ self._has_label
        carried = (*(votes @ table for table in self._carried), -(shares @ self._expected) @ self._meanings.T)
        return np.stack([untrained, *carried, *nearest[:, :-1].swapaxes(1, 2)])

    def _kernel(self, vectors: dict[str, Any]) -> tuple[Scores, Scores]:
        """Errors are alike when their questions are and their answers are, and most of all when both are."""

        def cosines(name: str) -> NDArray[np.float32]:
            theirs = self.precedents.vectors[name]
            if name in VIEWS:
                return np.asarray((vectors[name] @ theirs.T).toarray())
            return np.asarray(unit(vectors[name] - theirs.mean(axis=0)) @ unit(theirs - theirs.mean(axis=0)).T)

        def mean(names: Sequence[str]) -> NDArray[np.float32]:
            present = [name for name in names if name in vectors and name in self.precedents.vectors]
            return np.asarray(sum(map(cosines, present)) / len(present))

        question, answer = mean(_OF_THE_QUESTION), mean(_OF_THE_ANSWER)
        how = cosines("rules") + cosines("said")
        return 2 * question + answer * (0.5 + 2 * question) + how * (0.5 + question), cosines("strand")


def _vectors(errors: Sequence[Error], space: Space[Error], taxonomy: Taxonomy) -> dict[str, Any]:
    vectors = {name: space.vectors_in(name, errors) for name in VIEWS}
    if taxonomy.meanings:
        vectors |= {name: taxonomy.meanings.embed([error.clue(name) for error in errors]) for name in _BY_MEANING}
    return vectors
