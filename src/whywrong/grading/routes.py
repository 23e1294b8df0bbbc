"""How a script's route compares with the rubric's, and what that says of the items that are still open."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from whywrong.grading.finding import find, is_given
from whywrong.grading.results import Result
from whywrong.grading.rubrics import Basis, Decision, Item, Rubric
from whywrong.grading.sameness import same
from whywrong.grading.scripts import Line, Script
from whywrong.grading.stating import twin
from whywrong.records import Status


def shown_working(item: Item, script: Script) -> list[Result]:
    """The results on the way to an item that the script has."""
    return _shown(script, item.route)


@lru_cache(maxsize=256)
def _shown(script: Script, route: tuple[Result, ...]) -> list[Result]:
    return [result for result in route if find(script, result, anywhere=False)]


@lru_cache(maxsize=16)
def _own_lines(script: Script) -> list[Line]:
    """The steps with maths that is in neither the question nor the rubric's items."""

    def is_own(line: Line) -> bool:
        fresh = line.unread or any(not (r.passing or is_given(script.known.given, r)) for r in line.results)
        alone = replace(script, lines=(line,), every_line=(line,))
        return fresh and not any(find(alone, result) for result in script.known.expected)

    return [line for line in script.lines if script.step(line.index) and is_own(line)]


def another_route(item: Item, script: Script) -> Line | None:
    """The first line of the student's own that may be progress, before any that is wrong."""
    wrong = script.first_wrong
    if wrong is not None and script.task.understood and any(twin(script, result, wrong) for result in item.results):
        return None  # It took this very step, with other numbers.
    for line in _own_lines(script):
        if wrong is not None and line.index >= wrong:
            return line if line.index == wrong and _opens_rightly(line, item, script) else None
        if _is_bare_rival(line, item):
            continue
        # True arithmetic in a word problem may be the wrong sum. A valid line of algebra is a step on the way.
        if line.status is Status.UNCHECKED or script.task.understood:
            return line
    return None


def _is_bare_rival(line: Line, item: Item) -> bool:
    """Whether it only gives another number for the item's own quantity, which is a wrong result and no route."""
    if line.unread or len(line.results) != 1:
        return False
    (result,) = line.results
    is_namesake = any(wanted.name and wanted.label == result.label for wanted in item.results)
    return is_namesake and not result.earlier and not result.value.symbols


def _opens_rightly(line: Line, item: Item, script: Script) -> bool:
    """Whether a wrong line first has the item's value in a form of its own, as 16/24 + 6/24 = 22/48 does."""
    openings = [Result(result.earlier[0]) for result in line.results if result.earlier]
    own = [opening.value for opening in openings if not is_given(script.known.given, opening)]
    wanted = [result.value for result in item.results]
    return any(opening.op == value.op and same(opening, value) for opening in own for value in wanted)


def is_vouched_for(script: Script, step: int | None) -> bool:
    """Whether the route to a step is valid: we checked every line of the student's own, but for one that sets it up."""
    unchecked = [line for line in _own_lines(script) if line.status is Status.UNCHECKED]
    return sum(step is None or line.index < step - 1 for line in unchecked) <= 1


def is_unsupported(item: Item, script: Script, step: int | None) -> bool:
    """Whether a result that takes several steps stands with none of them, and with no valid route of its own."""
    if len(item.working) < 2 or shown_working(item, script):
        return False
    in_its_part = step is None or any(line.index == step - 1 for line in script.lines)
    return not (in_its_part and is_vouched_for(script, step))


def estimated(rubric: Rubric, script: Script, decisions: Mapping[str, Decision]) -> dict[str, Decision]:
    """With each open credit estimated by the share of its part's results that the script has.

    A result that is there by a route we can't check lies midway between that share and the whole.
    """
    open = [item for item in rubric.items if decisions[item.id].applies is None and item.points > 0]
    shares = {part: _share_shown(rubric, script, decisions, part) for part in {item.part for item in open}}
    result = dict(decisions)
    for item in open:
        decision, share = decisions[item.id], shares[item.part]
        result[item.id] = replace(decision, estimate=(share + 1) / 2 if decision.basis is Basis.UNPROVED else share)
    return result


def _share_shown(rubric: Rubric, script: Script, decisions: Mapping[str, Decision], part: str) -> float:
    """By Laplace's rule of succession, which gives a half where there is nothing to go on."""
    items = [item for item in rubric.items if item.part == part and item.points > 0]
    lines = script.part(part)
    checks = [bool(decisions[item.id].applies) for item in items if item.when]
    shown = sum(checks) + sum(len(shown_working(item, lines)) for item in items)
    return (shown + 1) / (len(checks) + sum(len(item.route) for item in items) + 2)
