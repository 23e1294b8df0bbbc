"""Markings in the light of a trained model. It explains, and never changes a verdict or a step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from heapq import nlargest
from itertools import compress, islice

from whywrong.classifier.model import Model, Opinion
from whywrong.marking.corrections import KINDS
from whywrong.marking.first_pass import hint_again
from whywrong.marking.matching import BY_PRECEDENT, UNPROVED, Ranking, best_first, is_open, matched
from whywrong.misconceptions import Catalogue
from whywrong.records import Diagnosis, Kind, Marking, Response, Source, Verdict, kind_of

_BATCH = 512
_OFTEN_NEW = 0.02
"""The novelty at which a question's own labels are not enough, and others are ranked beside them."""


def classified(
    rows: Iterable[tuple[Response, Marking, Opinion | None]], model: Model, catalogue: Catalogue, top: int
) -> Iterator[Marking]:
    rank, remaining = partial(_ranked, model, catalogue), iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        marked = [(response, marking) for response, marking, _ in batch]
        answers = [bool(opinion and opinion.is_familiar and not marking.key_doubt) for _, marking, opinion in batch]
        to_match = [catalogue.is_taxonomy and not answered for answered in answers]
        to_widen = [not done and _needs_more_labels(*row, top) for row, done in zip(batch, to_match, strict=True)]
        matches = matched(compress(marked, to_match), catalogue, top, rank if model.has_ranker else None)
        rankings = rank(list(compress(marked, to_widen)), top)
        for at, (response, marking, opinion) in enumerate(batch):
            found = _own_labels(opinion, marking, catalogue, top) if opinion else []
            if to_widen[at]:
                found += _others(next(rankings), opinion)
            if opinion and answers[at]:
                is_sure = model.calibration.asserts(found[0].id, max(opinion.chances))
                yield _instead(response, marking, found, is_sure, catalogue)
            else:
                yield _beside(next(matches) if to_match[at] else marking, found)


def _ranked(
    model: Model, catalogue: Catalogue, marked: Sequence[tuple[Response, Marking]], top: int
) -> Iterator[Ranking]:
    return model.ranker(catalogue).ranked(marked, top) if marked and model.has_ranker else iter([()] * len(marked))


def _needs_more_labels(response: Response, marking: Marking, opinion: Opinion | None, top: int) -> bool:
    has_too_few = opinion is None or opinion.question.novelty >= _OFTEN_NEW or len(opinion.chances) < top
    return has_too_few and is_open(response, marking)


def _own_labels(opinion: Opinion, marking: Marking, catalogue: Catalogue, top: int) -> list[Diagnosis]:
    question, rule, found = opinion.question, marking.misconception, []
    for chance, count, label in nlargest(top, zip(opinion.chances, question.counts, question.labels, strict=True)):
        kind = kind_of(label)
        name = KINDS.get(kind) or (catalogue[label].name if label in catalogue else label)
        evidence = f"Learned from {sum(question.counts):,} labelled responses, of which {count:,} had this label."
        if rule and kind is Kind.MISCONCEPTION:
            evidence += f' The rules find "{rule.name}". {rule.evidence}'
        found.append(Diagnosis(label, name, kind, round(chance, 3), Source.MODEL, evidence))
    return found


def _others(ranking: Ranking, opinion: Opinion | None) -> Iterator[Diagnosis]:
    """Labels that no row of this question had. Together they have only the chance that one is needed."""
    share, own = (opinion.question.novelty, opinion.question.labels) if opinion else (1.0, ())
    for entry, chance in ranking:
        if entry.id not in own:
            confidence = round(share * chance, 3)
            yield Diagnosis(entry.id, entry.name, Kind.MISCONCEPTION, confidence, Source.MODEL, BY_PRECEDENT)


def _beside(marking: Marking, found: Sequence[Diagnosis]) -> Marking:
    """The rules answer, and the model only ranks."""
    if not found:
        return marking
    lessened = (replace(one, confidence=round(UNPROVED * one.confidence, 3)) for one in found)
    return replace(marking, candidates=best_first(marking.diagnosis, (*marking.candidates, *lessened)))


def _instead(
    response: Response, marking: Marking, found: Sequence[Diagnosis], is_sure: bool, catalogue: Catalogue
) -> Marking:
    """The model answers, in the labels that people gave to this question."""
    best, is_wrong = found[0], marking.verdict is not Verdict.CORRECT or marking.first_wrong_step is not None
    diagnosis = best if is_sure and not (best.kind is Kind.SOUND and is_wrong) else None
    marking = replace(marking, candidates=best_first(diagnosis, found), diagnosis=diagnosis)
    if not marking.misconception:
        return marking
    has_hints = is_wrong and best.id in catalogue and bool(catalogue[best.id].hints)
    return replace(
        marking,
        hint=hint_again(response, diagnosis, catalogue) if has_hints else marking.hint,
        needs_review=marking.needs_review or marking.verdict is Verdict.CORRECT,
    )
