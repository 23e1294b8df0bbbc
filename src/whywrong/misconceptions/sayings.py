"""A student's own account of their method, as evidence for the misconceptions that it describes."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from whywrong.maths.limits import MathsError, OutOfWork
from whywrong.maths.tree import Node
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
    sayings = [(entry.id, saying, meaning(saying)) for entry in catalogue.values() for saying in entry.says]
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
    fitting = _fitting(task, lines, catalogue)
    for id in sorted(sayings.keys() - {one.id for one in found}):
        entry, detailed = catalogue[id], len(meaning(sayings[id]).affirmed) > 1
        # Where there is no line to try a rule on, we can't tell whether the words describe the right method.
        untried = not entry.rules or (detailed and not lines)
        if id in fitting or untried:
            odds = _STRONG if id in fitting and detailed and not reproduced else _WEAK
            evidence = f'Their words say as much as "{sayings[id]}", though we did not reproduce their answer by it.'
            weighed.append(Explanation(id, entry.name, Kind.MISCONCEPTION, odds, evidence, Source.MATCH))
    return weighed


def _confirmed(explanation: Explanation, saying: str) -> Explanation:
    evidence = f'{explanation.evidence} Their words say as much as "{saying}".'
    return replace(explanation, odds=explanation.odds * _CONFIRMED, evidence=evidence)


def _fitting(task: Task, lines: Collection[Node], catalogue: Catalogue) -> set[str]:
    """The entries whose rules would make one of these lines go wrong."""
    ids = set()
    for line in lines:
        try:
            search = search_from(task, line, catalogue)
        except (MathsError, OutOfWork):
            continue
        ids |= {o.changes[0].id for o in search.single if not (search.right and o.signature.matches(search.right))}
    return ids
