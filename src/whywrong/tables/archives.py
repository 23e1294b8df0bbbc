"""A ZIP archive -> its files, in memory and within limits. Nothing is written, so no name can choose a path."""

import io
import stat
import unicodedata
import zlib
from dataclasses import dataclass
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from whywrong.records import InputError

MOST_BYTES = 200_000_000
"""Of one file, in an archive or uploaded."""
_MOST_FILES = 5_000
_MOST_IN_ALL = 2_000_000_000
_MOST_EXPANSION = 200
_TOO_SMALL_TO_MATTER = 20_000_000
_MOST_LISTED = 100_000
_SPLIT = "Split it into smaller ones."

_OFFICE_PARTS = frozenset({"[Content_Types].xml", "mimetype"})
_ENCRYPTED, _UTF_8 = 0x1, 0x800
# zipfile has no one error for a bad archive.
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True, slots=True)
class Member:
    """One file in an archive."""

    name: str
    """With its folders and forward slashes. It is whatever the archive's maker chose: a label, never a path."""
    place: str
    """How a message names it."""
    _archive: ZipFile
    _entry: ZipInfo

    @property
    def size(self) -> int:
        """In bytes, once unpacked."""
        return self._entry.file_size

    @property
    def suffix(self) -> str:
        """Such as ``.pdf``, in lower case."""
        return PurePosixPath(self.name).suffix.lower()

    def read(self) -> bytes:
        """Unpack it."""
        try:
            with self._archive.open(self._entry) as file:
                # With a size, no more than that is unpacked, whatever the entry really holds.
                return file.read(self.size + 1)
        except DAMAGE as error:
            raise InputError(f"{self.place}: this file is damaged. Download the archive again.") from error


def is_archive(data: bytes) -> bool:
    """Whether this is a ZIP of files. A workbook is a ZIP too, but not one of those."""
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return False
    if _is_crowded(data):
        return True
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            return _OFFICE_PARTS.isdisjoint(archive.namelist())
    except DAMAGE:
        return False


def read_archive(file: str, data: bytes) -> list[Member]:
    """List the files that a person put in an archive, or refuse it before anything is unpacked."""
    if _is_crowded(data):
        raise InputError(f"{file}: it holds far more files than the limit of {_MOST_FILES:,}. {_SPLIT}")
    try:
        archive = ZipFile(io.BytesIO(data))
    except DAMAGE as error:
        raise InputError(f"{file}: this is not a ZIP archive, or it is damaged. Download it again.") from error
    check_limits(file, archive, len(data))
    named = ((_name(entry), entry) for entry in archive.infolist() if not stat.S_ISLNK(entry.external_attr >> 16))
    return [
        Member(name, f"{file}/{_printable(name[-200:])}", archive, entry) for name, entry in named if _is_content(name)
    ]


def check_limits(file: str, archive: ZipFile, packed: int) -> None:
    """Refuse an archive, or a workbook, that would unpack to too much."""
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    size = sum(entry.file_size for entry in entries)
    # macOS adds a hidden file for each one that it packs.
    if (files := sum(_is_content(_name(entry)) for entry in entries)) > _MOST_FILES:
        raise InputError(f"{file}: it holds {files:,} files, and the limit is {_MOST_FILES:,}. {_SPLIT}")
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise InputError(f"{file}: the archive has a password. Unpack it, and give the files themselves.")
    # The other methods unpack a block in one go, however large.
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise InputError(f"{file}: it is packed by an unusual method. Unpack it, and give the files themselves.")
    if size > _MOST_IN_ALL or any(entry.file_size > MOST_BYTES for entry in entries):
        limits = f"{MOST_BYTES // 10**6} MB for a file and {_MOST_IN_ALL // 10**9} GB in all"
        raise InputError(f"{file}: it unpacks to {size // 10**6:,} MB, and the limits are {limits}. {_SPLIT}")
    if size > max(_TOO_SMALL_TO_MATTER, _MOST_EXPANSION * packed):
        raise InputError(
            f"{file}: it unpacks to {size // packed:,} times its size, and the limit is {_MOST_EXPANSION}. "
            "If you trust it, unpack it and give the files themselves."
        )


def _is_crowded(data: bytes) -> bool:
    """zipfile makes a record of every entry before they can be counted, and 200 MB can list two million."""
    return data.count(b"PK\x01\x02") > _MOST_LISTED


def _name(entry: ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF_8 and not name.isascii():
        # macOS writes UTF-8 without saying so.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = entry.filename
    # It also writes an accent apart from its letter, and the name would then not match itself in a class list.
    return unicodedata.normalize("NFC", name.replace("\\", "/"))


def _is_content(name: str) -> bool:
    """Not a folder, nor what macOS, Windows and Office leave in one."""
    last = name.rpartition("/")[2]
    return bool(last) and "__MACOSX/" not in name and not last.startswith((".", "~$")) and last != "Thumbs.db"


def _printable(name: str) -> str:
    return "".join(filter(str.isprintable, name))
