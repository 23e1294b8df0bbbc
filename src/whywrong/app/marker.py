"""The job that puts a stored assignment through the pipeline."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from whywrong.app.class_view import overview_of
from whywrong.app.consent import agreed_model, may_hold_a_name, usage_in_words
from whywrong.app.desk import Desk
from whywrong.app.store.database import Db, one
from whywrong.app.store.edits import remember
from whywrong.app.store.jobs import Job
from whywrong.app.store.markings import layers_of, put_ours, settle
from whywrong.app.store.questions import set_chances
from whywrong.app.store.responses import Stored, responses_of
from whywrong.app.worker import Progress
from whywrong.grading import Rubric, Rubrics, unmarked
from whywrong.marking import mark_responses
from whywrong.maths.limits import MathsError, OutOfWork
from whywrong.misconceptions import Catalogue
from whywrong.misconceptions.explaining import search_from
from whywrong.questions import read_task
from whywrong.records import Marking, Question, Response, Source
from whywrong.scans import ScanSettings

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

_MOST_SEARCHED = 200
"""Questions whose possible misconceptions are worked out. Past that, only those that someone showed are known."""


def mark_assignment(desk: Desk, job: Job, progress: Progress) -> str:
    assert job.assignment_id is not None
    with desk.database.reading() as db:
        rows = for_a_model(db, job.assignment_id) if job.consent else responses_of(db, job.assignment_id)
        rows = [row for row in rows if not may_hold_a_name(row.response, job.scans.name_area)]
        catalogue = desk.catalogue(db)
    with agreed_model(desk, job.consent) as llm:
        markings = dict(zip((row.id for row in rows), markings_for(desk, rows, llm, progress, job.scans), strict=True))
        outcome = usage_in_words(llm) if llm else ""
    if llm:
        rows = [row for row in rows if _rests_on_llm(markings[row.id]) or markings[row.id].notes]
    questions = islice({row.asked.id: row.asked.question for row in rows}.items(), _MOST_SEARCHED)
    chances = {id: _could_spoil(question, catalogue) for id, question in questions}
    with desk.database.writing() as db:
        # Whatever was edited meanwhile is left to the job that the edit queued.
        now = {row.id: (row.response, row.asked) for row in responses_of(db, job.assignment_id)}
        rows = [row for row in rows if now.get(row.id) == (row.response, row.asked)]
        kept = set() if job.consent else _consulted(db, job.assignment_id, rows)
        keep_markings(db, job.assignment_id, [row for row in rows if row.id not in kept], markings, desk.catalogue(db))
        for id, misconceptions in chances.items():
            set_chances(db, id, misconceptions)
    overview_of(desk, job.assignment_id)  # So that its follow-up questions are ready.
    return outcome


def for_a_model(db: Db, assignment_id: int) -> list[Stored]:
    """What the teacher has settled is never sent."""
    ids = db.execute(
        "SELECT id FROM responses WHERE assignment_id = ? AND (needs_review OR NOT corrected)", (assignment_id,)
    )
    return responses_of(db, assignment_id, [id for (id,) in ids])


def markings_for(
    desk: Desk,
    rows: Sequence[Stored],
    llm: "LanguageModel | None" = None,
    progress: Progress | None = None,
    scans: ScanSettings | None = None,
) -> list[Marking]:
    """Our own, in order."""
    progress, size = progress or Progress(), len(rows)
    with desk.database.reading() as db, desk.scratch() as folder:
        catalogue = desk.catalogue(db)
        questions, rubrics = _with_rubrics(rows, catalogue)
        responses = [replace(row.response, question=questions[row.asked.id]) for row in rows]
        if llm:
            responses = [_with_pictures(db, folder, response) for response in responses]
        markings = mark_responses(
            progress.over(responses, "Marking", size),
            catalogue=catalogue,
            rubrics=rubrics,
            model=desk.model(db),
            llm=llm,
            scans=scans or ScanSettings(),
        )
        return list(progress.over(markings, f"Asking {llm.settings.name}" if llm else "Grading", size))


def _with_pictures(db: Db, folder: Path, response: Response) -> Response:
    """With its stored pages as files, for an item about a diagram."""
    if response.transcript is None:
        return response
    pages = []
    for page in response.transcript.pages:
        path = folder / f"{int(page.path)}.jpg"
        if int(page.path) and not path.exists():
            path.write_bytes(one(db, "page", "SELECT image FROM pages WHERE id = ?", page.path)[0])
        pages.append(replace(page, path=str(path)))
    return replace(response, transcript=replace(response.transcript, pages=tuple(pages)))


def keep_markings(
    db: Db, assignment_id: int, rows: Sequence[Stored], markings: dict[int, Marking], catalogue: Catalogue
) -> None:
    put_ours(db, rows, markings)
    remember(db, assignment_id, rows)
    settle(db, assignment_id, rows, catalogue)


def _with_rubrics(rows: Iterable[Stored], catalogue: Catalogue) -> tuple[dict[int, Question], Rubrics]:
    """The pipeline finds a rubric by its question's name, so a question that has one must have a name to itself."""
    paper = {row.asked.id: row.asked for row in rows}
    names = Counter(asked.question.id for asked in paper.values())
    questions = {}
    rubrics: dict[str | None, Rubric] = {}
    for id, asked in paper.items():
        question = asked.question
        if asked.rubric_file and (rubric := asked.rubric(catalogue)):
            question = question if question.id and names[question.id] == 1 else replace(question, id=f"#{id}")
            rubrics[question.id] = rubric
        questions[id] = question
    return questions, Rubrics(rubrics)


def _consulted(db: Db, assignment_id: int, rows: Sequence[Stored]) -> set[int]:
    """The responses that a language model has judged and that have not changed. Marking without it keeps its work."""
    stale = {id for (id,) in db.execute("SELECT id FROM responses WHERE assignment_id = ? AND stale", (assignment_id,))}
    return {id for id, layers in layers_of(db, rows).items() if id not in stale and _rests_on_llm(layers.ours)}


def _rests_on_llm(marking: Marking) -> bool:
    items = marking.grade.items if marking.grade else ()
    judged = (step.source for step in marking.steps), (found.source for found in marking.candidates)
    return Source.LLM in chain([marking.source], *judged, (item.source for item in items))


def _could_spoil(question: Question, catalogue: Catalogue) -> set[str]:
    """The misconceptions that would give another answer."""
    task = read_task(unmarked(question))
    with suppress(MathsError, OutOfWork):
        if task.subject and (search := search_from(task, task.subject, catalogue)) and (right := search.right):
            return {outcome.ids[0] for outcome in search.single if not outcome.signature.matches(right)}
    return set()
