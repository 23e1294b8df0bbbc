"""A worked solution with marks, as a rubric and as a key."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from whywrong.grading.checks import build_check
from whywrong.grading.passages import PROOF, marked_items, steps_of
from whywrong.grading.rubrics import Item, Rubric, full_marks
from whywrong.maths.limits import MAX_TEXT
from whywrong.questions import read_task
from whywrong.questions.marks import without_marks
from whywrong.records import Question
from whywrong.subjects import rule_on

_MOST_UNKNOWNS = 4
_PROSE = re.compile(r"^[^=]*$|(?<![\\\w])[^\W\d_]{4,}")
"""A line with no equals sign, or with a word in it."""


@lru_cache(maxsize=2_048)
def unmarked(question: Question) -> Question:
    """The question as the step checker should see it: with no marks in its solution, and its last result as key."""
    if not question.solution or len(question.solution) > MAX_TEXT:
        return question
    items = marked_items(question)
    plain = replace(question, solution=without_marks(question.solution)) if items else question
    if question.key:
        return plain
    if items and not items[-1].when and PROOF.match(question.text):
        return replace(plain, solution="")  # It ends in words, so its last maths is no answer.
    # "x = 6" and "y = 4" on lines of their own are one answer.
    endings = [replace(plain, key=key) for key in _endings(items)]
    sound = (ending for ending in endings if not read_task(ending).key_in_doubt)
    return _for_its_subject(plain, endings) or next(sound, (*endings, plain)[0])


def _endings(items: Sequence[Item]) -> Iterator[str]:
    """The last item's result, then the last two, and so on."""
    keys: list[str] = []
    for item in reversed(items[-_MOST_UNKNOWNS:]):
        if not item.when or item.when[0].kind != "states":
            return
        keys.insert(0, str(item.when[0].specification))
        yield ", ".join(keys)


def _for_its_subject(plain: Question, endings: Sequence[Question]) -> Question | None:
    """The question with a key under which a university check passes the whole solution, if there is such a key.

    The last line of "for λ = 1, ...; for λ = 3, ..." is only a part of the answer, so that question is given none.
    """
    lines = steps_of(plain.solution)
    by_text = [replace(plain, key=key) for key in (*lines[-1:], plain.solution)]
    options = (*endings[:1], Question(plain.id, plain.text, topic=plain.topic), *by_text)
    return next((option for option in options if _passes(option, lines) and not read_task(option).key_in_doubt), None)


def _passes(question: Question, lines: Sequence[str]) -> bool:
    outcome = rule_on(question, lines)
    return bool(outcome and outcome.met)


@lru_cache(maxsize=2_048)
def scheme_rubric(question: Question) -> Rubric | None:
    """The rubric in the question's worked solution, or None where that has no marks."""
    items = list(marked_items(question))
    if not items:
        return None
    if _has_many_answers(question) and not items[-1].part and not items[-1].follow_through:
        items[-1] = replace(items[-1], when=(build_check("answer", "correct"),))
    items = [_implied_by_next(item, items[position + 1 :]) for position, item in enumerate(items)]
    total = full_marks(items)
    return Rubric(tuple(items), total, Fraction(), Fraction(), total)


def _has_many_answers(question: Question) -> bool:
    """Whether a university check decides the answer, so that any basis, constants or machine may be right."""
    plain = unmarked(question)
    return _passes(plain, steps_of(without_marks(question.solution))) and not read_task(plain).understood


def _implied_by_next(item: Item, later: Sequence[Item]) -> Item:
    """A result is implied by the next one in its part. Words are not: a right answer shows no explanation."""
    following = next((other for other in later if other.when and other.part == item.part), None)
    is_maths = item.when or item.working or not _PROSE.search(item.text)
    return replace(item, implied_by=(following.id,)) if following and is_maths else item
