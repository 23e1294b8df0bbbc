"""The catalogue: each misconception as a short definition that can be read, run and taught from."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from whywrong.misconceptions.rulebook import Rulebook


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

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook((entry.id, rule) for entry in self.values() for rule in entry.rules)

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


@cache
def built_in() -> Catalogue:
    package = files(__package__)
    says = tomllib.loads((package / "says.toml").read_text("utf-8"))
    entries = []
    for file in sorted((package / "rules").iterdir(), key=lambda file: file.name):
        table = tomllib.loads(file.read_text("utf-8"))
        for id in says.keys() & table.keys():
            table[id]["says"] = says[id]
        entries += entries_of(table)
    return Catalogue(entries)
