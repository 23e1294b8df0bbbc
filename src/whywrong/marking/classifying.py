"""Markings in the light of a trained model. It explains, and never changes a verdict or a step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from whywrong.classifier.model import Model, Opinion
from whywrong.marking.corrections import KINDS
from whywrong.marking.first_pass import hint_again
from whywrong.marking.matching import BY_PRECEDENT, UNPROVED, Ranking, is_open, matched
from whywrong.misconceptions import Catalogue
from whywrong.records import Diagnosis, Kind, Marking, Response, Source, Verdict, kind_of

_BATCH = 2_048
_OFTEN_NEW = 0.02
"""The novelty at which a question's own labels are not enough, and others are ranked beside them."""

_Marked = tuple[Response, Marking]


def classified(
    rows: Iterable[tuple[Response, Marking, Marking]], model: Model, catalogue: Catalogue, top: int
) -> Iterator[Marking]:
    """Each row is a response, its marking by the rules alone, and its marking so far."""

    def rank(marked: Sequence[_Marked], count: int) -> Iterator[Ranking]:
        ranker = model.ranker(catalogue) if marked else None
        if ranker is None:
            return iter([()] * len(marked))
        from whywrong.classifier.precedents import errors_of

        return ranker.ranked(errors_of(marked, catalogue), count)

    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        opinions = model.opinions([(response, first) for response, first, _ in batch])
        marked = [(response, marking) for response, _, marking in batch]
        judged = [
            replace(opinion, is_familiar=False) if opinion and m.key_doubt else opinion
            for (_, m), opinion in zip(marked, opinions, strict=True)
        ]
        is_new = [not (opinion and opinion.is_familiar) for opinion in judged]
        is_matched = [new and catalogue.is_taxonomy for new in is_new]
        wants_more = [
            is_open(*pair) and not is_matched[at] and (not opinion or _has_too_few_labels(opinion, top))
            for at, (pair, opinion) in enumerate(zip(marked, judged, strict=True))
        ]
        to_match = _where(marked, is_matched)
        has_ranker = bool(to_match) and model.ranker(catalogue) is not None
        matches = matched(to_match, catalogue, top, rank if has_ranker else None)
        rankings = rank(_where(marked, wants_more), top)
        for at, ((response, marking), opinion) in enumerate(zip(marked, judged, strict=True)):
            marking = next(matches) if is_matched[at] else marking
            found = _own_labels(opinion, marking, catalogue) if opinion else []
            if wants_more[at]:
                found += _others(next(rankings), opinion)
            yield _beside(marking, found) if is_new[at] else _instead(response, marking, found, model, catalogue)


def _where(marked: Sequence[_Marked], wanted: Sequence[bool]) -> list[_Marked]:
    return [pair for pair, is_wanted in zip(marked, wanted, strict=True) if is_wanted]


def _has_too_few_labels(opinion: Opinion, top: int) -> bool:
    return opinion.question.novelty >= _OFTEN_NEW or len(opinion.chances) < top


def _own_labels(opinion: Opinion, marking: Marking, catalogue: Catalogue) -> list[Diagnosis]:
    question, rule, found = opinion.question, marking.misconception, []
    for label, count, chance in zip(question.labels, question.counts, opinion.chances, strict=True):
        kind = kind_of(label)
        name = KINDS.get(kind) or (catalogue[label].name if label in catalogue else label)
        evidence = f"Learned from {sum(question.counts):,} labelled responses, of which {count:,} had this label."
        if rule and kind is Kind.MISCONCEPTION:
            evidence += f' The rules find "{rule.name}". {rule.evidence}'
        found.append(Diagnosis(label, name, kind, chance, Source.MODEL, evidence))
    return sorted(found, key=lambda one: -one.confidence)


def _others(ranking: Ranking, opinion: Opinion | None) -> Iterator[Diagnosis]:
    """Labels that no row of this question had. Together they have only the chance that one is needed."""
    share, own = (opinion.question.novelty, opinion.question.labels) if opinion else (1.0, ())
    for entry, chance in ranking:
        if entry.id not in own:
            yield Diagnosis(entry.id, entry.name, Kind.MISCONCEPTION, share * chance, Source.MODEL, BY_PRECEDENT)


def _beside(marking: Marking, found: Sequence[Diagnosis]) -> Marking:
    """The rules answer, and the model only ranks."""
    if not found:
        return marking
    ranked = (replace(one, confidence=round(min(one.confidence, UNPROVED), 3)) for one in found)
    by_confidence = sorted((*marking.candidates, *ranked), key=lambda one: -one.confidence)
    candidates: dict[str, Diagnosis] = {}
    for one in filter(None, (marking.diagnosis, *by_confidence)):
        candidates.setdefault(one.id, one)
    return replace(marking, candidates=tuple(candidates.values()))


def _instead(
    response: Response, marking: Marking, found: Sequence[Diagnosis], model: Model, catalogue: Catalogue
) -> Marking:
    """The model answers, in the labels that people gave to this question."""
    is_wrong = marking.verdict is not Verdict.CORRECT or marking.first_wrong_step is not None
    best = found[0]
    is_asserted = model.calibration.asserts(best.id, best.confidence) and not (best.kind is Kind.SOUND and is_wrong)
    ranked = (best, *sorted(found[1:], key=lambda one: -one.confidence))
    candidates = tuple(replace(one, confidence=round(one.confidence, 3)) for one in ranked)
    marking = replace(marking, candidates=candidates, diagnosis=candidates[0] if is_asserted else None)
    if not marking.misconception:
        return marking
    has_hints = is_wrong and best.id in catalogue and bool(catalogue[best.id].hints)
    return replace(
        marking,
        hint=hint_again(response, marking.diagnosis, catalogue) if has_hints else marking.hint,
        needs_review=marking.needs_review or marking.verdict is Verdict.CORRECT,
    )
