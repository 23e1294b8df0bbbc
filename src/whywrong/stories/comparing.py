"""A student's graph laid beside the solution's: how each of their quantities stands to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from flint import fmpq

from whywrong.steps import Checked
from whywrong.stories.givens import numbers_in
from whywrong.stories.graphs import Graph
from whywrong.stories.quantities import Origin, Quantity, ancestry
from whywrong.stories.repairs import needed
from whywrong.stories.solutions import Solution
from whywrong.stories.wording import Claim, claim_of, likeness

_ALIKE = 0.2
"""The least likeness at which two lines may be about the same quantity."""


class Standing(Enum):
    SHARED = auto()
    """The solution has the same calculation."""
    SAME_VALUE = auto()
    """The solution has the same number, reached another way."""
    ON_ROUTE = auto()
    """Another route to the key passes through it."""
    STRAY = auto()


@dataclass(frozen=True, slots=True)
class Comparison:
    solution: Solution
    work: Graph
    conclusion: int
    """The last step that says in words what the answer is, or else the last that works something out."""
    answer: fmpq
    ending: Quantity | None
    """The quantity that the student gives as the answer, where it is in the working."""
    standings: dict[Quantity, Standing]
    needs: dict[Quantity, fmpq]
    """What each quantity behind the answer would have to be for the rest of the working to give the key."""
    borne_out: frozenset[Quantity]
    """The quantities that the student went on to make one of the solution's from."""
    meanings: dict[Quantity, Quantity]
    """For a result whose words describe a quantity of the solution that the student never found, that quantity."""


def compare_graphs(solution: Solution, work: Graph, checked: Checked, answer: fmpq) -> Comparison:
    claims = [claim_of(step.text) for step in checked.steps]
    ending = work.known.get(answer)
    chain = ancestry(ending) if ending else []
    in_hundredths = ending is not None and answer != 0 and answer == ending.value * 100
    target = solution.key.value * solution.scale / (100 if in_hundredths else 1)
    standings = {quantity: _standing(quantity, solution) for quantity in work.quantities}
    needs = {
        quantity: value
        for quantity in chain
        if quantity in standings and (value := needed(chain, quantity, target)) is not None
    }
    borne_out: set[Quantity] = set()
    for quantity in reversed(work.quantities):
        if quantity in borne_out or standings[quantity] in (Standing.SHARED, Standing.SAME_VALUE):
            borne_out.update(quantity.parts)
    conclusion = _conclusion(work, checked, claims, answer)
    meanings = _meanings(solution, work, claims)
    return Comparison(solution, work, conclusion, answer, ending, standings, needs, frozenset(borne_out), meanings)


def _conclusion(work: Graph, checked: Checked, claims: Sequence[Claim], answer: fmpq) -> int:
    last_worked = max((result.step for result in work.worked), default=0)
    for step in reversed(range(last_worked, len(claims))):
        if claims[step] and any(value == answer for tree in checked.lines[step] for _, value in numbers_in(tree)):
            return step
    return last_worked


def _standing(quantity: Quantity, solution: Solution) -> Standing:
    if quantity.shape in solution.shapes:
        return Standing.SHARED
    value = quantity.value
    if value in quantity.numbers and fmpq(1) in quantity.numbers:
        return Standing.SAME_VALUE
    has_percentage = any(given.origin is Origin.IMPLIED and given.value == 100 for given in solution.givens)
    values = (value, value * 100, value / 100) if has_percentage else (value,)
    if not solution.values.isdisjoint(values) or (not quantity.operands and value in solution.graph.known):
        return Standing.SAME_VALUE
    ways = [sources for scaled in values for sources in solution.waypoints.get(abs(scaled), ())]
    if quantity.operands:
        return Standing.ON_ROUTE if quantity.sources in ways else Standing.STRAY
    restates_a_given = any(
        given.value in (1 - value, value - 1) or given.value * value == 1 for given in solution.givens
    )
    return Standing.ON_ROUTE if ways or restates_a_given else Standing.STRAY


def _meanings(solution: Solution, work: Graph, claims: Sequence[Claim]) -> dict[Quantity, Quantity]:
    """Pair a step with a line of the solution where each is the other's closest in wording."""
    found = {quantity.value for quantity in work.quantities}
    theirs = {result.step: result for result in solution.graph.results if result.operands}
    ours = {result.step: result for result in work.worked}
    if not theirs or not ours:
        return {}
    table = likeness([claims[step] for step in ours], [solution.claims[step] for step in theirs])
    closest = [max(column) for column in zip(*table, strict=True)]
    meanings = {}
    for result, row in zip(ours.values(), table, strict=True):
        best, column, meant = max(zip(row, closest, theirs.values(), strict=True), key=lambda entry: entry[0])
        if _ALIKE < best == column and meant.value not in found:
            meanings[result] = meant
    return meanings
