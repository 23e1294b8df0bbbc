"""A timestamp, however a platform or a spreadsheet spells it -> something to sort by."""

import re

MONTHS = (
    "jan|ene|gen",
    "f[eé][bv]",
    "m[aä]r|mr[zt]",
    "a[pvb]r",
    "ma[yig]|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|ago|ao[uû]",
    "se[pt]",
    "o[ckut]t",
    "nov",
    "d[eéi][cz]",
)
"""How each begins in English, French, German, Spanish, Italian, Portuguese and Dutch."""

_MONTH = re.compile("|".join(rf"\b({month})" for month in MONTHS), re.IGNORECASE)
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)?\s*(?:([ap])\.?\s?m\b)?", re.IGNORECASE)
_SERIAL = re.compile(r"(\d{5})([.,]\d+)?")
_NUMBER = re.compile(r"\d+")
_LONGEST = 80

Moment = tuple[float, ...]


def moment(text: str, month_first: bool = False) -> Moment | None:
    """None where it is no date. ``month_first`` settles ``03/04/2025``, and leaves ``13/04/2025`` with no reading."""
    if len(text) > _LONGEST:
        return None
    if _SERIAL.fullmatch(text):
        return (float(text.replace(",", ".")),)
    clock = _CLOCK.search(text)
    date = _date(text[: clock.start()] if clock else text, month_first)
    if date is None or clock is None:
        return date
    hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
    return (*date, hour, int(clock[2]), int(clock[3] or 0))


def is_timestamp(text: str) -> bool:
    """Whether it is a date with a time of day, which no answer is."""
    return ":" in text and bool(moment(text) or moment(text, month_first=True))


def _date(text: str, month_first: bool) -> Moment | None:
    numbers = [int(number) for number in _NUMBER.findall(text)]
    # The last, because the weekday "mardi" begins as March does.
    named = [found.lastindex or 0 for found in _MONTH.finditer(text)][-1:]
    if named and len(numbers) == 2:
        (day, year), month = sorted(numbers) if numbers[0] > 31 else numbers, named[0]
    elif len(numbers) != 3:
        return None
    elif numbers[0] > 31:
        year, month, day = numbers
    elif month_first:
        month, day, year = numbers
    else:
        day, month, year = numbers
    return (year % 100, month, day) if 1 <= month <= 12 and 1 <= day <= 31 else None
