"""The step at which a working with a wrong answer most likely first went wrong.

Each step gets the odds that it is wrong, given that all before it are right. Its chance of being the first wrong
step is that, times the chance of getting so far. The weights are logarithms of odds, set by hand.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import exp

from whywrong.steps import Checked
from whywrong.stories.comparing import Comparison, Standing
from whywrong.stories.quantities import Origin, Quantity

_STANDING = {Standing.SHARED: -2.0, Standing.SAME_VALUE: -1.2, Standing.ON_ROUTE: 0.2, Standing.STRAY: 0.8}
_A_FAIR_ROUTE = -1.0
_WORKS_NOTHING_OUT = -1.8
_SETS_UP_A_STRAY_EQUATION = 0.0
_PROVED_FALSE = 3.0

_MERELY_STATED = -0.5
_SAME_NUMBERS_COMBINED_OTHERWISE = 1.2
_OPERAND_WAS_ENOUGH = 1.3
_STANDS_IN_FOR_ANOTHER = 1.0
_DESCRIBED_AS_ANOTHER = 1.2
_DESCRIBED_AS_WHAT_IS_NEEDED = 0.8
_BORNE_OUT = -0.5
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


def suspects(comparison: Comparison, checked: Checked) -> list[Suspect]:
    """The steps as far as the first proved fault, likeliest first."""
    found, all_right = [], 1.0
    for step, (result, weight) in enumerate(_weighed_steps(comparison, checked)):
        hazard = 1 / (1 + exp(-weight))
        found.append(Suspect(step, result, all_right * hazard))
        all_right *= 1 - hazard
    found.sort(key=lambda suspect: -suspect.chance)
    # The answer is wrong, so some step is.
    return [replace(suspect, chance=suspect.chance / (1 - all_right)) for suspect in found]


def _weighed_steps(comparison: Comparison, checked: Checked) -> Iterator[tuple[Quantity | None, float]]:
    results = defaultdict(list)
    for result in comparison.work.results:
        results[result.step].append(result)
    to_come = len(comparison.work.worked)
    for step, trees in enumerate(checked.lines):
        if checked.faults and step == checked.faults[0].step:
            yield None, _PROVED_FALSE
            return
        weighed: list[tuple[Quantity | None, float]] = [(r, _weight(comparison, r)) for r in results[step]]
        if not weighed and any(tree.symbols and tree.args for tree in trees):
            weighed = [(r, _SETS_UP_A_STRAY_EQUATION) for r in results[step + 1] if _is_stray_equation(comparison, r)]
        suspect, weight = max(weighed, key=lambda pair: pair[1], default=(None, _WORKS_NOTHING_OUT))
        to_come -= sum(result.origin is not Origin.STATED for result in results[step])
        weight += _EACH_CALCULATION_TO_COME * min(to_come, _MOST_TO_COME)
        weight += _CONCLUDES * (step == comparison.conclusion) + _A_PROVED_FAULT_IS_TO_COME * bool(checked.faults)
        yield suspect, weight


def _is_stray_equation(comparison: Comparison, result: Quantity) -> bool:
    return result.origin is Origin.SOLVED and comparison.standings[result] is not Standing.SAME_VALUE


def _weight(comparison: Comparison, result: Quantity) -> float:
    solution, standing, numbers = comparison.solution, comparison.standings[result], result.numbers
    need, meant = comparison.needs.get(result), comparison.meanings.get(result)
    in_the_numbers = (
        _SAME_NUMBERS_COMBINED_OTHERWISE * (result.value not in solution.values and solution.combines(numbers))
        + _OPERAND_WAS_ENOUGH * (need in numbers)
        + _STANDS_IN_FOR_ANOTHER * (need in solution.values and result is not comparison.ending)
        + _GOES_ON_FROM_THE_KEY * (solution.key.value in numbers)
    )
    in_the_words = (
        0.0 if meant is None else _DESCRIBED_AS_ANOTHER + _DESCRIBED_AS_WHAT_IS_NEEDED * (meant.value == need)
    )
    is_a_fair_route = standing is Standing.ON_ROUTE and not in_the_numbers and result is not comparison.ending
    return (
        (_A_FAIR_ROUTE if is_a_fair_route else _STANDING[standing])
        + in_the_numbers
        + in_the_words
        + _MERELY_STATED * (result.origin is Origin.STATED)
        + _BORNE_OUT * (result in comparison.borne_out)
    )
