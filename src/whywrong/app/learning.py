"""The teacher's labels -> a quick model, which is used only if it does better on labels that it did not see."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from whywrong.app.desk import Desk
from whywrong.app.likeness import SURE, mistake
from whywrong.app.store.database import Db
from whywrong.app.store.edits import Act
from whywrong.app.store.jobs import Job
from whywrong.app.store.responses import Stored, responses_of
from whywrong.app.store.trials import Score, Trial, add_trial
from whywrong.app.worker import Progress
from whywrong.classifier import load_model
from whywrong.evaluation.diagnoses import outcome
from whywrong.marking import mark_responses
from whywrong.marking.corrections import label_of
from whywrong.marking.first_pass import first_look
from whywrong.misconceptions import Catalogue
from whywrong.models.cache import content_key
from whywrong.records import InputError, Kind, Labelled
from whywrong.training import QUICK, train_classifier
from whywrong.training.checking import sameness

if TYPE_CHECKING:
    from whywrong.classifier.model import Model

FEWEST_UNSEEN = 5
"""With fewer, one lucky guess would decide."""
_ONE_IN = 3
_MOST_UNTOUCHED = 5_000
_LABELLED = (
    "FROM corrections c CROSS JOIN standing s ON s.response_id = c.response_id AND s.edit_id = c.edit_id"
    " CROSS JOIN responses r ON r.id = s.response_id WHERE NOT r.needs_review"
    f" AND s.act IN ('{Act.CORRECTED}', '{Act.CONFIRMED}') AND json_extract(s.correction, '$.label') IS NOT NULL"
)


def count_labels(db: Db) -> dict[str, int]:
    """By label, the commonest first."""
    rows = db.execute(f"SELECT json_extract(s.correction, '$.label'), count(*) {_LABELLED} GROUP BY 1 ORDER BY 2 DESC")
    return dict(rows.fetchall())


def teacher_labels(db: Db) -> list[Labelled]:
    """Only what the teacher saw and said: a remembered correction is our own doing."""
    rows = _rows(db, f"SELECT r.id {_LABELLED}")
    # A row's own id may be a student's.
    return [Labelled(replace(row.response, id=str(row.id)), str(label_of(row.marking))) for row in rows]


def learn(desk: Desk, _: Job, progress: Progress) -> str:
    with desk.database.reading() as db:
        catalogue, in_use = desk.catalogue(db), desk.model(db)
        labels = _distinct(teacher_labels(db))
        untouched = _untouched(db, {sameness(row.response) for row in labels})
    taught, unseen = _split(labels, catalogue)
    if len(unseen) < FEWEST_UNSEEN:
        raise InputError(
            f"Too few corrections: {len(labels)} different workings have a cause from you, and {len(unseen)} of those "
            f"can be kept back as a test. It needs {FEWEST_UNSEEN}. About 30 groups give that many."
        )
    # Without these, it would learn that every error on a question is one of the few that were corrected.
    shown, checked = _split(untouched, catalogue)

    def report(stage: str, done: int, total: int) -> None:
        progress.begin(stage, total)
        progress.tick(done)

    with desk.scratch() as folder:
        train_classifier([*taught, *shown], folder / "model", QUICK, catalogue=catalogue, progress=report)
        progress.begin("Testing it")
        before, after = (_score(unseen, checked, catalogue, model) for model in (in_use, load_model(folder / "model")))
        with desk.database.writing() as db:
            add_trial(db, Trial(len(taught), len(unseen), len(checked), before, after), folder / "model")
    return ""


def _rows(db: Db, ids: str) -> list[Stored]:
    by_assignment = defaultdict(list)
    for assignment_id, id in db.execute(f"SELECT assignment_id, id FROM responses WHERE id IN ({ids})"):
        by_assignment[assignment_id].append(id)
    return [row for assignment_id, some in by_assignment.items() for row in responses_of(db, assignment_id, some)]


def _distinct(labelled: Iterable[Labelled]) -> list[Labelled]:
    """Each working once, with its latest label and without its writer."""
    latest = {sameness(row.response): row for row in labelled}.values()
    return [replace(row, response=replace(row.response, id=None, student=None, class_id=None)) for row in latest]


def _untouched(db: Db, labelled: set[tuple[str, ...]]) -> list[Labelled]:
    """Uncorrected work on the labelled questions, with the diagnoses that rules are sure of."""
    rows = _rows(
        db,
        "SELECT id FROM responses WHERE NOT corrected AND NOT needs_review AND question_id IN"
        f" (SELECT r.question_id {_LABELLED}) ORDER BY id DESC LIMIT {_MOST_UNTOUCHED}",
    )
    return _distinct(
        Labelled(row.response, str(label_of(row.marking)))
        for row in rows
        if (found := row.marking.diagnosis) and found.confidence >= SURE and sameness(row.response) not in labelled
    )


def _split(labelled: Sequence[Labelled], catalogue: Catalogue) -> tuple[list[Labelled], list[Labelled]]:
    """Two thirds to learn from, and a third to test on.

    The side follows from the mistake alone. So no model in use has seen the test, and none is tested on a mistake that
    it has met in another spelling.
    """
    sides: tuple[list[Labelled], list[Labelled]] = [], []
    for row in labelled:
        key = mistake(*first_look(row.response, catalogue)) or content_key(*sameness(row.response))
        sides[int(key, 16) % _ONE_IN == 0].append(row)
    return sides


def _score(
    unseen: Sequence[Labelled], checked: Sequence[Labelled], catalogue: Catalogue, model: "Model | None"
) -> Score:
    rows = [*unseen, *checked]
    markings = mark_responses((row.response for row in rows), catalogue=catalogue, model=model)
    outcomes = [outcome(row.label, marking) for row, marking in zip(rows, markings, strict=True)]
    agrees = [one.asserted == one.label for one in outcomes]
    alarms = sum(
        one.raises_alarm and row.kind is not Kind.MISCONCEPTION for row, one in zip(unseen, outcomes, strict=False)
    )
    return Score(sum(agrees[: len(unseen)]), alarms, sum(agrees[len(unseen) :]))
