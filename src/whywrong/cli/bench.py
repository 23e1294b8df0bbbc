"""`whywrong bench`"""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.cli.llm_options import with_llm_options
from whywrong.cli.scan_options import NameArea, ReaderName, SendNames, scan_settings
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.splits import Split
from whywrong.records import InputError

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


@with_llm_options
def bench(
    name: Annotated[str, typer.Argument(help="answers, steps, misconceptions, classes, rubric, handwriting or speed.")],
    data: Annotated[
        Path, typer.Option(help="The folder that holds the data sets.", exists=True, file_okay=False)
    ] = Path(),
    split: Annotated[Split, typer.Option(help="The rules were written from dev; test was not read.")] = Split.ALL,
    only: Annotated[str | None, typer.Option(help="Run one part of the benchmark.")] = None,
    misses: Annotated[bool, typer.Option("--misses", help="List the items got wrong, on standard error.")] = False,
    format: Annotated[Format, typer.Option(help="How to print the figures.")] = Format.TABLE,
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
    if llm and name not in ("rubric", "handwriting"):
        raise InputError(f"bench {name} measures whywrong alone. Only bench rubric and bench handwriting take --llm.")
    if only and only not in BENCHMARKS[name]:
        raise InputError(f'"{only}" is not a part of {name}. Choose from {", ".join(BENCHMARKS[name])}.')
    run = Run(
        Data(data, split),
        lambda miss: typer.echo(" ".join(miss.split()), err=True) if misses else None,
        llm,
        scan_settings(reader, name_area, send_names),
    )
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
    width = max(len(figure.name) for figure in figures)
    for figure in figures:
        count = f"n = {figure.count:,}" if figure.count else ""
        interval = "" if figure.low is None else f"{_shown(figure, figure.low)} to {_shown(figure, figure.high or 0)}"
        unit = "" if figure.unit == "%" else figure.unit
        typer.echo(f"{figure.name:<{width}}  {_shown(figure, figure.value):>7} {interval or unit:<17} {count}".rstrip())


def _shown(figure: Figure, value: float) -> str:
    return f"{value:.1%}" if figure.unit == "%" else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
