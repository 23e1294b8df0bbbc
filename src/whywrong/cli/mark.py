"""``whywrong mark``: tables of responses -> markings, a summary and a class report."""

import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from whywrong.cli.out_folder import prepare_folder, write_files
from whywrong.marking import mark_responses
from whywrong.misconceptions import load_catalogue
from whywrong.records import InputError, Marking, Response
from whywrong.reports import Overview, gather, json_line
from whywrong.tables import read_key, read_responses

_EXAMPLE = Path(__file__).with_name("invented_example_class.csv")
_MARKINGS, _MARKSHEET, _REPORT = _OUTPUTS = "markings.jsonl", "marksheet.xlsx", "report.html"
_WORTH_A_BAR = 100


class Format(StrEnum):
    """What goes to standard output."""

    TABLE = "table"
    JSONL = "jsonl"


def mark(
    inputs: Annotated[
        list[Path] | None, typer.Argument(metavar="INPUT", help="CSV, TSV, XLSX or JSONL files of responses.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of questions and answers, by id.")] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many explanations to keep for a response.")] = 3,
    output_format: Annotated[
        Format, typer.Option("--format", help="A summary to read, or a line of JSON for each response.")
    ] = Format.TABLE,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help=f"Write {_REPORT}, {_MARKSHEET} and {_MARKINGS} here.")
    ] = None,
    example: Annotated[bool, typer.Option("--example", help="Mark an invented class of 24 students.")] = False,
) -> None:
    """Mark a class's work: whether each answer is right, which line first went wrong, and why."""
    paths = [*(inputs or ()), *([_EXAMPLE] if example else ())]
    if not paths:
        raise InputError("there is nothing to mark. Name a file, or try: whywrong mark --example")
    questions = read_key(key) if key else None
    readings = [read_responses(path, questions) for path in paths]
    if out:
        prepare_folder(out, _OUTPUTS, [*paths, key] if key else paths)
    for receipt in (receipt for reading in readings for receipt in reading.receipts):
        print(receipt, file=sys.stderr)

    responses = [response for reading in readings for response in reading.responses]
    catalogue = load_catalogue()
    markings: Iterable[Marking] = mark_responses(responses, top=top, catalogue=catalogue)
    streaming = output_format is Format.JSONL and not out
    if not (streaming and sys.stdout.isatty()):
        markings = _with_progress(markings, responses)
    if streaming:
        sys.stdout.writelines(map(json_line, markings))
    else:
        overview = gather(responses, markings, catalogue)
        # The files come first, so that a reader who closes the pipe early does not lose them.
        if out:
            _save(overview, out, ", ".join(path.stem.replace("_", " ") for path in paths))
        _show(overview, output_format)
    sys.stdout.flush()
    if out:
        print(f"Wrote {out / _REPORT}, with {_MARKSHEET} and {_MARKINGS} beside it.", file=sys.stderr)


def _with_progress(markings: Iterable[Marking], responses: Sequence[Response]) -> Iterable[Marking]:
    if len(responses) < _WORTH_A_BAR or not sys.stderr.isatty():
        yield from markings
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(markings, total=len(responses), description="Marking")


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


def _show(overview: Overview, output_format: Format) -> None:
    if output_format is Format.JSONL:
        sys.stdout.writelines(json_line(item.marking) for item in overview.marked)
        return
    from rich.console import Console

    from whywrong.reports.summary import render_summary

    Console().print(render_summary(overview))
