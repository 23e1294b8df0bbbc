"""What exact maths and the rules make of one response, taken by itself."""

import logging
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
_log = logging.getLogger(__name__)


def first_look(response: Response, catalogue: Catalogue) -> tuple[Response, Marking]:
    """The response as later stages should read it, and its marking with every candidate, before any pooling."""
    try:
        marking = _marking(response, catalogue)
        mended = with_lost_powers(response, marking)
        return mended, marking if mended is response else _marking(mended, catalogue)
    except Exception as error:  # A fault of ours in one row must not cost a teacher the rest of the class.
        _log.debug("marking failed", exc_info=True)
        reason = f"{OUR_FAULT} ({type(error).__name__}). Please report it, with the question and the working."
        unsure = Marking(response.id, response.student, response.question.id, Verdict.UNSURE, reason, needs_review=True)
        return response, unsure


def _marking(response: Response, catalogue: Catalogue) -> Marking:
    task, checked, listed = _examined(response, catalogue)
    verdict = checked.ruling.verdict
    question = unmarked(response.question)
    parting = find_parting(question, checked)
    located = parting is not None and parting.step is not None
    if parting:
        checked, listed = parting.applied_to(checked), [*parting.explanations, *listed]
    candidates: list[Diagnosis] = []
    is_wrong = bool(checked.faults) or verdict is Verdict.INCORRECT
    if is_wrong:
        candidates = ranked(explanations(response, task, checked, catalogue, listed))
    elif verdict is Verdict.CORRECT:
        candidates = [sound(checked)]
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
    _, checked, _ = _examined(response, catalogue)
    return hint_for(Trouble(unmarked(response.question), checked, diagnosis, catalogue))


def _examined(response: Response, catalogue: Catalogue) -> tuple[Task, Checked, list[Explanation]]:
    """The task, the judged work, and the explanations that the user listed for this very answer."""
    task = read_task(unmarked(response.question))
    checked = check(task, response.working, response.answer)
    is_lost = response.doubt and not response.working and not response.answer
    if checked.ruling.verdict in (Verdict.CORRECT, Verdict.BLANK) and not checked.faults and not is_lost:
        return task, checked, []
    if response.doubt:
        return task, _excused(checked, response.doubt), []
    listed = []
    if catalogue.own and checked.ruling.verdict is not Verdict.CORRECT:
        answer = response.answer or (to_text(checked.answer) if checked.answer else response.working)
        listed = known_answers(response.question, answer, catalogue)
    if listed and checked.ruling.verdict is not Verdict.INCORRECT:
        checked = replace(checked, ruling=Ruling(Verdict.INCORRECT, listed[0].evidence))
    return task, checked, listed


def _excused(checked: Checked, doubt: str) -> Checked:
    """With nothing called wrong, since the file may not hold what the student wrote."""
    steps = [
        replace(s, status=Status.UNCHECKED, reason=doubt) if s.status is Status.WRONG else s for s in checked.steps
    ]
    return replace(checked, ruling=Ruling(Verdict.UNSURE, doubt), steps=tuple(steps), faults=())
