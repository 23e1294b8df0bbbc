"""Deleting a student, an assignment or a class: from the store's file, its log, the learned model and the cache."""

import re
from collections.abc import Sequence

from whywrong.app.desk import Desk
from whywrong.app.store.assignments import receipt_of, set_receipt
from whywrong.app.store.database import Conflict, Db
from whywrong.app.store.drafts import Options
from whywrong.app.store.encoding import decoded
from whywrong.app.store.students import member
from whywrong.app.store.trials import drop_model
from whywrong.models.cache import forget_student

_RESPONSES = {
    "students": "student_id = ?",
    "assignments": "assignment_id = ?",
    "classes": "assignment_id IN (SELECT id FROM assignments WHERE class_id = ?)",
}


def delete(desk: Desk, table: str, id: int) -> None:
    """Delete one row of `students`, `assignments` or `classes`, and everything that came from it."""
    theirs = _RESPONSES[table]
    with desk.database.writing() as db:
        # A job holds the work in memory, and would write some of it back.
        if db.execute("SELECT 1 FROM jobs WHERE state IN ('waiting', 'running')").fetchone():
            raise Conflict("whywrong is still marking or learning, so nothing was deleted. Let it finish, or stop it.")
        rows = db.execute(f"SELECT DISTINCT coalesce(student, name) FROM responses WHERE {theirs}", (id,))
        names = [name for (name,) in rows if name]
        # It learned from the corrections, and from other work on the same questions.
        corrected = "SELECT question_id FROM responses WHERE id IN (SELECT response_id FROM corrections)"
        if db.execute(f"SELECT 1 FROM responses WHERE {theirs} AND question_id IN ({corrected})", (id,)).fetchone():
            drop_model(db)
            desk.unload()
        if table == "students":
            _unname(db, id, names)
        names += _drop_unfinished(db, id if table == "assignments" else None)
        db.execute(f"DELETE FROM {table} WHERE id = ?", (id,))
        db.execute("DELETE FROM students WHERE id NOT IN (SELECT student_id FROM seats)")
        # Before the commit: if we are killed between the two, the teacher still sees the student, and deletes again.
        for name in names:
            forget_student(name)
    desk.database.scrub()


def _drop_unfinished(db: Db, assignment_id: int | None) -> list[str]:
    """Every import that is still raw files, since we can't tell who is in those; or just this one. Give its scripts."""
    chosen = "drafts WHERE :id IS NULL OR assignment_id = :id", {"id": assignment_id}
    options = [decoded(Options, text) for (text,) in db.execute(f"SELECT options FROM {chosen[0]}", chosen[1])]
    db.execute(f"DELETE FROM assignments WHERE id IN (SELECT assignment_id FROM {chosen[0]})", chosen[1])
    db.execute(f"DELETE FROM {chosen[0]}", chosen[1])
    return [name for one in options for name in one.scripts]


def _unname(db: Db, student_id: int, names: Sequence[str]) -> None:
    """Receipts list the absent by name, and a script's file is named after its writer."""
    who = member(db, student_id)
    accounts = (account.partition(":")[2] for account in who.identity.accounts)
    traces = sorted(filter(None, {*names, who.name, who.identity.name, *(a for a in accounts if "@" in a)}), key=len)
    for (id,) in db.execute("SELECT id FROM assignments WHERE class_id = ?", (who.class_id,)).fetchall():
        lines = receipt_of(db, id)
        for trace in reversed(traces):
            lines = [re.sub(rf"(?<![^\W_]){re.escape(trace)}(?![^\W_])", "(deleted)", line) for line in lines]
        set_receipt(db, id, lines)
