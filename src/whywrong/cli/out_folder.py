"""The folder that ``--out`` names."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from whywrong.records import InputError


def prepare_folder(folder: Path, names: Iterable[str], inputs: Iterable[Path]) -> None:
    """Make the folder, and refuse it where writing these names would replace an input."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        existing = [folder / name for name in names if (folder / name).exists()]
    except OSError as error:
        raise InputError(f"{folder}: cannot use this folder ({error.strerror}). Choose another --out.") from error
    for path in inputs:
        if any(map(path.samefile, existing)):
            raise InputError(f"{path}: the results would be written over this input. Choose another --out.")


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write every file in full before any takes its name, so that none is ever seen half written."""
    drafts = {name: folder / f".{name}.{os.getpid()}.draft" for name in files}
    written = []
    try:
        for name, draft in drafts.items():
            with draft.open("wb") as file:
                written.append(draft)
                file.write(files[name])
        for name, draft in drafts.items():
            draft.replace(folder / name)
    except OSError as error:
        raise InputError(
            f"{folder / name}: cannot be written ({error.strerror}). Close it if it is open, or choose another --out."
        ) from error
    finally:
        for draft in written:
            draft.unlink(missing_ok=True)
