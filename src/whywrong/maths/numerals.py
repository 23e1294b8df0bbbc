"""Written numbers: separators, decimal commas, recurring digits and numbers in words."""

import re

from flint import fmpq

from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.limits import MAX_DIGITS, Unreadable
from whywrong.maths.vocabulary import NUMBER_WORDS, PART_WORDS, SCALE_WORDS

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_PADDED = re.compile(r",0\d")
_PARTS = re.compile(r"(\d*)(?:\.(\d*)(?:\((\d+)\))?)?(…)?(?:e([+-]?\d+))?")
_REPEATING = re.compile(r"(\d*?)(?:(\d)\2{2,}|(\d{2,6}?)\3+)")
_LONGEST_REPEATING = 100
"""Digits in which a repeat is looked for. The search is quadratic."""


def separate(raw: str, lists: bool, chooser: Chooser) -> list[str]:
    """A run of digits, points and commas as one plain numeral, or as several where the commas make a list.

    `lists` says that a lone comma here usually separates numbers, as it does in brackets.
    """
    commas, points = raw.count(","), raw.count(".")
    if _GROUPED_BY_POINTS.fullmatch(raw) and (points > 1 or commas or chooser.takes(Choice.THOUSANDS)):
        return [raw.replace(".", "").replace(",", ".")]
    if not commas:
        return [raw]
    if not _PADDED.search(raw) and chooser.takes(Choice.COMMA_LIST):
        return raw.split(",")
    lone_comma = commas == 1 and not points
    if _GROUPED.fullmatch(raw):
        return [raw.replace(",", "." if lone_comma and chooser.takes(Choice.THOUSANDS) else "")]
    if lone_comma and (not lists or chooser.takes(Choice.DECIMAL_COMMA)):
        return [raw.replace(",", ".")]
    return raw.split(",")


def value_of(numeral: str) -> fmpq:
    """The value of `12`, `0.50`, `1.2e-3`, `0.1(6)` or `0.333…`."""
    if len(numeral) > MAX_DIGITS:
        raise Unreadable(f"a number has more than {MAX_DIGITS:,} digits")
    if numeral.isdigit():
        return fmpq(int(numeral))
    parts = _PARTS.fullmatch(numeral)
    if parts is None:
        raise Unreadable(f"{numeral} is not a number")
    whole, fixed, recurring, goes_on, exponent = parts.groups("")
    if goes_on and len(fixed) <= _LONGEST_REPEATING and (repeating := _REPEATING.fullmatch(fixed)):
        fixed, recurring = repeating[1], repeating[2] or repeating[3]
    value = fmpq(int(whole + fixed or "0"), 10 ** len(fixed))
    if recurring:
        value += fmpq(int(recurring), (10 ** len(recurring) - 1) * 10 ** len(fixed))
    if exponent and abs(int(exponent)) > MAX_DIGITS:
        raise Unreadable(f"a number has more than {MAX_DIGITS:,} digits")
    return value * fmpq(10) ** int(exponent) if exponent else value


def spelled(words: list[str]) -> tuple[int, int, int]:
    """The number that `words` begin with: its top, its bottom, and how many words it takes (0 for none)."""
    total = group = used = 0
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word in NUMBER_WORDS and not (used and group % 100 and (group % 10 or NUMBER_WORDS[word] > 9)):
            group += NUMBER_WORDS[word]
        elif word == "a" and not used and (following in SCALE_WORDS or following in PART_WORDS):
            group = 1
        elif word in SCALE_WORDS and group:
            group *= SCALE_WORDS[word]
            if SCALE_WORDS[word] > 100:
                total, group = total + group, 0
        elif part := PART_WORDS.get(word) or PART_WORDS.get(word.removesuffix("s")):
            if used or word == "half":
                return total + group or 1, part, used + 1
            break
        elif not (word == "and" and used and words[used - 1] in SCALE_WORDS and following in NUMBER_WORDS):
            break
        used += 1
    return total + group, 1, used
