"""A question and its lines: the ruling on the answer, and the judgement of each line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from whywrong.maths.limits import MathsError, NeedsExtra, OutOfWork, budget
from whywrong.records import Status
from whywrong.subjects.chains import judge_chains
from whywrong.subjects.outcomes import Judgement, Outcome
from whywrong.subjects.pages import Page, Setting, page_of
from whywrong.subjects.recognising import Problem
from whywrong.subjects.reduction import judge_reduction
from whywrong.subjects.running import WORK, other_readings

_UNCHECKED = Judgement(Status.UNCHECKED, "It makes no claim that we can check.")
_SEVERITY = {Status.VALID: 0, Status.UNCHECKED: 1, Status.WRONG: 2}
_BEYOND_SCHOOL = re.compile(r"\\lim|\\sum|δ|\\delta|\bR_?\{?\d|[~∼]\s*\\begin|\\sim")


def ruling(problem: Problem, lines: Sequence[str]) -> Outcome | None:
    """A wrong part outranks an undecided one, which outranks the right ones."""
    outcomes = [check(lines) for check in problem.checks]
    return min(outcomes, key=lambda outcome: (False, None, True).index(outcome.met), default=None)


def _found(problem: Problem, page: Page) -> Iterator[tuple[int, Judgement]]:
    if problem.setting and problem.setting.grids:
        yield from judge_reduction(page, problem.matrix)
    yield from judge_chains(page, problem.givens)


def _by_line(problem: Problem, page: Page) -> dict[int, Judgement]:
    judgements: dict[int, Judgement] = {}
    for step, judgement in _found(problem, page):
        if step not in judgements or _SEVERITY[judgement.status] > _SEVERITY[judgements[step].status]:
            judgements[step] = judgement
    return judgements


def _decided(problem: Problem, setting: Setting, lines: Sequence[str]) -> dict[int, Judgement]:
    judgements = _by_line(problem, page_of(tuple(lines), setting))
    wrong = [step for step, judgement in judgements.items() if judgement.status is Status.WRONG]
    for choice, page in other_readings(lines, setting) if wrong else ():
        other = _by_line(problem, page)
        for step in wrong:
            if other.get(step, _UNCHECKED).status is Status.VALID:
                judgements[step] = Judgement(Status.UNCHECKED, f"It is right only if {choice}.")
    return judgements


@contextmanager
def _as_far_as_we_can() -> Iterator[None]:
    """Give up quietly on work that is past us, but not on work that an extra would check."""
    try:
        with budget(WORK):
            yield
    except NeedsExtra:
        raise
    except (MathsError, OutOfWork):
        pass


def judgements(problem: Problem, lines: Sequence[str]) -> dict[int, Judgement]:
    decided: dict[int, Judgement] = {}
    with _as_far_as_we_can():
        if problem.setting is not None:
            decided = _decided(problem, problem.setting, lines)
    if problem.exclusive:
        return dict.fromkeys(range(len(lines)), _UNCHECKED) | decided
    return {step: judgement for step, judgement in decided.items() if judgement.status is not Status.UNCHECKED}


def judgements_unprompted(lines: Sequence[str]) -> dict[int, Judgement]:
    """For working whose question tells us nothing: only the lines in notation that is beyond school."""
    setting = Setting(grids=any(re.search(r"\[|matrix|array", line) for line in lines))
    with _as_far_as_we_can():
        page = page_of(tuple(lines), setting)
        ours = {step for step, line in enumerate(page.lines) if _BEYOND_SCHOOL.search(line.text)}
        ours |= {step for chain in page.chains if ours.intersection(chain.steps) for step in chain.steps}
        reduced = {step for step, _ in judge_reduction(page, None)} if setting.grids else set()
        decided = _decided(Problem(setting=setting), setting, lines)
        return {step: decided.get(step, _UNCHECKED) for step in ours | reduced if step in decided or "δ" in lines[step]}
    return {}
