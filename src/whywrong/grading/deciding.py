"""Which items of a rubric apply to a script. Points play no part in it, so changing them changes no decision."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from whywrong.grading.rubrics import Check, Decision, Item, Rubric
from whywrong.grading.scripts import Line, Script
from whywrong.grading.stating import find, is_given
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.records import Status, Verdict

Decisions = dict[str, Decision]
"""By item id."""

_PLAIN_LANGUAGE = "It has no check, so a person must decide."


def checked(rubric: Rubric, script: Script) -> Decisions:
    """Each item by its own checks, and by the later results that imply it."""
    marking = script.marking
    if marking.verdict is Verdict.BLANK:
        # No credit is earned. What a blank loses is not the sum of the mistakes that it didn't make.
        blank = "Nothing was attempted."
        return {item.id: Decision(False if item.points > 0 else None, blank) for item in rubric.items}
    if not script.lines:
        return {item.id: Decision(None, marking.reason or "It can't be read.") for item in rubric.items}
    return implied(rubric, script, {item.id: _by_checks(item, script.part(item.part)) for item in rubric.items})


def _by_checks(item: Item, script: Script) -> Decision:
    if not item.when and not item.unless:
        return Decision(None, _PLAIN_LANGUAGE)
    decisions = []
    if item.when:
        decisions.append(_all_met(item.when, item, script))
    if item.unless:
        met = _all_met(item.unless, item, script)
        opposite = None if met.applies is None else not met.applies
        decisions.append(replace(met, applies=opposite, estimate=1 - met.estimate))
    decision = _all_of(decisions)
    return _with_other_routes(item, script, decision) if decision.applies is False else decision


def _all_met(checks: Sequence[Check], item: Item, script: Script) -> Decision:
    decisions = []
    for check in checks:
        decision = _run(check, script)
        if not decision.applies and item.follow_through and (check.results or check.kind == "answer"):
            carried = _run(item.follow_through, script)
            decision = decision if carried.applies is False else carried
        decisions.append(decision)
    return _all_of(decisions)


def _run(check: Check, script: Script) -> Decision:
    try:
        with budget():
            decision = check.run(script)
    except (MathsError, OutOfWork) as error:
        return Decision(None, f"It can't be checked: {error}.")
    doubt = script.response.doubt
    return Decision(None, doubt, decision.step) if doubt and not decision.applies else decision


def _all_of(decisions: Sequence[Decision]) -> Decision:
    """False if any is, else open if any is."""
    return min(decisions, key=lambda decision: (False, None, True).index(decision.applies))


def _with_other_routes(item: Item, script: Script, unmet: Decision) -> Decision:
    """Open an item whose own result is missing, where the script may have earned some of it in another way."""
    shown = [check for check in item.working if any(find(script, result) for result in check.results)]
    if shown:
        share = (len(shown) + 1) / (len(item.working) + 2)
        reason = f"{unmet.reason} It has {shown[-1].specification}, which may earn part of the marks."
        return Decision(None, reason, unmet.step, estimate=share)
    if (item.implied_by or item.working) and (line := _another_route(script)):
        reason = f"{unmet.reason} Line {line.index + 1} may be another route to it."
        return Decision(None, reason, script.step(line.index), estimate=1 / (len(item.working) + 2))
    return unmet


def _another_route(script: Script) -> Line | None:
    """The first line, before any that is wrong, that is in neither the question nor the rubric and may be progress."""
    for line in script.lines:
        if line.status is Status.WRONG:
            break
        alone = replace(script, lines=(line,), every_line=(line,))
        fresh = line.unread or any(not is_given(script.given, result) for result in line.results)
        # True arithmetic in a word problem may be the wrong sum. A valid line of algebra is a step on the way.
        promising = line.status is Status.UNCHECKED or script.task.understood
        if fresh and promising and script.step(line.index) and not any(find(alone, r) for r in script.expected):
            return line
    return None


def implied(rubric: Rubric, script: Script, decisions: Mapping[str, Decision]) -> Decisions:
    """With each item earned that a later result implies, provided that no wrong step leads to that result."""
    items = {item.id: item for item in rubric.items}
    result = dict(decisions)
    for id in TopologicalSorter({item.id: item.implied_by for item in rubric.items}).static_order():
        later = [result[other] for other in items[id].implied_by]
        if result[id].applies or not later:
            continue
        wrong = script.part(items[id].part).first_wrong
        sound = [d for d in later if wrong is None or (d.step is not None and d.step <= wrong)]
        if reached := next((decision for decision in sound if decision.applies), None):
            if not reached.reason.startswith("Follow-through"):
                result[id] = replace(reached, reason=_IMPLIED + reached.reason.removeprefix(_IMPLIED))
        elif pending := next((decision for decision in sound if decision.applies is None), None):
            own = result[id]
            reason = own.reason if own.applies is None else f"{own.reason} A later result, still open, would imply it."
            estimate = max(pending.estimate, own.estimate if own.applies is None else 0)
            result[id] = Decision(None, reason, own.step, estimate=estimate)
    return result


_IMPLIED = "A later result implies it. "


def constrained(rubric: Rubric, decisions: Mapping[str, Decision]) -> Decisions:
    """With the rubric's dependencies and groups enforced."""
    result = dict(decisions)
    for id, needs, rivals in in_order(rubric.items):
        if result[id].applies is False:
            continue
        if taken := next((other for other in rivals if result[other].applies), None):
            result[id] = Decision(False, f'Only one item of its group counts, and "{taken}" applies.')
        elif failed := next((other for other in needs if result[other].applies is False), None):
            result[id] = Decision(False, f'It needs "{failed}", which does not apply.')
        elif result[id].applies and (open := next((other for other in needs if not result[other].applies), None)):
            reason = f'{result[id].reason} But it needs "{open}", which is open.'
            result[id] = Decision(None, reason, result[id].step, estimate=result[open].estimate)
    return result


def in_order(items: Sequence[Item]) -> list[tuple[str, tuple[str, ...], list[str]]]:
    """Each id, what it needs, and the items above it in its group, after all of those. Raises CycleError."""
    needs = {item.id: item.needs for item in items}
    rivals = {
        item.id: [other.id for other in items[:position] if other.group == item.group] if item.group else []
        for position, item in enumerate(items)
    }
    order = TopologicalSorter({id: (*needs[id], *rivals[id]) for id in needs}).static_order()
    return [(id, needs[id], rivals[id]) for id in order]
