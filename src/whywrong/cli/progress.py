"""Progress and time left, on standard error: a bar in a terminal, and a line now and then in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

from whywrong.training.progress import Progress

_LINE_EVERY = 30.0


@contextmanager
def shown_progress() -> Iterator[Progress]:
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True)
    columns = rich.TextColumn("{task.description}", markup=False), rich.BarColumn(), rich.MofNCompleteColumn()
    bars = rich.Progress(
        *columns,
        rich.TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    stages: dict[str, rich.TaskID] = {}
    logged = monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal logged
        is_new = stage not in stages
        if is_new:
            stages[stage] = bars.add_task(stage, total=total, completed=done)
        has_ended = done == total > bars.tasks[stages[stage]].completed
        bars.update(stages[stage], completed=done, total=total)
        if bars.disable and (is_new or has_ended or monotonic() - logged > _LINE_EVERY):
            left = bars.tasks[stages[stage]].time_remaining
            print(
                f"{stage}: {done:,} of {total:,}{f', {timedelta(seconds=left)} left' if left else ''}", file=sys.stderr
            )
            logged = monotonic()

    with bars:
        yield show
