"""A student's words, however they are spelt, reduced to what they say they did and did not do."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files

_MAX_TEXT = 2_000
_LONGEST_PHRASE = 4
_SHORTEST_MISSPELT = 5
_CLOSE = 0.82
_WORD = re.compile(r"\\?[^\W\d_]+|\d+(?:\.\d+|st|nd)?|[.;!?\n,]")
_DOUBLED = re.compile(r"([a-z])\1+")

Act = tuple[str, str]
"""An action and the thing that it is done to. Either may be empty; a word that is no concept counts as a thing."""


class _Role(Enum):
    ACTIONS = auto()
    THINGS = auto()
    DENIALS = auto()
    REJECTIONS = auto()
    BREAKS = auto()
    FILLERS = auto()
    OTHER = auto()


_Word = tuple[_Role, str]


@dataclass(frozen=True, slots=True)
class Said:
    affirmed: frozenset[Act]
    denied: frozenset[Act]

    def includes(self, phrase: "Said") -> bool:
        """Whether it says all that the phrase says. What a phrase denies need only go unsaid, unless that is all."""
        if not phrase.affirmed:
            return bool(phrase.denied) and phrase.denied <= self.denied - self.affirmed
        return phrase.affirmed <= self.affirmed - self.denied and self.affirmed.isdisjoint(phrase.denied)


def hear(text: str) -> Said:
    """All that a student's explanation says."""
    acts = [act for clause in _clauses(text) for act in _acts(clause)]
    # "I added the tops" also says "I added", but "don't add the bottoms" does not say "don't add".
    parts = [(part, True) for (action, thing), done in acts if done for part in ((action, ""), ("", thing))]
    return _said(acts + parts)


@lru_cache(maxsize=4_096)
def meaning(phrase: str) -> Said:
    """The least that a student must say to have said this."""
    return _said([act for clause in _clauses(phrase) for act in _acts(clause)])


def _said(acts: list[tuple[Act, bool]]) -> Said:
    return Said(frozenset(act for act, done in acts if done), frozenset(act for act, done in acts if not done))


def _acts(clause: list[_Word]) -> Iterator[tuple[Act, bool]]:
    """Each act, and whether it was done. A thing belongs to the action before it, or else to the first."""
    accepted = all(role is not _Role.REJECTIONS for role, _ in clause)
    groups: list[tuple[str, bool, list[str]]] = []
    waiting: list[str] = []
    denying = False
    for role, word in clause:
        if role is _Role.DENIALS:
            denying = True
        elif role is _Role.ACTIONS:
            groups.append((word, not denying, waiting))
            waiting = []
        elif role is _Role.OTHER:
            yield ("", word), accepted and not denying
        elif role is _Role.THINGS and groups:
            if denying and groups[-1][1]:
                groups.append((groups[-1][0], False, []))
            groups[-1][2].append(word)
        elif role is _Role.THINGS:
            waiting.append(word)
    for action, done, things in groups or ([("", not denying, waiting)] if waiting else []):
        for thing in things or [""]:
            yield (action, thing), accepted and done


def _clauses(text: str) -> Iterator[list[_Word]]:
    clause: list[_Word] = []
    words = list(_words(text))
    for (role, word), following in zip(words, [*words[1:], (_Role.OTHER, "")], strict=False):
        # "The tops, but not the bottoms" goes on with the same action, and "..., which is wrong" with the same method.
        carries_on = bool(clause) and following[0] in (_Role.DENIALS, _Role.REJECTIONS) and word in (",", "but")
        if role is not _Role.BREAKS:
            clause.append((role, word))
        elif not carries_on:
            yield clause
            clause = []
    yield clause


def _words(text: str) -> Iterator[_Word]:
    """The longest known phrase at each place, without fillers, numbers and LaTeX."""
    plain = re.sub("['’`]", "", text[:_MAX_TEXT].casefold())
    words = [_respelt(word) for word in _WORD.findall(plain) if word[0] != "\\"]
    lexicon, at = _lexicon(), 0
    while at < len(words):
        phrases = (words[at : at + length] for length in range(_LONGEST_PHRASE, 1, -1))
        phrase = next((some for some in phrases if " ".join(some) in lexicon), words[at : at + 1])
        role, concept = lexicon.get(" ".join(phrase), (_Role.OTHER, phrase[0].removesuffix("s")))
        if role is not _Role.FILLERS and (role is not _Role.OTHER or len(concept) > 1):
            yield role, concept
        at += len(phrase)


@lru_cache(maxsize=8_192)
def _respelt(word: str) -> str:
    """The known word that this one is a misspelling of, or else itself."""
    spellings = _spellings()
    outline = _DOUBLED.sub(r"\1", word)
    if word in _lexicon() or len(word) < 3:
        return word
    if outline not in spellings and len(word) >= _SHORTEST_MISSPELT:
        # Children seldom get the first letter wrong, and it keeps "rides" apart from "sides".
        near = [known for known in spellings if known[0] == word[0] and len(known) >= _SHORTEST_MISSPELT]
        outline = next(iter(get_close_matches(outline, near, 1, _CLOSE)), outline)
    return spellings.get(outline, word)


@cache
def _spellings() -> dict[str, str]:
    """Each known word by its outline, in which no letter is doubled."""
    return {_DOUBLED.sub(r"\1", word): word for phrase in _lexicon() for word in phrase.split()}


@cache
def _lexicon() -> dict[str, _Word]:
    lexicon: dict[str, _Word] = {mark: (_Role.BREAKS, mark) for mark in ".;!?\n,"}
    for role, listed in tomllib.loads((files(__package__) / "concepts.toml").read_text("utf-8")).items():
        for concept, phrases in listed.items() if isinstance(listed, dict) else [("", listed)]:
            lexicon |= {phrase: (_Role[role.upper()], concept or phrase) for phrase in phrases.split(", ")}
    return lexicon
