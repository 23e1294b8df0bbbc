"""Whether two names are one misconception. An embedder can't say alone: to it, a name is close to its opposite."""

import re

from whywrong.misconceptions.catalogue import Misconception
from whywrong.misconceptions.taxonomy.lexical import stems

_DECISIVE = frozenset(
    stems(
        "not add subtract multiply divide double halve square cube root reciprocal numerator denominator negative "
        "positive up down mean median mode range area perimeter volume radius diameter sin cos tan factor "
        "total significant places nearest smaller larger first second last few many ignores same whole original"
    )
)
"""Words that make a different misconception when one is changed, added or moved."""
_SETTING = re.compile(r"^(?:when|in)\b[^,]*,|\bwhen\b.*$", re.IGNORECASE)
_SHARED = 0.7
"""The least share of their name's words that ours must account for."""


def agrees(ours: Misconception, theirs: Misconception, setting: str) -> bool:
    """Whether their name says little that ours and the question's `setting` do not, and nothing against it."""
    said = set(stems(theirs.name))
    known = set(stems(f"{ours.name} {ours.topic} {setting}"))
    mine, its = _decisive(ours.name), _decisive(theirs.name)
    in_our_order = its == [word for word in mine if word in its]
    is_denied_alike = ("not" in mine) == ("not" in its)
    is_covered = bool(said) and len(said & known) >= _SHARED * len(said) and said & _DECISIVE <= known
    # "Subtracts" has nothing that "adds instead of subtracting" lacks, but it names the right method.
    begins_alike = its[:1] == mine[:1] or ("instead" not in ours.name and bool(its))
    return is_covered and in_our_order and is_denied_alike and begins_alike


def overlap(first: str, second: str) -> float:
    """The share of their words that two names have in common."""
    a, b = set(stems(first)), set(stems(second))
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def _decisive(name: str) -> list[str]:
    """The decisive words of what the student does, without the clause that says when they do it."""
    deed = stems(_SETTING.sub("", name))
    return list(dict.fromkeys(word for word in deed if word in _DECISIVE or word.isdigit()))
