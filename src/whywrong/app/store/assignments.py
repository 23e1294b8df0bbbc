"""Classes and their assignments."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from whywrong.app.store.database import Db, insert, one
from whywrong.records import InputError

_LONGEST_NAME = 120
_SELECT = """
    SELECT a.id, a.class_id, c.name, a.title, a.day, a.revision, count(r.id), count(r.verdict),
        count(DISTINCT r.student_id), total(r.verdict = 'correct'),
        total(r.verdict NOT IN ('unsure', 'unreadable')), total(r.needs_review)
    FROM assignments a JOIN classes c ON c.id = a.class_id LEFT JOIN responses r ON r.assignment_id = a.id
"""


@dataclass(frozen=True, slots=True)
class Assignment:
    """One import: a piece of work that a class did."""

    id: int
    class_id: int
    class_name: str
    title: str
    day: str
    """An ISO date."""
    revision: int
    """Goes up with every change."""
    responses: int
    marked: int
    """How many of those have a marking."""
    students: int
    right: int
    decided: int
    """How many are right, wrong or blank."""
    to_review: int

    @property
    def address(self) -> str:
        return f"/assignments/{self.id}"

    @property
    def is_marked(self) -> bool:
        return 0 < self.marked == self.responses


def assignment(db: Db, id: int) -> Assignment:
    return _assignment(one(db, "assignment", f"{_SELECT} WHERE a.id = ? GROUP BY a.id", id))


def assignments_of(db: Db, class_id: int, most: int = -1) -> list[Assignment]:
    """The latest first."""
    latest = "SELECT id FROM assignments WHERE class_id = ? ORDER BY day DESC, id DESC LIMIT ?"
    rows = db.execute(
        f"{_SELECT} WHERE a.id IN ({latest}) GROUP BY a.id ORDER BY a.day DESC, a.id DESC", (class_id, most)
    )
    return [_assignment(row) for row in rows]


def _assignment(row: sqlite3.Row) -> Assignment:
    return Assignment(*row[:-3], *map(int, row[-3:]))


def class_names(db: Db) -> dict[int, str]:
    return dict(db.execute("SELECT id, name FROM classes ORDER BY name").fetchall())


def class_named(db: Db, name: str) -> int:
    """The class of that name, which is made if there is none."""
    name = tidy_name(name, "class")
    row = db.execute("SELECT id FROM classes WHERE name = ?", (name,)).fetchone()
    return int(row[0]) if row else insert(db, "classes", name=name)


def rename_class(db: Db, id: int, name: str) -> None:
    try:
        db.execute("UPDATE classes SET name = ? WHERE id = ?", (tidy_name(name, "class"), id))
    except sqlite3.IntegrityError:
        raise InputError("Another class has that name. Choose a different one.") from None


def tidy_name(name: str, of: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise InputError(f"Give the {of} a name of 1 to {_LONGEST_NAME} characters.")
    return name


def revised(db: Db, id: int) -> int:
    """Count a change, and give the new revision."""
    db.execute("UPDATE assignments SET revision = revision + 1 WHERE id = ?", (id,))
    return int(one(db, "assignment", "SELECT revision FROM assignments WHERE id = ?", id)[0])


def receipt_of(db: Db, id: int) -> list[str]:
    """What the import found, a sentence at a time."""
    return list(json.loads(one(db, "assignment", "SELECT receipts FROM assignments WHERE id = ?", id)[0]))


def set_receipt(db: Db, id: int, lines: Sequence[str]) -> None:
    db.execute("UPDATE assignments SET receipts = ? WHERE id = ?", (json.dumps(lines), id))
