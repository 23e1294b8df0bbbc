"""Invented workings that the engine was not tuned to: many topics, four notations, prose, and no two alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from random import Random

from whywrong.evaluation.varied.notation import MATHS, Notation, spelled
from whywrong.evaluation.varied.topics import CALCULATIONS, STORIES, Topic
from whywrong.records import Question, Response

_NOTATIONS = tuple(Notation)
_OPENINGS = ("", "", "", "", "Working:", "My method:", "Here is what I did.", "I did it in steps.", "First try")
_CLOSINGS = ("", "", "", "", "I think this is right.", "Not sure about this one", "Done", "I checked it.")
_MOST_TRIES = 200
"""For one student's working. Past it the question has run out of spellings, and a working is given twice."""


@dataclass(frozen=True, slots=True)
class Invented:
    response: Response
    """With its student, class and question number."""
    lines: tuple[str, ...]
    """The working without its remarks, and with its maths between dollar signs."""
    sound: tuple[str, ...]
    """The same, as a student who made no error would write it."""


def varied(size: int, wrong: float, students: int = 1, questions: int = 10, seed: int = 0) -> Iterator[Invented]:
    """Classes in which each student answers each question, and no two classes share one.

    Of the wrong workings, half hold a misconception. Only a hash of each is kept, so a million can be drawn.
    """
    chance, seen = Random(seed), set[int]()

    def is_new(text: str) -> bool:
        before = len(seen)
        seen.add(hash(text))
        return len(seen) > before

    def classes() -> Iterator[Invented]:
        for group in count(1):
            drawn = ((chance.choice((*CALCULATIONS, *STORIES)), chance.getrandbits(32)) for _ in count())
            paper = islice((one for one in drawn if is_new(_lines(*one)[0])), questions)
            asked = [(_question(str(number), *one, chance), one) for number, one in enumerate(paper, 1)]
            for student in range(1, students + 1):
                for (question, sound), one in asked:
                    holds, off = chance.choice(((True, 0), (False, chance.randint(1, 9))))
                    lines = _lines(*one, holds, off)[1:] if chance.random() < wrong else sound
                    drafts = islice(iter(partial(_written, lines, chance), None), _MOST_TRIES)
                    working = next(filter(is_new, drafts), None) or _written(lines, chance)
                    name = f"Student {student:03}"
                    yield Invented(Response(question, working, student=name, class_id=f"Class {group}"), lines, sound)

    return islice(classes(), size)


def _lines(topic: Topic, numbers: int, holds: bool = False, off: int = 0) -> tuple[str, ...]:
    return tuple(topic(Random(numbers).randint, holds, off))


def _question(id: str, topic: Topic, numbers: int, chance: Random) -> tuple[Question, tuple[str, ...]]:
    lines = _lines(topic, numbers)
    text, sound = spelled(lines[0], chance.choice(_NOTATIONS)), lines[1:]
    if topic in STORIES:
        return Question(id, text, MATHS.findall(sound[-1])[-1], spelled("\n".join(sound), Notation.PLAIN)), sound
    return Question(id, text), sound


def _written(lines: tuple[str, ...], chance: Random) -> str:
    working = spelled("\n".join(lines), chance.choice(_NOTATIONS))
    return "\n".join(filter(None, (chance.choice(_OPENINGS), working, chance.choice(_CLOSINGS))))
