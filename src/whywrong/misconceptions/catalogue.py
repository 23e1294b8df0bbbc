"""The catalogue: each misconception as a short definition that can be read, run and taught from."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from whywrong.misconceptions.rulebook import Rulebook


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


class Catalogue(Mapping[str, Misconception]):
    """Misconceptions by id."""

    def __init__(self, entries: Iterable[Misconception]) -> None:
        self._entries = {entry.id: entry for entry in entries}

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


def entries_of(table: Mapping[str, Any]) -> list[Misconception]:
    """The entries in one file of rules."""
    entries = []
    for id, fields in table.items():
        if id != "topic":
            frozen: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()}
            entries.append(Misconception(id, topic=table.get("topic", ""), **frozen))
    return entries


@cache
def load_catalogue() -> Catalogue:
    """The built-in catalogue."""
    sources = sorted((files(__package__) / "rules").iterdir(), key=lambda file: file.name)
    return Catalogue(entry for file in sources for entry in entries_of(tomllib.loads(file.read_text("utf-8"))))
