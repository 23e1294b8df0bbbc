"""A student's own account of their method, as evidence for the misconceptions that it describes."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from whywrong.maths.limits import MathsError, OutOfWork
from whywrong.maths.tree import Node, walk
from whywrong.misconceptions.catalogue import Catalogue
from whywrong.misconceptions.explaining import Explanation, search_from
from whywrong.misconceptions.hearing import Said, hear, meaning
from whywrong.questions import Task
from whywrong.records import Kind, Source

_CONFIRMED = 10.0
"""How many times likelier a student is to describe a procedure that they followed than one that only fits."""
_STRONG, _WEAK = 2.5, 0.5
"""The odds of a misconception that is described, though its rule does not give the student's answer."""
_HAS_WORDS = re.compile(r"[^\W\d_]{3}")


def described(words: str, catalogue: Catalogue) -> dict[str, str]:
    """The entries that these words describe, each with its fullest saying that they include."""
    if not _HAS_WORDS.search(words):
        return {}
    said = hear(words)
    return {id: saying for id, saying, phrase in _sayings(catalogue) if said.includes(phrase)}


@lru_cache(maxsize=8)
def _sayings(catalogue: Catalogue) -> list[tuple[str, str, Said]]:
    sayings = [(id, saying, meaning(saying)) for id, saying in catalogue.sayings()]
    return sorted(sayings, key=lambda listed: len(listed[2].affirmed))


def weighed_by_words(
    found: list[Explanation], words: str, task: Task, lines: Collection[Node], catalogue: Catalogue
) -> list[Explanation]:
    """The explanations of wrong work, with the student's words as evidence. `lines` are where it went wrong."""
    sayings = described(words, catalogue)
    if not sayings:
        return found
    weighed = [_confirmed(one, sayings[one.id]) if one.id in sayings else one for one in found]
    reproduced = any(one.kind is Kind.MISCONCEPTION and one.odds > 1 for one in weighed)
    reach = _reach(task, lines, catalogue)
    detailed = {id for id, saying in sayings.items() if len(meaning(saying).affirmed) > 1}
    # With no rule, or no line to try it on, we can't tell that the words are not the right method, so they stay weak.
    possible = [id for id in sayings if id in reach or not catalogue[id].rules or (id in detailed and not lines)]
    best = max(possible, key=lambda id: (id in detailed, reach.get(id, 0), catalogue[id].weight), default=None)
    if best is None or any(one.id == best for one in found):
        return weighed
    odds = _STRONG if best in reach and best in detailed and not reproduced else _WEAK
    evidence = f'Their words say as much as "{sayings[best]}", though we did not reproduce their answer by it.'
    return [*weighed, Explanation(best, catalogue[best].name, Kind.MISCONCEPTION, odds, evidence, Source.MATCH)]


def _confirmed(explanation: Explanation, saying: str) -> Explanation:
    evidence = f'{explanation.evidence} Their words say as much as "{saying}".'
    return replace(explanation, odds=explanation.odds * _CONFIRMED, evidence=evidence)


def _reach(task: Task, lines: Collection[Node], catalogue: Catalogue) -> dict[str, int]:
    """The entries whose rules would spoil one of these lines as it stands, each with how much of it they change.

    After a right step the same words may be the right method: whoever divides fractions goes on to multiply.
    """
    reach: dict[str, int] = {}
    for line in lines:
        try:
            search = search_from(task, line, catalogue)
        except (MathsError, OutOfWork):
            continue
        wrong = (one for one in search.single if not (search.right and one.signature.matches(search.right)))
        parts = set(walk(line))
        for change in (one.changes[0] for one in wrong if one.changes[0].before in parts):
            reach[change.id] = max(reach.get(change.id, 0), change.before.size)
    return reach
