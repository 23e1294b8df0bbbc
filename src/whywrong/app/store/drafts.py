"""Files that have been sent, and wait for the teacher to confirm their questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from whywrong.app.store.database import Conflict, Db, insert, one
from whywrong.app.store.encoding import decoded, encoded
from whywrong.models.cache import content_key
from whywrong.tables import ColumnMap


@dataclass(frozen=True, slots=True)
class Options:
    """How to read a draft's files."""

    pasted: bool = False
    columns: Mapping[int, ColumnMap] = field(default_factory=dict)
    """By the file's place, where the teacher has mapped them."""
    scans: Sequence[int] = ()
    """The places of the files that are scans."""
    pages_each: int = 0
    """Into scripts of how many pages a stack is dealt; 0 for not at all."""
    students: Sequence[str] = ()
    """Whose those scripts are, in order."""
    like: int = 0
    """An assignment that set the same questions."""
    scripts: Sequence[str] = ()
    """Once they are queued to be read, the names by which the cache knows their pages."""


@dataclass(frozen=True, slots=True)
class Draft:
    id: int
    files: Sequence[tuple[str, bytes]]
    """Each with its name."""
    options: Options

    @property
    def address(self) -> str:
        return f"/imports/{self.id}"

    @property
    def digest(self) -> str:
        return content_key(*(data for _, data in self.files))


def add_draft(db: Db, files: Sequence[tuple[str, bytes]], options: Options) -> int:
    id = insert(db, "drafts", options=encoded(options))
    for name, data in files:
        insert(db, "uploads", draft_id=id, name=name, data=data)
    return id


def draft(db: Db, id: int) -> Draft:
    (options,) = one(db, "unfinished import", "SELECT options FROM drafts WHERE id = ? AND assignment_id IS NULL", id)
    return _with_files(db, id, options)


def waiting_draft(db: Db, assignment_id: int) -> Draft | None:
    """The scans that an assignment has yet to read."""
    row = db.execute("SELECT id, options FROM drafts WHERE assignment_id = ?", (assignment_id,)).fetchone()
    return _with_files(db, *row) if row else None


def _with_files(db: Db, id: int, options: str) -> Draft:
    files = db.execute("SELECT name, data FROM uploads WHERE draft_id = ? ORDER BY id", (id,))
    return Draft(id, [(name, data) for name, data in files], decoded(Options, options))


def unfinished(db: Db) -> list[tuple[int, str]]:
    """The id of each, and the name of its first file."""
    first = "SELECT name FROM uploads WHERE draft_id = drafts.id ORDER BY id"
    return db.execute(f"SELECT id, ({first}) FROM drafts WHERE assignment_id IS NULL ORDER BY id DESC").fetchall()


def set_options(db: Db, id: int, options: Options) -> None:
    db.execute("UPDATE drafts SET options = ? WHERE id = ?", (encoded(options), id))


def hand_over(db: Db, id: int, assignment_id: int, options: Options) -> None:
    """To the assignment that is made from it. This can happen only once."""
    sql = "UPDATE drafts SET assignment_id = ?, options = ? WHERE id = ? AND assignment_id IS NULL"
    if not db.execute(sql, (assignment_id, encoded(options), id)).rowcount:
        raise Conflict("This import has already been finished or discarded, perhaps in another tab.")


def discard(db: Db, id: int, assignment_id: int | None = None) -> None:
    db.execute("DELETE FROM drafts WHERE id = ? AND assignment_id IS ?", (id, assignment_id))
