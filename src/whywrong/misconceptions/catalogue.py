"""The catalogue: each misconception as a short definition that can be read, run and taught from."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from whywrong.misconceptions.rulebook import Rulebook

# How our own files of rules are laid out. A test holds what these find to what a TOML parser does.
_HEADING = re.compile(r"\n\[([\w-]+)\]\n")
_RULES = re.compile(r'\nrules = \[((?:\s*"[^"]*",?)*)')


@dataclass(frozen=True, slots=True)
class WrongAnswer:
    """An answer that a misconception is known to give to one question, named by its text or its id."""

    answer: str
    question: str = ""
    question_id: str = ""


@dataclass(frozen=True, slots=True)
class Misconception:
    id: str
    """Stable: results and corrections refer to it."""
    name: str
    """What the student does, in plain words."""
    topic: str = ""
    rules: tuple[str, ...] = ()
    """The wrong rewrites that carry it out."""
    example: tuple[str, ...] = ()
    """A question, and the working that this misconception gives."""
    near: tuple[str, ...] = ()
    """A question and a working that look like it, and must not be given it."""
    hints: tuple[str, ...] = ()
    """From the lightest to the fullest."""
    reteach: str = ""
    """A note for the teacher."""
    weight: float = 1.0
    """How common it is, beside the others that could apply to the same line."""
    description: str = ""
    """More about it than the name says."""
    says: tuple[str, ...] = ()
    """What a student who holds it says."""
    wrong_answers: tuple[WrongAnswer, ...] = ()


class Catalogue(Mapping[str, Misconception]):
    """Misconceptions by id: the built-in ones, then the user's own."""

    def __init__(
        self, entries: Iterable[Misconception], own: Iterable[Misconception] = (), embedder: str | None = None
    ) -> None:
        self.own = tuple(own)
        self.embedder = embedder
        """The model that ranks the user's taxonomy, where they chose one."""
        self._entries = {entry.id: entry for entry in (*entries, *self.own)}

    def __getitem__(self, id: str) -> Misconception:
        return self._entries[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    # By identity, so that a catalogue can key a cache.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def rules(self) -> list[tuple[str, str]]:
        """Every rule, after the id of its entry."""
        return [(entry.id, rule) for entry in self.values() for rule in entry.rules]

    def sayings(self) -> list[tuple[str, str]]:
        """Everything that a student may say, after the id of the entry that it describes."""
        return [(entry.id, saying) for entry in self.values() for saying in entry.says]

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.rules())

    def is_own(self, id: str) -> bool:
        return id in self and id not in built_in()

    @cached_property
    def is_taxonomy(self) -> bool:
        """Whether some of the user's entries have only words to be found by, so that all of theirs are ranked."""
        return not all(entry.rules or entry.wrong_answers for entry in self.own)


def entries_of(table: Mapping[str, Any]) -> list[Misconception]:
    """The entries in one file of rules."""
    entries = []
    for id, fields in table.items():
        if id != "topic":
            frozen: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()}
            entries.append(Misconception(id, **{"topic": table.get("topic", ""), **frozen}))
    return entries


class _BuiltIn(Catalogue):
    """Parses an entry when it is first asked for. Parsing them all would be an eighth of a cold start."""

    def __init__(self) -> None:
        super().__init__(())
        self._texts: dict[str, str] = {}
        for file in sorted((files(__package__) / "rules").iterdir(), key=lambda file: file.name):
            topic, *parts = _HEADING.split("\n" + file.read_text("utf-8"))
            self._texts |= {id: f"{topic}\n[{id}]\n{body}" for id, body in zip(parts[::2], parts[1::2], strict=True)}

    def __getitem__(self, id: str) -> Misconception:
        if id not in self._entries:
            table = tomllib.loads(self._texts[id])
            table[id]["says"] = self._says.get(id, [])
            self._entries[id] = entries_of(table)[0]
        return self._entries[id]

    def __contains__(self, id: object) -> bool:
        return id in self._texts

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    @cached_property
    def _says(self) -> dict[str, list[str]]:
        return tomllib.loads((files(__package__) / "says.toml").read_text("utf-8"))

    def rules(self) -> list[tuple[str, str]]:
        listed = ((id, found[1]) for id, text in self._texts.items() if (found := _RULES.search(text)))
        return [(id, rule) for id, strings in listed for rule in strings.split('"')[1::2]]

    def sayings(self) -> list[tuple[str, str]]:
        return [(id, saying) for id in self for saying in self._says.get(id, ())]


@cache
def built_in() -> Catalogue:
    return _BuiltIn()
