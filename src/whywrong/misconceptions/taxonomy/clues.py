"""All that we know of a wrong answer, in words, each clue with its weight."""

from collections.abc import Sequence

from whywrong.misconceptions.catalogue import Misconception
from whywrong.misconceptions.taxonomy.contrast import contrast
from whywrong.misconceptions.taxonomy.notation import notation, prose
from whywrong.misconceptions.taxonomy.ranking import Clue
from whywrong.records import Question


def clues(
    question: Question, key: str, answer: str, words: str, rules: Sequence[tuple[Misconception, float]]
) -> list[Clue]:
    return [
        Clue(question.topic, 0.7, 0.3),
        Clue(" ".join((prose(question.text), *notation(question.text))), 0.7, 0.5),
        Clue(". ".join(contrast(question.text, key, answer)), 0.3, 0.5),
        Clue(prose(words), 0.5, 0.3),
        *(Clue(rule.name, confidence, confidence) for rule, confidence in rules),
    ]
