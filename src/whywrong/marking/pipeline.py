"""The one pipeline, from a response to its marking. Every interface and benchmark calls it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from whywrong.marking.diagnosing import ASSERT_AT, explanations, ranked, sound
from whywrong.marking.hints import hint_for
from whywrong.marking.pooling import pool
from whywrong.maths.writing import to_text
from whywrong.misconceptions import Catalogue, load_catalogue
from whywrong.questions import read_task
from whywrong.records import Diagnosis, Marking, Question, Response, Status, Verdict
from whywrong.steps import check


def mark(
    question: str = "",
    working: str = "",
    *,
    answer: str = "",
    key: str = "",
    solution: str = "",
    topic: str = "",
    top: int = 3,
    catalogue: Catalogue | None = None,
) -> Marking:
    """Mark one response. Give a `working`, a final `answer`, or both."""
    response = Response(Question(text=question, key=key, solution=solution, topic=topic), working, answer)
    return next(mark_responses([response], top=top, catalogue=catalogue))


def mark_responses(
    responses: Iterable[Response], *, top: int = 3, catalogue: Catalogue | None = None
) -> Iterator[Marking]:
    """One marking for each response, in order. Evidence is pooled in each class, so none comes until all are read."""
    given, markings = [], []
    for response in responses:
        given.append(response)
        markings.append(_marking(response, catalogue))

    def new_hint(response: Response, diagnosis: Diagnosis | None) -> str:
        task = read_task(response.question)
        checked = check(task, response.working, response.answer)
        return hint_for(checked, diagnosis, catalogue or load_catalogue(), task.answer)

    for marking in pool(given, markings, new_hint):
        yield replace(marking, candidates=marking.candidates[:top]) if len(marking.candidates) > top else marking


def _marking(response: Response, catalogue: Catalogue | None) -> Marking:
    task = read_task(response.question)
    checked = check(task, response.working, response.answer)
    verdict, reason = checked.ruling.verdict, checked.ruling.reason
    marking = Marking(
        response.id,
        response.student,
        response.question.id,
        verdict,
        reason,
        checked.steps,
        key=task.key or (to_text(task.answer) if task.answer else None),
        answer=to_text(checked.answer) if checked.answer else None,
    )
    if response.doubt and verdict is not Verdict.CORRECT:
        steps = [
            replace(s, status=Status.UNCHECKED, reason=response.doubt) if s.status is Status.WRONG else s
            for s in checked.steps
        ]
        return replace(marking, verdict=Verdict.UNSURE, reason=response.doubt, steps=tuple(steps), needs_review=True)
    if not checked.faults and verdict is not Verdict.INCORRECT:
        if verdict is not Verdict.CORRECT:
            return replace(marking, needs_review=verdict is not Verdict.BLANK)
        fine = sound(checked)
        return replace(marking, candidates=(fine,), diagnosis=fine)
    catalogue = catalogue or load_catalogue()
    candidates = ranked(explanations(task, checked, catalogue))
    diagnosis = candidates[0] if candidates and candidates[0].confidence >= ASSERT_AT else None
    return replace(
        marking,
        first_wrong_step=checked.faults[0].step + 1 if checked.faults else None,
        candidates=tuple(candidates),
        diagnosis=diagnosis,
        hint=hint_for(checked, diagnosis, catalogue, task.answer),
        needs_review=verdict is not Verdict.INCORRECT,
    )
