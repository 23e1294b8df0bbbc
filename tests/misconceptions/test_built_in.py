"""The built-in catalogue is read lazily, by its layout. It must hold just what a TOML parser finds in its files."""

import tomllib
from dataclasses import replace
from importlib.resources import files

from whywrong.misconceptions.catalogue import Catalogue, built_in, entries_of


def test_it_holds_what_its_files_say():
    package = files("whywrong.misconceptions")
    says = tomllib.loads((package / "says.toml").read_text("utf-8"))
    parsed = Catalogue(
        replace(entry, says=tuple(says.get(entry.id, ())))
        for file in sorted((package / "rules").iterdir(), key=lambda file: file.name)
        for entry in entries_of(tomllib.loads(file.read_text("utf-8")))
    )
    assert built_in().rules() == parsed.rules()
    assert built_in().sayings() == parsed.sayings()
    assert list(built_in().items()) == list(parsed.items())
    assert built_in().get("no-such-entry") is None
