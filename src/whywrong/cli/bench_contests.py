"""The part of `whywrong bench` that entrants take part in. Each result is kept as soon as it is known."""

import sys
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests import tasks_of
from whywrong.benchmarks.contests.results import FOLDER, Result, read_result
from whywrong.benchmarks.contests.running import name_of, play, setting_of
from whywrong.benchmarks.contests.tasks import Options, Side
from whywrong.benchmarks.leaderboard.boards import Board
from whywrong.benchmarks.leaderboard.page import PAGE, leaderboard_files
from whywrong.cli.out_folder import prepare_folder, write_files
from whywrong.extras import needing
from whywrong.records import InputError


def sides_named(entrants: str | None, has_model: bool) -> list[Side]:
    known = [Side.MODEL, Side.WHYWRONG, Side.BOTH]
    names = [name.strip() for name in entrants.split(",")] if entrants else known
    if not set(names) <= set(known):
        raise InputError(f"--entrants takes any of {', '.join(known)}, with commas between.")
    if entrants and not has_model and set(names) != {Side.WHYWRONG}:
        raise InputError(f"--entrants {entrants} needs a language model. Add --llm provider:model")
    return list(map(Side, names))


def contested(
    benchmark: str,
    names: Collection[str],
    sides: Collection[Side],
    run: Run,
    options: Options,
    out: Path | None,
    logs: Path | None,
) -> list[Result]:
    if logs:
        with needing("inspect", "--logs"):
            from whywrong.benchmarks.contests.inspect_logs import write_log
    for folder in filter(None, (out and out / FOLDER, logs)):
        prepare_folder(folder, (), ())
    results = []
    with ExitStack() as opened:
        models = {name_of(benchmark, run.llm, options): run.llm} if run.llm else {}
        if run.llm and run.llm.endpoint.tuned:
            base = opened.enter_context(run.llm.untuned())
            models[name_of(benchmark, base, options, is_base=True)] = base
        for task in tasks_of(benchmark, names, run, options):
            for played in play(task, setting_of(benchmark, task, run, options), sides, run, models):
                results.append(played.result)
                if out:
                    _keep(played.result, out / FOLDER)
                if logs and played.result.entrant.model:
                    write_log(task, played, run, options, logs)
    return results


def write_leaderboard(boards: Sequence[Board], folder: Path) -> None:
    prepare_folder(folder, (), ())
    write_files(folder, leaderboard_files(boards))
    print(f"The leaderboard is {folder / PAGE}", file=sys.stderr)


def require_known(apart: Collection[str], names: Collection[str]) -> None:
    if unknown := set(apart) - set(names):
        raise InputError(
            f'--apart: there is no subject or task "{min(unknown)}". Choose from {", ".join(sorted(names))}.'
        )


def _keep(result: Result, folder: Path) -> None:
    """A run that failed never takes the place of one that did not."""
    path = folder / result.file_name
    if result.is_complete or not (path.exists() and read_result(path).is_complete):
        write_files(folder, {path.name: result.as_json()})
