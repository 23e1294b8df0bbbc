"""A stored assignment -> the overview that the class page, the markbook and the slips draw on."""

from collections.abc import Callable, Sequence
from typing import Any

from whywrong.app.desk import Desk
from whywrong.app.store.encoding import decoded, encoded
from whywrong.app.store.responses import Stored, responses_of
from whywrong.marking.follow_ups import FollowUp, follow_up
from whywrong.records import Marking
from whywrong.reports import Overview, gather


def overview_of(
    desk: Desk, assignment_id: int, shown: Callable[[Marking], Marking] = lambda marking: marking
) -> tuple[Overview, Sequence[Stored]]:
    """With the responses in the same order."""
    with desk.database.reading() as db:
        rows, catalogue = responses_of(db, assignment_id), desk.catalogue(db)
        found = db.execute("SELECT misconception, follow_up FROM follow_ups WHERE assignment_id = ?", (assignment_id,))
        kept = dict(found.fetchall())

    def follow_ups(id: str, *arguments: Any, **options: Any) -> FollowUp | None:
        if id not in kept:
            made = follow_up(id, *arguments, **options)
            kept[id] = encoded(made) if made else ""
            with desk.database.writing() as db:
                sql = "INSERT OR REPLACE INTO follow_ups SELECT id, ?, ? FROM assignments WHERE id = ?"
                db.execute(sql, (id, kept[id], assignment_id))
        return decoded(FollowUp, kept[id]) if kept[id] else None

    return gather((row.response for row in rows), (shown(row.marking) for row in rows), catalogue, follow_ups), rows
