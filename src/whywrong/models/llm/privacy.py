"""A student's name and ids taken out of a text, with the maths left as it was."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from whywrong.maths.vocabulary import BRACKETED_FUNCTIONS, FUNCTIONS
from whywrong.records import Response

HIDDEN = "[name]"
_EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"
_SIGNATURE = r"^[ \t]*(?:(?:full|first|last|student|my) )?(?:name|surname)[ \t]*:[^\n\d=]{1,80}$"
_LABEL = r"\b(?:id|student|pupil|candidate|roll)(?: (?:id|no|number))?(?: is)?[ .:#]{0,3}"
_ARGUMENT = r" ?(?:[(\[{^\d\\²⁻α-ω]|[a-z](?![a-z]))"
_GAP = r"[\W_]{0,3}"
_PART = re.compile(r"[^\W_]+")
_SHORTEST_BARE_NUMBER = 5
"""A shorter id, such as 12, is far more often a number in the working."""


def anonymiser(response: Response) -> Callable[[str], str]:
    """A function that hides this student's name and ids, in any case and with or without accents, and any email."""
    own = *_patterns(response.id or "", by_parts=False), *_patterns(response.student or "", by_parts=True)
    identity = re.compile("|".join([_EMAIL, _SIGNATURE, *own]), re.M)

    def anonymous(text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        for match in reversed(list(identity.finditer(_folded(text)))):
            text = text[: match.start()] + HIDDEN + text[match.end() :]
        return text

    return anonymous


def _patterns(identity: str, by_parts: bool) -> Iterator[str]:
    parts = _PART.findall(_folded(unicodedata.normalize("NFC", identity)))
    if not parts:
        return
    whole = _GAP.join(parts)
    yield _LABEL + whole + r"(?![a-z\d])"
    if _is_distinctive("".join(parts)):
        yield _alone(whole if any(map(str.isalpha, identity)) else re.escape(identity.strip()))
    if by_parts:
        if len(parts) == 2 and all(map(str.isalpha, parts)):
            yield _alone(_GAP.join(reversed(parts)))
        yield from (_alone(part) for part in parts if _is_distinctive(part))


def _is_distinctive(part: str) -> bool:
    """Whether it can be told from maths: not 12, x or R1."""
    if part.isdigit():
        return len(part) >= _SHORTEST_BARE_NUMBER
    return len(part) >= (2 if part.isalpha() else 3)


def _alone(pattern: str) -> str:
    if pattern in FUNCTIONS or pattern in BRACKETED_FUNCTIONS:
        pattern += f"(?!{_ARGUMENT})"  # Max Tan's "tan 30" is maths.
    # Not \b, since a name in a script that is written without spaces has letters on both sides.
    return rf"(?<![a-z\d\\]){pattern}(?![a-z\d])"


def _folded(text: str) -> str:
    """In lower case and without accents, a character for a character, so that offsets still hold."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFD", character)[0].lower()[0] for character in text)
