"""What the class says of one response, and its marking in that light."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import fsum

from whywrong.marking.diagnosing import ASSERT_AT
from whywrong.marking.doubtful_keys import doubted
from whywrong.marking.pooling.odds import odds_of
from whywrong.marking.pooling.sightings import reproduced
from whywrong.records import Diagnosis, Kind, Marking, Response, Source

_SUREST = 0.999

Hinter = Callable[[Response, Diagnosis | None], str | None]
"""Gives the hint that goes with a response, once its diagnosis has changed."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """For or against one candidate."""

    factor: float
    """What it multiplies the odds by."""
    sentence: str
    """For the teacher."""


@dataclass(frozen=True, slots=True)
class Finding:
    """What the other rows say of one. Under a doubtful key they say nothing more."""

    doubt: str | None = None
    """Why the key may be wrong."""
    may_be_right: bool = False
    """Whether the answer would be correct if the key were changed to the class's."""
    against_slips: Evidence | None = None
    """Where too many share the answer."""
    recurrences: tuple[tuple[str, Evidence], ...] = ()
    """By the id of each misconception that the student shows elsewhere."""


def reconsidered(response: Response, marking: Marking, finding: Finding | None, hint_for: Hinter) -> Marking:
    """The first look at a response, in the light of its class."""
    if finding is None:
        return marking
    if finding.doubt:
        return doubted(marking, finding.doubt, finding.may_be_right)
    evidence = dict(finding.recurrences)
    if finding.against_slips:
        evidence |= {slip.id: finding.against_slips for slip in reproduced(marking, Kind.SLIP)}
    before = marking.diagnosis
    if before and before.source is not Source.RULE:
        return marking
    candidates = sorted(_reweighed(marking.candidates, evidence), key=lambda found: -found.confidence)
    best = next((found for found in candidates if found.source is Source.RULE), None)
    diagnosis = best if best and best.confidence >= ASSERT_AT else None
    changed = (before and before.id) != (diagnosis and diagnosis.id)
    hint = hint_for(response, diagnosis) if changed else marking.hint
    return replace(marking, candidates=tuple(candidates), diagnosis=diagnosis, hint=hint)


def _reweighed(candidates: Sequence[Diagnosis], evidence: Mapping[str, Evidence]) -> Iterator[Diagnosis]:
    """Bayes' rule: a candidate's odds change by its own factor, over the mean factor of everything else."""
    rivals = [found for found in candidates if found.source is Source.RULE]
    factors = {found.id: evidence[found.id].factor if found.id in evidence else 1.0 for found in rivals}
    coincidence = max(1 - fsum(found.confidence for found in rivals), 1 - _SUREST)
    for found in candidates:
        if found.source is not Source.RULE:
            yield found
            continue
        rest = [(coincidence, 1.0), *((other.confidence, factors[other.id]) for other in rivals if other is not found)]
        mean = fsum(share * factor for share, factor in rest) / fsum(share for share, _ in rest)
        odds = odds_of(min(found.confidence, _SUREST)) * factors[found.id] / mean
        said = f"{found.evidence} {evidence[found.id].sentence}" if found.id in evidence else found.evidence
        yield replace(found, confidence=round(min(odds / (1 + odds), _SUREST), 3), evidence=said)
