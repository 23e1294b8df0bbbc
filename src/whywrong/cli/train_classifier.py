"""``whywrong train classifier``: labelled responses -> a model folder."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from whywrong.cli.catalogue import CatalogueFile, EmbedderName
from whywrong.cli.figures import print_figures
from whywrong.cli.labels import KeyFile, LabelledFiles, TestFile, read_all
from whywrong.cli.progress import shown_progress
from whywrong.misconceptions import load_catalogue
from whywrong.records import InputError
from whywrong.tables import read_key, read_labelled
from whywrong.tables.labelled import read_unlabelled
from whywrong.training import PRESETS, Method, Recipe, train_classifier
from whywrong.training.progress import is_first_process


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def recipe_named(preset: str) -> Recipe:
    if preset not in PRESETS:
        raise InputError(f'there is no preset "{preset}". Choose from {", ".join(PRESETS)}.')
    return PRESETS[preset]


def classifier(
    labelled: LabelledFiles,
    out: Annotated[Path, _option("DIR", "The model folder. An earlier model there stands until this one is whole.")],
    quick: Annotated[bool, typer.Option("--quick", help="The linear model alone: seconds, and no torch.")] = False,
    preset: Annotated[str, _option("NAME", "default, thorough or paper. The options below change it.")] = "default",
    catalogue_file: CatalogueFile = None,
    embedder: EmbedderName = None,
    key: KeyFile = None,
    test: TestFile = None,
    unlabelled: Annotated[Path | None, _option("FILE", "More responses, to learn from the teachers' chances.")] = None,
    false_alarms: Annotated[float | None, _option("SHARE", "The false-alarm rate to keep under. 0.05.")] = None,
    student: Annotated[list[str] | None, _option("NAME", "A Hugging Face model to train. Repeat for more.")] = None,
    teacher: Annotated[
        list[str] | None, _option("NAME", "linear, a Hugging Face model, or a table of probabilities. Repeat for more.")
    ] = None,
    method: Annotated[
        Method | None, typer.Option(help="How the students learn: plain, or two-stage with a --teacher.")
    ] = None,
    folds: Annotated[int | None, _option("N", "Folds for the teachers and for calibration.")] = None,
    delta: Annotated[float | None, _option("MARGIN", "The margin of a near miss.")] = None,
    epochs: Annotated[float | None, _option("N", "Passes in the first stage.")] = None,
    rate: Annotated[float | None, _option("RATE", "The first stage's learning rate.")] = None,
    second_rate: Annotated[float | None, _option("RATE", "The second stage's.")] = None,
    batch: Annotated[int | None, _option("N", "Rows in a batch.")] = None,
    lora_rank: Annotated[int | None, _option("N", "Train LoRA adapters of this rank, not the whole model.")] = None,
    max_tokens: Annotated[int | None, _option("N", "Tokens that a student reads of a response.")] = None,
    seed: Annotated[int | None, _option("N", "Fixes the folds and the training.")] = None,
) -> None:
    """Train a model that names misconceptions as your labels do, for `mark --model`."""
    if quick and (preset != "default" or student or teacher or method or unlabelled):
        raise InputError("--quick has no students, teachers or preset, and learns only from labels. Drop one or other.")
    changes: dict[str, Any] = {
        "students": student and tuple(student),
        "teachers": teacher and tuple(teacher),
        "method": method or (Method.TWO_STAGE if teacher else None),
        "false_alarms": false_alarms,
        "folds": folds,
        "delta": delta,
        "epochs": epochs,
        "rate": rate,
        "second_rate": second_rate,
        "batch": batch,
        "lora_rank": lora_rank,
        "max_tokens": max_tokens,
        "seed": seed,
    }
    given = {name: value for name, value in changes.items() if value is not None}
    recipe = replace(recipe_named("quick" if quick else preset), **given)
    catalogue, questions = load_catalogue(catalogue_file, embedder=embedder), read_key(key) if key else None
    rows, _ = read_all(labelled, questions)
    others = read_unlabelled(unlabelled, questions) if unlabelled else []
    tested = read_labelled(test, questions)[0] if test else []
    train = partial(train_classifier, rows, out, recipe, catalogue=catalogue, unlabelled=others, test=tested)
    if not is_first_process():
        train()
        return
    with shown_progress() as progress:
        results = train(progress=progress, on_finding=lambda finding: print(finding.text, file=sys.stderr))
    for title, figures in results.figures.items():
        print(title)
        print_figures(figures, indent="  ")
    print(f"Wrote {out}. Open {out / 'report.html'}, or run: whywrong mark FILE --model {out}", file=sys.stderr)
