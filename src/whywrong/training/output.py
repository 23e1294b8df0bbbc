"""The folder that a training run fills: work is kept for resuming, and an earlier model stands until the end."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from whywrong.models.folder import ARRIVING, MANIFEST, seal
from whywrong.records import InputError
from whywrong.training.progress import is_first_process

_WORK, _LOCK = ".training", ".training.lock"


@dataclass(frozen=True, slots=True)
class Workshop:
    """Where one run keeps its files."""

    out: Path
    """The model folder."""
    kept: Path
    """For checkpoints. It outlives a kill, for as long as the data and the settings stay the same."""

    @property
    def draft(self) -> Path:
        """For the files of the finished model, with no folders among them."""
        return self.kept / "draft"

    def deliver(self, kind: str, settings: Mapping[str, Any]) -> None:
        """Put the draft in the place of any earlier model. One rename decides it, and the rest can be done again."""
        seal(self.draft, kind, settings)
        ours = _listed(self.out)
        for file in self.draft.iterdir():
            if (self.out / file.name).exists() and file.name not in (*ours, MANIFEST):
                raise InputError(f"{self.out / file.name}: the model would replace this file. Move it, and run again.")
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        self.draft.rename(self.out / ARRIVING)
        _move_in(self.out)
        shutil.rmtree(self.kept.parent)


@contextmanager
def workshop(out: Path, fingerprint: str) -> Iterator[Workshop]:
    """`fingerprint` is a `content_key` of all that the result depends on."""
    shop = Workshop(out, out / _WORK / fingerprint[:16])
    if not is_first_process():
        yield shop
        return
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: this is a file. Name a folder for --out.")
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / _LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{out}: another run is training here. Wait for it, or choose another --out.") from None
    try:
        _move_in(out)
        if (out / MANIFEST).exists() and not _listed(out):
            raise InputError(f"{out}: its {MANIFEST} is damaged or not whywrong's. Delete it, or choose another --out.")
        for stale in (*(run for run in out.glob(f"{_WORK}/*") if run != shop.kept), shop.draft):
            shutil.rmtree(stale, ignore_errors=True)
        shop.draft.mkdir(parents=True)
        yield shop
    finally:
        lock.release()
        with suppress(OSError):
            (out / _LOCK).unlink()


def _move_in(out: Path) -> None:
    arriving = out / ARRIVING
    if (arriving / MANIFEST).exists():
        for name in _listed(out) - _listed(arriving):
            (out / name).unlink(missing_ok=True)
        for file in sorted(arriving.iterdir(), key=lambda file: file.name == MANIFEST):
            file.replace(out / file.name)
    shutil.rmtree(arriving, ignore_errors=True)


def _listed(folder: Path) -> set[str]:
    try:
        return {Path(name).name for name in json.loads((folder / MANIFEST).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        return set()
