"""Eedi's calculations: how many wrong options a rule reproduces, and how many random near misses it is fooled by."""

import random
import re
from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.evaluation.eedi import Distractor, distractors
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.near_misses import near_miss
from whywrong.marking import mark_responses
from whywrong.maths import Equality, compare
from whywrong.misconceptions import load_catalogue
from whywrong.records import Kind, Marking, Question, Response, Source

_TRIES = 10
_FEWEST = 8
_TOPICS = {
    "Equations and inequalities": "equation|inequalit|quadratic formula|completing the square|rearrang",
    "Algebraic expressions": "algebra|expand|factoris|bracket|like terms|substitut|expression|function|of two",
    "Sequences and graphs": "sequence|graph|gradient|line|co-ordinate|midpoint",
    "Fractions": "fraction|mixed number",
    "Decimals, percentages and ratio": "decimal|percent|ratio|proportion",
    "Powers, roots and standard form": "indices|square|cube|root|surd|standard form",
    "Rounding and place value": "round|place value|estimat|bound",
    "Measures and geometry": "unit|time|length|area|volume|perimeter|angle|money|speed|pythag|trig|weight",
    "Data and probability": "average|range|probabil|data|frequency|venn",
    "Whole numbers and negatives": "",
}
"""Eedi's subjects, gathered into topics that are large enough to measure."""


def _marked(question: Question, answer: str) -> Marking:
    return next(mark_responses([Response(question, answer=answer)], top=25))


def _is_reproduced(marking: Marking) -> bool:
    return any(
        c.kind is Kind.MISCONCEPTION and c.source is Source.RULE and c.id in load_catalogue()
        for c in marking.candidates
    )


def measure(run: Run) -> Iterator[Figure]:
    items = [item for item in distractors(run.data) if item.calculation]
    markings = [_marked(item.question, item.answer) for item in items]
    for item, marking in zip(items, markings, strict=True):
        if not marking.misconception:
            asked = f"{item.question.text} | key {item.question.key}"
            found = [(c.id, c.confidence) for c in marking.candidates[:2]]
            run.miss(f"{item.subject} | {asked} | {item.answer} | {item.name} | {marking.verdict} {found}")
    yield from share("Eedi calculations: reproduced by a rule", map(_is_reproduced, markings))
    yield from share("Eedi calculations: a misconception asserted", (bool(m.misconception) for m in markings))
    yield from share(
        "Eedi calculations: distractors marked correct", (marking.verdict == "correct" for marking in markings)
    )
    yield from share(
        "Decoys: a misconception asserted", (bool(_marked(*decoy).misconception) for decoy in _decoys(items))
    )
    topics = [
        next(t for t, words in _TOPICS.items() if re.search(words, item.subject, re.IGNORECASE)) for item in items
    ]
    for topic in _TOPICS:
        some = [marking for marking, its in zip(markings, topics, strict=True) if its == topic]
        if len(some) >= _FEWEST:
            yield from share(f"{topic}: reproduced", map(_is_reproduced, some))
            yield from share(f"{topic}: asserted", (bool(m.misconception) for m in some))


def _decoys(items: list[Distractor]) -> Iterator[tuple[Question, str]]:
    """For each distractor, a near miss of the key that matches no option."""
    chance = random.Random(0)
    for item in items:
        for decoy in filter(None, (near_miss(item.question.key, chance) for _ in range(_TRIES))):
            if all(compare(option, decoy).verdict is not Equality.EQUAL for option in item.options):
                yield item.question, decoy
                break
