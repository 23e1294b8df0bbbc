"""A quantity in a story: a number, and how it came about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from flint import fmpq

from whywrong.maths.limits import spend
from whywrong.maths.tree import decimal, decimal_places
from whywrong.maths.writing import to_text

Sources = frozenset[fmpq]
"""The numbers that a quantity is made from."""

_INCIDENTAL = frozenset(map(fmpq, (0, 1, 2, 100)))
"""Numbers that one route writes and another does without: `a + a` for `2 × a`, or 0.2 for 20/100."""
_MOST_PLACES = 5


class Origin(Enum):
    GIVEN = auto()
    """In the question, in digits or in words."""
    IMPLIED = auto()
    """Common knowledge that the question calls on, such as the 7 in "a week"."""
    STATED = auto()
    """Written down with no calculation that we can follow."""
    SOLVED = auto()
    """The solution of an equation."""
    SUM = auto()
    PRODUCT = auto()


class Operand(NamedTuple):
    quantity: Quantity
    inverted: bool = False
    """Whether it is subtracted, or divided by."""


@dataclass(frozen=True, slots=True, eq=False)
class Quantity:
    """A node of the graph. Two with the same value are still two quantities."""

    value: fmpq
    origin: Origin
    step: int = -1
    """Where it first appears, counted from 0. The question is -1."""
    operands: tuple[Operand, ...] = ()
    text: str = ""
    """How a number or an equation was written."""
    stands_for: Quantity | None = None
    """The given that it is another way to write: 15 for 15%, or the 4 in three quarters."""
    sources: Sources = field(init=False)

    def __post_init__(self) -> None:
        if self.operands:
            sources = frozenset().union(*[part.sources for part, _ in self.operands])
        else:
            value = abs((self.stands_for or self).value)
            # A quarter, 4, 0.75 and 1.25 all come from the same words.
            sources = frozenset({fmpq(value.q) if value < 2 else value} - _INCIDENTAL)
        object.__setattr__(self, "sources", sources)

    def __str__(self) -> str:
        return self.text if self.text and self.origin is not Origin.SOLVED else shown(self.value)

    @property
    def parts(self) -> list[Quantity]:
        return [operand.quantity for operand in self.operands]

    @property
    def numbers(self) -> Counter[fmpq]:
        """The values of its operands."""
        return Counter(part.value for part in self.parts)

    @property
    def shape(self) -> object:
        """Equal for two quantities that are the same calculation, in any order."""
        return self.origin, frozenset(Counter((part.value, inverted) for part, inverted in self.operands).items())

    @property
    def signs(self) -> str:
        """Its operation, and the inverse."""
        return "+-" if self.origin is Origin.SUM else "×÷"

    @property
    def calculation(self) -> str:
        """With its result: `12 × 3 = 36`."""
        if not self.operands:
            return self.text or shown(self.value)
        signs = self.signs
        terms = [f"{signs[inverted]} {_bracketed(str(part))}" for part, inverted in self.operands]
        return f"{' '.join(terms).removeprefix(f'{signs[0]} ')} = {shown(self.value)}"


def _bracketed(number: str) -> str:
    return f"({number})" if number.startswith("-") or "/" in number else number


def shown(value: fmpq) -> str:
    """As a short decimal where it is one, and otherwise as a fraction."""
    return to_text(decimal(value)) if (decimal_places(value) or 0) <= _MOST_PLACES else str(value)


def combined(origin: Origin, operands: Iterable[tuple[fmpq, bool]]) -> fmpq:
    """The sum or the product of values, each of which may be inverted. Raises ZeroDivisionError."""
    result = fmpq(0 if origin is Origin.SUM else 1)
    for value, inverted in operands:
        if origin is Origin.SUM:
            result = result - value if inverted else result + value
        else:
            result = result / value if inverted else result * value
    spend(1 + result.height_bits() // 16)
    return result


def calculated(origin: Origin, operands: Iterable[Operand], step: int = -1) -> Quantity | None:
    """The quantity that a calculation gives, unless it divides by zero or starts with an inverted operand alone."""
    ordered = sorted(operands, key=lambda operand: operand.inverted)
    if ordered[0].inverted:
        return None
    if len(ordered) == 1:
        return ordered[0].quantity
    try:
        value = combined(origin, ((part.value, inverted) for part, inverted in ordered))
    except ZeroDivisionError:
        return None
    return Quantity(value, origin, step, tuple(ordered))


def ancestry(quantity: Quantity) -> list[Quantity]:
    """All that a quantity is made from, each after its operands, and itself last."""
    found: dict[Quantity, None] = {}
    stack = [quantity]
    while stack:
        spend(1)
        if waiting := [part for part in stack[-1].parts if part not in found]:
            stack += reversed(waiting)
        else:
            found[stack.pop()] = None
    return list(found)
