"""The options for work on paper that several commands share, and reading it with progress shown."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.records import Question, Response
from whywrong.scans import (
    Intake,
    ScanSettings,
    Transcriber,
    gather_scripts,
    is_saved,
    is_scan,
    parse_name_area,
    read_saved,
    responses_of,
    transcribe,
    with_transcripts,
)
from whywrong.scans.attached import is_unread, scan_of
from whywrong.scans.class_list import read_students
from whywrong.scans.intake import unread_pages
from whywrong.scans.settings import require_extra
from whywrong.tables import Reading

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

ReaderName = Annotated[
    str | None,
    typer.Option("--reader", metavar="MODEL", help="Read scans here, not by --llm: local, or a Hugging Face model."),
]
NameArea = Annotated[
    str | None, typer.Option(metavar="AREA", help="The part of each page to blank out, in percent: top:12 or L,T,R,B.")
]
SendNames = Annotated[bool, typer.Option("--send-names", help="Let a remote model see pages with names on them.")]
PagesEach = Annotated[int | None, typer.Option(min=1, metavar="N", help="Deal a copier's PDF out, N pages a student.")]
StudentsFile = Annotated[Path | None, typer.Option(metavar="FILE", help="The class's names, in the order of the PDF.")]


def scan_settings(reader: str | None, name_area: str | None, send_names: bool) -> ScanSettings:
    return ScanSettings(reader, None if name_area is None else parse_name_area(name_area), send_names)


def is_on_paper(path: Path) -> bool:
    return is_saved(path) or is_scan(path)


def transcribed(
    paths: Sequence[Path],
    pages_each: int | None,
    students: Path | None,
    settings: ScanSettings,
    llm: "LanguageModel | None",
    read: Transcriber = transcribe,
) -> Intake:
    """The receipt comes first, so that a wrong split can be stopped before an hour goes on reading it."""
    require_extra("scans" if llm else "handwriting")
    intake = gather_scripts(paths, pages_each, read_students(students) if students else ())
    print(*intake.notes, sep="\n", file=sys.stderr)
    with _counting(sum(len(script.transcript.pages) for script in intake.scripts)) as on_page:
        scripts = list(read(intake.scripts, settings, llm, on_page))
    for note in unread_pages(scripts) if not (llm and llm.settings.dry_run) else ():
        if note not in intake.notes:
            print(note, file=sys.stderr)
    return replace(intake, scripts=scripts)


def read_paper(
    paths: Sequence[Path],
    questions: Sequence[Question],
    pages_each: int | None,
    students: Path | None,
    settings: ScanSettings,
    llm: "LanguageModel | None",
    read: Transcriber = transcribe,
) -> list[Reading]:
    """Scans, and transcripts that were saved, as responses."""
    intakes = [read_saved(path) for path in paths if is_saved(path)]
    for note in (note for intake in intakes for note in intake.notes):
        print(note, file=sys.stderr)
    if scans := [path for path in paths if not is_saved(path)]:
        intakes.append(transcribed(scans, pages_each, students, settings, llm, read))
    return [
        Reading(
            [response for script in intake.scripts for response in responses_of(script, questions)],
            [],
            {(None, name): replace(student, name=name) for name, student in intake.roster.items()},
        )
        for intake in intakes
    ]


def read_attached(
    responses: list[Response], settings: ScanSettings, llm: "LanguageModel | None", read: Transcriber = transcribe
) -> list[Response]:
    """The scans that rows of a table name. The pipeline would read them too, but in silence."""
    unread = {response.scan: response for response in responses if is_unread(response)}
    if not unread:
        return responses
    with _counting(sum(len(scan_of(response).pages) for response in unread.values())) as on_page:
        return with_transcripts(responses, settings, llm, on_page, read)


@contextmanager
def _counting(pages: int) -> Iterator[Callable[[], None]]:
    from whywrong.cli.progress import shown_progress

    done = count()
    with shown_progress() as show:

        def on_page() -> None:
            show("Reading pages", next(done), pages)

        on_page()
        yield on_page
