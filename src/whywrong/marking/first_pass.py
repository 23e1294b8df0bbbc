"""What exact maths and the rules make of one response, taken by itself."""

import logging
from collections.abc import Generator, Sequence
from dataclasses import replace

from whywrong.grading import unmarked
from whywrong.hints import Trouble, hint_for
from whywrong.marking.diagnosing import ASSERT_AT, explanations, ranked, sound
from whywrong.marking.doubtful_keys import our_doubt
from whywrong.marking.lost_powers import with_lost_powers
from whywrong.maths.writing import to_text
from whywrong.misconceptions import Catalogue, Explanation
from whywrong.misconceptions.known_answers import known_answers
from whywrong.questions import Task, read_task
from whywrong.records import Diagnosis, Marking, Response, Status, Verdict
from whywrong.steps import Checked, Ruling, check
from whywrong.stories import find_parting

OUR_FAULT = "A fault in whywrong stopped this from being marked"
_TOGETHER = 64
_log = logging.getLogger(__name__)

Look = tuple[Response, Marking]


def first_look(response: Response, catalogue: Catalogue) -> Look:
    """The response as later stages should read it, and its marking with every candidate, before any pooling."""
    return first_looks([response], catalogue)[0]


def first_looks(responses: Sequence[Response], catalogue: Catalogue) -> list[Look]:
    """The first look at each. Rows go through each stage together, so that its code stays in the processor's cache."""
    looks: dict[int, Look] = {}
    for start in range(0, len(responses), _TOGETHER):
        some = responses[start : start + _TOGETHER]
        going = {row: _look(response, catalogue) for row, response in enumerate(some, start)}
        while going:
            for row, stages in list(going.items()):
                try:
                    next(stages)
                except StopIteration as end:
                    looks[row] = end.value
                    del going[row]
    return [looks[row] for row in range(len(responses))]


def _look(response: Response, catalogue: Catalogue) -> Generator[None, None, Look]:
    """Pauses after each stage."""
    try:
        marking = yield from _marking(response, catalogue)
        yield
        mended = with_lost_powers(response, marking)
        return mended, marking if mended is response else (yield from _marking(mended, catalogue))
    except Exception as error:  # A fault of ours in one row must not cost a teacher the rest of the class.
        _log.debug("marking failed", exc_info=True)
        return response, not_marked(response, type(error).__name__)


def not_marked(response: Response, fault: str) -> Marking:
    """What stands for a marking that a fault of ours prevented."""
    reason = f"{OUR_FAULT} ({fault}). Please report it, with the question and the working."
    return Marking(response.id, response.student, response.question.id, Verdict.UNSURE, reason, needs_review=True)


def _marking(response: Response, catalogue: Catalogue) -> Generator[None, None, Marking]:
    question = unmarked(response.question)
    task = read_task(question)
    yield
    checked, listed = _examined(response, task, catalogue)
    yield
    verdict = checked.ruling.verdict
    parting = find_parting(question, checked)
    located = parting is not None and parting.step is not None
    if parting:
        checked, listed = parting.applied_to(checked), [*parting.explanations, *listed]
    candidates: list[Diagnosis] = []
    is_wrong = bool(checked.faults) or verdict is Verdict.INCORRECT
    if is_wrong:
        candidates = ranked(explanations(response, checked.part or task, checked, catalogue, listed))
    elif verdict is Verdict.CORRECT:
        candidates = [sound(checked)]
    yield
    diagnosis = candidates[0] if candidates and candidates[0].confidence >= ASSERT_AT else None
    judged_loosely = parting is not None and located and parting.chance < ASSERT_AT
    undecided = verdict in (Verdict.UNSURE, Verdict.UNREADABLE) or judged_loosely
    return Marking(
        id=response.id,
        student=response.student,
        question_id=response.question.id,
        verdict=verdict,
        reason=checked.ruling.reason,
        steps=checked.steps,
        first_wrong_step=checked.faults[0].step + 1 if checked.faults else None,
        candidates=tuple(candidates),
        diagnosis=diagnosis,
        hint=hint_for(Trouble(question, checked, diagnosis, catalogue)) if is_wrong else None,
        needs_review=undecided or (is_wrong and verdict is Verdict.CORRECT),
        key=task.key or (to_text(task.answer) if task.answer else None),
        answer=to_text(checked.answer) if checked.answer else None,
        key_doubt=our_doubt(task),
    )


def hint_again(response: Response, diagnosis: Diagnosis | None, catalogue: Catalogue) -> str:
    """The hint for a response whose diagnosis a later stage has changed."""
    question = unmarked(response.question)
    checked, _ = _examined(response, read_task(question), catalogue)
    return hint_for(Trouble(question, checked, diagnosis, catalogue))


def _examined(response: Response, task: Task, catalogue: Catalogue) -> tuple[Checked, list[Explanation]]:
    """The judged work, and the explanations that the user listed for this very answer."""
    checked = check(task, response.working, response.answer)
    is_lost = response.doubt and not response.working and not response.answer
    if checked.ruling.verdict in (Verdict.CORRECT, Verdict.BLANK) and not checked.faults and not is_lost:
        return checked, []
    if response.doubt:
        return _excused(checked, response.doubt), []
    listed = []
    if catalogue.own and checked.ruling.verdict is not Verdict.CORRECT:
        answer = response.answer or (to_text(checked.answer) if checked.answer else response.working)
        listed = known_answers(response.question, answer, catalogue)
    if listed and checked.ruling.verdict is not Verdict.INCORRECT:
        checked = replace(checked, ruling=Ruling(Verdict.INCORRECT, listed[0].evidence))
    return checked, listed


def _excused(checked: Checked, doubt: str) -> Checked:
    """With nothing called wrong, since the file may not hold what the student wrote."""
    steps = [
        replace(s, status=Status.UNCHECKED, reason=doubt) if s.status is Status.WRONG else s for s in checked.steps
    ]
    return replace(checked, ruling=Ruling(Verdict.UNSURE, doubt), steps=tuple(steps), faults=())
