"""A marking and a rubric -> the marking with its grade."""

from collections.abc import Mapping
from dataclasses import replace

from whywrong.grading.deciding import Decisions, checked, constrained, implied
from whywrong.grading.judging import Judge, Referral
from whywrong.grading.rubrics import Decision, Rubric, Rubrics
from whywrong.grading.schemes import scheme_rubric, unmarked
from whywrong.grading.scoring import add_up, graded_item
from whywrong.grading.scripts import Script, script_of
from whywrong.maths.limits import NeedsExtra, OutOfWork, needs_extra
from whywrong.questions import read_task
from whywrong.records import Grade, GradedItem, Marking, Question, Response, Source, Verdict


def rubric_for(question: Question, rubrics: Rubrics | None = None) -> Rubric | None:
    """The question's rubric in the file; failing that, its worked solution, if that has marks."""
    return (rubrics.of(question.id) if rubrics else None) or (scheme_rubric(question) if question.solution else None)


def graded(response: Response, marking: Marking, rubric: Rubric | None, judge: Judge | None = None) -> Marking:
    """The marking with its grade. A judge is asked only about the items that exact checks leave open."""
    if rubric is None:
        return marking
    task = read_task(unmarked(response.question))
    expected = [result for item in rubric.items for result in item.results]
    script = script_of(response, marking, task, expected, (result for item in rubric.items for result in item.route))
    blank = marking.verdict is Verdict.BLANK
    grade = add_up(rubric, constrained(rubric, _decided(rubric, script, None if blank else judge)), blank)
    if _has_last_result(response.question, rubric, grade) and not task.understood:
        marking = _withdrawn(marking)
    # A proof or a question in parts has no one final answer, and needs none where every item is decided.
    flagged = response.doubt or task.key_in_doubt or marking.key_doubt or marking.notes
    unanswered = marking.verdict in (Verdict.UNSURE, Verdict.UNREADABLE) and not flagged
    doubtful = grade.score == rubric.floor if unanswered else marking.needs_review
    notes = surprises(marking.verdict, grade, rubric)
    needs_review = blank or doubtful or bool(notes) or not grade.settled
    return replace(marking, grade=grade, needs_review=needs_review, notes=(*marking.notes, *notes))


def _decided(rubric: Rubric, script: Script, judge: Judge | None) -> Decisions:
    try:
        if needs_extra(script.marking.reason):
            raise NeedsExtra
        decisions = checked(rubric, script)
        return _judged(rubric, script, decisions, judge) if judge else decisions
    except OutOfWork as error:  # Any item may rest on what was not reached.
        return {item.id: Decision(None, f"It can't be checked: {error}.") for item in rubric.items}


def surprises(verdict: Verdict, grade: Grade, rubric: Rubric) -> tuple[str, ...]:
    """Full marks for a wrong answer, or none for a right one, more likely show a gap in the rubric than its intent."""
    if verdict is Verdict.CORRECT and grade.high == rubric.floor:
        return ("The final answer is right, but the rubric gives it the lowest score.",)
    if verdict is Verdict.INCORRECT and grade.low == rubric.ceiling:
        return ("The final answer is wrong, but the rubric gives it full marks.",)
    return ()


def _has_last_result(question: Question, rubric: Rubric, grade: Grade) -> bool:
    """Whether the key was taken from the end of the worked solution, and the script states that result."""
    scheme = scheme_rubric(question) if question.solution and not question.key else None
    last = rubric.items[-1]
    earned = bool(grade.items[-1].applies and last.results and not last.follow_through)
    return earned and scheme is not None and scheme.items[-1].when == last.when


def _withdrawn(marking: Marking) -> Marking:
    """A script that has the solution's last result is not called incorrect for going on after it."""
    if marking.verdict is not Verdict.INCORRECT:
        return marking
    marking = replace(marking, verdict=Verdict.UNSURE, reason="It has the solution's last result, but not at its end.")
    return marking if marking.first_wrong_step else replace(marking, candidates=(), diagnosis=None, hint=None)


def _judged(rubric: Rubric, script: Script, decisions: Decisions, judge: Judge) -> Decisions:
    now = constrained(rubric, decisions)
    open = tuple(item for item in rubric.items if decisions[item.id].applies is None and now[item.id].applies is None)
    if not open:
        return decisions
    decided = tuple(graded_item(item, now[item.id]) for item in rubric.items if now[item.id].applies is not None)
    answers = judge(Referral(script.response, script.marking, open, decided))
    judged = dict(decisions)
    for item in open:
        if answer := answers.get(item.id):
            judged[item.id] = replace(answer, source=Source.LLM, estimate=decisions[item.id].estimate)
    still_open = {id for id, decision in judged.items() if decision.applies is None}
    return judged | {id: decision for id, decision in implied(rubric, script, judged).items() if id in still_open}


def rescored(marking: Marking, rubric: Rubric, corrections: Mapping[str, bool] | None = None) -> Marking:
    """The marking under the rubric's present points, with a teacher's decisions on any items. Nothing is decided anew.

    An item that the grade does not have, or whose words have changed, is open.
    """
    items = {(item.id, item.text): item for item in (marking.grade.items if marking.grade else ())}
    decisions = {item.id: _decision(items.get((item.id, item.text))) for item in rubric.items}
    for id, applies in (corrections or {}).items():
        decisions[id] = Decision(applies, "The teacher decided it.", source=Source.TEACHER)
    grade = add_up(rubric, decisions, marking.verdict is Verdict.BLANK)
    return replace(marking, grade=grade, needs_review=marking.needs_review or not grade.settled)


def _decision(item: GradedItem | None) -> Decision:
    if item is None:
        return Decision(None, "It is new or reworded since the script was graded.")
    return Decision(item.applies, item.reason, item.step, item.source or Source.RULE, item.estimate or 0)
