"""The batches that are done, each under a digest of all that it depends on.

A run that is started again finds its batches here. One whose rows, options or code have changed finds nothing stale.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Self

from msgspec.msgpack import decode, encode

from whywrong.batches.stages import Stage
from whywrong.models.cache import private_folder
from whywrong.records import InputError


class Journal:
    """In a file, which one run at a time may hold; or with no name, and gone when the process is."""

    def __init__(self, path: Path | None, edition: bytes) -> None:
        self._path, self._edition = path, edition
        if path:
            path.touch(0o600)
        try:
            self._db = sqlite3.connect(path or "", timeout=0, isolation_level=None)
            self._db.executescript("""
                PRAGMA locking_mode = EXCLUSIVE;
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                BEGIN EXCLUSIVE;
                CREATE TABLE IF NOT EXISTS batches (key BLOB PRIMARY KEY, rows BLOB NOT NULL);
                COMMIT
            """)
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"{path}: another run is using this. Wait for it, or choose another --out.") from error
            raise InputError(f"{path}: can't resume from this ({error}). Delete it, and run again.") from error

    def key(self, stage: Stage, rows: Sequence[bytes]) -> bytes:
        return sha256(encode((self._edition, stage, rows))).digest()

    def __contains__(self, key: bytes) -> bool:
        return bool(self._db.execute("SELECT 1 FROM batches WHERE key = ?", (key,)).fetchall())

    def __getitem__(self, key: bytes) -> list[bytes]:
        ((rows,),) = self._db.execute("SELECT rows FROM batches WHERE key = ?", (key,)).fetchall()
        return decode(zlib.decompress(rows), type=list[bytes])

    def __setitem__(self, key: bytes, rows: Sequence[bytes]) -> None:
        self._db.execute("INSERT OR IGNORE INTO batches VALUES (?, ?)", (key, zlib.compress(encode(rows), 1)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        """It holds students' work, so it is kept only while there may be something to resume."""
        self._db.close()
        if self._path and error is None:
            self._path.unlink(missing_ok=True)


@contextmanager
def scratch_beside(journal: Path | None) -> Iterator[None]:
    """Has SQLite make its nameless files there, or in the cache folder. Its own place for them is often in memory."""
    with closing(sqlite3.connect(":memory:")) as any_db:  # The setting belongs to the whole process.
        with suppress(OSError, sqlite3.OperationalError):  # A container's home folder may be read-only.
            quoted = str(journal.absolute().parent if journal else private_folder()).replace("'", "''")
            any_db.execute(f"PRAGMA temp_store_directory = '{quoted}'")
        try:
            yield
        finally:
            any_db.execute("PRAGMA temp_store_directory = ''")
