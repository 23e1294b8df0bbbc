"""Wrong answers that no misconception led to, for counting false alarms."""

import re
from random import Random

_NUMBER = re.compile(r"(?<![\d^_.])(?<![\^_]\{)\d+(?:,\d{3})*(?:\.\d+)?")
_SHIFTS = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)


def near_miss(key: str, chance: Random) -> str | None:
    """The key with one number, not an index, moved by up to 5 in its last place. None where it has no such number."""
    numbers = list(_NUMBER.finditer(key))
    if not numbers:
        return None
    number = chance.choice(numbers)
    digits, places = int(re.sub(r"\D", "", number[0])), len(number[0].partition(".")[2])
    moved = chance.choice([digits + shift for shift in _SHIFTS if digits + shift > 0]) / 10**places
    return f"{key[: number.start()]}{moved:.{places}f}{key[number.end() :]}"
