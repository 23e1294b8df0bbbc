"""The simplest calculation that makes the key from a question's numbers, where there is no worked solution."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from flint import fmpq

from whywrong.stories.quantities import Operand, Origin, Quantity, ancestry, calculated
from whywrong.stories.repairs import outcome
from whywrong.stories.variants import OPERATIONS

_NUDGE = fmpq(1, 97)


def inferred(givens: Sequence[Quantity], key: fmpq) -> Quantity | None:
    """One or two operations that use every given number. None if there is no such formula, or more than one."""
    stated = [given for given in givens if given.origin is Origin.GIVEN]
    facts = [given for given in givens if given.origin is Origin.IMPLIED]
    if any(given.value == key for given in stated):
        return None
    # Simplest first: each number once; then with a fact such as the days in a week; then with a number used twice.
    for choices in ([stated], [[*stated, fact] for fact in facts], [[*stated, again] for again in stated]):
        found = [result for numbers in choices for result in _calculations(numbers) if result.value == key]
        if found:
            is_one_formula = len({_behaviour(result, givens) for result in found}) == 1
            return min(found, key=_awkwardness) if is_one_formula else None
    return None


def _calculations(numbers: Sequence[Quantity]) -> Iterator[Quantity]:
    if len(numbers) not in (2, 3):
        return
    for first, second, *rest in permutations(numbers):
        for inner in _results(first, second):
            for last in rest:
                yield from (*_results(inner, last), *_results(last, inner))
            if not rest:
                yield inner


def _results(left: Quantity, right: Quantity) -> Iterator[Quantity]:
    for origin, inverted in OPERATIONS:
        result = calculated(origin, (Operand(left), Operand(right, inverted)))
        if (
            result is not None
            and result.value > 0
            and left is not right
            and result.value not in (left.value, right.value)
        ):
            yield result


def _awkwardness(result: Quantity) -> int:
    """People prefer a way that passes through whole numbers."""
    return sum(part.value.q != 1 for part in result.parts if part.operands)


def _behaviour(result: Quantity, givens: Sequence[Quantity]) -> tuple[fmpq | None, ...]:
    """What it comes to as each given is nudged, which is the same for two ways to write one formula."""
    chain = ancestry(result)
    return tuple(outcome(chain, given, given.value + _NUDGE) for given in givens)
