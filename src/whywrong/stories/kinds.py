"""The kinds of error in a story, and which of them a wrong calculation shows."""

from whywrong.misconceptions import Explanation
from whywrong.misconceptions.catalogue import built_in
from whywrong.misconceptions.stopping import STOPS_EARLY
from whywrong.records import Kind
from whywrong.stories.quantities import Origin, Quantity

WRONG_OPERATION = "story-wrong-operation"
WRONG_QUANTITY = "story-wrong-quantity"
UNUSED_QUANTITY = "story-unused-quantity"
MISSING_STEP = "story-missing-step"
EXTRA_STEP = "story-extra-step"
SCALES_ONLY_PART = "story-scales-only-part"
_SCALES_BY_ADDING = "story-scales-by-adding"
_CONFUSIONS = {
    # The right operation, then the student's.
    "×+": "story-adds-for-multiplying",
    "÷-": "story-subtracts-for-dividing",
    "-+": "story-adds-for-subtracting",
    "+-": "story-subtracts-for-adding",
    "÷×": "story-multiplies-for-dividing",
    "×÷": "story-divides-for-multiplying",
    "÷÷": "story-divides-wrong-way",
}


def explanation(id: str, odds: float, evidence: str) -> Explanation:
    name = built_in()[id].name
    return Explanation(id, name, Kind.UNCLEAR if id == STOPS_EARLY else Kind.MISCONCEPTION, odds, evidence)


def confusion(right: Quantity, wrong: Quantity) -> str:
    """The kind of error in combining the right numbers in the wrong way."""
    if len(right.operands) == len(wrong.operands) == 2:
        return _CONFUSIONS.get(_sign(right) + _sign(wrong), WRONG_OPERATION)
    if right.origin is not wrong.origin:
        return _SCALES_BY_ADDING if wrong.origin is Origin.SUM else WRONG_OPERATION
    inverts_more = sum(inverted for _, inverted in wrong.operands) > sum(inverted for _, inverted in right.operands)
    signs = right.signs if inverts_more else right.signs[::-1]
    return _CONFUSIONS[signs]


def _sign(binary: Quantity) -> str:
    return binary.signs[binary.operands[1].inverted]
