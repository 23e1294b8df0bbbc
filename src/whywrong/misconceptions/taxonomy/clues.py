"""All that we know of a wrong answer, in words, each clue with its weight."""

import re
from dataclasses import dataclass

from whywrong.misconceptions.catalogue import Catalogue
from whywrong.misconceptions.hearing import concepts
from whywrong.misconceptions.taxonomy.contrast import contrast
from whywrong.misconceptions.taxonomy.notation import notation, plain, prose
from whywrong.records import Diagnosis, Kind, Marking, Response

_PICTURE = re.compile(r"!\[.{0,2000}?\]\([^)]*\)", re.DOTALL)
_RULES_READ = 3
_QUESTION_LENGTH, _ANSWER_LENGTH = 300, 120
"""Characters kept, so that a long question leaves room for the answers in what an embedder reads."""


@dataclass(frozen=True, slots=True)
class Clue:
    name: str
    text: str
    by_meaning: float = 0.0
    """How much its closeness in meaning to an entry counts."""
    by_words: float = 0.0
    """How much the words that it shares with an entry count."""


def rules_read(marking: Marking, catalogue: Catalogue) -> list[Diagnosis]:
    """The best of the entries that reproduced the error."""
    return [one for one in marking.candidates[:_RULES_READ] if one.kind is Kind.MISCONCEPTION and one.id in catalogue]


def clues_of(response: Response, marking: Marking, catalogue: Catalogue) -> list[Clue]:
    question, key, answer = response.question, marking.key or "", response.answer or marking.answer or ""
    rules = [(catalogue[one.id], one.confidence) for one in rules_read(marking, catalogue)]
    differences = ". ".join(contrast(question.text, key, answer))
    asked = plain(_PICTURE.sub(" ", question.text))[:_QUESTION_LENGTH]
    given = plain(answer)[:_ANSWER_LENGTH]
    story = f"{asked} Thinks the answer is {given} instead of {plain(key)[:_ANSWER_LENGTH]}"
    skill = re.split("[:>]", question.topic)[-1]
    operations = [name for text in (question.text, key, answer) for name in notation(text)]
    everything = ". ".join((question.topic, plain(question.text), prose(key), given, differences, *operations))
    return [
        *(Clue("rule", rule.name, 1.8 * confidence, 1.8 * confidence) for rule, confidence in rules),
        Clue("error", f"{differences}. {question.topic}. {story}", by_meaning=0.6),
        Clue("story", story, by_meaning=0.4),
        Clue("skill", skill, by_meaning=0.3),
        Clue("everything", everything, by_words=1.2),
        Clue("differences", differences, by_words=0.3),
        Clue("answer", given, by_words=0.3),
        Clue("said", _in_terms(response.working), by_meaning=0.5, by_words=0.5),
    ]


def _in_terms(working: str) -> str:
    """A student's words, with the textbook's beside them: "tops" are numerators."""
    words = prose(working)
    return " ".join((words, *concepts(words))).strip()
