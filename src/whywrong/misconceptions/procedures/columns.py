"""Wrong column methods. Columns are listed from the right, as they are worked."""

from collections.abc import Iterable
from functools import lru_cache

from flint import fmpq

from whywrong.maths.limits import Undecided
from whywrong.maths.tree import UNIT, Node, decimal, number, walk
from whywrong.maths.units import without_units
from whywrong.misconceptions.procedures.digits import sides
from whywrong.questions.procedures import exact, procedure

_MAX_COLUMNS = 12


@lru_cache(maxsize=16)  # A dozen rules in turn ask about the same two numbers.
def _columns(top: Node, bottom: Node) -> tuple[list[tuple[int, int]], int]:
    """The pairs of digits with the points lined up, and how many of them are decimal places."""
    numerals = sides(top), sides(bottom)
    width, places = (max(map(len, side)) for side in zip(*numerals, strict=True))
    if not 1 < width + places <= _MAX_COLUMNS:
        raise Undecided("nobody would set it out in columns")
    upper, lower = (map(int, reversed(whole.zfill(width) + part.ljust(places, "0"))) for whole, part in numerals)
    return list(zip(upper, lower, strict=True)), places


def _written(results: Iterable[int], places: int) -> Node:
    """The number that results from writing each column's result in full."""
    return decimal(fmpq(int("".join(map(str, reversed(list(results))))), 10**places))


def _without_carries(results: list[int], places: int) -> Node | None:
    *others, last = results
    return _written([*(result % 10 for result in others), last], places) if max(others, default=0) > 9 else None


def _in_full(results: list[int], places: int) -> Node | None:
    """The decimal places keep their place beside the point, however long their results are."""
    spilled = sum(result > 9 for result in results[:places])
    return _written(results, places + spilled) if max(results[:-1], default=0) > 9 else None


def _nth_column(columns: list[int], which: Node, places: int) -> Node | None:
    """What one of several columns is worth. A lone one is left to the rule that takes them all."""
    index = int(exact(which).p) - 1
    return decimal(fmpq(10 ** columns[index], 10**places)) if len(columns) > max(index, 1) else None


@procedure
def bare_amounts(node: Node) -> Node | None:
    """A calculation whose amounts all have one unit, as a calculation with numbers."""
    if not node.holds & UNIT or node.op not in ("add", "mul", "div"):
        return None
    units = {part.args[1] for part in walk(node) if part.op == "qty"}
    return without_units(node) if len(units) == 1 else None


@procedure
def added_without_carrying(top: Node, bottom: Node) -> Node | None:
    columns, places = _columns(top, bottom)
    return _without_carries([a + b for a, b in columns], places)


@procedure
def added_in_full(top: Node, bottom: Node) -> Node | None:
    columns, places = _columns(top, bottom)
    return _in_full([a + b for a, b in columns], places)


@procedure
def carried(top: Node, bottom: Node, which: Node) -> Node | None:
    """What the first or the second of several carried ones is worth."""
    columns, places = _columns(top, bottom)
    receiving, carry = [], 0
    for position, (a, b) in enumerate(columns[:-1], 1):
        carry = (a + b + carry) // 10
        receiving += [position] * carry
    return _nth_column(receiving, which, places)


@procedure
def wrong_digit_carried(top: Node, bottom: Node) -> Node | None:
    """With the digits of the first two-digit total put the wrong way round."""
    columns, places = _columns(top, bottom)
    for position, (a, b) in enumerate(columns[:-1]):
        if a + b > 9:
            tens, ones = divmod(a + b, 10)
            return decimal(exact(top) + exact(bottom) + fmpq(9 * (ones - tens) * 10**position, 10**places))
    return None


@procedure
def left_aligned(short: Node, long: Node) -> Node | None:
    """What a whole number is taken for when its first digit is put under a longer one's."""
    (digits, part), (others, other_part) = sides(short), sides(long)
    shift = len(others) - len(digits)
    return number(exact(short) * 10**shift) if shift > 0 and not part and not other_part else None


@procedure
def right_aligned(short: Node, long: Node) -> Node | None:
    """What a number is taken for when its last digit is put under one with more decimal places."""
    shift = len(sides(long)[1]) - len(sides(short)[1])
    return decimal(exact(short) / 10**shift) if shift > 0 else None


@procedure
def smaller_from_larger(top: Node, bottom: Node) -> Node | None:
    columns, places = _columns(top, bottom)
    return _written((abs(a - b) for a, b in columns), places) if any(a < b for a, b in columns) else None


@procedure
def borrowed_for_nothing(top: Node, bottom: Node) -> Node | None:
    """With a ten added wherever it is needed, and never taken from the next column."""
    columns, places = _columns(top, bottom)
    return _written(((a - b) % 10 for a, b in columns), places) if any(a < b for a, b in columns) else None


@procedure
def borrowed(top: Node, bottom: Node, which: Node) -> Node | None:
    """What the first or the second of several exchanges is worth."""
    columns, places = _columns(top, bottom)
    lending, owed = [], 0
    for position, (a, b) in enumerate(columns, 1):
        owed = int(a - owed < b)
        lending += [position] * owed
    return _nth_column(lending, which, places)


@procedure
def zero_where_too_small(top: Node, bottom: Node) -> Node | None:
    columns, places = _columns(top, bottom)
    return _written((max(a - b, 0) for a, b in columns), places) if any(a < b for a, b in columns) else None


def _digit_products(first: Node, second: Node) -> tuple[list[int], int]:
    """Each digit of the longer number times the other, which has one digit; and the decimal places."""
    (short, short_part), (whole, part) = sorted((sides(first), sides(second)), key=lambda both: len("".join(both)))
    if len(short + short_part) > 1 or len(whole + part) > _MAX_COLUMNS:
        raise Undecided("it is not a short multiplication")
    return [int(digit) * int(short) for digit in reversed(whole + part)], len(part)


@procedure
def multiplied_without_carrying(first: Node, second: Node) -> Node | None:
    return _without_carries(*_digit_products(first, second))


@procedure
def multiplied_in_full(first: Node, second: Node) -> Node | None:
    return _in_full(*_digit_products(first, second))


@procedure
def digit_sum(node: Node) -> Node:
    return number(sum(map(int, "".join(sides(node)))))


@procedure
def like_columns_multiplied(top: Node, bottom: Node) -> Node | None:
    """Tens times tens plus ones times ones."""
    columns, places = _columns(top, bottom)
    if places or len(columns) != 2 or not all(a and b for a, b in columns):
        return None
    return number(sum(a * b * 100**position for position, (a, b) in enumerate(columns)))


@procedure
def divided_digit_by_digit(dividend: Node, divisor: Node) -> Node | None:
    """Short division in which no remainder is passed on."""
    whole, part = sides(dividend)
    digits, by = [int(digit) for digit in reversed(whole + part)], int(exact(divisor).floor())
    if len(digits) > 2 and digits[-1] < by:  # Even this student begins with the first two digits together.
        digits[-2:] = [digits[-1] * 10 + digits[-2]]
    return _written((digit // by for digit in digits), len(part)) if any(digit % by for digit in digits[1:]) else None
