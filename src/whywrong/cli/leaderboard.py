"""`whywrong leaderboard`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.cli.bench import Apart
from whywrong.cli.formats import FiguresFormat
from whywrong.extras import needing
from whywrong.records import InputError

if TYPE_CHECKING:
    from whywrong.benchmarks.contests.results import Result


def leaderboard(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="DIR...", help="Folders from bench --out, or of Inspect's logs.", exists=True, file_okay=False
        ),
    ],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the page, the JSON and the CSV here.")] = None,
    apart: Apart = None,
    format: Annotated[FiguresFormat, typer.Option(help="How to print the figures.")] = FiguresFormat.TABLE,
) -> None:
    """Rank the results of earlier runs together. No model is asked."""
    from whywrong.benchmarks.leaderboard.boards import boards_of
    from whywrong.benchmarks.leaderboard.documents import as_document
    from whywrong.cli.bench_contests import require_known, write_leaderboard
    from whywrong.cli.bench_tables import print_board

    results = [result for source in sources for result in _results_in(source)]
    require_known(apart or (), {result.heading.name for result in results})
    boards = boards_of(results, apart or ())
    if out:
        write_leaderboard(boards, out)
    if format is FiguresFormat.JSON:
        typer.echo(json.dumps(as_document(boards), indent=2))
    else:
        for board in boards:
            print_board(board)


def _results_in(folder: Path) -> "list[Result]":
    from whywrong.benchmarks.contests.results import read_results

    results = read_results(folder)
    # With --log-format json, Inspect still begins a log's name with the time.
    if logs := sorted((*folder.glob("*.eval"), *folder.glob("????-??-??T*.json"))):
        with needing("inspect", "Reading Inspect's logs"):
            from whywrong.benchmarks.contests.inspect_logs import result_in

        results += filter(None, map(result_in, logs))
    if not results:
        raise InputError(
            f"{folder}: it holds no results. Name a folder that whywrong bench --out or inspect eval wrote."
        )
    return results
