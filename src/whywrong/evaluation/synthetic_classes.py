"""Invented classes that give bare answers to questions of one kind, where we know who holds which misconception."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from random import Random

from whywrong.evaluation.near_misses import near_miss
from whywrong.marking.follow_ups import answers_by
from whywrong.maths.writing import to_text
from whywrong.misconceptions import Catalogue, Misconception
from whywrong.questions.variants import variants
from whywrong.records import Question, Response

_QUESTIONS = 6
_TRIES = 200


class Cause(StrEnum):
    """Why an invented student gave an answer."""

    RIGHT = "right"
    MISCONCEPTION = "misconception"
    DECOY = "decoy"


@dataclass(frozen=True, slots=True)
class _Pupils:
    """So many students, and how often each goes wrong in each way."""

    count: int
    misconception: float
    decoy: float


_CLASS = (_Pupils(5, 0.7, 0.1), _Pupils(15, 0.0, 0.3), _Pupils(4, 0.0, 1.0))


def invented_class(entry: Misconception, catalogue: Catalogue, seed: int = 0) -> list[tuple[Response, Cause]]:
    """24 students on up to six questions like the entry's example. Five hold it, and four only ever guess.

    The questions are not chosen to tell misconceptions apart, and a decoy may be just what some rule would give.
    """
    chance = Random(f"{seed} {entry.id}")
    pupils = [kind for kind in _CLASS for _ in range(kind.count)]
    rows = []
    for task in islice(variants(entry.example[0], chance, _TRIES), _QUESTIONS):
        key = to_text(task.answer) if task.answer else ""
        mistaken = next(answers_by(entry.id, task, catalogue), None)
        for number, pupil in enumerate(pupils, 1):
            luck = chance.random()
            if mistaken and luck < pupil.misconception:
                answer, cause = mistaken[0], Cause.MISCONCEPTION
            elif luck > 1 - pupil.decoy and (decoy := near_miss(key, chance)):
                answer, cause = decoy, Cause.DECOY
            else:
                answer, cause = key, Cause.RIGHT
            rows.append((Response(Question(text=task.text), answer=answer, student=f"Student {number:02}"), cause))
    return rows
