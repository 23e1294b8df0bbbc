"""A wrong answer with no working to follow, explained by the one change to the solution that gives it."""

from collections.abc import Iterator

from flint import fmpq

from whywrong.misconceptions import Explanation
from whywrong.misconceptions.coincidence import chance
from whywrong.misconceptions.signatures import Signature
from whywrong.stories import kinds
from whywrong.stories.explaining import stopped_early
from whywrong.stories.quantities import Origin, Quantity, shown
from whywrong.stories.repairs import outcome
from whywrong.stories.solutions import Solution
from whywrong.stories.variants import Edit, Variant, variants

_ONE_CHANGE = 0.6
"""The odds that a wrong answer comes from one change to the solution, rather than from anything else."""
_INFERRED = 0.6
"""A solution that we worked out from the key may be a coincidence itself."""
_MAX_BITS = 200


def explain_answer(solution: Solution, answer: fmpq) -> list[Explanation]:
    """Each kind of error that gives the answer, weighed against the chance of writing it for no such reason."""
    key = solution.key.value
    if max(answer.height_bits(), key.height_bits()) > _MAX_BITS:
        return []
    changes = list(_changes(solution))
    coincidence = chance(Signature("", (float(key),)), Signature("", (float(answer),)), has_letters=False)
    odds = _ONE_CHANGE * (1 if solution.claims else _INFERRED) / (max(len(changes), 4) * coincidence)
    if early := stopped_early(solution, answer, odds):
        return [early]
    found: dict[str, Explanation] = {}
    for right, variant, ending in changes:
        if ending == answer:
            id, evidence = _described(right, variant)
            evidence += "." if right is solution.key else f", which leads to the student's {shown(answer)}."
            found.setdefault(id, kinds.explanation(id, odds, evidence))
    return list(found.values())


def _changes(solution: Solution) -> Iterator[tuple[Quantity, Variant, fmpq]]:
    """Each change to a calculation, with the answer that it leads to. Students turn away from a negative one."""
    for right in solution.chain:
        for variant in variants(right):
            ending = outcome(solution.chain, right, variant.quantity.value)
            merely_copies = right is solution.key and not variant.quantity.operands
            if ending is not None and ending > 0 and not merely_copies:
                yield right, variant, ending


def _described(right: Quantity, variant: Variant) -> tuple[str, str]:
    wrong, left_out = variant.quantity, variant.subject
    if variant.edit is Edit.OPERATION:
        return kinds.confusion(right, wrong), f"In place of {right.calculation}, it takes {wrong.calculation}"
    is_given = left_out is not None and left_out.origin is Origin.GIVEN
    evidence = f"It leaves the {left_out} out of {right.calculation}"
    return kinds.UNUSED_QUANTITY if is_given else kinds.MISSING_STEP, evidence
