"""Markings put in terms of the user's own taxonomy. Rows are taken in batches, which the embedder runs far faster."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from whywrong.misconceptions import Catalogue, Misconception
from whywrong.misconceptions.taxonomy.clues import clues
from whywrong.misconceptions.taxonomy.ranking import Clue, taxonomy_of
from whywrong.records import Diagnosis, Kind, Marking, Response, Source, Verdict

RULES_READ = 3
"""Give each marking at least this many candidates, so that its ranking does not depend on `top`."""
_BATCH = 128
_UNPROVED = 0.5
"""The most confidence that likeness of words alone can give."""

_Ranking = Sequence[tuple[Misconception, float]]


def matched(marked: Iterable[tuple[Response, Marking]], catalogue: Catalogue, top: int) -> Iterator[Marking]:
    """Each marking in order, with the user's entries as the candidates of all work that may be wrong."""
    taxonomy, rows = taxonomy_of(catalogue), iter(marked)
    while batch := list(islice(rows, _BATCH)):
        wanted = [_clues(response, marking, catalogue) for response, marking in batch if _is_open(response, marking)]
        rankings = taxonomy.ranked(wanted, top)
        for response, marking in batch:
            yield _restated(marking, next(rankings), catalogue, top) if _is_open(response, marking) else marking


def _is_open(response: Response, marking: Marking) -> bool:
    """Whether there may be an error to explain."""
    settled = marking.verdict in (Verdict.CORRECT, Verdict.BLANK) or bool(response.doubt)
    return marking.first_wrong_step is not None or not settled


def _rules(marking: Marking, catalogue: Catalogue) -> list[Diagnosis]:
    named = [one for one in marking.candidates[:RULES_READ] if one.kind is Kind.MISCONCEPTION]
    return [one for one in named if one.id in catalogue]


def _clues(response: Response, marking: Marking, catalogue: Catalogue) -> list[Clue]:
    rules = [(catalogue[one.id], one.confidence) for one in _rules(marking, catalogue)]
    answer = response.answer or marking.answer or ""
    return clues(response.question, marking.key or "", answer, response.working, rules)


def _restated(marking: Marking, ranking: _Ranking, catalogue: Catalogue, top: int) -> Marking:
    # What the user's own rules, wrong answers and sayings found stands as it is.
    theirs = {one.id: one for one in marking.candidates if catalogue.is_own(one.id)}
    diagnosis = marking.diagnosis if marking.diagnosis in theirs.values() else None
    rule = next(iter(_rules(marking, catalogue)), None)
    evidence = "Its words are near those of the question and the answer. Nothing reproduced the error."
    if rule:
        evidence = f'Its words are near those of the question and of "{rule.name}". {rule.evidence}'
    matches = [
        Diagnosis(entry.id, entry.name, Kind.MISCONCEPTION, round(_UNPROVED * fit, 3), Source.MATCH, evidence)
        for entry, fit in ranking
    ]
    if rule and not diagnosis and rule == marking.diagnosis and rule.source is Source.RULE:
        if taxonomy_of(catalogue).says_the_same(catalogue[rule.id], ranking[0][0]):
            evidence = f'It says the same as "{rule.name}". {rule.evidence}'
            diagnosis = theirs[matches[0].id] = replace(matches[0], confidence=rule.confidence, evidence=evidence)
    candidates = [*theirs.values(), *(one for one in matches if one.id not in theirs)]
    candidates.sort(key=lambda one: (one != diagnosis, -one.confidence))
    return replace(marking, candidates=tuple(candidates[:top]), diagnosis=diagnosis)
