"""The grammar of tasks: phrases that reduce a question's words and maths to one tree.

A phrase is fragments separated by `;`, which may stand anywhere in the question, in any order. A fragment is a run of
words, with `|` between alternatives and `?` after one that may be missing. A capital stands for a piece of maths.
Filler words are dropped before matching, so "mean L" reads "What is the mean of these numbers? 3, 5, 10".
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from whywrong.maths.choices import Choice
from whywrong.maths.limits import MathsError
from whywrong.maths.reading import Piece, Reading, read_tree
from whywrong.maths.tree import Node, unsigned
from whywrong.maths.units import SPELLINGS, unit_of

Item = str | Node
"""A word or a piece of maths."""


@dataclass(frozen=True, slots=True)
class Phrase:
    fragments: tuple[tuple[tuple[frozenset[str], str, bool], ...], ...]
    """For each part of each fragment: its words, or the name of its maths; and whether it may be missing."""
    needs: tuple[frozenset[str], ...]
    meaning: str


@dataclass(frozen=True, slots=True)
class Grammar:
    filler: frozenset[str]
    synonyms: re.Pattern[str]
    spellings: tuple[str, ...]
    requests: tuple[Phrase, ...]
    notations: dict[str, str]
    quantities: tuple[Phrase, ...]
    definitions: dict[str, list[str]]
    forms: dict[str, str]
    """The form that a named quantity asks for, by the name of its Shape."""


def _phrase(text: str, meaning: str) -> Phrase:
    fragments = tuple(
        tuple(
            (frozenset(), part, False) if part.isupper() else (frozenset(part.rstrip("?").split("|")), "", "?" in part)
            for part in fragment.split()
        )
        for fragment in text.split(";")
    )
    needs = tuple(words for fragment in fragments for words, _, optional in fragment if words and not optional)
    return Phrase(fragments, needs, meaning.strip())


@cache
def grammar() -> Grammar:
    tables: dict[str, dict[str, Any]] = {
        file.name: tomllib.loads(file.read_text("utf-8")) for file in (files(__package__) / "grammar").iterdir()
    }
    filler = frozenset(word for table in tables.values() for word in table.get("filler", "").split())
    synonyms = {text: word for _, table in sorted(tables.items()) for text, word in table.get("synonyms", {}).items()}
    words = tables.pop("requests.toml")
    quantities = [_phrase(*text.split("->", 1)) for _, table in sorted(tables.items()) for text in table["phrases"]]
    definitions: dict[str, list[str]] = {}
    for text in (text for table in tables.values() for text in table["definitions"]):
        definitions.setdefault(text.partition("(")[0], []).append(text)
    return Grammar(
        filler=filler,
        synonyms=re.compile("|".join(rf"(?P<s{i}>\b(?:{text})\b)" for i, text in enumerate(synonyms))),
        spellings=tuple(synonyms.values()),
        requests=tuple(_phrase(*entry) for entry in words["requests"].items()),
        notations=words["notations"],
        # The phrase that accounts for most words is tried first, so "square root A" comes before "square A".
        quantities=tuple(sorted(quantities, key=lambda phrase: -len(phrase.needs))),
        definitions=definitions,
        forms={name: shape for table in tables.values() for name, shape in table.get("forms", {}).items()},
    )


def items_of(text: str, reading: Reading) -> list[Item]:
    """The words that matter and the pieces of maths, in order."""
    items: list[Item] = []
    for piece in reading.pieces:
        items += _words(piece.lead)
        wants_unit = bool(piece.lead) and piece.lead[-1] in ("in", "into", "to", "many", "as")
        unit = _unit(text[piece.start : piece.end]) if wants_unit and piece.tree.size < 10 else None
        items += [unit] if unit else _maths(piece)
    return items + _words(reading.tail)


def _maths(piece: Piece) -> list[Item]:
    tree = piece.tree
    if tree.op == "rel" and tree.text == "=" and tree.args[0].op == "words" and tree.args[0].text:
        return [tree.args[1]]  # "radius = 5"
    if tree.op in ("list", "and") and unsigned(tree.args[-1]).text == "…":
        return [tree.with_args(tree.args[:-1])]
    return [tree]


def _unit(text: str) -> Node | None:
    try:
        return unit_of(read_tree(f"1 {text}" + "}" * (text.count("{") - text.count("}")), Choice.UNIT))
    except MathsError:
        return None


_UNIT_WORDS = re.compile(r"\b(?:in|into|to|many|as) (?:(square|cubic) )?([a-z]+)(?: per ([a-z]+)| (squared|cubed))?")


def _words(words: Sequence[str]) -> list[Item]:
    if not words:
        return []
    known = grammar()
    text = " ".join(word for word in words if word[0].isalpha()).replace("out of", "over")
    text = known.synonyms.sub(lambda match: known.spellings[int((match.lastgroup or "")[1:])], text)
    for match in _UNIT_WORDS.finditer(text):
        power = {"square": "^2", "squared": "^2", "cubic": "^3", "cubed": "^3"}.get(match[1] or match[4], "")
        if (
            match[2] in SPELLINGS
            and len(match[2]) > 2
            and (unit := _unit(match[2] + power + (f"/{match[3]}" if match[3] else "")))
        ):
            before, after = text[: match.start()].split(), text[match.end() :].split()
            return [*_words(before), *(["many"] * match[0].startswith("many")), unit, *_words(after)]
    return [word for word in text.replace("work over", "work").split() if word not in known.filler]


def find(phrase: Phrase, items: list[Item]) -> Iterator[tuple[dict[str, Node], list[int]]]:
    """Each way to find the phrase: the maths for its capitals, and the positions that it takes."""

    def from_fragment(
        number: int, maths: dict[str, Node], taken: list[int]
    ) -> Iterator[tuple[dict[str, Node], list[int]]]:
        if number == len(phrase.fragments):
            yield maths, taken
            return
        fragment = phrase.fragments[number]
        for start in range(len(items)):
            found, position = dict(maths), start
            for words, name, optional in fragment:
                item = items[position] if position < len(items) and position not in taken else ""
                if isinstance(item, Node) if name else item in words:
                    position += 1
                    if isinstance(item, Node):
                        found[name] = item
                elif not optional:
                    break
            else:
                if position > start:
                    yield from from_fragment(number + 1, found, [*taken, *range(start, position)])
        if all(optional for _, _, optional in fragment):
            yield from from_fragment(number + 1, maths, taken)

    return from_fragment(0, {}, [])


def fitting(phrases: Sequence[Phrase], items: list[Item]) -> Iterator[Phrase]:
    """The phrases whose words are all present."""
    words = {item for item in items if isinstance(item, str)}
    for phrase in phrases:
        if not phrase.needs or (not words.isdisjoint(phrase.needs[0]) and not any(map(words.isdisjoint, phrase.needs))):
            yield phrase


def replaced(items: list[Item], taken: list[int], result: Node | None) -> list[Item]:
    """The items with a phrase taken out, and its result where its first piece of maths stood."""
    place = min((i for i in taken if isinstance(items[i], Node)), default=taken[0]) if result else -1
    return [result if i == place and result else item for i, item in enumerate(items) if i == place or i not in taken]
