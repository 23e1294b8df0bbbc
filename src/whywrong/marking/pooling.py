"""The second pass: each response seen beside the student's other work, and beside the class's.

Every judgement here is made from first-pass results alone, so the order of the rows does not matter.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import exp, fsum, log

from whywrong.marking.answers import by_question, count_students, wrong_answers
from whywrong.marking.diagnosing import ASSERT_AT
from whywrong.marking.doubtful_keys import doubted, key_doubt
from whywrong.records import Diagnosis, Kind, Marking, Response, Source, Verdict

# A student holds a misconception or does not. When they err on a question where it could show, it is the cause:
_IF_HELD, _IF_NOT_HELD = 0.6, 0.04
_HELD = 0.1
_CAUSE = _HELD * _IF_HELD + (1 - _HELD) * _IF_NOT_HELD

# Slips scatter. Of the others who got a question wrong, this share give a student's answer, where it comes from:
_IF_AN_IDEA, _IF_A_SLIP = 0.35, 0.08
_FEWEST_SHARING = 3
_MOST_AGAINST_A_SLIP = 20.0
"""Students copy, and a hard number fact trips many, so agreement never rules a slip out."""

_WORTH_SAYING = 1.2
_SUREST = 0.999

Hinter = Callable[[Response, Diagnosis | None], str | None]
"""Gives the hint that goes with a response, once its diagnosis has changed."""


@dataclass(frozen=True, slots=True)
class _Evidence:
    factor: float
    """What it multiplies a candidate's odds by."""
    sentence: str


def pool(responses: Sequence[Response], markings: Sequence[Marking], hint_for: Hinter) -> list[Marking]:
    """The markings in the light of their class, in the same order. Give them with all of their candidates."""
    pooled = list(markings)
    evidence: defaultdict[int, dict[str, _Evidence]] = defaultdict(dict)
    wrong: list[int] = []
    for rows in by_question(responses):
        if doubt := key_doubt(responses, markings, rows):
            for row in rows:
                pooled[row] = doubted(markings[row], doubt, row)
            continue
        wrong += (row for row in rows if markings[row].first_wrong_step or markings[row].verdict is Verdict.INCORRECT)
        for row, id, found in _against_slips(responses, markings, rows):
            evidence[row][id] = found
    for row, id, found in _recurrences(responses, markings, wrong):
        evidence[row][id] = found
    for row, by_id in evidence.items():
        pooled[row] = _reconsidered(responses[row], markings[row], by_id, hint_for)
    return pooled


def _reproduced(marking: Marking, kind: Kind) -> Iterator[Diagnosis]:
    """Only these pool: a model that guesses from a question's topic guesses alike on every question of that topic."""
    return (found for found in marking.candidates if found.kind is kind and found.source is Source.RULE)


def _against_slips(
    responses: Sequence[Response], markings: Sequence[Marking], rows: Sequence[int]
) -> Iterator[tuple[int, str, _Evidence]]:
    if len(rows) < _FEWEST_SHARING or not any(any(_reproduced(markings[row], Kind.SLIP)) for row in rows):
        return
    answers = wrong_answers(responses, markings, rows)
    erring = count_students(responses, (row for answer in answers for row in answer.rows))
    for answer in answers:
        agreeing, differing = answer.students - 1, erring - answer.students
        weight = agreeing * log(_IF_AN_IDEA / _IF_A_SLIP) + differing * log((1 - _IF_AN_IDEA) / (1 - _IF_A_SLIP))
        factor = exp(min(weight, log(_MOST_AGAINST_A_SLIP)))
        if answer.students >= _FEWEST_SHARING and factor >= _WORTH_SAYING:
            found = _Evidence(1 / factor, f"But {agreeing} other students gave this answer, and slips seldom agree.")
            yield from ((row, slip.id, found) for row in answer.rows for slip in _reproduced(markings[row], Kind.SLIP))


def _recurrences(
    responses: Sequence[Response], markings: Sequence[Marking], wrong: Iterable[int]
) -> Iterator[tuple[int, str, _Evidence]]:
    by_student: defaultdict[tuple[str, str], defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    could_show: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for row in wrong:
        response = responses[row]
        class_id, question = response.class_id or "", _asked(response)
        could_show[class_id, question].update(found.id for found in _reproduced(markings[row], Kind.MISCONCEPTION))
        if response.student:
            by_student[class_id, response.student][question].append(row)
    for (class_id, _), work in by_student.items():
        if len(work) > 1:
            chances = Counter(id for question in work for id in could_show[class_id, question])
            yield from _of_one_student(markings, work, chances)


def _asked(response: Response) -> str:
    """The question, so that two attempts at it count once. A working with no question starts with its own."""
    question = response.question
    return "".join((question.text or question.id or response.working.strip().partition("\n")[0]).split())


def _of_one_student(
    markings: Sequence[Marking], work: Mapping[str, Sequence[int]], chances: Mapping[str, int]
) -> Iterator[tuple[int, str, _Evidence]]:
    """`chances` counts the questions that the student got wrong and on which anyone shows each misconception."""
    fits: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for question, rows in work.items():
        for found in (found for row in rows for found in _reproduced(markings[row], Kind.MISCONCEPTION)):
            fits[found.id][question] = max(found.confidence, fits[found.id].get(question, 0.0))
    for id, confidences in fits.items():
        others = len(confidences) - 1
        misses = chances[id] - len(confidences)
        weight = fsum(map(_weight_of, confidences.values())) + misses * _weight_of(0.0)
        sentence = f"It also fits this student's work on {others} other question{'' if others == 1 else 's'}."
        for question, confidence in confidences.items():
            # A question's own evidence is already in its confidence.
            factor = _lift(weight - _weight_of(confidence))
            if factor >= _WORTH_SAYING:
                yield from ((row, id, _Evidence(factor, sentence)) for row in work[question])


def _weight_of(confidence: float) -> float:
    """The log likelihood ratio that a student holds a misconception, from one error that it may have caused."""

    def likelihood(cause: float) -> float:
        return confidence * cause / _CAUSE + (1 - confidence) * (1 - cause) / (1 - _CAUSE)

    return log(likelihood(_IF_HELD) / likelihood(_IF_NOT_HELD))


def _lift(weight: float) -> float:
    """What that evidence multiplies the odds by that the misconception caused one more error."""
    odds = _odds(_HELD) * exp(min(weight, 50))
    held = odds / (1 + odds)
    return _odds(held * _IF_HELD + (1 - held) * _IF_NOT_HELD) / _odds(_CAUSE)


def _odds(chance: float) -> float:
    return chance / (1 - chance)


def _reconsidered(response: Response, marking: Marking, evidence: Mapping[str, _Evidence], hint_for: Hinter) -> Marking:
    before = marking.diagnosis
    if before and before.source is not Source.RULE:
        return marking
    candidates = sorted(_reweighed(marking.candidates, evidence), key=lambda found: -found.confidence)
    best = next((found for found in candidates if found.source is Source.RULE), None)
    diagnosis = best if best and best.confidence >= ASSERT_AT else None
    changed = (before and before.id) != (diagnosis and diagnosis.id)
    hint = hint_for(response, diagnosis) if changed else marking.hint
    return replace(marking, candidates=tuple(candidates), diagnosis=diagnosis, hint=hint)


def _reweighed(candidates: Sequence[Diagnosis], evidence: Mapping[str, _Evidence]) -> Iterator[Diagnosis]:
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
        odds = _odds(min(found.confidence, _SUREST)) * factors[found.id] / mean
        said = f"{found.evidence} {evidence[found.id].sentence}" if found.id in evidence else found.evidence
        yield replace(found, confidence=round(min(odds / (1 + odds), _SUREST), 3), evidence=said)
