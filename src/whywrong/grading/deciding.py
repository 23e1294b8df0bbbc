"""Which items of a rubric apply to a script. Points play no part in it, so changing them changes no decision."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from whywrong.grading.routes import another_route, estimated, is_unsupported, is_vouched_for, shown_working
from whywrong.grading.rubrics import Basis, Check, Decision, Item, Rubric
from whywrong.grading.scripts import Script
from whywrong.grading.stating import twin
from whywrong.maths.limits import MathsError, NeedsExtra, budget, needs_extra
from whywrong.records import Source, Verdict

Decisions = dict[str, Decision]
"""By item id."""

_PLAIN_LANGUAGE = "It has no check, so a person must decide."
_IMPLIED = "A later result implies it. "
_UNPROVED = "The script skips it and has a later result, by a route that we can't check."
_SKIPPED = "The script skips it, and has a later result that follows from its own error."
_BUT = " But a later result is right."


def checked(rubric: Rubric, script: Script) -> Decisions:
    """Each item by its own checks, and by the later results that imply it. Raises OutOfWork."""
    marking = script.marking
    if marking.verdict is Verdict.BLANK:
        # No credit is earned. What a blank loses is not the sum of the mistakes that it didn't make.
        blank = "Nothing was attempted."
        return {item.id: Decision(False if item.points > 0 else None, blank) for item in rubric.items}
    if not script.lines:
        return {item.id: Decision(None, marking.reason or "It can't be read.") for item in rubric.items}
    with budget():
        own = {item.id: _by_checks(item, script.part(item.part)) for item in rubric.items}
        return estimated(rubric, script, implied(rubric, script, own))


def _by_checks(item: Item, script: Script) -> Decision:
    if not item.when and not item.unless:
        skipped = item.points > 0 and not script.attempted
        return Decision(False, "This part was not attempted.") if skipped else Decision(None, _PLAIN_LANGUAGE)
    decisions = []
    if item.when:
        decisions.append(_all_met(item.when, item, script))
    if item.unless:
        met = _all_met(item.unless, item, script)
        decisions.append(replace(met, applies=None if met.applies is None else not met.applies, basis=Basis.PLAIN))
    decision = _all_of(decisions)
    if decision.applies and is_unsupported(item, script, decision.step):
        reason = f"{decision.reason} But it has none of the working, and no other route that we can check."
        return replace(decision, applies=None, reason=reason, basis=Basis.UNPROVED)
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
        decision = check.run(script)
    except MathsError as error:
        return Decision(None, f"It can't be checked: {error}.")
    if needs_extra(decision.reason):
        raise NeedsExtra
    doubt = script.response.doubt
    return Decision(None, doubt, decision.step) if doubt and not decision.applies else decision


def _all_of(decisions: Sequence[Decision]) -> Decision:
    """False if any is, else open if any is."""
    return min(decisions, key=lambda decision: (False, None, True).index(decision.applies))


def _with_other_routes(item: Item, script: Script, unmet: Decision) -> Decision:
    """Open an item whose own result is missing, where the script may have earned some of it in another way."""
    if shown := shown_working(item, script):
        return replace(unmet, applies=None, reason=f"{unmet.reason} It has {shown[-1]}, which may earn part marks.")
    if (item.implied_by or item.working) and (line := another_route(item, script)):
        reason = f"{unmet.reason} Line {line.index + 1} may be on another route."
        return replace(unmet, applies=None, reason=reason, step=script.step(line.index))
    return unmet


def implied(rubric: Rubric, script: Script, decisions: Mapping[str, Decision]) -> Decisions:
    """With each item earned that a later result implies, provided that a valid route leads to that result."""
    items = {item.id: item for item in rubric.items}
    result = dict(decisions)
    for id in TopologicalSorter({item.id: item.implied_by for item in rubric.items}).static_order():
        if items[id].implied_by and not result[id].applies and not _is_missing_answer(items[id], script):
            later = [result[other] for other in items[id].implied_by]
            part = script.part(items[id].part)
            result[id] = _by_later_results(result[id], later, part)
            if result[id].applies is False and _is_skipped_in_following_through(items[id], later, part):
                result[id] = replace(result[id], applies=None, reason=_SKIPPED)
    return result


def _is_missing_answer(item: Item, script: Script) -> bool:
    """Finding y does not stand for finding x, where the question asks for both."""
    asked = any(result.name and result.name.text in script.task.unknowns for result in item.results)
    return asked and script.marking.verdict is not Verdict.CORRECT


def _is_skipped_in_following_through(item: Item, later: Sequence[Decision], script: Script) -> bool:
    """Whether the script goes from its error straight to a later result. The error may or may not be this step."""
    carried = any(decision.applies and decision.basis is Basis.CARRIED for decision in later)
    if not carried or not item.follow_through or script.first_wrong is None:
        return False
    is_attempted = any(twin(script, result, script.first_wrong) for result in item.results)
    return not is_attempted


def _by_later_results(own: Decision, later: Sequence[Decision], script: Script) -> Decision:
    wrong = script.first_wrong
    clean = [d for d in later if d.basis is not Basis.CARRIED and (wrong is None or 0 < (d.step or 0) <= wrong)]
    reached = next((decision for decision in clean if decision.applies), None)
    pending = next((decision for decision in clean if decision.applies is None), None)
    if reached and own.basis is Basis.CONTRADICTED:
        return replace(own, applies=None, reason=own.reason.removesuffix(_BUT) + _BUT)
    if reached and (reached.source is not Source.RULE or script.solved or is_vouched_for(script, reached.step)):
        return replace(reached, reason=_IMPLIED + reached.reason.removeprefix(_IMPLIED))
    if reached or (pending and pending.basis is Basis.UNPROVED and own.basis is not Basis.CONTRADICTED):
        return replace(own, applies=None, reason=_UNPROVED, basis=Basis.UNPROVED)
    if pending and own.applies is False:
        return replace(own, applies=None, reason=f"{own.reason} A later result, still open, would imply it.")
    return own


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
