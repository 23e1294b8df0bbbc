"""The files that hold pages, whether they lie in a folder or in a zip."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import file_digest
from pathlib import Path, PurePath
from typing import IO

from whywrong.records import InputError
from whywrong.tables.archives import MOST_BYTES, Member, is_archive, read_archive
from whywrong.transcripts import Page

_SUFFIXES = frozenset({".pdf", ".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff"})
_PDF = re.compile(rb"\s*%PDF-")
_IMAGE = re.compile(rb"\xff\xd8\xff|\x89PNG|....ftyp(?:hei|mif1)|RIFF....WEBP|II\*\0|MM\0\*", re.DOTALL)
_OPENING = 64


class BadPage(Exception):
    """A file or page that can't be read. The message is a sentence with the cause, and one with the remedy."""


def is_scan(path: Path) -> bool:
    """Whether an input is work on paper: an image, a PDF, a folder, or a zip that holds images or PDFs."""
    if path.is_dir():
        return True
    if not path.is_file():
        return False
    return holds_pages(Page(str(path))) or any(member.suffix in _SUFFIXES for member in members(path))


def holds_pages(page: Page) -> bool:
    """By its name or by its content, so that a damaged scan and a misnamed one both count."""
    if PurePath(page.member or page.path).suffix.lower() in _SUFFIXES:
        return True
    try:
        with opened(page) as file:
            return is_pdf(file) or bool(_IMAGE.match(file.read(_OPENING)))
    except BadPage:
        return False


def is_pdf(file: IO[bytes]) -> bool:
    opening = file.read(_OPENING)
    file.seek(0)
    return bool(_PDF.match(opening))


def members(path: Path) -> list[Member]:
    """The files in a zip, and none for any other file."""
    return _members(path, _version(path))


@lru_cache(maxsize=1)
def _members(path: Path, version: tuple[int, int]) -> list[Member]:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return []
    if version[1] > MOST_BYTES:
        raise InputError(f"{path}: it is larger than {MOST_BYTES // 10**6} MB. Unpack it, and name the folder.")
    data = path.read_bytes()
    return read_archive(str(path), data) if is_archive(data) else []


@contextmanager
def opened(page: Page) -> Iterator[IO[bytes]]:
    try:
        if page.member:
            member = next((member for member in members(Path(page.path)) if member.name == page.member), None)
            if member is None:
                raise BadPage("It is no longer in its zip file. Put it back.")
            file: IO[bytes] = io.BytesIO(member.read())
        else:
            file = Path(page.path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise BadPage(f"It can't be opened ({error.strerror}). Check the path.") from None
    except InputError:
        raise BadPage("It is damaged. Download the zip file again.") from None
    with file:
        yield file


def digest(page: Page) -> str:
    """A name for the content of a page's file."""
    try:
        return _digest(Page(page.path, member=page.member), _version(Path(page.path)))
    except OSError as error:
        raise BadPage(f"It can't be opened ({error.strerror}). Check the path.") from None


@lru_cache(maxsize=16)
def _digest(page: Page, _: tuple[int, int]) -> str:
    with opened(page) as file:
        return file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload, no-any-return]


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def place(page: Page) -> str:
    """How a message names a page."""
    name = PurePath(page.member or page.path).name
    return f"{name}, page {page.number}" if page.number > 1 else name
