"""A marking with a teacher's correction laid over it. What they said stands, and what rested on it follows."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from whywrong.grading import Decision, Judge, Rubric, graded, rescored, unmarked
from whywrong.grading.grades import surprises
from whywrong.hints import hint_after
from whywrong.misconceptions import Catalogue
from whywrong.records import (
    Correction,
    Diagnosis,
    Grade,
    ItemCorrection,
    Kind,
    Marking,
    Response,
    Source,
    Status,
    Verdict,
    kind_of,
)

KINDS = {Kind.SOUND: "Sound work", Kind.SLIP: "A slip", Kind.UNCLEAR: "No clear cause"}
"""The name of each label that is not a misconception."""
_SAID = "The teacher decided it."
_UNDECIDED = (Verdict.UNSURE, Verdict.UNREADABLE)
_REWORDED = 0.6
"""How alike an item's old and new words must be for it to be the same item, where its id is only its position."""


def corrected(
    response: Response,
    marking: Marking,
    correction: Correction | None,
    catalogue: Catalogue,
    rubric: Rubric | None = None,
) -> Marking:
    """The marking as the teacher has it. It stays in review only while something that its score rests on is open."""
    if correction is None:
        return marking
    ours = marking
    marking = _with_label(_with_line(_with_verdict(marking, correction), correction), correction, catalogue)
    if correction.hint is not None:
        marking = replace(marking, hint=correction.hint or None)
    elif _judgement(marking) != _judgement(ours):
        marking = replace(marking, hint=hint_after(unmarked(response.question), marking, catalogue))
    doubts: list[str] = []
    if rubric:
        marking, doubts = _regraded(response, ours, marking, correction, rubric)
    grade, score = marking.grade, correction.score
    if score is None and grade and correction.verdict is Verdict.BLANK:
        score = grade.low  # Deductions stay open on a blank only until someone agrees that it is one.
    if score is None:
        is_open = grade.low != grade.high if grade else marking.verdict in _UNDECIDED
        is_open = is_open or correction.verdict in _UNDECIDED or bool(marking.key_doubt)
        return replace(marking, needs_review=is_open or bool(doubts), notes=tuple(doubts))
    grade = Grade(score, grade.out_of if grade else 1, grade.items if grade else (), score, score)
    if correction.out_of in (None, grade.out_of):
        return replace(marking, grade=grade, needs_review=False, notes=())
    note = f"The teacher gave {score:g} out of {correction.out_of:g}, but it is now out of {grade.out_of:g}."
    return replace(marking, grade=grade, needs_review=True, notes=(note,))


def _regraded(
    response: Response, ours: Marking, marking: Marking, correction: Correction, rubric: Rubric
) -> tuple[Marking, list[str]]:
    """With the teacher's decisions on items, and whatever they should look at again."""
    if _judgement(marking) != _judgement(ours):
        # A check may ask whether the answer is right, or which misconception it shows.
        marking = replace(marking, grade=graded(response, marking, rubric, _as_before(ours)).grade)
    decisions, doubts = _placed(correction.items, rubric)
    marking = rescored(marking, rubric, decisions)
    if marking.grade and marking.verdict is not ours.verdict and not decisions:
        doubts += (
            f"{note} Decide an item, or give a score." for note in surprises(marking.verdict, marking.grade, rubric)
        )
    return marking, doubts


def label_of(marking: Marking) -> str | None:
    """The label that says the same as the marking's diagnosis."""
    return marking.diagnosis.label if marking.diagnosis else None


def _judgement(marking: Marking) -> tuple[object, ...]:
    return marking.verdict, marking.first_wrong_step, label_of(marking)


def _with_verdict(marking: Marking, correction: Correction) -> Marking:
    verdict = correction.verdict
    if verdict is None:
        return marking
    if verdict is not marking.verdict:
        marking = replace(marking, reason=None if verdict is Verdict.CORRECT else _SAID)
        if verdict is not Verdict.INCORRECT:
            marking = _blamed(replace(marking, diagnosis=None, candidates=()), 0)
        elif label_of(marking) == Kind.SOUND:
            marking = replace(marking, diagnosis=None, candidates=())
    return replace(marking, verdict=verdict, source=Source.TEACHER, key_doubt=None)


def _with_line(marking: Marking, correction: Correction) -> Marking:
    line = correction.first_wrong_step
    if line is None or line > len(marking.steps) or line == (marking.first_wrong_step or 0):
        return marking
    # Our diagnosis explained another line.
    return _blamed(replace(marking, diagnosis=None), line)


def _blamed(marking: Marking, line: int) -> Marking:
    """With this line as the first that is wrong, or with none wrong where it is 0."""
    steps = list(marking.steps)
    for index, step in enumerate(steps[: line - 1] if line else steps):
        if step.status is Status.WRONG:
            steps[index] = replace(step, status=Status.VALID, reason=None, source=Source.TEACHER)
    if line:
        steps[line - 1] = replace(steps[line - 1], status=Status.WRONG, reason=_SAID, source=Source.TEACHER)
    return replace(marking, steps=tuple(steps), first_wrong_step=line or None)


def _with_label(marking: Marking, correction: Correction, catalogue: Catalogue) -> Marking:
    label = correction.label
    if label is None:
        return marking
    ours = marking.diagnosis if label_of(marking) == label else None
    ours = ours or next((found for found in marking.candidates if found.id == label), None)
    if ours:
        diagnosis = replace(ours, confidence=1.0, source=Source.TEACHER)
    else:
        kind = kind_of(label)
        name = KINDS.get(kind) or (catalogue[label].name if label in catalogue else label)
        diagnosis = Diagnosis(label, name, kind, 1.0, Source.TEACHER, _SAID)
    others = (found for found in marking.candidates if found.id != diagnosis.id)
    return replace(marking, diagnosis=diagnosis, candidates=(diagnosis, *others))


def _as_before(marking: Marking) -> Judge:
    """A judge that repeats what a language model has already decided."""
    items = marking.grade.items if marking.grade else ()
    decisions = {item.id: Decision(item.applies, item.reason, item.step) for item in items if item.source is Source.LLM}
    return lambda _: decisions


def _placed(decided: Sequence[ItemCorrection], rubric: Rubric) -> tuple[dict[str, bool], list[str]]:
    """The decisions by the ids of the rubric as it is now, and a note where one has lost its item to another."""
    placed: dict[str, bool] = {}
    moved = []
    for one in decided:
        same = [item.id for item in rubric.items if item.text == one.text]
        if same:
            placed[one.id if one.id in same else same[0]] = one.applies
        else:
            moved.append(one)
    notes = []
    texts = {item.id: item.text for item in rubric.items if item.id not in placed}
    for one in moved:
        if one.id not in texts:
            continue
        if not (one.text and one.id.isdigit()) or SequenceMatcher(None, one.text, texts[one.id]).ratio() >= _REWORDED:
            placed[one.id] = one.applies
        else:
            notes.append(f'The teacher decided "{one.text[:80]}", which the rubric has replaced.')
    return placed, notes
