"""Text as every report shows it."""

import re
from collections.abc import Sequence

# Terminal escapes, other control characters, and the marks that reverse the direction of what follows.
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

APPLIES = {True: "Applies", False: "Does not apply", None: "Undecided"}
"""The state of a rubric item."""


def clip(text: str, limit: int) -> str:
    """Cut text to a length that can be shown, and drop the characters that would act rather than show."""
    return _CONTROLS.sub("", text if len(text) <= limit else text[: limit - 1] + "…")


def question_label(id: str) -> str:
    """``Q3`` for ``3``, which would be lost among the counts around it."""
    return clip(f"Q{id}" if id[:1].isdigit() and len(id) <= 4 and id.isalnum() else id, 40)


def listed(names: Sequence[str], characters: int) -> str:
    """As many names as fit, and a count of the rest."""
    shown: list[str] = []
    for name in names:
        characters -= len(name) + len(", ")
        if characters < 0 and shown:
            return f"{', '.join(shown)} and {len(names) - len(shown):,} more"
        shown.append(name)
    return ", ".join(shown)
