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
    """The tables of concepts.toml. A word that has several roles plays them in this order."""

    STATES = auto()
    ACTIONS = auto()
    THINGS = auto()
    DENIALS = auto()
    REJECTIONS = auto()
    BREAKS = auto()
    LIMITS = auto()
    FILLERS = auto()
    OTHER = auto()


_Word = tuple[_Role, str]


@dataclass(frozen=True, slots=True)
class Said:
    affirmed: frozenset[Act]
    denied: frozenset[Act]

    def includes(self, phrase: "Said") -> bool:
        """Whether it says all that the phrase says. What a phrase denies need only go unsaid, unless that is all."""
        if not phrase.affirmed <= self.affirmed:
            return False
        if not phrase.affirmed:
            return bool(phrase.denied) and phrase.denied <= self.denied - self.affirmed
        return phrase.affirmed.isdisjoint(self.denied) and self.affirmed.isdisjoint(phrase.denied)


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


def concepts(text: str) -> list[str]:
    """The actions and things that a text names, in order."""
    return list(dict.fromkeys(word for role, word in _words(text) if role in (_Role.ACTIONS, _Role.THINGS)))


def _said(acts: list[tuple[Act, bool]]) -> Said:
    return Said(frozenset(act for act, done in acts if done), frozenset(act for act, done in acts if not done))


@dataclass(slots=True)
class _Deed:
    """An action with the things that it reaches, while a clause is being read."""

    action: str
    done: bool
    things: list[str]
    echo: bool = False
    """Whether the action is only understood: "add the tops, not the bottoms" has one for the bottoms."""


def _acts(clause: list[_Word]) -> Iterator[tuple[Act, bool]]:
    """Each act, and whether it was done. A thing belongs to the action before it, unless it is a subject."""
    accepted = all(role is not _Role.REJECTIONS for role, _ in clause)
    deeds = [_Deed("", True, [])]
    done, previous = True, _Role.BREAKS
    for role, word in clause:
        deed = deeds[-1]
        if role is _Role.OTHER:
            yield ("", word), accepted and done
        elif role is _Role.THINGS:
            deed.things.append(word)
        elif role is _Role.ACTIONS and not deed.action and previous in (_Role.STATES, _Role.DENIALS):
            deed.action, deed.done = word, done
        elif role is _Role.ACTIONS:
            deeds.append(_Deed(word, done, []))
        elif role is _Role.DENIALS and deed.action:
            done = False
            deeds.append(_Deed(deed.action, done, [], echo=True))
        elif role is _Role.DENIALS:
            done = deed.done = False
        elif role in (_Role.LIMITS, _Role.STATES) and deed.action:
            has_subject = role is _Role.STATES and previous is _Role.THINGS
            deeds.append(_Deed("", done, [deed.things.pop()] if has_subject else []))
        previous = role
    for deed in deeds:
        for thing in deed.things or ([""] if deed.action and not deed.echo else []):
            yield (deed.action, thing), accepted and deed.done


def _clauses(text: str) -> Iterator[list[_Word]]:
    clause: list[_Word] = []
    marks: set[str] = set()
    for role, word in _words(text):
        if role is _Role.BREAKS:
            marks.add(word)
            continue
        # "The tops, but not the bottoms" goes on with one action, and "..., which is wrong" with one method.
        carries_on = role in (_Role.DENIALS, _Role.REJECTIONS, _Role.LIMITS) and marks <= {",", "but"}
        if marks and not carries_on:
            yield clause
            clause = []
        marks = set()
        clause.append((role, word))
    yield clause


def _words(text: str) -> Iterator[_Word]:
    """The longest known phrase at each place, in each of its roles, without fillers, digits and LaTeX."""
    plain = re.sub("['’`]", "", text[:_MAX_TEXT].casefold())
    words = [_respelt(word) for word in _WORD.findall(plain) if word[0] != "\\"]
    lexicon, openers, at = _lexicon(), _openers(), 0
    while at < len(words):
        phrase = words[at : at + 1]
        if words[at] in openers:
            phrases = (words[at : at + length] for length in range(_LONGEST_PHRASE, 1, -1))
            phrase = next((some for some in phrases if " ".join(some) in lexicon), phrase)
        if senses := lexicon.get(" ".join(phrase)):
            for sense in senses:
                if sense[0] is not _Role.FILLERS:
                    yield sense
        elif len(phrase[0]) > 1:
            yield _Role.OTHER, phrase[0].removesuffix("s")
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
def _openers() -> frozenset[str]:
    """The words that begin a longer phrase."""
    return frozenset(phrase.split()[0] for phrase in _lexicon() if " " in phrase)


@cache
def _spellings() -> dict[str, str]:
    """Each known word by its outline, in which no letter is doubled."""
    return {_DOUBLED.sub(r"\1", word): word for phrase in _lexicon() for word in phrase.split()}


@cache
def _lexicon() -> dict[str, list[_Word]]:
    table = tomllib.loads((files(__package__) / "concepts.toml").read_text("utf-8"))
    lexicon: dict[str, list[_Word]] = {mark: [(_Role.BREAKS, mark)] for mark in ".;!?\n,"}
    for role in _Role:
        listed = table.get(role.name.lower(), {})
        for concept, phrases in listed.items() if isinstance(listed, dict) else [("", listed)]:
            for phrase in phrases.split(", "):
                lexicon.setdefault(phrase, []).append((role, concept or phrase))
    return lexicon
