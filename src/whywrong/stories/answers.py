"""A wrong answer with no working to follow, explained by the one change to the solution that gives it."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from whywrong.maths.remembering import remembered
from whywrong.misconceptions import Explanation
from whywrong.misconceptions.coincidence import chance
from whywrong.misconceptions.signatures import Signature
from whywrong.stories import kinds
from whywrong.stories.explaining import stopped_early
from whywrong.stories.quantities import Origin, Quantity, shown
from whywrong.stories.repairs import outcome
from whywrong.stories.solutions import WORK, Solution
from whywrong.stories.variants import Edit, partly_scaled, variants

_ONE_CHANGE = 0.6
"""The odds that a wrong answer comes from one change to the solution, rather than from anything else."""
_INFERRED = 0.6
"""A solution that we worked out from the key may be a coincidence itself."""
_MAX_BITS = 200


class _Change(NamedTuple):
    right: Quantity
    wrong: Quantity
    id: str
    evidence: str


def explain_answer(solution: Solution, answer: fmpq) -> list[Explanation]:
    """Each kind of error that gives the answer, weighed against the chance of writing it for no such reason."""
    key = solution.key.value * solution.scale
    if max(answer.height_bits(), key.height_bits()) > _MAX_BITS:
        return []
    changes = _wrong_answers(solution)
    coincidence = chance(Signature("", (float(key),)), Signature("", (float(answer),)), has_letters=False)
    odds = _ONE_CHANGE * (1 if solution.claims else _INFERRED) / (max(len(changes), 4) * coincidence)
    if early := stopped_early(solution, answer, odds):
        return [early]
    found: dict[str, Explanation] = {}
    for change, ending in changes:
        if ending * solution.scale == answer:
            result = "." if change.right is solution.key else f", which leads to the student's {shown(answer)}."
            found.setdefault(change.id, kinds.explanation(change.id, odds, change.evidence + result))
    return list(found.values())


def _changed_answers(solution: Solution) -> list[tuple[_Change, fmpq]]:
    """Each change, with the answer that it leads to. Students turn away from a negative one."""
    found = []
    for right in solution.chain:
        for change in _changes(right, solution):
            ending = outcome(solution.chain, right, change.wrong.value)
            merely_copies = right is solution.key and not change.wrong.operands
            if ending is not None and ending > 0 and not merely_copies:
                found.append((change, ending))
    return found


_wrong_answers = remembered(_changed_answers, 512, WORK)


def _changes(right: Quantity, solution: Solution) -> Iterator[_Change]:
    instead = f"In place of {right.calculation}, the student takes"
    for edit, wrong, left_out in variants(right):
        uses = sum(part is left_out for quantity in solution.chain for part in quantity.parts)
        if edit is Edit.OPERATION:
            yield _Change(right, wrong, kinds.confusion(right, wrong), f"{instead} {wrong.calculation}")
        elif left_out is not None and left_out.origin is Origin.GIVEN and uses == 1:
            evidence = f"The question's {left_out} is not used. {instead} {wrong.calculation}"
            yield _Change(right, wrong, kinds.UNUSED_QUANTITY, evidence)
        else:
            yield _Change(right, wrong, kinds.MISSING_STEP, f"{instead} {wrong.calculation}")
    for wrong in partly_scaled(right):
        scaled = next(part for part in wrong.parts if part not in solution.chain)
        evidence = f"{instead} {scaled.calculation} and then {wrong.calculation}"
        yield _Change(right, wrong, kinds.SCALES_ONLY_PART, evidence)
