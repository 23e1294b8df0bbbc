"""The catalogue to mark with: the built-in one, and the user's own entries from a table or a TOML file."""

import os
from pathlib import Path

from whywrong.misconceptions.catalogue import Catalogue, built_in


def load_catalogue(path: str | os.PathLike[str] | None = None, *, embedder: str | None = None) -> Catalogue:
    """The built-in catalogue, with the entries of a table or a TOML file if one is named.

    `embedder` ranks entries that have no rules: a model on the Hugging Face Hub, a folder, or "none" for words alone.
    """
    if path is None:
        return built_in()
    from whywrong.misconceptions.own_entries import read_entries

    return Catalogue(built_in().values(), read_entries(Path(path)), embedder)
