"""The folder that ``--out`` names."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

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
    with drafted(folder, files) as drafts:
        for name, data in files.items():
            drafts[name].write(data)


@contextmanager
def drafted(folder: Path, names: Iterable[str]) -> Iterator[Mapping[str, BinaryIO]]:
    """Files to write. All are written in full before any takes its name, so that none is ever seen half written."""
    drafts = {name: folder / f".{name}.{os.getpid()}.draft" for name in names}
    name, files = next(iter(drafts), ""), {}
    try:
        with ExitStack() as opened:
            for name, draft in drafts.items():
                files[name] = opened.enter_context(draft.open("wb"))
            yield files
        for name, draft in drafts.items():
            draft.replace(folder / name)
    except OSError as error:
        raise InputError(
            f"{folder / name}: cannot be written ({error.strerror}). Close it if it is open, or choose another --out."
        ) from error
    finally:
        for written in files:
            drafts[written].unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Those of a run that was killed."""
    for draft in folder.glob(".*.[0-9]*.draft"):
        draft.unlink(missing_ok=True)
