"""The SQLite file: its migrations, its transactions, a copy of it, and scrubbing what was deleted."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

from whywrong.records import InputError

Db = sqlite3.Connection
_APPLICATION = 0x57685772
"""In the file's header, so that we never add our tables to another program's database."""
_WAIT = 60
_OLDEST_SQLITE = (3, 33)


class Missing(InputError):
    """What was asked for is not in the store."""


class Conflict(InputError):
    """What a page showed has changed since, so acting on it would overwrite something unseen."""


def migrations() -> list[str]:
    """In order. One that has been released is never edited."""
    folder = files(__package__) / "migrations"
    return [file.read_text("utf-8") for file in sorted(folder.iterdir(), key=lambda file: file.name)]


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Keep other servers off a store, since each would take up the other's jobs. A kill ends the claim too."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = sqlite3.connect(f"{path.absolute()}-lock", timeout=0, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{path}: its folder cannot be written to. Choose another --db.") from error
    with closing(lock):
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise InputError(f"{path}: another whywrong is using this store. Use that one, or stop it.") from error
        yield


class Database:
    """An open store, which any thread may use."""

    def __init__(self, path: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise InputError(f"the app needs SQLite 3.33, not {sqlite3.sqlite_version}. Install a newer Python.")
        self.path = path.absolute()  # To SQLite, ":memory:" and "file:a" are not the names of files.
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
            # While one connection stays open, SQLite does not fold and delete its log after every request.
            self._anchor = self._connect()
            self._migrate()
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"{path}: cannot be opened ({cause}). Name a whywrong store, or a new file.") from error

    def close(self) -> None:
        self._anchor.close()

    @contextmanager
    def reading(self) -> Iterator[Db]:
        """One consistent view, which no writer blocks."""
        with closing(self._connect()) as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Db]:
        """All or nothing, and on disk before the block ends."""
        with closing(self._connect()) as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def copy_to(self, path: Path) -> None:
        """A whole store in one file, taken while the app runs."""
        with closing(self._connect()) as db:
            db.execute("VACUUM INTO ?", (str(path),))

    def scrub(self) -> None:
        """Rewrite the file and empty its log, so that no byte of a deleted row is left in either."""
        with closing(self._connect()) as db:
            db.execute("VACUUM")
            # It raises nothing where a reader has kept it waiting, and only says so.
            if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise Conflict("It is deleted, but the store's log was in use. Stop whywrong, and that is wiped too.")

    def _connect(self) -> Db:
        db = sqlite3.connect(self.path, timeout=_WAIT, isolation_level=None, check_same_thread=False)
        db.row_factory = sqlite3.Row
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        return db

    def _migrate(self) -> None:
        db, scripts = self._anchor, migrations()
        (version,), (owner,) = (db.execute(f"PRAGMA {name}").fetchone() for name in ("user_version", "application_id"))
        if owner != _APPLICATION and db.execute("SELECT 1 FROM sqlite_schema").fetchone():
            raise sqlite3.DatabaseError("it is another program's database")
        if version > len(scripts):
            raise InputError(f"{self.path}: a newer whywrong wrote this store. Upgrade whywrong to open it.")
        db.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(scripts[version:], version + 1):
            stamp = f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {number};"
            db.executescript(f"BEGIN IMMEDIATE; {script} {stamp} COMMIT")


def one(db: Db, what: str, sql: str, *values: object) -> sqlite3.Row:
    """The row that a page is about."""
    row: sqlite3.Row | None = db.execute(sql, values).fetchone()
    if row is None:
        raise Missing(f"There is no such {what}. It may have been deleted.")
    return row


def insert(db: Db, table: str, **values: object) -> int:
    """Add a row, and give its id."""
    sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    return db.execute(sql, tuple(values.values())).lastrowid or 0
