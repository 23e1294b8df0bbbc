"""One student's misconceptions over the term, and which of them have gone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from whywrong.app.store.database import Db
from whywrong.app.store.responses import Stored
from whywrong.reports.marked import Outcome

ENOUGH = 2
"""Right answers, on questions that a misconception would have spoilt, before we say that it has gone."""


class Standing(StrEnum):
    """In the order that the page lists them."""

    HELD = "Still there"
    UNTESTED = "Not tested since"
    FADING = "Right once since"
    GONE = "Gone"


@dataclass(frozen=True, slots=True)
class Thread:
    """One misconception, through the term."""

    name: str
    standing: Standing
    shown: Mapping[int, Sequence[Stored]]
    """The responses that show it, by assignment."""
    avoided: Mapping[int, Sequence[Stored]]
    """The sound responses that it would have spoilt, by assignment."""


def threads(db: Db, work: Mapping[int, Sequence[Stored]]) -> list[Thread]:
    """`work` is one student's, by assignment, the earliest first. What is still in review is no evidence."""
    settled = [(id, row) for id, rows in work.items() for row in rows if not row.marking.key_doubt]
    shown: defaultdict[str, defaultdict[int, list[Stored]]] = defaultdict(lambda: defaultdict(list))
    avoided: defaultdict[str, defaultdict[int, list[Stored]]] = defaultdict(lambda: defaultdict(list))
    names = {}
    for id, row in settled:
        if found := row.marking.misconception:
            names[found.id] = found.name
            shown[found.id][id].append(row)
    for id, row in settled:
        if row.marked.outcome is Outcome.RIGHT and not (row.marking.needs_review or row.marking.misconception):
            for misconception in _chances(db, row.asked.id):
                avoided[misconception][id].append(row)
    order = list(work)
    found_threads = [
        Thread(name, _standing(order, shown[id], avoided[id]), dict(shown[id]), dict(avoided[id]))
        for id, name in names.items()
    ]
    return sorted(found_threads, key=lambda one: (list(Standing).index(one.standing), -len(one.shown)))


def _standing(order: Sequence[int], shown: Mapping[int, object], avoided: Mapping[int, Sequence[Stored]]) -> Standing:
    later = order[max(map(order.index, shown)) + 1 :]
    right = sum(len(avoided.get(id, ())) for id in later)
    if right:
        return Standing.GONE if right >= ENOUGH else Standing.FADING
    return Standing.UNTESTED if later else Standing.HELD


def _chances(db: Db, question_id: int) -> list[str]:
    """The misconceptions that a rule could apply to a question, or that anyone showed on it."""
    rows = db.execute(
        "SELECT misconception FROM chances WHERE question_id = :id"
        " UNION SELECT misconception FROM responses WHERE question_id = :id AND misconception IS NOT NULL",
        {"id": question_id},
    )
    return [id for (id,) in rows]
