"""What went wrong at the step where a working parts from the solution, shown by the one change that mends it."""

from collections.abc import Iterator

from flint import fmpq

from whywrong.misconceptions import Explanation
from whywrong.misconceptions.stopping import STOPS_EARLY
from whywrong.stories import kinds
from whywrong.stories.comparing import Comparison, Standing
from whywrong.stories.locating import Suspect
from whywrong.stories.quantities import Origin, Quantity, ancestry, shown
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


def explain_step(comparison: Comparison, suspect: Suspect) -> Explanation | None:
    result, ending = suspect.result, comparison.ending
    gives_the_answer = suspect.step == comparison.conclusion if result is None else result is ending
    if gives_the_answer and (ending is None or _is_the_solutions(comparison, ending)):
        if early := stopped_early(comparison.solution, comparison.answer, _SOLUTION_AND_KEY):
            return early
    if result is None or not result.operands:
        return None
    inner = [part for part in result.parts if part.step == result.step and part.operands]
    found = [explanation for wrong in (result, *inner) for explanation in _mendings(comparison, wrong)]
    return max(found, key=lambda explanation: explanation.odds, default=None)


def _is_the_solutions(comparison: Comparison, quantity: Quantity) -> bool:
    """Whether it is one of the solution's quantities, and does not merely have the value of one."""
    solution = comparison.solution
    if not quantity.operands:
        return quantity.value in solution.values
    made_alike = quantity.sources in solution.waypoints.get(quantity.value, ())
    return quantity.shape in solution.shapes or (made_alike and quantity.value in solution.values)


def _mendings(comparison: Comparison, wrong: Quantity) -> Iterator[Explanation]:
    solution, used = comparison.solution, _used(comparison)
    reached = {quantity.value for quantity in comparison.work.quantities}
    for variant in variants(wrong, _spare(solution)):
        right = variant.quantity
        gives_key = right.value == comparison.needs.get(wrong)
        was_never_found = right.value in solution.values and right.value not in reached
        if (gives_key or was_never_found) and (odds := _odds(comparison, wrong, variant, used)):
            id, evidence = _described(variant, wrong, used, reached)
            if gives_key and wrong is not comparison.ending:
                evidence += f" With that put right, the rest of the working gives {solution.key}."
            yield kinds.explanation(id, odds, evidence)


def _odds(comparison: Comparison, wrong: Quantity, variant: Variant, used: set[fmpq]) -> float:
    right, edit = variant.quantity, variant.edit
    in_solution = (
        _is_the_solutions(comparison, right) if right in wrong.parts else right.shape in comparison.solution.shapes
    )
    if right.value != comparison.needs.get(wrong):
        return (_SOLUTION_ALONE if edit in (Edit.OPERATION, Edit.SWAP) else _ONE_OF_MANY) * in_solution
    if comparison.standings[wrong] is Standing.SHARED and edit is not Edit.LONGER:
        return _ONE_OF_MANY
    if in_solution:
        return _SOLUTION_AND_KEY
    # There are many ways to bring a number in, so one of them may reach the key by chance.
    keeps_a_stray = any(comparison.standings.get(part) is Standing.STRAY for part in ancestry(right)[:-1])
    is_telling = edit in (Edit.OPERATION, Edit.SHORTER) or _is_unused(variant.subject, used)
    return _KEY_ALONE if is_telling and not keeps_a_stray else _ONE_OF_MANY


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
    elif wrong in right.parts:
        missing, evidence = right, f"The student has {wrong.calculation}, but does not go on to {right.calculation}."
    else:
        missing, evidence = right, instead
    if unused := next((part for part in missing.parts if _is_unused(part, used)), None):
        return kinds.UNUSED_QUANTITY, f"The question's {unused} is never used. {evidence}"
    return kinds.MISSING_STEP, evidence


def _is_unused(quantity: Quantity | None, used: set[fmpq]) -> bool:
    return quantity is not None and quantity.origin is Origin.GIVEN and quantity.value not in used


def divergence(comparison: Comparison, suspect: Suspect) -> str | None:
    """How a step differs from the solution, where no single change mends it. None if we can't show that it does."""
    result, solution = suspect.result, comparison.solution
    if result is not None:
        has = (
            f"It leads to {result.text}, and so to {result}"
            if result.origin is Origin.SOLVED
            else f"The student has {result.calculation}"
        )
        is_stray, need = comparison.standings[result] is Standing.STRAY, comparison.needs.get(result)
        if (meant := comparison.meanings.get(result)) and (is_stray or need is not None):
            return f"{has}, but for what these words describe the solution has {meant.calculation}."
        if need in solution.values and result is not comparison.ending:
            return f"{has}, but the rest of the working needs {shown(need)} here to reach the answer."
        if is_stray:
            return f"{has}, which is not in the solution, nor on any other way to its answer that we can find."
    if suspect.step == comparison.conclusion or (result is not None and result is comparison.ending):
        return (
            f"It gives {shown(comparison.answer)} as the answer, but the solution ends with {solution.key.calculation}."
        )
    return None
