"""The grammar of tasks: phrases that reduce a question's words and maths to one tree.

A phrase is fragments separated by `;`, which may stand anywhere in the question, in any order. A fragment is a run of
words, with `|` between alternatives and `?` after one that may be missing. A capital stands for a piece of maths.
Filler words are dropped before matching, so "mean L" reads "What is the mean of these numbers? 3, 5, 10".

Links are the filler words that can change a meaning. A phrase steps over them unless it names them, as "subtract A
from B" does. `*item` stands for any one word, the same each time. A fragment `!each` rules the phrase out wherever
that word is used.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from whywrong.maths.choices import Choice
from whywrong.maths.limits import MathsError
from whywrong.maths.reading import Piece, Reading, read_tree
from whywrong.maths.remembering import remembered
from whywrong.maths.tree import ONE, Node, unsigned
from whywrong.maths.units import SPELLINGS, unit_of
from whywrong.questions.procedures.common import compound

Item = str | Node
"""A word or a piece of maths."""

_YES_OR_NO = frozenset({"is", "are", "does", "can"})
_ENDING = re.compile(r"(?<=\w\w\w)(?:(?<=[sxh])es|s|e|ed|ing)$")


class Part(NamedTuple):
    words: frozenset[str]
    name: str
    """Where it has no words: the capital that stands for maths, or the starred name that stands for any word."""
    optional: bool


@dataclass(frozen=True, slots=True)
class Phrase:
    fragments: tuple[tuple[Part, ...], ...]
    needs: tuple[frozenset[str], ...]
    unless: frozenset[str]
    pieces: int
    """How many pieces of maths it takes."""
    fewest: int
    """How many pieces of maths it can't do without."""
    has_names: bool
    """Whether any part of it stands for maths or for any word."""
    meaning: str


@dataclass(frozen=True, slots=True)
class Grammar:
    filler: frozenset[str]
    links: frozenset[str]
    synonyms: re.Pattern[str]
    spellings: tuple[str, ...]
    requests: tuple[Phrase, ...]
    notations: dict[str, str]
    quantities: tuple[Phrase, ...]
    guesses: tuple[Phrase, ...]
    """What a story may be asking. A guess is believed only where it gives the teacher's key."""
    definitions: dict[str, list[str]]
    forms: dict[str, str]
    """The form that a named quantity asks for, by the name of its Shape."""
    stories: frozenset[str]
    """The named quantities that are worked informally, as a word problem is."""
    wordings: dict[str, str]
    """How to say a named quantity to a teacher, with `{0}` for its first argument."""
    company: dict[str, frozenset[str]]
    """For a named quantity, the words that are harmless in a question that asks for it."""


def _part(text: str) -> Part:
    name, optional = text.rstrip("?"), text.endswith("?")
    if name.isupper() or name.startswith("*"):
        return Part(frozenset(), name, optional)
    return Part(frozenset(name.split("|")), "", optional)


def _phrase(text: str, meaning: str) -> Phrase:
    pieces = [piece.strip() for piece in text.split(";")]
    fragments = tuple(tuple(map(_part, piece.split())) for piece in pieces if not piece.startswith("!"))
    unless = frozenset(word for piece in pieces if piece.startswith("!") for word in piece[1:].split("|"))
    needs = tuple(part.words for fragment in fragments for part in fragment if part.words and not part.optional)
    named = [part for fragment in fragments for part in fragment if part.name]
    capitals = [part for part in named if part.name.isupper()]
    fewest = sum(not part.optional for part in capitals)
    return Phrase(fragments, needs, unless, len(capitals), fewest, bool(named), meaning.strip())


@cache
def grammar() -> Grammar:
    in_order = sorted((files(__package__) / "grammar").iterdir(), key=lambda file: file.name)
    tables: dict[str, dict[str, Any]] = {file.name: tomllib.loads(file.read_text("utf-8")) for file in in_order}
    filler, links, stories = (
        frozenset(word for table in tables.values() for word in table.get(kind, "").split())
        for kind in ("filler", "links", "stories")
    )
    synonyms = {text: word for table in tables.values() for text, word in table.get("synonyms", {}).items()}
    words = tables.pop("requests.toml")
    quantities = [_phrase(*text.split("->", 1)) for table in tables.values() for text in table["phrases"]]
    guesses = [_phrase(*text.split("->", 1)) for table in tables.values() for text in table.get("guesses", ())]
    definitions: dict[str, list[str]] = {}
    company = {}
    for table in tables.values():
        for text in table["definitions"]:
            name = text.partition("(")[0]
            definitions.setdefault(name, []).append(text)
            company[name] = frozenset(table.get("company", "").split())
    # Each is marked at its end, since the engine skips an alternative quickly only if a letter comes first.
    alternatives = "|".join(rf"(?:{text})\b(?P<s{i}>)" for i, text in enumerate(synonyms))
    return Grammar(
        filler=filler - links,
        links=links,
        synonyms=re.compile(rf"\b(?=\w)(?:{alternatives})"),
        spellings=tuple(synonyms.values()),
        requests=tuple(_phrase(*entry) for entry in words["requests"].items()),
        notations=words["notations"],
        # The phrase that accounts for most words is tried first, so "square root A" comes before "square A".
        quantities=tuple(sorted(quantities, key=lambda phrase: -len(phrase.needs))),
        guesses=tuple(sorted(guesses, key=lambda phrase: -len(phrase.needs))),
        definitions=definitions,
        wordings={name: text for table in tables.values() for name, text in table.get("wordings", {}).items()},
        stories=stories,
        company=company,
        forms={name: shape for table in tables.values() for name, shape in table.get("forms", {}).items()},
    )


def items_of(text: str, reading: Reading) -> list[Item]:
    """The words that matter and the pieces of maths, in order."""
    opening = reading.pieces[0].lead if reading.pieces else ()
    # "Is 7 more than 5?" asks for a yes or a no, so it is given a word that no phrase accounts for.
    items: list[Item] = ["whether"] if opening and opening[0] in _YES_OR_NO else []
    for piece in reading.pieces:
        items += _words(piece.lead)
        wants_unit = bool(piece.lead) and piece.lead[-1] in ("in", "into", "to", "many", "as")
        unit = _unit(text[piece.start : piece.end]) if wants_unit and piece.tree.size < 10 else None
        previous = items[-1] if items and not piece.lead else ""
        if isinstance(previous, Node) and (whole := compound(Node("and", (previous, piece.tree)))):
            items[-1] = whole
        else:
            items += [unit] if unit else _maths(piece)
    return items + _words(reading.tail)


def _maths(piece: Piece) -> list[Item]:
    tree = piece.tree
    if tree.op == "rel" and tree.text == "=" and tree.args[0].op == "words" and tree.args[0].text:
        return [tree.args[1]]  # "radius = 5"
    if tree.op == "rel" and tree.text == "=" and tree.args[1].op == "words" and tree.args[1].text:
        return [tree.args[0], *_words(tree.args[1].text.split())]  # "3 + 4 = Give your answer as ..."
    if tree.op in ("list", "and") and unsigned(tree.args[-1]).text == "…":
        return [tree.with_args(tree.args[:-1])]
    return [tree]


def _unit(text: str) -> Node | None:
    if text[:1].isdigit():  # "100 km" is an amount, and would be read below as 1,100 km.
        return None
    try:
        return unit_of(read_tree(f"1 {text}" + "}" * (text.count("{") - text.count("}")), Choice.UNIT))
    except MathsError:
        return None


_UNIT_WORDS = re.compile(
    r"\b(?:(?P<one>(?:of|in|half) (?:an?|one))|(?P<many>many|number of)|in|into|to|as)"
    r" (?:(?P<before>square|cubic) )?(?!half)(?P<name>[a-z]{3,})(?: per (?P<per>[a-z]+)| (?P<after>squared|cubed))?"
)
_POWERS = {"square": "^2", "squared": "^2", "cubic": "^3", "cubed": "^3"}


def _words(words: Sequence[str]) -> list[Item]:
    return list(_items_in(tuple(words))) if words else []


def _read_items(words: tuple[str, ...]) -> Sequence[Item]:
    known = grammar()
    text = " ".join(word for word in words if word[0].isalpha()).replace("out of", "over")
    text = known.synonyms.sub(lambda match: known.spellings[int((match.lastgroup or "")[1:])], text)
    for match in _UNIT_WORDS.finditer(text):
        if named := _named_unit(match):
            return [*_words(text[: match.start()].split()), *named, *_words(text[match.end() :].split())]
    return [word for word in text.replace("work over", "work").split() if word not in known.filler]


_items_in = remembered(_read_items, 1_024)


def _named_unit(match: re.Match[str]) -> list[Item]:
    """The items for "in square metres", "many minutes" or "of an hour"; none where the word is not a unit."""
    power = _POWERS.get(match["before"] or match["after"], "")
    unit = match["name"] in SPELLINGS and _unit(match["name"] + power + (f"/{match['per']}" if match["per"] else ""))
    if not unit:
        return []
    if match["one"]:
        return [*_words(match["one"].split()[:1]), Node("qty", (ONE, unit))]
    return ["many", unit] if match["many"] else [unit]


def find(phrase: Phrase, items: list[Item]) -> Iterator[tuple[dict[str, Node], list[int]]]:
    """Each way to find the phrase: the maths for its capitals, and the positions that it takes."""
    for found, taken in _ways(phrase.fragments, items, {}, []):
        yield {name: item for name, item in found.items() if isinstance(item, Node)}, taken


def _ways(
    fragments: Sequence[Sequence[Part]], items: list[Item], found: dict[str, Item], taken: list[int]
) -> Iterator[tuple[dict[str, Item], list[int]]]:
    if not fragments:
        yield found, taken
        return
    free = ["" if position in taken else item for position, item in enumerate(items)] if taken else items
    for start in _starts(fragments[0][0], free):
        more = dict(found)
        end = _end_of(fragments[0], free, start, more)
        if end > start:
            yield from _ways(fragments[1:], items, more, [*taken, *range(start, end)])
    if all(part.optional for part in fragments[0]):
        yield from _ways(fragments[1:], items, found, taken)


def _starts(first: Part, items: list[Item]) -> Sequence[int]:
    """The positions worth trying for a fragment that opens with this part."""
    if first.optional or first.name.startswith("*"):
        return range(len(items))
    if first.name:
        return [position for position, item in enumerate(items) if isinstance(item, Node)]
    return [position for position, item in enumerate(items) if isinstance(item, str) and item in first.words]


def _end_of(fragment: Sequence[Part], items: list[Item], start: int, found: dict[str, Item]) -> int:
    """Where the fragment ends, or `start` if it is not there. What its names stand for is added to `found`."""
    links, end = grammar().links, start
    for part in fragment:
        position = end
        while start < position < len(items) and items[position] in links and items[position] not in part.words:
            position += 1
        if position < len(items) and _fits(part, items[position], found):
            end = position + 1
            if part.name:
                found[part.name] = items[position]
        elif not part.optional:
            return start
    return end


def _fits(part: Part, item: Item, found: dict[str, Item]) -> bool:
    if isinstance(item, Node):
        return part.name[:1].isupper()
    if not part.name.startswith("*"):
        return item in part.words
    return bool(item) and item not in grammar().links and _stem(item) == _stem(str(found.get(part.name, item)))


@lru_cache(maxsize=4_096)
def _stem(word: str) -> str:
    """What "win", "wins" and "winning" share."""
    stem = _ENDING.sub("", word)
    return stem[:-1] if stem[-2:-1] == stem[-1] else stem


def fitting(kind: Literal["requests", "quantities", "guesses"], items: list[Item]) -> tuple[Phrase, ...]:
    """The grammar's phrases of one kind whose words and maths are all present, and that no word rules out."""
    words = [item for item in items if isinstance(item, str)]
    return _fitting(kind, frozenset(words), len(items) - len(words))


@lru_cache(maxsize=1_024)
def _fitting(kind: str, words: frozenset[str], pieces: int) -> tuple[Phrase, ...]:
    phrases, index = getattr(grammar(), kind), _by_word(kind)
    some = (phrases[at] for at in sorted({at for word in ("", *words) for at in index.get(word, ())}))
    possible = (phrase for phrase in some if phrase.fewest <= pieces and words.isdisjoint(phrase.unless))
    return tuple(phrase for phrase in possible if not any(map(words.isdisjoint, phrase.needs)))


@cache
def _by_word(kind: str) -> dict[str, list[int]]:
    """Where to find the phrases that each word could begin to call for. Those that need no word are under ""."""
    index: dict[str, list[int]] = {}
    for at, phrase in enumerate(getattr(grammar(), kind)):
        for word in phrase.needs[0] if phrase.needs else ("",):
            index.setdefault(word, []).append(at)
    return index


def replaced(items: list[Item], taken: list[int], result: Node | None) -> list[Item]:
    """The items with a phrase taken out, and its result where its first piece of maths stood."""
    place = min((i for i in taken if isinstance(items[i], Node)), default=taken[0]) if result else -1
    return [result if i == place and result else item for i, item in enumerate(items) if i == place or i not in taken]
