"""The one builder of what a fine-tuned model is shown, in training and in marking, on this computer or at Tinker."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from heapq import nlargest
from itertools import chain, zip_longest

from whywrong.classifier.wording import Index, Wording, grouped, wording_of
from whywrong.grading import without_marks
from whywrong.marking.consulting.material import Material, instructions
from whywrong.misconceptions import Catalogue
from whywrong.misconceptions.taxonomy.lexical import WordIndex
from whywrong.misconceptions.taxonomy.notation import notation, prose
from whywrong.models.cache import content_key
from whywrong.models.llm import Prompt, anonymiser
from whywrong.models.llm.tuned import Syllabus, Taught
from whywrong.records import Kind, Labelled, Marking, Question, Response, Source, Verdict

KNOWN_FROM = 8
"""Training rows. With fewer, a list of the question's own labels would give each row's label away."""
_MOST_KNOWN, _MOST_NEW = 25, 12
"""Misconceptions in one prompt."""
_UNTOLD = Wording("", "", "")


@dataclass(frozen=True, slots=True)
class Query:
    prompt: Prompt
    """With the reply for each label as its options."""
    labels: tuple[str, ...]
    """In the order of the options."""


def syllabus_of(rows: Sequence[Labelled], catalogue: Catalogue) -> Syllabus:
    questions = {}
    for number, (wording, places) in enumerate(grouped([_wording(row.response.question) for row in rows]).items()):
        its = [rows[at] for at in places]
        counts = Counter(row.label for row in its if row.kind is Kind.MISCONCEPTION)
        questions["" if wording == _UNTOLD else str(number)] = Taught(
            _words(its[0].response), len(its), tuple(id for id, _ in counts.most_common()), astuple(wording)
        )
    names = {row.label: catalogue[row.label].name if row.label in catalogue else row.label for row in rows}
    return Syllabus(instructions("label").strip(), dict(sorted(names.items())), questions)


class Examples:
    def __init__(self, syllabus: Syllabus) -> None:
        self.syllabus = syllabus
        wordings = {name: Wording(*one.wording) for name, one in syllabus.questions.items() if one.wording}
        self._names, self._wordings = list(wordings), Index(list(wordings.values()))

    def name_of(self, question: Question) -> str | None:
        """Its name in the syllabus, if it is there."""
        if not self._names:
            return digest if (digest := _first_digest(question)) in self.syllabus.questions else None
        at = self._wordings.find(_wording(question))
        return None if at is None else self._names[at]

    def knows(self, question: Question) -> bool:
        name = self.name_of(question)
        return self.syllabus.questions[name].rows >= KNOWN_FROM if name else False

    def query(self, response: Response, marking: Marking, label: str | None = None) -> Query:
        """`label` is given in training only, where it is added to a shortlist that lacks it."""
        found = {one.id: one.name for one in marking.candidates if one.kind is Kind.MISCONCEPTION}
        kinds = [str(kind) for kind in (Kind.SOUND, Kind.UNCLEAR, Kind.SLIP)]
        kinds = kinds if Kind.SLIP in self.syllabus.names else kinds[:2]
        ids = self._shortlist(response, list(found))
        if label and label not in (*kinds, *ids):
            ids[_MOST_NEW - 1 : _MOST_NEW] = [label]
        names = {id: self.syllabus.names.get(id) or found[id] for id in ids}
        # In the order of their names, so that a label's place says nothing.
        replies = {kind: kind for kind in kinds} | dict(sorted(names.items(), key=lambda item: item[::-1]))
        repeated = Counter(replies.values())
        options = tuple(name if repeated[name] == 1 else f"{name} ({id})" for id, name in replies.items())
        text, student = _document(response, marking, options), response.student or response.id
        return Query(Prompt(self.syllabus.instructions, text, student=student, options=options), tuple(replies))

    def _shortlist(self, response: Response, found: Sequence[str]) -> list[str]:
        if self.knows(response.question):
            return list(self.syllabus.questions[self.name_of(response.question) or ""].misconceptions[:_MOST_KNOWN])
        by_turns = chain.from_iterable(zip_longest(found, dict.fromkeys(self._of_like_questions(response))))
        return list(dict.fromkeys(filter(None, by_turns)))[:_MOST_NEW]

    def _of_like_questions(self, response: Response) -> Iterator[str]:
        """Never of the question itself, so that a training row's list is like that of a question not yet seen."""
        own, taught = self.name_of(response.question), self._with_misconceptions
        likeness = dict(zip(taught, self._index.scores([(_words(response), 1)]), strict=True))
        others = (name for name in taught if name != own or not own)
        for name in nlargest(_MOST_NEW * _MOST_NEW, others, key=likeness.__getitem__):
            yield from taught[name].misconceptions

    @cached_property
    def _with_misconceptions(self) -> dict[str, Taught]:
        return {name: taught for name, taught in self.syllabus.questions.items() if taught.misconceptions}

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex([taught.words for taught in self._with_misconceptions.values()])


def _wording(question: Question) -> Wording:
    """Its text may hold a name, so only a digest is kept. An id with no key tells nothing: every quiz has a Q1."""
    wording = wording_of(replace(question, text=without_marks(question.text)))
    if wording.text:
        return replace(wording, text=content_key(wording.text)[:16])
    return wording if wording.id and wording.key else _UNTOLD


def _first_digest(question: Question) -> str:
    """All that a folder from release 0.2 keeps of a question."""
    text = " ".join(without_marks(question.text).casefold().split())
    named = text or (question.id and question.key and f"{question.id}\n{question.key.strip()}")
    return content_key(named)[:16] if named else ""


def _words(response: Response) -> str:
    topic, text = map(anonymiser(response), (response.question.topic, response.question.text))
    return " ".join((topic, prose(text), *notation(text))).strip()


def _document(response: Response, marking: Marking, options: Sequence[str]) -> str:
    """What rows have in common comes first, so that it is run once for all of them. Each token costs time."""
    question, anonymous = response.question, anonymiser(response)
    lines = Material(response, marking).lines[: len(marking.steps)]
    is_proved = marking.source is Source.RULE and not marking.key_doubt
    rules = (one.name for one in marking.candidates if one.source is Source.RULE and one.kind is not Kind.SOUND)
    document = {
        "question": anonymous(without_marks(question.text)),
        "key": anonymous(marking.key or ""),
        "solution": anonymous(without_marks(question.solution)),
        "labels": options,
        "answer": anonymous(response.answer.strip()),
        "verdict": is_proved and marking.verdict in (Verdict.CORRECT, Verdict.INCORRECT) and str(marking.verdict),
        "fits": next(rules, None),
        "wrong line": marking.first_wrong_step,
        "working": lines,
    }
    return json.dumps({name: value for name, value in document.items() if value}, ensure_ascii=False)
