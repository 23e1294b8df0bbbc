"""From a checked working to ranked explanations, and the one that is sure enough to assert."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from whywrong.maths.statements import is_statement
from whywrong.maths.tree import Node, walk
from whywrong.misconceptions import Catalogue, Explanation, explain
from whywrong.misconceptions.leads import leads
from whywrong.misconceptions.sayings import weighed_by_words
from whywrong.misconceptions.stopping import stops_early
from whywrong.questions import Task
from whywrong.questions.names import defined_name
from whywrong.records import Diagnosis, Kind, Response, Source, Status, Verdict
from whywrong.steps import Checked

ASSERT_AT = 0.6
"""The confidence at which an explanation is asserted."""
_SAME_KIND = 0.35
"""Rivals of the same kind agree that it is no coincidence, so each counts against the best at only this rate."""
_EXPLAINED = 1.5
_END_TO_END = 0.5
"""An explanation of the final answer counts for less than one of the very line that went wrong."""
_FROM_A_LEAD = 0.5


def explanations(
    response: Response, task: Task, checked: Checked, catalogue: Catalogue, listed: Sequence[Explanation]
) -> list[Explanation]:
    """Every explanation of the first wrong step or, failing that, of the final answer.

    Those `listed` come from outside the search, and take the place of any that it finds with the same id.
    """
    found: dict[str, Explanation] = {}
    steps = list(_steps_to_explain(task, checked))
    for before, after, weight in steps:
        for explanation in explain(task, before, after, catalogue):
            if explanation.id not in found or explanation.odds * weight > found[explanation.id].odds:
                found[explanation.id] = replace(explanation, odds=explanation.odds * weight)
        if any(explanation.odds > _EXPLAINED for explanation in found.values()):
            break
    if _hides_its_steps(task, checked):
        # With no working to show where it fell, a slip can't be told from a method that we don't know.
        found = {id: one.suggested() if one.kind is Kind.SLIP else one for id, one in found.items()}
    ruling = checked.ruling
    unexplained = not listed and not any(explanation.kind is Kind.MISCONCEPTION for explanation in found.values())
    went_wrong_at_once = ruling.verdict is Verdict.INCORRECT and not any(fault.step for fault in checked.faults)
    if unexplained and went_wrong_at_once and checked.answer is not None and not ruling.right_value:
        found |= {explanation.id: explanation for explanation in _from_leads(task, checked.answer, catalogue)}
    if not checked.faults and checked.answer is not None:
        shown_valid = checked.answer is checked.ending and checked.steps[-1].status is Status.VALID
        if early := stops_early(task, checked.answer, ruling.reason if ruling.right_value else None, shown_valid):
            found[early.id] = early
    said, lines = f"{response.working}\n{response.answer}", [before for before, _, _ in steps]
    heard = weighed_by_words(list(found.values()), said, task, lines, catalogue)
    return list({explanation.id: explanation for explanation in (*heard, *listed)}.values())


def _steps_to_explain(task: Task, checked: Checked) -> Iterator[tuple[Node, Node, float]]:
    """The wrong step, then the whole way from the question to the answer; each with how much it counts."""
    fault = checked.faults[0] if checked.faults else None
    asked, answer = task.subject, checked.answer
    if fault and fault.before is not None and fault.after is not None:
        if answer is not None and answer.op == "or" and fault.after in answer.args:
            yield fault.before, answer, 1.0  # Roots that are written apart came from one step.
        yield fault.before, fault.after, 1.0
    if fault and (fault.before is None or (fault.step and fault.before.symbols)):
        return  # A misread story, or algebra that was right until here, has no other explanation.
    if checked.ruling.verdict is not Verdict.INCORRECT or asked is None or answer is None or len(checked.faults) > 1:
        return
    if (
        answer.op == "rel"
        and "=" in answer.text
        and (not answer.symbols or len(answer.args) > 2 or not is_statement(task.expected or asked))
    ):
        answer = answer.args[-1]
    if not fault or (fault.before, fault.after) != (asked, answer):
        yield asked, answer, _END_TO_END if fault else 1.0


def _from_leads(task: Task, answer: Node, catalogue: Catalogue) -> list[Explanation]:
    """The misconceptions that give the answer from the first lead that has any."""
    for start, end, is_firm in leads(task, answer):
        explained = explain(task, start, end, catalogue)
        if found := [replace(one, odds=one.odds * _FROM_A_LEAD) for one in explained if one.kind is Kind.MISCONCEPTION]:
            return found if is_firm else [one.suggested() for one in found]
    return []


def _hides_its_steps(task: Task, checked: Checked) -> bool:
    """Whether all that we have is a final number, for a question that takes more than one operation."""
    subject, answer = task.subject, checked.answer
    if subject is None or answer is None or sum(map(len, checked.lines)) > 1:
        return False
    is_number_fact = subject.op != "call" and not subject.symbols and sum(not n.args for n in walk(subject)) <= 2
    return not is_number_fact and not (answer.args[1] if defined_name(answer) else answer).symbols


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
                explanation.source,
                explanation.evidence,
            )
        )
    return result


def sound(checked: Checked) -> Diagnosis:
    unchecked = any(
        step.status is not Status.VALID and lines for step, lines in zip(checked.steps, checked.lines, strict=True)
    )
    evidence = "The answer is right" + (", and no step that we could check is wrong." if checked.steps else ".")
    return Diagnosis(
        "sound", "Sound work", Kind.SOUND, 0.9 if unchecked or not checked.steps else 0.99, Source.RULE, evidence
    )
