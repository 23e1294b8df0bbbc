"""The calculations that differ from one calculation in a single way."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

from whywrong.stories.quantities import Operand, Origin, Quantity, calculated

OPERATIONS = tuple(product((Origin.SUM, Origin.PRODUCT), (False, True)))
"""Add, subtract, multiply and divide."""


class Edit(Enum):
    OPERATION = auto()
    """The same numbers, combined in another way."""
    SHORTER = auto()
    LONGER = auto()
    """With one number fewer, or one more."""
    SWAP = auto()
    """With another number in place of one."""


class Variant(NamedTuple):
    edit: Edit
    quantity: Quantity
    subject: Quantity | None = None
    """The number that was taken out or brought in."""


def variants(quantity: Quantity, spare: Sequence[Quantity] = ()) -> Iterator[Variant]:
    """`spare` holds the numbers that may be brought in."""
    for edit, origin, operands, subject in (*_own_edits(quantity), *_edits_with(quantity, spare)):
        result = calculated(origin, operands)
        if result is not None and result.value != quantity.value:
            yield Variant(edit, result, subject)


_Recipe = tuple[Edit, Origin, Sequence[Operand], Quantity | None]


def _own_edits(quantity: Quantity) -> Iterator[_Recipe]:
    operands = quantity.operands
    for position, (part, inverted) in enumerate(operands):
        before, after = operands[:position], operands[position + 1 :]
        rest = (*before, *after)
        yield Edit.SHORTER, quantity.origin, rest if len(rest) > 1 else (Operand(rest[0].quantity),), part
        if len(operands) > 2:
            yield Edit.OPERATION, quantity.origin, (*before, Operand(part, not inverted), *after), part
    if len(operands) == 2:
        a, b = quantity.parts
        for origin, inverted in OPERATIONS:
            yield Edit.OPERATION, origin, (Operand(a), Operand(b, inverted)), None
            if inverted:
                yield Edit.OPERATION, origin, (Operand(b), Operand(a, inverted)), None
    if len(flat := flattened(quantity)) == 3 and any(inverted for _, inverted in flat):
        # A ratio taken for a difference, or the reverse: 12 × 5 ÷ 3 and 12 + 5 - 3.
        yield Edit.OPERATION, Origin.SUM if quantity.origin is Origin.PRODUCT else Origin.PRODUCT, flat, None


def _edits_with(quantity: Quantity, spare: Sequence[Quantity]) -> Iterator[_Recipe]:
    operands = quantity.operands
    for other in spare:
        for origin, inverted in OPERATIONS:
            start = operands if origin is quantity.origin else (Operand(quantity),)
            yield Edit.LONGER, origin, (*start, Operand(other, inverted)), other
            if inverted:
                yield Edit.LONGER, origin, (Operand(other), Operand(quantity, inverted)), other
        for position, (_, inverted) in enumerate(operands):
            swapped = (*operands[:position], Operand(other, inverted), *operands[position + 1 :])
            yield Edit.SWAP, quantity.origin, swapped, other


def partly_scaled(quantity: Quantity) -> Iterator[Quantity]:
    """For a multiple of a sum, the sums in which only one term is multiplied: 4 × 6 + 28 for 4 × (6 + 28)."""
    if quantity.origin is not Origin.PRODUCT:
        return
    for position, (total, inverted) in enumerate(quantity.operands):
        factors = (*quantity.operands[:position], *quantity.operands[position + 1 :])
        terms = total.operands if total.origin is Origin.SUM and not inverted else ()
        for index, (term, subtracted) in enumerate(terms):
            scaled = calculated(Origin.PRODUCT, (Operand(term), *factors))
            others = (*terms[:index], *terms[index + 1 :])
            if scaled and (result := calculated(Origin.SUM, (Operand(scaled, subtracted), *others))):
                yield result


def flattened(quantity: Quantity) -> list[Operand]:
    """The operands, with those of any operand that is the same sort of calculation in its place."""
    return [
        Operand(inner, inverted != also)
        for part, inverted in quantity.operands
        for inner, also in (part.operands if part.origin is quantity.origin else (Operand(part),))
    ]
