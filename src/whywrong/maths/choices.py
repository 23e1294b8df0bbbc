"""The places where written maths has more than one plausible meaning."""

from enum import StrEnum


class Choice(StrEnum):
    """A departure from the usual reading of some notation, most plausible first."""

    UNIT = "a letter after a number is a unit"
    LETTERS = "units, capitals, e and i are plain variables"
    TIMES = "x is a times sign"
    NOT_TIMES = "x is a letter"
    COMMA_LIST = "a comma separates numbers"
    DECIMAL_COMMA = "a comma in brackets is a decimal point"
    DEGREES = "angles are in degrees"
    RADIANS = "angles are in radians"
    NATURAL_LOG = "log is the natural logarithm"
    PRODUCT = "a letter before a bracket multiplies it"
    FUNCTION = "a letter before a bracket is a function"
    NOTE = "what ends the line is a note"
    NOT_NOTE = "the last bracket is part of the maths"
    BULLET = "the line starts with a bullet or its number"
    NOT_BULLET = "the line starts with maths"
    SUBSCRIPT = "a digit after a letter is a subscript"
    APART = "a space separates two equations"
    PLUS_MINUS = "+- is ±, or the adding of a negative"
    SPELLED = "numbers are spelled out"
    SLASH = "a slash divides by more, or less, of what follows"
    REACH = "a power, root or function covers all that follows"
    COEFFICIENT = "a digit after a letter multiplies it"
    LOOSE_SLASH = "a slash divides the whole of one sum by the whole of another"
    THOUSANDS = "the point and the comma have swapped roles"
    NOT_MIXED = "a number before a fraction multiplies it"
    EXCLAIMS = "the exclamation mark is not a factorial"
    PATTERN = "the text is a rule's pattern"


DOUBTFUL = frozenset(
    {
        Choice.SLASH,
        Choice.REACH,
        Choice.COEFFICIENT,
        Choice.LOOSE_SLASH,
        Choice.THOUSANDS,
        Choice.NOT_MIXED,
        Choice.EXCLAIMS,
    }
)
"""Readings that save a student from blame but never earn credit, since each is also a common mistake."""


class Chooser:
    """Answers the reader's questions about notation, and remembers which it was asked."""

    __slots__ = ("asked", "taken")

    def __init__(self, taken: frozenset[Choice]) -> None:
        self.taken = taken
        self.asked: set[Choice] = set()

    def takes(self, choice: Choice) -> bool:
        self.asked.add(choice)
        return choice in self.taken
