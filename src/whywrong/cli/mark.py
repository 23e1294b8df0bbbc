"""``whywrong mark``: tables of responses -> markings, a summary and a class report."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.cli.catalogue import CatalogueFile, EmbedderName
from whywrong.cli.going_back import AssignmentName, GradebookFile, plan_going_back
from whywrong.cli.llm_options import with_llm_options
from whywrong.cli.marker import JOURNAL, Jobs, Marker, RayAddress
from whywrong.cli.out_folder import prepare_folder
from whywrong.cli.results import MARKSHEET, REPORT, Output, Results
from whywrong.cli.scan_options import (
    NameArea,
    PagesEach,
    ReaderName,
    SendNames,
    StudentsFile,
    is_on_paper,
    read_attached,
    read_paper,
    scan_settings,
)
from whywrong.grading import Rubrics
from whywrong.marking.setup import Setup
from whywrong.records import InputError, Question
from whywrong.tables import Stream, merged, open_stream, read_key, read_responses

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

MOST_HELD = 50_000
"""More rows than this are streamed, where their files allow it."""
_EXAMPLE = Path(__file__).with_name("invented_example_class.csv")


@with_llm_options
def mark(
    inputs: Annotated[
        list[Path] | None, typer.Argument(metavar="INPUT", help="Tables, a platform's exports, photos or PDFs.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of questions and answers, by id.")] = None,
    rubric: Annotated[Path | None, typer.Option(metavar="FILE", help="A YAML rubric to grade by.")] = None,
    catalogue_file: CatalogueFile = None,
    embedder: EmbedderName = None,
    model_folder: Annotated[
        Path | None, typer.Option("--model", metavar="DIR", help="A model from whywrong train classifier.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many explanations to keep for a response.")] = 3,
    output_format: Annotated[
        Output, typer.Option("--format", help="A summary to read, or a row for each response.")
    ] = Output.TABLE,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help=f"Write {REPORT}, {MARKSHEET} and markings.jsonl here.")
    ] = None,
    jobs: Jobs = None,
    ray: RayAddress = None,
    report: Annotated[
        bool, typer.Option("--report", help=f"Hold over {MOST_HELD:,} rows in memory, to make a report of them.")
    ] = False,
    gradebook: GradebookFile = None,
    assignment: AssignmentName = None,
    pages_each: PagesEach = None,
    students: StudentsFile = None,
    reader: ReaderName = None,
    name_area: NameArea = None,
    send_names: SendNames = False,
    example: Annotated[bool, typer.Option("--example", help="Mark an invented class of 24 students.")] = False,
    llm: "LanguageModel | None" = None,
) -> None:
    """Mark a class's work: whether each answer is right, which line first went wrong, and why."""
    paths = [*(inputs or ()), *([_EXAMPLE] if example else ())]
    if not paths:
        raise InputError("there is nothing to mark. Name a file, or try: whywrong mark --example")
    results = Results(output_format, out)
    setup = Setup(top, catalogue_file, embedder, rubric, model_folder, scan_settings(reader, name_area, send_names))
    means = replace(setup.opened(), llm=llm)
    rubrics, scans, questions = means.rubrics, means.scans, read_key(key) if key else None
    typed, paper = list[Path](), list[Path]()
    for path in paths:
        (paper if is_on_paper(path) else typed).append(path)
    paths = [*typed, *paper]
    dry_run = llm is not None and llm.settings.dry_run
    folder = None if dry_run else out

    def prepare(*others: str) -> None:
        if folder:
            names = [REPORT, MARKSHEET, JOURNAL, *results.files.values(), *others]
            prepare_folder(folder, names, [*paths, *filter(None, (key, rubric, catalogue_file, gradebook))])

    with ExitStack() as opened:
        marker = Marker(setup, means, jobs, ray, opened)
        stream = None if report or paper or gradebook or assignment else open_stream(typed, questions)
        if stream and stream.rows > MOST_HELD:
            if rubrics:
                rubrics.require(_question_ids(stream, rubrics))
            prepare()
            _mark_streamed(stream, marker, folder, None if dry_run else results)
            return

        readings = [read_responses(path, questions) for path in typed]
        asked = (
            questions.entries if questions else [Question(id) for id in (rubrics.by_question if rubrics else ()) if id]
        )
        if paper:
            readings += read_paper(paper, asked, pages_each, students, scans, llm, marker.transcriber)
        reading = merged(readings)
        back = plan_going_back(paths, readings, gradebook, assignment, out)
        if rubrics and reading.responses:
            rubrics.require(response.question.id for response in reading.responses)
        prepare(*back.names)
        _tell([str(receipt).replace(str(_EXAMPLE), _EXAMPLE.name) for receipt in reading.receipts])
        responses = read_attached(reading.responses, scans, llm, marker.transcriber)
        markings = list(marker.mark(responses, folder))
        if folder:
            back.write(folder, reading, markings, marker.mark_exactly)
        if not dry_run and (responses or not reading.evaluations):
            results.give(responses, markings, means.catalogue, ", ".join(path.stem.replace("_", " ") for path in paths))


def _mark_streamed(stream: Stream, marker: Marker, folder: Path | None, results: Results | None) -> None:
    expected = [*stream.receipts]
    _tell(expected)
    markings = marker.mark(stream, folder)
    if results:
        results.give_streamed(markings)
    else:
        deque(markings, maxlen=0)
    _tell([receipt for receipt, before in zip(stream.receipts, expected, strict=True) if str(receipt) != str(before)])


def _question_ids(stream: Stream, rubrics: Rubrics) -> Iterator[str | None]:
    """As far as it takes to meet each that has a rubric."""
    unmet, responses = set(rubrics.by_question) - {None}, iter(stream)
    while unmet and (response := next(responses, None)):
        unmet.discard(response.question.id)
        yield response.question.id


def _tell(receipts: Sequence[object]) -> None:
    for receipt in receipts:
        print(receipt, file=sys.stderr)
