"""`whywrong bench`"""

import json
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whywrong.cli.catalogue import CatalogueFile, EmbedderName
from whywrong.cli.data import DATA_FOLDER
from whywrong.cli.figures import print_figures
from whywrong.cli.formats import FiguresFormat
from whywrong.cli.labels import KeyFile
from whywrong.cli.llm_options import with_llm_options
from whywrong.cli.progress import shown_progress
from whywrong.cli.scan_options import NameArea, ReaderName, SendNames, scan_settings
from whywrong.cli.train_classifier import recipe_named
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.splits import Split
from whywrong.records import InputError

if TYPE_CHECKING:
    from whywrong.benchmarks.contests.results import Result
    from whywrong.models.llm import LanguageModel

_PARTS_TAKE_MODELS = ("rubric", "handwriting", "rater")
_RULES_FROM_DEV = ("mathtutorbench", "answers", "steps", "misconceptions", "tutoring")
_Folder = partial(typer.Option, metavar="DIR", file_okay=False)


Apart = Annotated[
    list[str] | None, typer.Option("--apart", metavar="NAME", help="Keep a subject or task out of the overall score.")
]


def _protocol(arguments: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    from whywrong.benchmarks.contests.running import usual_settings

    return usual_settings(arguments["name"], given.get("samples", 1), given.get("reasoning"))


@partial(with_llm_options, defaults=_protocol)
def bench(
    name: Annotated[str, typer.Argument(metavar="NAME", help="One of those that --help lists.")],
    data: Annotated[Path | None, _Folder(help="The data sets. By default ./data, or else here.", exists=True)] = None,
    split: Annotated[Split, typer.Option(help="The rules were written from dev; test was not read.")] = Split.ALL,
    only: Annotated[str | None, typer.Option(metavar="NAMES", help="The parts or tasks to run, with commas.")] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="A seeded sample of each task or input.")
    ] = None,
    entrants: Annotated[str | None, typer.Option(metavar="NAMES", help="Any of model, whywrong and both.")] = None,
    misses: Annotated[bool, typer.Option("--misses", help="List the items got wrong, on standard error.")] = False,
    format: Annotated[FiguresFormat, typer.Option(help="How to print the figures.")] = FiguresFormat.TABLE,
    model: Annotated[str | None, typer.Option(metavar="DIR", help="A trained model to measure, or a rater.")] = None,
    rater: Annotated[str | None, typer.Option(metavar="DIR", help="For speed: a trained rater to time.")] = None,
    preset: Annotated[str, typer.Option(metavar="NAME", help="The recipe, where a classifier is trained.")] = "quick",
    seed: Annotated[int, typer.Option(metavar="N", help="For the sample, and for training.")] = 0,
    out: Annotated[Path | None, _Folder(help="Keep the results and a leaderboard here, or what is trained.")] = None,
    logs: Annotated[Path | None, _Folder(help="Write an Inspect AI log of each model's run here.")] = None,
    prompts: Annotated[Path | None, _Folder(help="Your own prompts, in place of ours.", exists=True)] = None,
    apart: Apart = None,
    labelled: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own labelled responses.")] = None,
    key: KeyFile = None,
    catalogue: CatalogueFile = None,
    embedder: EmbedderName = None,
    reader: ReaderName = None,
    name_area: NameArea = None,
    send_names: SendNames = False,
    llm: "LanguageModel | None" = None,
) -> None:
    """Measure whywrong, a language model, or both together, on public data sets or your own.

    \b
    For any language model, with --llm:
      mathtutorbench  as a tutor
      misconceptions  naming why an answer is wrong
      steps           finding the first wrong step
      rubric          grading, against a human marker
      handwriting     reading handwritten formulas
      rater           judging tutors' replies
    For whywrong alone:
      answers         whether an answer equals its key
      classes         what pooling over a class changes
      classifier      training on labelled explanations
      distillation    what each stage of distillation adds
      tutoring        hints, the dialogue and its guard
      speed           every feature, through every interface
      app             pages and the API, with a full store
      overlap         many requests to a slow server
    """
    from whywrong.benchmarks import Run, measure
    from whywrong.benchmarks.contests.tasks import Options, Side
    from whywrong.cli.bench_contests import contested, require_known, sides_named
    from whywrong.evaluation.datasets import Data

    if (labelled and name != "misconceptions") or ((key or catalogue) and not labelled):
        raise InputError("--labelled is for bench misconceptions, and --key and --catalogue go with it.")
    if (prompts and name == "rubric") or (model and name == "steps" and llm):
        raise InputError(f"bench {name} takes no {'--prompts' if name == 'rubric' else '--model'}. Leave it out.")
    if logs and not llm:
        raise InputError("--logs keeps a language model's runs. Add --llm provider:model")
    chosen: dict[str, object] = {"--limit": limit, "--entrants": entrants, "--prompts": prompts, "--labelled": labelled}
    chosen |= {
        "--llm": None if name in _PARTS_TAKE_MODELS else bool(llm),
        "--model": model if name == "misconceptions" else None,
    }
    data = data or (DATA_FOLDER if DATA_FOLDER.is_dir() else Path())
    if name == "speed":
        if llm or entrants or prompts or logs or apart or out:
            raise InputError("bench speed takes only --data, --split, --only, --limit, --format and models to time.")
        from whywrong.benchmarks.speed import Terms
        from whywrong.cli.bench_speed import time_features

        return time_features(only, Terms(Data(data, split), model, rater, reader, limit), format is FiguresFormat.JSON)
    if rater:
        raise InputError(f"--rater is for bench speed. Give bench {name} its rater as --model.")
    parts, tasks = _plan(name, only, [option for option, value in chosen.items() if value], bool(logs or apart))
    sides, options = sides_named(entrants, bool(llm)), Options(limit, prompts, labelled, key, catalogue, embedder)

    def miss(text: str) -> None:
        if misses:
            typer.echo(" ".join(text.split()), err=True)

    scans, recipe = scan_settings(reader, name_area, send_names), replace(recipe_named(preset), seed=seed)
    require_known(apart or (), _subjects(name, data) if apart else ())
    if out:
        out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, shown_progress() as progress:
        run = Run(
            Data(data, split), miss, llm, scans, model, recipe, out or Path(scratch), progress, frozenset(apart or ())
        )
        is_dry = bool(llm and llm.settings.dry_run)
        with llm.metered() if llm and tasks else nullcontext():
            results = contested(name, tasks, sides, run, options, None if is_dry else out, logs) if tasks else []
            figures = [figure for part in parts for figure in measure(part, run)]
    if is_dry:
        return None
    if llm and results:
        llm.usage.undecided.clear()  # The results count these, and a rerun does not ask again for a bad reply.
    if llm and llm.stopped and parts:
        raise InputError(f"there are no figures, since {llm.stopped}.")
    if not figures and not results:
        raise InputError(f"{data.resolve()}: none of the data sets for {name} is there. {_how_to_get(name, data)}")
    absent = [task for task in tasks if name == "mathtutorbench" and all(one.heading.name != task for one in results)]
    if split is not Split.TEST and name in _RULES_FROM_DEV and (parts or set(sides) != {Side.MODEL}):
        print("whywrong's rules were written from dev items. For held-out figures, add --split test", file=sys.stderr)
    return _report({"benchmark": name, "split": split}, figures, results, absent, format, apart or (), out)


def _how_to_get(name: str, data: Path) -> str:
    from whywrong.evaluation.sources import sources

    if not any(name in source.benchmarks for source in sources()):
        return "See where each comes from with: whywrong data"
    return f"Get them with: whywrong data {name} --out {DATA_FOLDER if data == Path() else data}"


def _plan(name: str, only: str | None, for_tasks: Sequence[str], needs_tasks: bool) -> tuple[list[str], list[str]]:
    """The parts and the tasks to run. An option that only tasks take leaves the parts out."""
    from whywrong.benchmarks import BENCHMARKS
    from whywrong.benchmarks.contests import CONTESTS

    if name not in BENCHMARKS:
        raise InputError(f'There is no benchmark "{name}". Choose from {", ".join(BENCHMARKS)}.')
    known = list(dict.fromkeys((*BENCHMARKS[name], *CONTESTS.get(name, ()))))
    wanted = [one.strip() for one in only.split(",")] if only else known
    if unknown := [one for one in wanted if one not in known]:
        raise InputError(f'"{unknown[0]}" is not a part of {name}. Choose from {", ".join(known)}.')
    tasks = [task for task in CONTESTS.get(name, ()) if task in wanted]
    if not tasks and (for_tasks or needs_tasks):
        takers = ", ".join(CONTESTS[name]) if name in CONTESTS else f"bench {', '.join(CONTESTS)}"
        refused = " or ".join(for_tasks or ["--logs", "--apart"])
        raise InputError(f"bench {name} {f'--only {only} ' * bool(only)}takes no {refused}. These do: {takers}.")
    return [] if for_tasks else [part for part in BENCHMARKS[name] if part in wanted], tasks


def _subjects(name: str, data: Path) -> Sequence[str]:
    from whywrong.benchmarks.contests import CONTESTS
    from whywrong.evaluation.datasets import Data
    from whywrong.evaluation.marked_scripts import subjects

    return [subject.name for subject in subjects(Data(data))] if name == "rubric" else CONTESTS[name]


def _report(
    about: dict[str, Any],
    figures: Sequence[Figure],
    results: "Sequence[Result]",
    absent: Sequence[str],
    format: FiguresFormat,
    apart: Sequence[str],
    out: Path | None,
) -> None:
    """What there is comes out first, and then a run with failures fails."""
    from whywrong.benchmarks.contests.results import read_results
    from whywrong.benchmarks.leaderboard.boards import boards_of
    from whywrong.benchmarks.leaderboard.documents import figures_in, tasks_in
    from whywrong.cli.bench_contests import write_leaderboard
    from whywrong.cli.bench_tables import print_board

    boards, failed = boards_of(results, apart), sum(result.gaps.failed for result in results)
    if format is FiguresFormat.JSON:
        every = [*figures, *(figure for board in boards for figure in figures_in(board))]
        state = {"complete": not (failed or absent), "failed": failed, "tasks_without_data": absent}
        tasks = [task for board in boards for task in tasks_in(board)]
        typer.echo(json.dumps({**about, "figures": list(map(asdict, every)), **state, "tasks": tasks}, indent=2))
    else:
        if figures:
            print_figures(figures)
        for board in boards:
            print_board(board)
    if absent:
        print(f"Not run, for want of data: {', '.join(absent)}. Get it with: whywrong data", file=sys.stderr)
    if out and results:
        write_leaderboard(boards_of(read_results(out), apart), out)
    if failed:
        cause = next(cause for result in results for cause in result.gaps.causes)
        raise InputError(f"the run is incomplete: {failed:,} failed, the first as {cause}. Run it again to finish.")
