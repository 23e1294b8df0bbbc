"""The folder that holds a trained model: a versioned manifest, and the files whose checksums it lists."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path
from typing import Any

from whywrong.records import InputError

FORMAT = 1
MANIFEST = "model.json"
ARRIVING = ".arriving"
"""Holds a finished model while its files move into place, so that a kill then leaves a model that opens."""
_FOR_PEOPLE = frozenset({".md", ".html", ".csv"})
"""Cards and reports, which may be edited or taken out before a model is shared."""


@dataclass(frozen=True, slots=True)
class Folder:
    """A model folder that has been checked."""

    path: Path
    """Where it is."""
    settings: Mapping[str, Any]
    """What its kind of model keeps in the manifest."""
    names: frozenset[str]
    """The files that the manifest lists."""

    def file(self, name: str) -> Path:
        return _located(self.path, name)


def open_folder(path: Path, kind: str) -> Folder:
    """Check that a folder holds a whole model of this kind, in a format that we know."""
    if not _located(path, MANIFEST).is_file():
        raise InputError(f"{path}: there is no {MANIFEST} here. Name a folder that whywrong train has written.")
    try:
        manifest = json.loads(_located(path, MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise InputError(f"{path}: a newer whywrong wrote this model (format {manifest['format']}). Upgrade.")
        if manifest["kind"] != kind:
            raise InputError(f"{path}: this model is a {manifest['kind']}, and a {kind} is needed here.")
        for name, checksum in manifest["files"].items():
            if Path(name).name != name or (checksum and not _located(path, name).is_file()):
                raise damaged(path, f"{name} is missing")
            if checksum and _checksum(_located(path, name)) != checksum:
                raise damaged(path, f"{name} has changed since training")
        return Folder(path, dict(manifest["settings"]), frozenset(manifest["files"]))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise damaged(path, f"{MANIFEST} can't be read") from None


def damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path}: the model is damaged ({cause}). Copy it again, or train it again.")


def seal(draft: Path, kind: str, settings: Mapping[str, Any]) -> None:
    """Write the manifest of a folder whose other files are finished."""
    files = {file.name: None if file.suffix in _FOR_PEOPLE else _checksum(file) for file in sorted(draft.iterdir())}
    files.pop(MANIFEST, None)
    manifest = {"format": FORMAT, "kind": kind, "settings": settings, "files": files}
    (draft / MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")


def _located(path: Path, name: str) -> Path:
    return arriving if (arriving := path / ARRIVING / name).exists() else path / name


def _checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return file_digest(opened, "sha256").hexdigest()
