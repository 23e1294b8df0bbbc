"""The teacher's corrections: adding one, taking one back, their history, and carrying them to the next class."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from whywrong.app.likeness import item_states, line_like, line_of, work_of
from whywrong.app.store.database import Conflict, Db, insert, one
from whywrong.app.store.encoding import decoded, encoded
from whywrong.app.store.markings import Layers, layers_of, settle
from whywrong.app.store.responses import Stored, responses_of
from whywrong.marking.corrections import label_of
from whywrong.misconceptions import Catalogue
from whywrong.records import Correction, Marking


class Act(StrEnum):
    """What an edit did."""

    CORRECTED = "corrected"
    CONFIRMED = "confirmed"
    REMEMBERED = "remembered"
    IMPORTED = "imported"
    UNDONE = "undone"


@dataclass(frozen=True, slots=True)
class Edit:
    """One line of the history."""

    id: int
    made: str
    act: Act
    undone: str | None
    """When it was taken back."""
    responses: int
    """How many it was about."""
    standing: int
    """For how many of those it is the correction in force."""
    response_id: int
    """The first of them."""
    student: str | None
    """Whose that is."""
    question_id: int
    correction: Correction
    """What it said of that one."""


def add_edit(db: Db, assignment_id: int, act: Act, corrections: Mapping[int, Correction], whole_group: bool) -> int:
    """The corrections are by response. Settle those responses afterwards."""
    id = insert(db, "edits", assignment_id=assignment_id, act=act, whole_group=whole_group)
    for response_id, correction in corrections.items():
        insert(db, "corrections", edit_id=id, response_id=response_id, correction=encoded(correction))
        db.execute("UPDATE responses SET outdated = 0 WHERE id = ?", (response_id,))
    return id


def undo(db: Db, assignment_id: int, edit_id: int, catalogue: Catalogue) -> int:
    """Put back what stood before an edit, and give the first response that it was about."""
    one(db, "correction", "SELECT 1 FROM edits WHERE id = ? AND assignment_id = ?", edit_id, assignment_id)
    ids = [id for (id,) in db.execute("SELECT response_id FROM standing WHERE edit_id = ?", (edit_id,))]
    if not ids:
        raise Conflict("That correction has already been undone or replaced, perhaps in another tab.")
    insert(db, "edits", assignment_id=assignment_id, act=Act.UNDONE, whole_group=False, undoes=edit_id)
    settle(db, assignment_id, responses_of(db, assignment_id, ids), catalogue)
    return int(min(ids))


def history(
    db: Db, assignment_id: int, *, response_id: int | None = None, before: int = 2**62, most: int
) -> list[Edit]:
    """The latest first: of the assignment, or of one response."""
    rows = db.execute(
        """
        WITH chosen AS (
            SELECT id, made, act,
                coalesce(:response, (SELECT min(response_id) FROM corrections WHERE edit_id = id)) first
            FROM edits WHERE assignment_id = :assignment AND id < :before
        )
        SELECT e.id, e.made, e.act, (SELECT made FROM edits WHERE undoes = e.id),
            (SELECT count(*) FROM corrections WHERE edit_id = e.id),
            (SELECT count(*) FROM standing WHERE edit_id = e.id),
            r.id, r.student, r.question_id, c.correction
        FROM chosen e CROSS JOIN corrections c ON c.edit_id = e.id AND c.response_id = e.first
            CROSS JOIN responses r ON r.id = e.first
        ORDER BY e.id DESC LIMIT :most
        """,
        {"assignment": assignment_id, "response": response_id, "before": before, "most": most},
    )
    return [Edit(id, made, Act(act), *rest, decoded(Correction, said)) for id, made, act, *rest, said in rows]  # type: ignore[call-arg]


def carried(correction: Correction, source: Marking, target: Marking) -> Correction:
    """One response's correction for another, where the wrong line may have another number or be missing."""
    if correction.first_wrong_step == (source.first_wrong_step or 0) and correction.verdict in (None, source.verdict):
        return replace(correction, first_wrong_step=target.first_wrong_step or 0)  # The line was not in question.
    if not correction.first_wrong_step:
        return correction
    if [step.text for step in source.steps] == [step.text for step in target.steps]:
        return correction
    return replace(correction, first_wrong_step=line_like(line_of(source, correction.first_wrong_step), target))


def remember(db: Db, assignment_id: int, rows: Sequence[Stored]) -> None:
    """Give responses that nobody has corrected what the teacher said of the same mistake in another assignment."""
    pairs = db.execute(
        """
        SELECT new.id, old.id, old.assignment_id, max(s.edit_id)
        FROM responses new CROSS JOIN responses old ON old.mistake = new.mistake AND old.corrected
            CROSS JOIN standing s ON s.response_id = old.id
        WHERE new.id IN (SELECT value FROM json_each(?))
            AND NOT EXISTS (SELECT 1 FROM corrections WHERE response_id = new.id)
            AND old.assignment_id != new.assignment_id AND NOT old.needs_review AND s.whole_group AND s.act != ?
        GROUP BY new.id
        """,
        (json.dumps([row.id for row in rows]), Act.REMEMBERED),
    ).fetchall()
    by_id = {row.id: row for row in rows}
    sources = {id: responses_of(db, owner, [id])[0] for id, owner in {(pair[1], pair[2]) for pair in pairs}}
    layers = layers_of(db, [*sources.values(), *(by_id[pair[0]] for pair in pairs)])
    edits: defaultdict[int, dict[int, Correction]] = defaultdict(dict)
    for new, old, _, edit_id in pairs:
        is_same_work = work_of(by_id[new].response) == work_of(sources[old].response)
        if correction := _recalled(layers[old], layers[new].ours, is_same_work):
            edits[edit_id][new] = correction
    for corrections in edits.values():
        add_edit(db, assignment_id, Act.REMEMBERED, corrections, whole_group=True)


def count_remembered(db: Db, assignment_id: int) -> int:
    """The responses whose correction in force came from another assignment."""
    edits = "SELECT id FROM edits WHERE assignment_id = ? AND act = ?"
    sql = f"SELECT count(*) FROM standing WHERE edit_id IN ({edits})"
    return int(db.execute(sql, (assignment_id, Act.REMEMBERED)).fetchone()[0])


def _recalled(old: Layers, ours: Marking, is_same_work: bool) -> Correction | None:
    """None where it would change nothing."""
    if old.correction is None:
        return None
    correction = carried(old.correction, old.ours, ours)
    # An open item is judged from the whole working, and a score means nothing under another rubric.
    if item_states(old.ours) != item_states(ours) or not (is_same_work or ours.grade is None or ours.grade.settled):
        correction = replace(correction, items=(), score=None, out_of=None)
    agreed = Correction(ours.verdict, ours.first_wrong_step or 0, label_of(ours))
    return None if correction == agreed and not ours.needs_review else correction
