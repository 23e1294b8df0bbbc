"""An assignment's responses in the groups that are reviewed together."""

import json
from dataclasses import dataclass

from whywrong.app.likeness import Rank
from whywrong.app.store.database import Db


@dataclass(frozen=True, slots=True)
class Group:
    """Responses to one question that went the same way."""

    ids: list[int]
    """Its responses, in the order of the file."""
    rank: Rank
    needs_review: bool
    is_corrected: bool
    """Whether a teacher has corrected or confirmed it."""


def groups_of(db: Db, assignment_id: int) -> list[Group]:
    """The doubtful first, then by question, and the largest first."""
    rows = db.execute(
        "SELECT json_group_array(id), substr(grouping, 1, 1) rank, max(needs_review), max(corrected) FROM responses"
        " WHERE assignment_id = ? AND grouping IS NOT NULL GROUP BY question_id, grouping"
        " ORDER BY rank, question_id, count(*) DESC, min(id)",
        (assignment_id,),
    )
    return [Group(sorted(json.loads(ids)), Rank(int(rank)), bool(open), bool(seen)) for ids, rank, open, seen in rows]
