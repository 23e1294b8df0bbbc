"""A trained classifier, opened from its folder."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from whywrong.classifier import words
from whywrong.classifier.calibration import Calibration
from whywrong.classifier.cases import case_of, encoder_text
from whywrong.classifier.questions import KnownQuestion, Layout
from whywrong.classifier.vectors import Arrays
from whywrong.classifier.wording import Wording
from whywrong.misconceptions import Catalogue, Misconception
from whywrong.misconceptions.catalogue import WrongAnswer, built_in
from whywrong.misconceptions.taxonomy.ranking import NO_EMBEDDER, Taxonomy, taxonomy_of
from whywrong.models.folder import Folder, damaged
from whywrong.records import Marking, Response, Verdict

if TYPE_CHECKING:
    from whywrong.classifier.precedents import Ranker
    from whywrong.models.encoder import Encoder

KIND = "classifier"
QUESTIONS, CATALOGUE, WORDS, PRECEDENTS = "questions.json", "catalogue.json", "words.npz", "precedents.npz"
EMBEDDER = "tokenizer.json", "model.onnx"


@dataclass(frozen=True, slots=True)
class Opinion:
    """What a model makes of a response to a question that it knows."""

    question: KnownQuestion
    chances: Sequence[float]
    """Of each of the question's labels."""
    is_familiar: bool
    """Whether the response is like the rows that the model was tested on. If not, it may only rank."""


class Model:
    """Made by `whywrong train classifier`. It can be shared between threads."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        try:
            self.calibration = Calibration(**self.folder.settings["calibration"])
            self._encoder_names = [str(name) for name in self.folder.settings["encoders"]]
            self._shows_question = bool(self.folder.settings["recipe"]["shows_question"])
            self.layout = Layout([_question(**one) for one in json.loads(self.folder.file(QUESTIONS).read_bytes())])
            self._own = [_entry(**one) for one in json.loads(self.folder.file(CATALOGUE).read_bytes())]
            self._labels = [str(label) for label in self.folder.settings["labels"]]
            self._words = words.from_arrays(self._arrays(WORDS)) if self.layout.questions else None
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder.path, f"{type(error).__name__}: {error}") from None
        self.has_ranker = PRECEDENTS in self.folder.names
        self.ranker = lru_cache(maxsize=2)(self._ranker)

    @cached_property
    def catalogue(self) -> Catalogue:
        """The one that it was trained with."""
        return Catalogue(built_in().values(), self._own, self._embedder) if self._own else built_in()

    def start_opinions(self, marked: Sequence[tuple[Response, Marking]]) -> Callable[[], list[Opinion | None]]:
        """Gives what waits for an opinion on each response, or None where its question is new.

        Each marking is the rules' own, unpooled. The encoders work on the spare cores meanwhile.
        """
        found = [self.layout.find(response.question) if is_readable(response, m) else None for response, m in marked]
        rows = [row for row, question in enumerate(found) if question is not None]
        if not rows or self._words is None:
            return lambda: [None] * len(marked)
        cases, questions = [case_of(*marked[row]) for row in rows], np.array([found[row] for row in rows])
        known = [self.layout.questions[at] for at in questions]
        is_familiar = list(map(KnownQuestion.is_like, known, cases))
        vocabulary, weights = self._words
        linear = weights.scores(vocabulary.design(cases, questions), self.layout)
        doubtful = self.calibration.doubtful(linear)
        texts = [encoder_text(marked[rows[at]][0], cases[at], self._shows_question) for at in doubtful]
        started = [encoder.start(texts) for encoder in self._encoders] if texts else []

        def finish() -> list[Opinion | None]:
            encoded = [self.layout.from_outputs(outputs(), questions[doubtful]) for outputs in started]
            chances = self.calibration.chances(linear, encoded).tolist()
            trimmed = (its[: len(question.labels)] for question, its in zip(known, chances, strict=True))
            by_row = dict(zip(rows, map(Opinion, known, trimmed, is_familiar), strict=True))
            return [by_row.get(row) for row in range(len(marked))]

        return finish

    def _ranker(self, catalogue: Catalogue) -> "Ranker":
        from whywrong.classifier.precedents import Precedents, Ranker

        if catalogue.embedder != self._embedder:
            catalogue = Catalogue(built_in().values(), catalogue.own, self._embedder)
        return Ranker(
            Precedents.from_arrays(self._arrays(PRECEDENTS)), taxonomy_for(catalogue, self._labels), catalogue
        )

    @cached_property
    def _encoders(self) -> list["Encoder"]:
        from whywrong.models.encoder import Encoder, files_of

        return [Encoder(*map(self.folder.file, files_of(name))) for name in self._encoder_names]

    @property
    def _embedder(self) -> str:
        return str(self.folder.file(EMBEDDER[1]).parent) if EMBEDDER[1] in self.folder.names else NO_EMBEDDER

    def _arrays(self, name: str) -> Arrays:
        with np.load(self.folder.file(name), allow_pickle=False) as stored:
            return dict(stored)


def is_readable(response: Response, marking: Marking) -> bool:
    """Whether there is work to judge, and it is what the student wrote."""
    return marking.verdict is not Verdict.BLANK and not response.doubt


def taxonomy_for(catalogue: Catalogue, labels: Sequence[str]) -> Taxonomy:
    """What is ranked on a new question: the user's taxonomy, or else the misconceptions among the labels."""
    if catalogue.is_taxonomy:
        return taxonomy_of(catalogue)
    return Taxonomy([catalogue.get(label) or Misconception(label, label) for label in labels], NO_EMBEDDER)


def _question(wording: dict[str, str], labels: list[str], counts: list[int], situations: list[int]) -> KnownQuestion:
    return KnownQuestion(Wording(**wording), labels, counts, frozenset(situations))


def _entry(wrong_answers: list[dict[str, str]], **fields: object) -> Misconception:
    frozen = {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
    return Misconception(**frozen, wrong_answers=tuple(WrongAnswer(**one) for one in wrong_answers))  # type: ignore[arg-type]
