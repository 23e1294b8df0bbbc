"""The one cache folder: private to the user, keyed by content, and safe to purge."""

import os
import unicodedata
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp
from typing import Literal

from platformdirs import user_cache_path

FOLDER_VARIABLE = "WHYWRONG_CACHE"
_SUFFIX = ".whywrong"
"""Marks our files, so that a purge leaves alone whatever else is in a folder that the user named."""
_STUDENTS = "students"
"""An empty entry for each student and key. Students who wrote the same share one result."""


def cache_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("whywrong", appauthor=False))


def private_folder() -> Path:
    """The cache folder, made if it is not there."""
    (folder := cache_folder()).mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def content_key(*parts: str | bytes) -> str:
    """A name for everything that a result depends on."""
    digests = (sha256(part.encode(errors="surrogatepass") if isinstance(part, str) else part) for part in parts)
    return sha256(b"".join(digest.digest() for digest in digests)).hexdigest()


def recall(section: str, key: str) -> bytes | None:
    try:
        return (cache_folder() / section / f"{key}{_SUFFIX}").read_bytes()
    except OSError:
        return None


def remember(section: str, key: str, data: bytes) -> None:
    """Keep a result, whole or not at all, however many processes share the folder. A failure only costs time."""
    with suppress(OSError):
        entry = private_folder() / section / f"{key}{_SUFFIX}"
        entry.parent.mkdir(mode=0o700, exist_ok=True)
        # Named after its entry, so that one left by a kill is purged with that entry.
        handle, partial = mkstemp(prefix=entry.name, dir=entry.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
            Path(partial).replace(entry)  # Windows refuses while another process reads the same result.
        finally:
            Path(partial).unlink(missing_ok=True)


def purge(section: str = "*", key: str = "*") -> int:
    """Delete one entry, one section or everything, and say how many entries went."""
    entries = list(cache_folder().glob(f"{section}/{key}{_SUFFIX}*"))
    for entry in entries:
        entry.unlink(missing_ok=True)
    return len(entries)


def note_student(key: str, student: str) -> None:
    """Record that the entries with this key, in any section, are about a student's work."""
    link = f"{_tag(student, 'NFC')}-{key}"
    if recall(_STUDENTS, link) is None:
        remember(_STUDENTS, link, b"")


def forget_student(student: str) -> int:
    """Delete every entry about a student's work, and say how many went."""
    count = 0
    # macOS may spell the ë of a file's name as two characters, and release 0.2 kept that spelling.
    for links in {f"{_tag(student, 'NFC')}-*", f"{_tag(student, 'NFD')}-*"}:
        keys = [link.stem.partition("-")[2] for link in (cache_folder() / _STUDENTS).glob(links)]
        count += sum(purge(key=key) for key in keys)
        purge(_STUDENTS, links)
    return count


def _tag(student: str, form: Literal["NFC", "NFD"]) -> str:
    return content_key(" ".join(unicodedata.normalize(form, student).casefold().split()))[:24]
