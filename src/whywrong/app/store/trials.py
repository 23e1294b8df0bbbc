"""Each press of Learn, and the model that is in use."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from whywrong.app.store.database import Db, insert, one
from whywrong.app.store.encoding import decoded, encoded


@dataclass(frozen=True, slots=True)
class Score:
    """How one way of marking did on work that the new model did not see."""

    agreed: int
    """The teacher's labels that it gave too."""
    false_alarms: int
    """Misconceptions that it named where the teacher saw none."""
    kept: int
    """The sure diagnoses of uncorrected work that it still gives."""


@dataclass(frozen=True, slots=True)
class Trial:
    """A new model against what was in use. Every count is of different workings."""

    taught: int
    """The teacher's labels that it learned from."""
    unseen: int
    """Those that were kept from it."""
    untouched: int
    """Uncorrected work on the same questions that was kept from it too."""
    before: Score
    after: Score

    @property
    def is_better(self) -> bool:
        gained, lost = self.after.agreed - self.before.agreed, self.before.kept - self.after.kept
        return gained > max(lost, 0) and self.after.false_alarms <= self.before.false_alarms


def add_trial(db: Db, trial: Trial, folder: Path) -> None:
    """Its model is kept only if it is better, and then takes the last one's place."""
    packed = BytesIO()
    if trial.is_better:
        drop_model(db)
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for file in folder.rglob("*"):
                archive.write(file, file.relative_to(folder))
    insert(db, "trials", result=encoded(trial), model=packed.getvalue() or None)


def trials(db: Db, most: int) -> list[tuple[str, Trial, bool]]:
    """The latest first, each with when it was made and whether its model is in use."""
    rows = db.execute("SELECT made, result, model IS NOT NULL FROM trials ORDER BY id DESC LIMIT ?", (most,))
    return [(made, decoded(Trial, result), bool(in_use)) for made, result, in_use in rows]


def trial_in_use(db: Db) -> int | None:
    return next((id for (id,) in db.execute("SELECT id FROM trials WHERE model IS NOT NULL")), None)


def unpack_model(db: Db, trial_id: int, folder: Path) -> None:
    with ZipFile(BytesIO(one(db, "model", "SELECT model FROM trials WHERE id = ?", trial_id)[0])) as archive:
        archive.extractall(folder)


def drop_model(db: Db) -> None:
    db.execute("UPDATE trials SET model = NULL")
