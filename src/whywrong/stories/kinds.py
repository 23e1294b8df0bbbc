"""The kinds of error in a story, and which of them a wrong calculation shows."""

import tomllib
from functools import cache
from importlib.resources import files

from whywrong.misconceptions import Explanation, Misconception
from whywrong.misconceptions.catalogue import entries_of
from whywrong.misconceptions.stopping import STOPS_EARLY
from whywrong.records import Kind
from whywrong.stories.quantities import Origin, Quantity

WRONG_OPERATION = "story-wrong-operation"
WRONG_QUANTITY = "story-wrong-quantity"
UNUSED_QUANTITY = "story-unused-quantity"
MISSING_STEP = "story-missing-step"
EXTRA_STEP = "story-extra-step"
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


@cache
def story_entries() -> tuple[Misconception, ...]:
    """The names, hints and reteaching notes. They have no rules, since it is a graph that shows them."""
    return tuple(entries_of(tomllib.loads((files(__package__) / "kinds.toml").read_text("utf-8"))))


def explanation(id: str, odds: float, evidence: str) -> Explanation:
    name = next(entry.name for entry in story_entries() if entry.id == id)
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
