"""``whywrong mark``: tables of responses -> markings, a summary and a class report."""

import sys
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.classifier import load_model
from whywrong.cli.catalogue import CatalogueFile, EmbedderName
from whywrong.cli.going_back import AssignmentName, GradebookFile, plan_going_back
from whywrong.cli.llm_options import with_llm_options
from whywrong.cli.out_folder import prepare_folder, write_files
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
from whywrong.grading import read_rubrics
from whywrong.marking import mark_responses
from whywrong.misconceptions import load_catalogue
from whywrong.records import InputError, Question, Response
from whywrong.reports import Overview, gather, json_line, key_warnings
from whywrong.tables import merged, read_key, read_responses

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

_EXAMPLE = Path(__file__).with_name("invented_example_class.csv")
_MARKINGS, _MARKSHEET, _REPORT = _OUTPUTS = "markings.jsonl", "marksheet.xlsx", "report.html"
_WORTH_A_BAR = 100


class Format(StrEnum):
    """What goes to standard output."""

    TABLE = "table"
    JSONL = "jsonl"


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
        Format, typer.Option("--format", help="A summary to read, or a line of JSON for each response.")
    ] = Format.TABLE,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help=f"Write {_REPORT}, {_MARKSHEET} and {_MARKINGS} here.")
    ] = None,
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
    model = load_model(model_folder) if model_folder else None
    catalogue = model.catalogue if model and not catalogue_file else load_catalogue(catalogue_file, embedder=embedder)
    rubrics = read_rubrics(rubric, catalogue) if rubric else None
    questions = read_key(key) if key else None
    scans = scan_settings(reader, name_area, send_names)
    typed, paper = list[Path](), list[Path]()
    for path in paths:
        (paper if is_on_paper(path) else typed).append(path)
    paths = [*typed, *paper]
    readings = [read_responses(path, questions) for path in typed]
    asked = questions.entries if questions else [Question(id) for id in (rubrics.by_question if rubrics else ()) if id]
    readings += read_paper(paper, asked, pages_each, students, scans, llm)
    reading = merged(readings)
    responses = reading.responses
    back = plan_going_back(paths, readings, gradebook, assignment, out)
    if rubrics and responses:
        rubrics.require(response.question.id for response in responses)
    dry_run = llm is not None and llm.settings.dry_run
    if out and not dry_run:
        prepare_folder(out, [*_OUTPUTS, *back.names], [*paths, *filter(None, (key, rubric, catalogue_file, gradebook))])
    for receipt in reading.receipts:
        print(receipt, file=sys.stderr)

    responses = read_attached(responses, scans, llm)
    marked = partial(mark_responses, top=top, catalogue=catalogue, rubrics=rubrics, model=model, scans=scans)
    markings = list(marked(_with_progress(responses), llm=llm))
    if dry_run:
        return
    for warning in key_warnings(responses, markings):
        print(f"Warning: {warning}", file=sys.stderr)
    if out:
        back.write(out, reading, markings, marked)
    if not responses and reading.evaluations:
        return
    overview = gather(responses, markings, catalogue) if out or output_format is Format.TABLE else None
    # The files come first, so that a reader who closes the pipe early does not lose them.
    if out and overview:
        _save(overview, out, ", ".join(path.stem.replace("_", " ") for path in paths))
    if overview and output_format is Format.TABLE:
        _summarise(overview)
    else:
        sys.stdout.writelines(map(json_line, markings))
    sys.stdout.flush()
    if out:
        print(f"Wrote {out / _REPORT}, with {_MARKSHEET} and {_MARKINGS} beside it.", file=sys.stderr)


def _with_progress(responses: Sequence[Response]) -> Iterator[Response]:
    if len(responses) < _WORTH_A_BAR or not sys.stderr.isatty():
        yield from responses
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(responses, description="Marking")


def _save(overview: Overview, out: Path, title: str) -> None:
    from whywrong.reports.class_report import render_report
    from whywrong.reports.marksheet import render_marksheet

    files = {
        # The marksheet is the file that Windows may have locked, so it goes first and leaves the others as they were.
        _MARKSHEET: render_marksheet(overview),
        _MARKINGS: "".join(json_line(item.marking) for item in overview.marked).encode(),
        _REPORT: render_report(overview, title).encode(errors="replace"),
    }
    write_files(out, files)


def _summarise(overview: Overview) -> None:
    from rich.console import Console

    from whywrong.reports.summary import render_summary

    Console().print(render_summary(overview))
