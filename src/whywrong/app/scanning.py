"""Scans in the app: dealing uploads into scripts, the job that reads them, and their stored pages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath

from whywrong.app.consent import agreed_model, usage_in_words
from whywrong.app.desk import Desk
from whywrong.app.drafting import read_contents
from whywrong.app.evaluated import with_evaluated
from whywrong.app.importing import add_work
from whywrong.app.store.database import Db, insert
from whywrong.app.store.drafts import Draft, discard, waiting_draft
from whywrong.app.store.jobs import Job, Work, add_job
from whywrong.app.store.questions import SetQuestion, add_question, questions_of
from whywrong.app.worker import Progress
from whywrong.records import InputError
from whywrong.scans import Intake, gather_scripts, is_scan, page_image, responses_of, transcribe
from whywrong.scans.intake import unread_pages
from whywrong.tables import Asked, Reading, Student
from whywrong.transcripts import Page, Script

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))", re.IGNORECASE)
"""What Windows will not have as a file's name."""
_LONGEST_NAME = 120
"""Bytes. Windows allows 260 characters for the whole path."""


@contextmanager
def _on_disk(desk: Desk, files: Sequence[tuple[str, bytes]]) -> Iterator[list[Path]]:
    """Under their own names, which say whose they are. No message shows the folder."""
    with desk.scratch() as folder:
        paths = []
        for number, (name, data) in enumerate(files, 1):
            safe = PurePath(_UNSAFE.sub("_", name))
            stem = safe.stem.encode()[:_LONGEST_NAME].decode(errors="ignore")
            stem = f"{device[0]}_{stem[device.end() :]}" if (device := _DEVICE.match(stem)) else stem
            path = folder / f"{stem}{safe.suffix[:8]}"
            paths.append(path.with_stem(f"{stem} ({number})") if path.exists() else path)
            paths[-1].write_bytes(data)
        try:
            yield paths
        except InputError as error:
            raise InputError(_without(folder, str(error))) from error


def _without(folder: Path, text: str) -> str:
    return re.sub(re.escape(str(folder)) + r"[/\\]?", "", text)


def which_are_scans(desk: Desk, files: Sequence[tuple[str, bytes]]) -> list[int]:
    with _on_disk(desk, files) as paths:
        return [place for place, path in enumerate(paths) if is_scan(path)]


@contextmanager
def intake_of(desk: Desk, draft: Draft) -> Iterator[Intake]:
    """Its pages can be opened while the block lasts."""
    options = draft.options
    with _on_disk(desk, [draft.files[place] for place in options.scans]) as paths:
        intake, folder = gather_scripts(paths, options.pages_each or None, options.students), paths[0].parent
        yield Intake(
            [replace(script, student=_without(folder, script.student)) for script in intake.scripts],
            [_without(folder, note) for note in intake.notes],
            {_without(folder, name): student for name, student in intake.roster.items()},
        )


def read_scans(desk: Desk, job: Job, progress: Progress) -> str:
    """Every page that is read is cached, so after a stop this goes on where it was."""
    assert job.assignment_id is not None
    with desk.database.reading() as db:
        draft = waiting_draft(db, job.assignment_id)
    if draft is None:
        return ""
    with intake_of(desk, draft) as intake, agreed_model(desk, job.consent) as llm:
        pages = list(dict.fromkeys(page for script in intake.scripts for page in script.transcript.pages))
        progress.begin("Reading pages", sum(len(script.transcript.pages) for script in intake.scripts))
        scripts = list(transcribe(intake.scripts, job.scans, llm, progress.tick))
        outcome = usage_in_words(llm) if llm else ""
        if llm and llm.usage.undecided:
            raise InputError(f"{outcome} Try again: only those pages will be sent.")
        images = {page: _image(page) for page in progress.over(pages, "Keeping the pages", len(pages))}
    notes = list(dict.fromkeys((*intake.notes, *unread_pages(scripts))))
    with desk.database.writing() as db:
        tables = read_contents(draft, desk.catalogue(db)).reading
        discard(db, draft.id, job.assignment_id)
        _store(db, desk, job.assignment_id, replace(intake, scripts=scripts, notes=notes), images, tables)
        add_job(db, Work.MARK, job.assignment_id)
    return outcome


def _image(page: Page) -> bytes:
    try:
        return b"" if page.problem else page_image(page)
    except InputError:
        return b""  # Its transcript has the cause.


def _store(
    db: Db, desk: Desk, assignment_id: int, intake: Intake, images: Mapping[Page, bytes], tables: Reading
) -> None:
    paper = {asked.question: asked for asked in questions_of(db, assignment_id).values()}
    scripts = [_with_pages_kept(db, assignment_id, script, images) for script in intake.scripts]
    responses = [response for script in scripts for response in responses_of(script, list(paper))]
    questions = [Asked(question, 0) for question in dict.fromkeys((*paper, *(r.question for r in responses)))]
    roster = {(None, script.student): intake.roster.get(script.student, Student()) for script in scripts}
    reading = with_evaluated(replace(tables, responses=responses, roster=roster, questions=questions))  # type: ignore[arg-type]
    for asked in reading.questions:
        if asked.question not in paper:
            paper[asked.question] = SetQuestion(
                add_question(db, assignment_id, SetQuestion(0, asked.question)), asked.question
            )
    students = add_work(db, assignment_id, reading, paper, intake.notes, desk.catalogue(db))
    for script in scripts:
        owned = [(students[None, script.student], page.path) for page in script.transcript.pages]
        db.executemany("UPDATE pages SET student_id = ? WHERE id = ?", owned)


def _with_pages_kept(db: Db, assignment_id: int, script: Script, images: Mapping[Page, bytes]) -> Script:
    """A stored page's path is its row, or 0 where it has no picture."""
    pages = []
    for page in script.transcript.pages:
        image = images.get(page) or images.get(replace(page, problem=""))
        id = str(insert(db, "pages", assignment_id=assignment_id, image=image)) if image else "0"
        pages.append(Page(id, problem=page.problem))
    return replace(script, transcript=replace(script.transcript, pages=tuple(pages)))
