"""A platform's questions, set against the teacher's key."""

from collections.abc import Sequence
from dataclasses import replace

from whywrong.records import Question
from whywrong.tables.key import Key

BY_ORDER = "The key's questions 1, 2, 3, ... were taken in the order of the columns."


def entries_for(questions: Sequence[Question], key: Key, reworded: bool) -> tuple[list[Question | None], bool]:
    """Each question's entry, and whether the order had to find any.

    A platform's ids mean little to a teacher, who numbers the questions. ``reworded`` says that the platform may have
    changed their text, so that an entry with other words is not thereby another question.
    """
    found = [key.find(question) for question in questions]
    numbered = [key.find(Question(str(number))) for number in range(1, len(questions) + 1)]
    in_order = len(key.entries) == len(questions) and all(
        entry and (own == entry if own else reworded or not entry.text)
        for own, entry in zip(found, numbered, strict=True)
    )
    return (numbered, True) if in_order and found != numbered else (found, False)


def corrected(question: Question, entry: Question | None, damaged: bool = False) -> Question:
    """What the teacher wrote outranks what the platform has left of it. A key alone is better than a damaged text."""
    if entry is None:
        return question
    text = entry.text or ("" if damaged and (entry.key or entry.solution) else question.text)
    key = entry.key or ("" if entry.solution else question.key)
    return replace(entry, id=entry.id or question.id, text=text, key=key)
