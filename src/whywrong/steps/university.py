"""The university subjects' judgements, laid over the school checker's."""

from collections.abc import Sequence

from whywrong import subjects
from whywrong.maths.limits import LACKS_EXTRA, needs_extra
from whywrong.questions import Task
from whywrong.records import Question, Status, Verdict
from whywrong.steps.notebook import Finding
from whywrong.steps.rulings import CORRECT, Ruling


def overlaid(task: Task, lines: list[str], findings: list[Finding]) -> list[Finding]:
    """Where both find a line wrong, the school checker's finding is kept, since its rules can name the cause."""
    findings = list(findings)
    for step, judgement in subjects.judge_lines(Question(text=task.text, key=task.key), lines).items():
        if not (judgement.status is Status.WRONG is findings[step].status and task.understood):
            findings[step] = Finding(judgement.status, judgement.reason, before=judgement.before, after=judgement.after)
    return findings


def overruled(task: Task, lines: list[str], ruling: Ruling, findings: Sequence[Finding]) -> Ruling:
    """The subject's ruling on the answer, unless the school grammar understood the question and settled it."""
    if needs_extra(ruling.reason) or any(needs_extra(finding.reason) for finding in findings):
        return Ruling(Verdict.UNSURE, LACKS_EXTRA)  # A right answer may follow a wrong step that we could not see.
    if task.understood and ruling.verdict in (Verdict.CORRECT, Verdict.INCORRECT):
        return ruling
    outcome = subjects.rule_on(Question(text=task.text, key=task.key), lines)
    if outcome is None or (outcome.met is None and ruling is CORRECT):
        return ruling
    if outcome.met is None:
        return Ruling(Verdict.UNSURE, outcome.reason)
    return CORRECT if outcome.met else Ruling(Verdict.INCORRECT, outcome.reason)
