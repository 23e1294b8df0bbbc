"""A trained classifier, opened from its folder."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from whywrong.classifier import words
from whywrong.classifier.calibration import Calibration
from whywrong.classifier.cases import Case, case_of, encoder_text
from whywrong.classifier.questions import KnownQuestion, Layout, Numbers, Scores, Wording
from whywrong.classifier.vectors import Arrays
from whywrong.misconceptions import Catalogue, Misconception
from whywrong.misconceptions.catalogue import WrongAnswer, built_in
from whywrong.misconceptions.taxonomy.ranking import NO_EMBEDDER, Taxonomy, taxonomy_of
from whywrong.models.folder import Folder, damaged, open_folder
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

    def __init__(self, path: Path) -> None:
        self.folder: Folder = open_folder(path, KIND)
        try:
            self.calibration = Calibration(**self.folder.settings["calibration"])
            self._encoder_names = [str(name) for name in self.folder.settings["encoders"]]
            self._shows_question = bool(self.folder.settings["recipe"]["shows_question"])
            self.layout = Layout([_question(**one) for one in json.loads(self.folder.file(QUESTIONS).read_bytes())])
            self._own = [_entry(**one) for one in json.loads(self.folder.file(CATALOGUE).read_bytes())]
            self._labels = [str(label) for label in self.folder.settings["labels"]]
            self._words = words.from_arrays(self._arrays(WORDS)) if self.layout.questions else None
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(path, f"{type(error).__name__}: {error}") from None
        self.ranker = lru_cache(maxsize=2)(self._ranker)

    @cached_property
    def catalogue(self) -> Catalogue:
        """The one that it was trained with."""
        return Catalogue(built_in().values(), self._own, self._embedder) if self._own else built_in()

    def opinions(self, marked: Sequence[tuple[Response, Marking]]) -> Iterator[Opinion | None]:
        """One for each response, or None where its question is new. Each marking is the rules' own, unpooled."""
        found = [self.layout.find(response.question) if is_readable(response, m) else None for response, m in marked]
        known = [pair for pair, at in zip(marked, found, strict=True) if at is not None]
        cases = [case_of(*pair) for pair in known]
        questions = np.array([at for at in found if at is not None], np.intp)
        rows = zip(cases, self._chances([response for response, _ in known], cases, questions).tolist(), strict=True)
        for at in found:
            if at is None:
                yield None
            else:
                (case, chances), question = next(rows), self.layout.questions[at]
                yield Opinion(question, chances[: len(question.labels)], question.is_like(case))

    def _chances(self, responses: Sequence[Response], cases: Sequence[Case], questions: Numbers) -> Scores:
        if not cases or self._words is None:
            return np.zeros(0, np.float32)
        vocabulary, weights = self._words

        def encoded(rows: Numbers) -> list[Scores]:
            texts = [encoder_text(responses[row], cases[row], self._shows_question) for row in rows]
            distinct = {text: at for at, text in enumerate(dict.fromkeys(texts))}
            scored = (encoder.scores(list(distinct))[[distinct[text] for text in texts]] for encoder in self._encoders)
            return [self.layout.from_outputs(outputs, questions[rows]) for outputs in scored]

        return self.calibration.chances(weights.scores(vocabulary.design(cases, questions), self.layout), encoded)

    def _ranker(self, catalogue: Catalogue) -> "Ranker | None":
        if PRECEDENTS not in self.folder.names:
            return None
        from whywrong.classifier.precedents import Precedents, Ranker

        if catalogue.embedder != self._embedder:
            catalogue = Catalogue(built_in().values(), catalogue.own, self._embedder)
        return Ranker(Precedents.from_arrays(self._arrays(PRECEDENTS)), taxonomy_for(catalogue, self._labels))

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
