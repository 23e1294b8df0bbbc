"""The misconceptions that the teacher has named."""

import re
from collections.abc import Container
from itertools import count

from whywrong.app.store.assignments import tidy_name
from whywrong.app.store.database import Db, insert
from whywrong.misconceptions import Misconception

TOPIC = "Named by you"


def named(db: Db) -> tuple[Misconception, ...]:
    rows = db.execute("SELECT id, name, reteach FROM misconceptions ORDER BY rowid")
    return tuple(Misconception(id, name, TOPIC, reteach=reteach) for id, name, reteach in rows)


def name_misconception(db: Db, name: str, reteach: str, taken: Container[str]) -> str:
    """Give its id."""
    name = tidy_name(name, "misconception")
    stem = "-".join(["own", *re.findall(r"[^\W_]+", name.lower())[:6]])
    id = next(id for number in count(1) if (id := f"{stem}-{number}" if number > 1 else stem) not in taken)
    insert(db, "misconceptions", id=id, name=name, reteach=reteach.strip())
    return id
