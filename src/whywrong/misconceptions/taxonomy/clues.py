"""All that we know of a wrong answer, in words, each clue with its weight."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from whywrong.misconceptions.catalogue import Misconception
from whywrong.misconceptions.hearing import concepts
from whywrong.misconceptions.taxonomy.contrast import contrast
from whywrong.misconceptions.taxonomy.notation import notation, plain, prose
from whywrong.records import Question

_PICTURE = re.compile(r"!\[.{0,2000}?\]\([^)]*\)", re.DOTALL)
_QUESTION_LENGTH, _ANSWER_LENGTH = 300, 120
"""Characters kept, so that a long question leaves room for the answers in what an embedder reads."""


@dataclass(frozen=True, slots=True)
class Clue:
    text: str
    by_meaning: float = 0.0
    """How much its closeness in meaning to an entry counts."""
    by_words: float = 0.0
    """How much the words that it shares with an entry count."""


def clues(
    question: Question, key: str, answer: str, working: str, rules: Iterable[tuple[Misconception, float]]
) -> list[Clue]:
    """`rules` are the entries that reproduced the error, each with its confidence."""
    differences = ". ".join(contrast(question.text, key, answer))
    asked = plain(_PICTURE.sub(" ", question.text))[:_QUESTION_LENGTH]
    given = plain(answer)[:_ANSWER_LENGTH]
    story = f"{asked} Thinks the answer is {given} instead of {plain(key)[:_ANSWER_LENGTH]}"
    skill = re.split("[:>]", question.topic)[-1]
    operations = [name for text in (question.text, key, answer) for name in notation(text)]
    everything = ". ".join((question.topic, plain(question.text), prose(key), given, differences, *operations))
    return [
        *(Clue(rule.name, 1.8 * confidence, 1.8 * confidence) for rule, confidence in rules),
        Clue(f"{differences}. {question.topic}. {story}", by_meaning=0.6),
        Clue(story, by_meaning=0.4),
        Clue(skill, by_meaning=0.3),
        Clue(everything, by_words=1.2),
        Clue(differences, by_words=0.3),
        Clue(given, by_words=0.3),
        Clue(_in_terms(working), by_meaning=0.5, by_words=0.5),
    ]


def _in_terms(working: str) -> str:
    """A student's words, with the textbook's beside them: "tops" are numerators."""
    words = prose(working)
    return " ".join((words, *concepts(words))).strip()
