"""``whywrong train check`` and ``whywrong train next``: the labelling loop."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from whywrong.classifier import load_model
from whywrong.cli.catalogue import CatalogueFile
from whywrong.cli.formats import Format
from whywrong.cli.out_folder import write_files
from whywrong.misconceptions import load_catalogue
from whywrong.records import InputError, Labelled, Response
from whywrong.reports.wording import clip
from whywrong.tables import Key, read_key, read_labelled
from whywrong.tables.labelled import read_unlabelled
from whywrong.tables.receipt import counted
from whywrong.training.checking import findings, require_enough, with_catalogue_ids

LabelledFiles = Annotated[
    list[Path], typer.Argument(metavar="LABELLED", help="Tables of responses with a label column.")
]
KeyFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A table of questions and answers, by id.")]
TestFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Labelled rows to measure on, and nothing else.")]
_Format = Annotated[Format, typer.Option("--format", help="Text to read, or lines of JSON.")]


def read_all(paths: list[Path], key: Key | None) -> tuple[list[Labelled], list[Response]]:
    """The labelled responses, and the others."""
    files = [read_labelled(path, key) for path in paths]
    labelled = [row for rows, _ in files for row in rows]
    return labelled, [response for _, unlabelled in files for response in unlabelled]


def check(
    labelled: LabelledFiles,
    catalogue_file: CatalogueFile = None,
    key: KeyFile = None,
    test: TestFile = None,
    output_format: _Format = Format.TABLE,
) -> None:
    """Look for conflicts, rare labels and copies, without training."""
    catalogue, questions = load_catalogue(catalogue_file), read_key(key) if key else None
    rows, unlabelled = read_all(labelled, questions)
    rows = with_catalogue_ids(rows, catalogue)
    found = findings(rows, catalogue, read_labelled(test, questions)[0] if test else ())
    if output_format is Format.JSONL:
        sys.stdout.writelines(f"{json.dumps(asdict(finding))}\n" for finding in found)
    else:
        kinds = ", ".join(f"{rows:,} {kind}" for kind, rows in Counter(row.kind for row in rows).most_common())
        print(f"{counted(len(rows), 'labelled response')} ({kinds}), and {len(unlabelled):,} unlabelled.")
        print("\n".join(finding.text for finding in found) or "No conflicts, copies or rare labels.")
    require_enough(rows)


def choose(
    responses: Annotated[Path, typer.Argument(metavar="INPUT", help="Responses. Those with a label are skipped.")],
    model: Annotated[Path, typer.Option(metavar="DIR", help="The model as it is now.")],
    number: Annotated[int, typer.Option("--count", min=1, metavar="N", help="How many to list.")] = 50,
    key: KeyFile = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.xlsx", help="Write a sheet to put the labels in.")] = None,
    output_format: _Format = Format.TABLE,
) -> None:
    """List the responses most worth labelling next."""
    if out and (out.suffix.lower() != ".xlsx" or out.exists()):
        raise InputError(f"{out}: name an .xlsx file that does not exist yet, so that no labels are written over.")
    opened, questions = load_model(model), read_key(key) if key else None
    from whywrong.reports.label_sheet import label_row, render_label_sheet
    from whywrong.training.choosing import worth_labelling

    unlabelled = read_unlabelled(responses, questions)
    chosen = worth_labelling(unlabelled, opened, number)
    rows = [label_row(one.response, "") | {"why": one.reason, "alike": str(one.alike)} for one in chosen]
    if out and rows:
        write_files(out.parent, {out.name: render_label_sheet(rows)})
    for row in rows:
        work = clip(" ".join(f"{row['answer']} | {row['working']}".split()).strip("| "), 70)
        line = f"{clip(row['id'], 10):<10} {clip(row['why'], 40):<40} {'× ' + row['alike']:<6} {work}"
        print(json.dumps(row) if output_format is Format.JSONL else line)
    print(f"Chose {len(rows):,} of {counted(len(unlabelled), 'unlabelled response')}.", file=sys.stderr)
