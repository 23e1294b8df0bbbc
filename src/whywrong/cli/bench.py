"""`whywrong bench`"""

import json
from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.cli.figures import print_figures
from whywrong.cli.llm_options import with_llm_options
from whywrong.cli.progress import shown_progress
from whywrong.cli.scan_options import NameArea, ReaderName, SendNames, scan_settings
from whywrong.cli.train_classifier import recipe_named
from whywrong.evaluation.splits import Split
from whywrong.records import InputError

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


@with_llm_options
def bench(
    name: Annotated[str, typer.Argument(help="Such as answers, steps or speed. docs/benchmarks.md has them all.")],
    data: Annotated[
        Path, typer.Option(help="The folder that holds the data sets.", exists=True, file_okay=False)
    ] = Path(),
    split: Annotated[Split, typer.Option(help="The rules were written from dev; test was not read.")] = Split.ALL,
    only: Annotated[str | None, typer.Option(help="Run one part of the benchmark.")] = None,
    misses: Annotated[bool, typer.Option("--misses", help="List the items got wrong, on standard error.")] = False,
    format: Annotated[Format, typer.Option(help="How to print the figures.")] = Format.TABLE,
    model: Annotated[str | None, typer.Option(metavar="DIR", help="A trained model to measure.")] = None,
    preset: Annotated[str, typer.Option(metavar="NAME", help="The recipe, where a classifier is trained.")] = "quick",
    seed: Annotated[int, typer.Option(metavar="N", help="Its seed.")] = 0,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep what is trained here, and resume.")] = None,
    reader: ReaderName = None,
    name_area: NameArea = None,
    send_names: SendNames = False,
    llm: "LanguageModel | None" = None,
) -> None:
    """Measure the shipped pipeline on public data sets."""
    from whywrong.benchmarks import BENCHMARKS, Run, measure
    from whywrong.evaluation.datasets import Data

    if name not in BENCHMARKS:
        raise InputError(f'There is no benchmark "{name}". Choose from {", ".join(BENCHMARKS)}.')
    if llm and name not in ("rubric", "handwriting", "rater"):
        raise InputError(f"bench {name} measures whywrong alone. Only rubric, handwriting and rater take --llm.")
    if only and only not in BENCHMARKS[name]:
        raise InputError(f'"{only}" is not a part of {name}. Choose from {", ".join(BENCHMARKS[name])}.')

    def miss(text: str) -> None:
        if misses:
            typer.echo(" ".join(text.split()), err=True)

    scans, recipe = scan_settings(reader, name_area, send_names), replace(recipe_named(preset), seed=seed)
    if out:
        out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, shown_progress() as progress:
        run = Run(Data(data, split), miss, llm, scans, model, recipe, out or Path(scratch), progress)
        figures = [figure for part in ((only,) if only else BENCHMARKS[name]) for figure in measure(part, run)]
    if llm and llm.settings.dry_run:
        return
    if llm and llm.stopped:
        raise InputError(f"there are no figures, since {llm.stopped}.")
    if not figures:
        raise InputError(f"{data}: none of the data sets for {name} is there. docs/benchmarks.md lists their files.")
    if format is Format.JSON:
        typer.echo(json.dumps({"benchmark": name, "split": split, "figures": list(map(asdict, figures))}, indent=2))
        return
    print_figures(figures)
