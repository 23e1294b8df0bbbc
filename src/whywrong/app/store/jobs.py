"""The queue of long work. A job is added in the transaction that needs it, so none is lost."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from whywrong.app.store.database import Db, insert
from whywrong.app.store.encoding import decoded, encoded
from whywrong.scans import ScanSettings

_MOST_STARTS = 3
_COLUMNS = "id, kind, assignment_id, consent, state, outcome, scans"


class Work(StrEnum):
    """What a job does."""

    MARK = "mark"
    READ = "read"
    LEARN = "learn"


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    kind: str
    """A `Work`."""
    assignment_id: int | None
    consent: str | None
    """The language model that the teacher agreed to, and where it is. With None, no model is asked."""
    state: str
    """`waiting`, `running`, `done` or `failed`."""
    outcome: str
    """For the teacher, once it is over."""
    scans: ScanSettings
    """Who reads pages, and what of them the model may see."""

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "running")


def _job(*columns: Any) -> Job:
    id, kind, assignment_id, consent, state, outcome, scans = columns
    return Job(id, kind, assignment_id, consent, state, outcome, decoded(ScanSettings, scans))


def add_job(
    db: Db, kind: Work, assignment_id: int | None = None, consent: str | None = None, scans: ScanSettings | None = None
) -> None:
    """Unless the same one is still waiting."""
    job = {"kind": kind, "assignment_id": assignment_id, "consent": consent, "scans": encoded(scans or ScanSettings())}
    same = " AND ".join(f"{name} IS :{name}" for name in job)
    if not db.execute(f"SELECT 1 FROM jobs WHERE state = 'waiting' AND {same}", job).fetchone():
        insert(db, "jobs", **job)


def job_of(db: Db, assignment_id: int | None) -> Job | None:
    """The one to tell the teacher about: the next to finish, or else the last. Learning belongs to no assignment."""
    row = db.execute(
        f"SELECT {_COLUMNS} FROM jobs WHERE assignment_id IS ?"
        " ORDER BY iif(state IN ('waiting', 'running'), id, NULL) NULLS LAST, id DESC",
        (assignment_id,),
    ).fetchone()
    return _job(*row) if row else None


def job_with(db: Db, id: int) -> Job | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM jobs WHERE id = ?", (id,)).fetchone()
    return _job(*row) if row else None


def start_next(db: Db) -> Job | None:
    (id,) = db.execute("SELECT min(id) FROM jobs WHERE state = 'waiting'").fetchone()
    db.execute("UPDATE jobs SET state = 'running', starts = starts + 1 WHERE id = ?", (id,))
    return job_with(db, id) if id else None


def end_job(db: Db, id: int, state: str, outcome: str) -> None:
    db.execute("UPDATE jobs SET state = ?, outcome = ?, starts = 0 WHERE id = ?", (state, outcome, id))


def withdraw_job(db: Db, id: int, outcome: str) -> None:
    db.execute("UPDATE jobs SET state = 'failed', outcome = ? WHERE id = ? AND state = 'waiting'", (outcome, id))


def resume_jobs(db: Db) -> None:
    """Queue again what was running when the app stopped, unless it seems to be what stops it."""
    db.execute(
        "UPDATE jobs SET state = iif(starts < :most, 'waiting', 'failed'), outcome = iif(starts < :most, '', :why)"
        " WHERE state = 'running'",
        {"most": _MOST_STARTS, "why": f"whywrong was stopped {_MOST_STARTS} times while doing this."},
    )
