"""Markings put in terms of the user's own taxonomy. Rows are taken in batches, which the embedder runs far faster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from whywrong.marking.first_pass import hint_again
from whywrong.misconceptions import Catalogue, Misconception
from whywrong.misconceptions.taxonomy.clues import clues_of, rules_read
from whywrong.misconceptions.taxonomy.notation import notation, prose
from whywrong.misconceptions.taxonomy.ranking import taxonomy_of
from whywrong.records import Diagnosis, Kind, Marking, Response, Source, Verdict

_BATCH = 512
_SAME_AMONG = 3
"""How far down the ranking we look for an entry that is the rule in other words."""
UNPROVED = 0.5
"""The most confidence that likeness of words alone can give."""
BY_PRECEDENT = "Its words fit, or work like this was given this label on other questions."
_NEXT = "Nothing points to it. It is only the next in rank."

Ranking = Sequence[tuple[Misconception, float]]
_Rank = Callable[[Sequence[tuple[Response, Marking]], int], Iterator[Ranking]]


def matched(
    marked: Iterable[tuple[Response, Marking]], catalogue: Catalogue, top: int, trained: _Rank | None = None
) -> Iterator[Marking]:
    """Each marking in order, with the user's entries as the candidates of all work that may be wrong."""

    def untrained(rows: Sequence[tuple[Response, Marking]], count: int) -> Iterator[Ranking]:
        return taxonomy_of(catalogue).ranked([clues_of(*row, catalogue) for row in rows], count)

    rank, source, rows = trained or untrained, Source.MODEL if trained else Source.MATCH, iter(marked)
    while batch := list(islice(rows, _BATCH)):
        rankings = rank([row for row in batch if is_open(*row)], max(top, _SAME_AMONG))
        for row in batch:
            yield _restated(*row, next(rankings), source, catalogue, top) if is_open(*row) else row[1]


def is_open(response: Response, marking: Marking) -> bool:
    """Whether there may be an error to explain."""
    settled = marking.verdict in (Verdict.CORRECT, Verdict.BLANK) or bool(response.doubt)
    return marking.first_wrong_step is not None or not settled


def best_first(diagnosis: Diagnosis | None, others: Iterable[Diagnosis]) -> tuple[Diagnosis, ...]:
    """The diagnosis, then the others by confidence, with each id once."""
    candidates: dict[str, Diagnosis] = {}
    for one in filter(None, (diagnosis, *sorted(others, key=lambda one: -one.confidence))):
        candidates.setdefault(one.id, one)
    return tuple(candidates.values())


def _restated(
    response: Response, marking: Marking, ranking: Ranking, source: Source, catalogue: Catalogue, top: int
) -> Marking:
    # What the user's own rules, wrong answers and sayings found stands as it is.
    theirs = [one for one in marking.candidates if catalogue.is_own(one.id)]
    diagnosis = marking.diagnosis if marking.diagnosis in theirs else _same(response, marking, ranking, catalogue)
    evidence = "Its words are near those of the question and the answer."
    if source is Source.MODEL:
        evidence = BY_PRECEDENT
    if marking.candidates:
        found = marking.candidates[0]
        evidence += f' Our own best explanation is "{found.name}". {found.evidence}'
    fits = ((entry, round(min(fit, UNPROVED), 3)) for entry, fit in ranking)
    matches = [Diagnosis(e.id, e.name, Kind.MISCONCEPTION, fit, source, evidence if fit else _NEXT) for e, fit in fits]
    has_hints = diagnosis is not None and bool(catalogue[diagnosis.id].hints)
    hint = hint_again(response, diagnosis, catalogue) if has_hints else marking.hint
    return replace(marking, candidates=best_first(diagnosis, (*theirs, *matches))[:top], diagnosis=diagnosis, hint=hint)


def _same(response: Response, marking: Marking, ranking: Ranking, catalogue: Catalogue) -> Diagnosis | None:
    """The user's entry for the built-in rule that was asserted, if they have one."""
    rule = marking.diagnosis
    if rule is None or rule.source is not Source.RULE or rule not in rules_read(marking, catalogue):
        return None
    setting = " ".join((response.question.topic, prose(response.question.text), *notation(response.question.text)))
    for entry, _ in ranking[:_SAME_AMONG]:
        if taxonomy_of(catalogue).says_the_same(catalogue[rule.id], entry, setting):
            evidence = f'It says the same as "{rule.name}". {rule.evidence}'
            return replace(rule, id=entry.id, name=entry.name, source=Source.MATCH, evidence=evidence)
    return None
