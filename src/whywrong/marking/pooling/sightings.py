"""The little that the class needs to know of one response, so that millions can be pooled."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from whywrong.marking.answers import meaning
from whywrong.marking.doubtful_keys import is_faultless, unconfirmed_key
from whywrong.records import Diagnosis, Kind, Marking, Response, Source, Verdict


class Sighting(NamedTuple):
    """A row of the census. Each name in it is a digest, which is of the class too."""

    question: bytes
    """With its id and its key."""
    student: bytes | None
    """None where the row names nobody."""
    verdict: Verdict
    own_doubt: str | None
    """Why our own result disagrees with the key."""
    asked: bytes | None = None
    """Where there is an error: the question's words, so that two attempts at it count once."""
    value: bytes | None = None
    """Of a wrong answer."""
    spelling: str | None = None
    """Of a wrong answer."""
    key: str | None = None
    """Beside a wrong answer, the teacher's key where we could not confirm it."""
    faultless: bool = False
    """Whether nothing that we can find accounts for a wrong answer."""
    slipped: bool = False
    """Whether a slip reproduces it."""
    causes: tuple[tuple[str, float], ...] = ()
    """The misconceptions that reproduce it, each with its confidence."""


def sighting_of(response: Response, marking: Marking) -> Sighting:
    """From the first look at a response."""
    class_id, question = response.class_id or "", response.question
    seen = (
        _digest(class_id, question.id, question.text, question.key, question.solution, question.topic),
        _digest(class_id, response.student) if response.student else None,
        marking.verdict,
        marking.key_doubt and _storable(marking.key_doubt),
    )
    if not marking.first_wrong_step and marking.verdict is not Verdict.INCORRECT:
        return Sighting(*seen)
    # A working with no question starts with its own.
    words = question.text or question.id or response.working.strip().partition("\n")[0]
    asked = _digest(class_id, "".join(words.split()))
    causes = tuple((found.id, found.confidence) for found in reproduced(marking, Kind.MISCONCEPTION))
    if marking.verdict is not Verdict.INCORRECT or not marking.answer:
        return Sighting(*seen, asked, causes=causes)
    value, spelling = meaning(marking.answer)
    key, slipped = unconfirmed_key(question), any(reproduced(marking, Kind.SLIP))
    wrong = _digest(value), _storable(spelling), key and _storable(key)
    return Sighting(*seen, asked, *wrong, is_faultless(marking), slipped, causes)


def reproduced(marking: Marking, kind: Kind) -> Iterator[Diagnosis]:
    """Only these pool: a model that guesses from a question's topic guesses alike on every question of that topic."""
    return (found for found in marking.candidates if found.kind is kind and found.source is Source.RULE)


def _digest(*parts: object) -> bytes:
    return blake2b(repr(parts).encode(), digest_size=10).digest()


def _storable(text: str) -> str:
    """SQLite refuses half of a surrogate pair."""
    return text.encode(errors="replace").decode()
