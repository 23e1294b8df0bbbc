"""What went wrong at the step where a working parts from the solution, shown by the one change that mends it."""

from collections.abc import Iterator

from flint import fmpq

from whywrong.misconceptions import Explanation
from whywrong.misconceptions.stopping import STOPS_EARLY
from whywrong.stories import kinds
from whywrong.stories.comparing import Comparison, Standing
from whywrong.stories.quantities import Origin, Quantity, shown
from whywrong.stories.solutions import Solution
from whywrong.stories.variants import Edit, Variant, variants

_MAX_SPARE = 24
# The odds that a change is the true one, by what bears it out.
_SOLUTION_AND_KEY, _KEY_ALONE, _SOLUTION_ALONE, _ONE_OF_MANY = 6.0, 3.0, 1.5, 0.6


def stopped_early(solution: Solution, answer: fmpq, odds: float) -> Explanation | None:
    """Where the answer is a quantity that the solution works out and then goes on from."""
    for quantity in solution.chain:
        if any(part.value == answer and part.origin not in (Origin.GIVEN, Origin.IMPLIED) for part in quantity.parts):
            evidence = f"{shown(answer)} is only part of the way: the next step is {quantity.calculation}."
            return kinds.explanation(STOPS_EARLY, odds, evidence)
    return None


def explain_parting(comparison: Comparison, result: Quantity | None) -> Explanation | None:
    """`result` is what the step works out, if anything."""
    ending = comparison.ending
    is_right_so_far = ending is None or comparison.standings.get(ending) in (Standing.SHARED, Standing.SAME_VALUE)
    if is_right_so_far and result in (None, ending):
        if early := stopped_early(comparison.solution, comparison.answer, _SOLUTION_AND_KEY):
            return early
    if result is None:
        return None
    inner = [part for part in result.parts if part.step == result.step and part.operands]
    found = [explanation for wrong in (result, *inner) for explanation in _mendings(comparison, wrong)]
    return max(found, key=lambda explanation: explanation.odds, default=None)


def _mendings(comparison: Comparison, wrong: Quantity) -> Iterator[Explanation]:
    solution = comparison.solution
    used = _used(comparison)
    reached = {quantity.value for quantity in comparison.work.quantities}
    for variant in variants(wrong, _spare(solution)):
        right, subject = variant.quantity, variant.subject
        gives_key = right.value == comparison.needs.get(wrong)
        if not gives_key and (right.value in reached or right.value not in solution.values):
            continue
        in_solution = right.shape in solution.shapes or (right in wrong.parts and right.value in solution.values)
        if gives_key:
            # There are many ways to bring a number in, so one of them may reach the key by chance.
            is_telling = variant.edit in (Edit.OPERATION, Edit.SHORTER) or _is_unused(subject, used)
            odds = _SOLUTION_AND_KEY if in_solution else _KEY_ALONE if is_telling else _ONE_OF_MANY
        elif in_solution:
            odds = _SOLUTION_ALONE if variant.edit in (Edit.OPERATION, Edit.SWAP) else _ONE_OF_MANY
        else:
            continue
        id, evidence = _described(variant, wrong, used, reached)
        if gives_key and right.value != solution.key.value:
            evidence += f" With that put right, the rest of the working gives {solution.key}."
        yield kinds.explanation(id, odds, evidence)


def _used(comparison: Comparison) -> set[fmpq]:
    """The given numbers that the student calculates with, in any form."""
    calculations = [quantity for quantity in comparison.work.quantities if quantity.operands]
    values = {(part.stands_for or part).value for quantity in calculations for part in quantity.parts}
    sources = frozenset().union(*(quantity.sources for quantity in calculations))
    return values | {given.value for given in comparison.solution.givens if given.sources & sources}


def _spare(solution: Solution) -> list[Quantity]:
    """The numbers that the solution calculates with, each value once."""
    parts = {part.value: part for quantity in solution.graph.quantities for part in quantity.parts}
    return list(parts.values())[:_MAX_SPARE]


def _described(variant: Variant, wrong: Quantity, used: set[fmpq], reached: set[fmpq]) -> tuple[str, str]:
    right, subject = variant.quantity, variant.subject
    instead = f"The student has {wrong.calculation}, where {right.calculation} is needed."
    if variant.edit is Edit.OPERATION:
        return kinds.confusion(right, wrong), instead
    if variant.edit is Edit.SHORTER and right in wrong.parts:
        return kinds.EXTRA_STEP, f"{right} is already what is needed, but the student goes on to {wrong.calculation}."
    if variant.edit is Edit.SHORTER:
        return kinds.EXTRA_STEP, f"{subject} does not belong. {instead}"
    assert subject is not None
    if variant.edit is Edit.SWAP:
        # What was replaced may itself be one step short of what is needed.
        if subject.value in reached or not (wrong.numbers - right.numbers) & subject.numbers:
            return kinds.WRONG_QUANTITY, instead
        missing, evidence = subject, f"The step {subject.calculation} is missing. {instead}"
    else:
        missing, evidence = right, f"The student stops at {wrong.calculation}, where {right.calculation} is needed."
    if unused := next((part for part in missing.parts if _is_unused(part, used)), None):
        return kinds.UNUSED_QUANTITY, f"The question's {unused} is never used. {evidence}"
    return kinds.MISSING_STEP, evidence


def _is_unused(quantity: Quantity | None, used: set[fmpq]) -> bool:
    return quantity is not None and quantity.origin is Origin.GIVEN and quantity.value not in used


def divergence(comparison: Comparison, result: Quantity | None) -> str | None:
    """How a result differs from the solution, where no single change mends it. None if it does not differ."""
    if result is None:
        return None
    if meant := comparison.meanings.get(result):
        return f"The student has {result.calculation} for what the solution works out as {meant.calculation}."
    if (need := comparison.needs.get(result)) in comparison.solution.values and result is not comparison.ending:
        return f"The rest of the working would reach the answer from {shown(need)}, but this gives {result}."
    if comparison.standings[result] is Standing.STRAY:
        return f"{result.calculation} is not in the solution, nor on another way to its answer that we can find."
    if result is comparison.ending:
        return f"It ends at {result}, but the solution ends with {comparison.solution.key.calculation}."
    if comparison.standings[result] is Standing.ON_ROUTE:
        return f"The working leaves the solution at {result.calculation}, and does not reach its answer."
    return None
