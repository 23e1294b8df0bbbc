"""The step at which a working with a wrong answer most likely first went wrong.

Each step gets the odds that it is wrong, given that all before it are right. Its chance of being the first wrong
step is that, times the chance of getting so far. The weights are logarithms of odds, set by hand.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp

from whywrong.steps import Checked
from whywrong.stories.comparing import Comparison, Standing
from whywrong.stories.givens import numbers_in
from whywrong.stories.quantities import Origin, Quantity

_STANDING = {Standing.SHARED: -2.0, Standing.SAME_VALUE: -1.2, Standing.ON_ROUTE: 0.0, Standing.STRAY: 0.8}
_WORKS_NOTHING_OUT = -2.0
_SETS_UP_A_STRAY_EQUATION = -0.8
_PROVED_FALSE = 3.0

_MERELY_STATED = -0.5
_SAME_NUMBERS_COMBINED_OTHERWISE = 1.2
_OPERAND_WAS_ENOUGH = 1.3
_STANDS_IN_FOR_ANOTHER = 1.0
_DESCRIBED_AS_ANOTHER = 0.8
_BOTH_OF_THOSE = 0.8
_BORNE_OUT = -0.8
_GOES_ON_FROM_THE_KEY = 0.7

_CONCLUDES = 1.2
_EACH_CALCULATION_TO_COME = -0.3
_MOST_TO_COME = 4
_A_PROVED_FAULT_IS_TO_COME = -0.9


@dataclass(frozen=True, slots=True)
class Suspect:
    step: int
    result: Quantity | None
    """What the step works out that parts from the solution, if anything."""
    chance: float
    """That it is the first wrong step."""


def first_wrong(comparison: Comparison, checked: Checked) -> Suspect:
    """Nothing after a proved fault is looked at."""
    suspects, all_right = [], 1.0
    for step, (result, weight) in enumerate(_weighed_steps(comparison, checked)):
        hazard = 1 / (1 + exp(-weight))
        suspects.append(Suspect(step, result, all_right * hazard))
        all_right *= 1 - hazard
    best = max(suspects, key=lambda suspect: suspect.chance)
    # The answer is wrong, so some step is.
    return Suspect(best.step, best.result, best.chance / (1 - all_right))


def _weighed_steps(comparison: Comparison, checked: Checked) -> Iterator[tuple[Quantity | None, float]]:
    results = defaultdict(list)
    for result in comparison.work.results:
        results[result.step].append(result)
    worked = [result for result in comparison.work.results if result.origin is not Origin.STATED]
    conclusion = _conclusion(comparison, checked, worked[-1].step if worked else 0)
    strays = [
        r.step for r in worked if r.origin is Origin.SOLVED and comparison.standings[r] is not Standing.SAME_VALUE
    ]
    to_come = len(worked)
    for step, trees in enumerate(checked.lines):
        if checked.faults and step == checked.faults[0].step:
            yield None, _PROVED_FALSE
            return
        sets_up = bool(strays) and step < strays[-1] and any(tree.symbols and tree.args for tree in trees)
        weighed = [(result, _weight(comparison, result)) for result in results[step]]
        idle = None, _SETS_UP_A_STRAY_EQUATION if sets_up else _WORKS_NOTHING_OUT
        suspect, weight = max(weighed, key=lambda pair: pair[1]) if weighed else idle
        to_come -= sum(result.origin is not Origin.STATED for result in results[step])
        weight += _EACH_CALCULATION_TO_COME * min(to_come, _MOST_TO_COME)
        yield suspect, weight + _CONCLUDES * (step == conclusion) + _A_PROVED_FAULT_IS_TO_COME * bool(checked.faults)


def _conclusion(comparison: Comparison, checked: Checked, last_worked: int) -> int:
    """The last step that says in words what the answer is, or else the last that works something out."""
    for step in reversed(range(last_worked, len(checked.lines))):
        numbers = [value for tree in checked.lines[step] for _, value in numbers_in(tree)]
        if comparison.claims[step] and comparison.answer in numbers:
            return step
    return last_worked


def _weight(comparison: Comparison, result: Quantity) -> float:
    solution = comparison.solution
    need, meant = comparison.needs.get(result), comparison.meanings.get(result)
    rivals: Sequence[Quantity] = () if result.value in solution.values else solution.graph.quantities
    numbers = result.numbers
    signs = (
        (_MERELY_STATED, result.origin is Origin.STATED),
        (_SAME_NUMBERS_COMBINED_OTHERWISE, bool(numbers) and any(rival.numbers == numbers for rival in rivals)),
        (_OPERAND_WAS_ENOUGH, need in numbers),
        (_STANDS_IN_FOR_ANOTHER, need in solution.values and result is not comparison.ending),
        (_DESCRIBED_AS_ANOTHER, meant is not None),
        (_BOTH_OF_THOSE, meant is not None and meant.value == need),
        (_BORNE_OUT, result in comparison.borne_out),
        (_GOES_ON_FROM_THE_KEY, solution.key.value in numbers),
    )
    return _STANDING[comparison.standings[result]] + sum(weight for weight, holds in signs if holds)
