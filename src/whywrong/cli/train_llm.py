"""``whywrong train llm``: labelled work -> a fine-tuned language model that ``--llm`` can name."""

import json
import sys
from dataclasses import asdict
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whywrong.cli.catalogue import CatalogueFile, EmbedderName
from whywrong.cli.formats import FiguresFormat
from whywrong.misconceptions import load_catalogue
from whywrong.records import InputError
from whywrong.tables import read_key, read_labelled

if TYPE_CHECKING:
    from whywrong.training.llm import Lessons, Recipe


def train_llm(
    labelled: Annotated[Path, typer.Argument(metavar="LABELLED", help="A table of responses with a label column.")],
    base: Annotated[str, typer.Option(metavar="NAME", help="An open model on the Hugging Face Hub, or its folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the result, which --llm then takes.")],
    tinker: Annotated[bool, typer.Option("--tinker", help="Train at Tinker: sends the work, without names.")] = False,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Rows to measure on, in place of 15%.")] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of questions and answers, by id.")] = None,
    catalogue_file: CatalogueFile = None,
    embedder: EmbedderName = None,
    false_alarms: Annotated[float | None, typer.Option(metavar="SHARE", help="The rate to aim for: 0.05.")] = None,
    epochs: Annotated[float | None, typer.Option(metavar="N", help="Passes over the rows: 2.")] = None,
    rate: Annotated[float | None, typer.Option(metavar="X", help="The peak learning rate: 0.0004.")] = None,
    rank: Annotated[int | None, typer.Option(metavar="N", help="The rank of the LoRA matrices: 16.")] = None,
    batch: Annotated[int | None, typer.Option(metavar="N", help="Rows in a step: 16.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, metavar="N", help="Fixes the split and the training.")] = 0,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the run's size and an example; send nothing.")
    ] = False,
    output_format: Annotated[
        FiguresFormat, typer.Option("--format", help="How to print the figures.")
    ] = FiguresFormat.TABLE,
) -> None:
    """Fine-tune an open language model to diagnose workings. Run it again to resume after a kill."""
    from whywrong.cli.progress import shown_progress
    from whywrong.models.llm.settings import require_extra

    require_extra("tinker" if tinker else "train", "filelock")
    from whywrong.training.checking import findings, with_catalogue_ids
    from whywrong.training.llm import Recipe, fine_tune, prepare

    options = {"false_alarms": false_alarms, "epochs": epochs, "rate": rate, "rank": rank, "batch": batch}
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    recipe = Recipe(base, tinker, seed=seed, **given)
    catalogue, questions = load_catalogue(catalogue_file, embedder=embedder), read_key(key) if key else None
    rows, unlabelled = read_labelled(labelled, questions)
    tested = read_labelled(test, questions)[0] if test else None
    if test and not tested:
        raise InputError(f"{test}: no row has a label. Label some, or leave out --test.")
    for finding in findings(with_catalogue_ids(rows, catalogue), load_catalogue()):
        print(finding.text, file=sys.stderr)
    with shown_progress() as progress:
        try:
            lessons = prepare(rows, catalogue, test=tested, seed=seed, progress=progress)
        except InputError as error:
            raise InputError(f"{labelled}: {error}") from None
        print(_receipt(lessons, len(unlabelled)), file=sys.stderr)
        report = None if dry_run else fine_tune(lessons, recipe, out, progress)
    if dry_run:
        print(_preview(lessons, recipe))
    if report:
        print(json.dumps(asdict(report), indent=2) if output_format is FiguresFormat.JSON else report.table())
        if too_long := len(lessons.taught) - report.trained.rows:
            print(f"Too long to train on, and left out whole: {too_long:,} of the rows.", file=sys.stderr)
        scope = " Questions that it was not taught are left to the rules." if report.thresholds.new is None else ""
        print(f"Wrote {out}.{scope} Use it with: whywrong mark FILE --llm {out}", file=sys.stderr)


def _receipt(lessons: "Lessons", unlabelled: int) -> str:
    parts = {
        "rows to train on": len(lessons.training),
        "to choose the threshold": len(lessons.calibration),
        "to measure": len(lessons.test),
        "left out with no label": unlabelled,
        "left out as blank, doubtful, giving orders or repeating a test row": lessons.left_out,
    }
    return ", ".join(f"{count:,} {what}" for what, count in parts.items() if count) + "."


def _preview(lessons: "Lessons", recipe: "Recipe") -> str:
    from whywrong.models.llm.sending import BYTES_A_TOKEN

    texts = [f"{one.prompt.instructions}\n{one.prompt.text}\n{one.reply}" for one in lessons.taught]
    tokens = recipe.epochs * sum(len(text.encode(errors="replace")) for text in texts) / BYTES_A_TOKEN
    steps = ceil(recipe.epochs * ceil(len(texts) / recipe.batch))
    return f"Dry run: {steps:,} steps, on about {tokens:,.0f} tokens. The first example, with its reply:\n\n{texts[0]}"
