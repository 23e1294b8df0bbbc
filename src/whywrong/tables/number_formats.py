"""A spreadsheet's number and its format -> the text that was typed.

Typing ``50%``, ``1 1/2`` or ``£2.50`` stores a bare number and sets a format. The form of an answer can decide its
verdict, so we put it back. We never round as the format would: that would change the student's answer.
"""

import math
import re
from decimal import Decimal
from fractions import Fraction

_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_DIGITS = re.compile(r"(0*)(?:\.(0*)|(?![#,0]))")
_CURRENCY = re.compile(r"[£€¥₹]|(?<!\[)\$")


def show_number(value: float, number_format: str) -> str:
    """Write a number in the form that its format gives it, with all of its digits."""
    if not math.isfinite(value):
        return "#NUM!"
    # Spreadsheets show 15 digits, which hides binary noise such as 0.30000000000000004.
    size = abs(Decimal(f"{value:.15g}"))
    sign = "-" if value < 0 else ""
    positive = number_format.partition(";")[0]
    pattern = _LITERALS.sub("", positive)
    if "?/" in pattern and (fraction := _fraction(size, mixed=" " in pattern.strip())):
        return sign + fraction
    if "E+" in pattern:
        return f"{sign}{size.normalize():E}".replace("E+", " × 10^").replace("E-", " × 10^-")
    if "%" in pattern:
        return f"{sign}{_padded(size * 100, pattern)}%"
    currency = _CURRENCY.search(positive)
    return sign + (currency[0] if currency else "") + _padded(size, pattern)


def _padded(size: Decimal, pattern: str) -> str:
    whole, _, decimals = f"{size.normalize():f}".partition(".")
    if digits := _DIGITS.search(pattern):
        whole, decimals = whole.zfill(len(digits[1])), decimals.ljust(len(digits[2] or ""), "0")
    return f"{whole}.{decimals}" if decimals else whole


def _fraction(size: Decimal, *, mixed: bool) -> str | None:
    fraction = Fraction(size).limit_denominator(9999)
    if not math.isclose(fraction, size, rel_tol=1e-13):
        return None
    whole, part = divmod(fraction, 1)
    return f"{whole} {part}" if mixed and whole and part else str(fraction)
