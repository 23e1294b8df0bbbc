"""The public data sets: who published each, under what licence, and at which revision we read it."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources import files

from pydantic import TypeAdapter

from whywrong.records import InputError

EVERY = "all"


@dataclass(frozen=True, slots=True)
class Published:
    name: str
    """Ours for it, in the set's folder."""
    paths: tuple[str, ...] = ()
    """In the repository. Several are JSON lists, to be joined."""
    sha256: str = ""
    revision: str = ""
    """Where it is not the set's."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """Its folder's."""
    credit: str
    licence: str
    benchmarks: tuple[str, ...]
    """Those that read it."""
    repository: str
    """On GitHub; or, for a set that we can't download, where it is."""
    files: tuple[Published, ...]
    revision: str = ""
    instructions: str = ""
    """How to get a set that we can't download."""

    @property
    def origin(self) -> str:
        return f"https://github.com/{self.repository}/tree/{self.revision}" if self.revision else self.repository


def sources() -> list[Source]:
    table = tomllib.loads((files(__package__) / "sources.toml").read_text("utf-8"))
    return TypeAdapter(list[Source]).validate_python([{"name": name, **fields} for name, fields in table.items()])


def sources_named(names: Collection[str]) -> list[Source]:
    """A benchmark's name stands for every set that it reads."""
    every = sources()
    known = dict.fromkeys((*(one.name for one in every), *(name for one in every for name in one.benchmarks), EVERY))
    if unknown := [name for name in names if name.lower() not in known]:
        raise InputError(f'There is no data set or benchmark "{unknown[0]}". Choose from {", ".join(known)}.')
    return [one for one in every if {one.name, *one.benchmarks, EVERY} & {name.lower() for name in names}]
