"""From a checked working to ranked explanations, and the one that is sure enough to assert."""

from collections.abc import Iterator
from dataclasses import replace

from whywrong.maths.statements import is_statement
from whywrong.maths.tree import Node
from whywrong.misconceptions import Catalogue, Explanation, explain
from whywrong.misconceptions.stopping import stops_early
from whywrong.questions import Goal, Task
from whywrong.records import Diagnosis, Kind, Source, Verdict
from whywrong.steps import Checked

ASSERT_AT = 0.6
"""The confidence at which an explanation is asserted."""
_SAME_KIND = 0.35
"""Rivals of the same kind agree that it is no coincidence, so each counts against the best at only this rate."""
_END_TO_END = 0.5
"""An explanation of the final answer counts for less than one of the very line that went wrong."""


def explanations(task: Task, checked: Checked, catalogue: Catalogue) -> list[Explanation]:
    """Every explanation of the first wrong step or, failing that, of the final answer."""
    found: dict[str, Explanation] = {}
    for before, after, weight in _steps_to_explain(task, checked):
        for explanation in explain(task, before, after, catalogue):
            if explanation.odds * weight > (found[explanation.id].odds if explanation.id in found else 0):
                found[explanation.id] = replace(explanation, odds=explanation.odds * weight)
        if any(explanation.odds > 2 for explanation in found.values()):
            break
    if not checked.faults and checked.ruling.verdict is Verdict.INCORRECT and checked.answer is not None:
        if early := stops_early(task, checked.answer, checked.ruling.reason if checked.ruling.right_value else None):
            found[early.id] = early
    return list(found.values())


def _steps_to_explain(task: Task, checked: Checked) -> Iterator[tuple[Node, Node, float]]:
    fault = checked.faults[0] if checked.faults else None
    if fault and fault.before is not None and fault.after is not None:
        yield fault.before, fault.after, 1.0
    answer = checked.answer
    if (
        checked.ruling.verdict is Verdict.INCORRECT
        and task.subject is not None
        and answer is not None
        and len(checked.faults) < 2
    ):
        if (
            answer.op == "rel"
            and "=" in answer.text
            and ((task.goal is Goal.VALUE and not is_statement(task.subject)) or len(answer.args) > 2)
        ):
            answer = answer.args[-1]
        if not fault or (fault.before, fault.after) != (task.subject, answer):
            yield task.subject, answer, _END_TO_END if fault else 1.0


def ranked(found: list[Explanation]) -> list[Diagnosis]:
    """Best first, each with its chance of being the true explanation."""
    found = sorted(found, key=lambda explanation: (-explanation.odds, explanation.id))
    result = []
    for explanation in found:
        rivals = sum(
            other.odds * (_SAME_KIND if other.kind is explanation.kind and explanation is found[0] else 1)
            for other in found
            if other is not explanation
        )
        confidence = min(explanation.odds / (explanation.odds + rivals + 1), 0.99)
        result.append(
            Diagnosis(
                explanation.id,
                explanation.name,
                explanation.kind,
                round(confidence, 3),
                Source.RULE,
                explanation.evidence,
            )
        )
    return result


def sound(checked: Checked) -> Diagnosis:
    unchecked = any(step.status != "valid" and lines for step, lines in zip(checked.steps, checked.lines, strict=True))
    evidence = "The answer is right" + (", and no step that we could check is wrong." if checked.steps else ".")
    return Diagnosis(
        "sound", "Sound work", Kind.SOUND, 0.9 if unchecked or not checked.steps else 0.99, Source.RULE, evidence
    )
