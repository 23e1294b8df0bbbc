"""`mark` on a large platform's month of distinct workings, with one job and two, and on ten times as many."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from whywrong.benchmarks.speed.exports import long_layout, written
from whywrong.benchmarks.speed.inputs import WRONG
from whywrong.benchmarks.speed.timing import Failed, Timed, commanded, lines_in
from whywrong.benchmarks.speed.work import Terms
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.varied import varied
from whywrong.extras import needing

_MONTH, _TIMES, _STUDENTS = 100_000, 10, 30


def measure(terms: Terms) -> Iterator[Figure]:
    with needing("bench", "Measuring memory"):
        import psutil  # noqa: F401

    month = terms.capped(_MONTH)
    # The two sizes are compared with the same number of jobs.
    usual = (month, 2 if os.cpu_count() == 2 else None)
    runs = dict.fromkeys([(month, 1), (month, 2), usual, (_TIMES * month, None)])
    seconds = {}
    for done, (size, jobs) in enumerate(runs):
        terms.progress("Timing scale", done, len(runs))
        timed, name = _marked(size, jobs), f"scale, {size:,} distinct workings, jobs: {jobs or 'default'} (synthetic)"
        seconds[size, jobs] = timed.seconds
        yield Figure(name, timed.seconds, "s", size)
        yield Figure(f"{name}: rate", size / timed.seconds, "a second", size)
        if timed.megabytes:
            yield Figure(f"{name}: peak memory, summed over its processes", timed.megabytes, "MB", size)
    yield Figure("scale: two jobs are faster than one by", seconds[month, 1] / seconds[month, 2], "times")
    yield Figure(f"scale: {_TIMES} times the rows take", seconds[_TIMES * month, None] / seconds[usual], "times")


def _marked(size: int, jobs: int | None) -> Timed:
    with TemporaryDirectory() as folder:
        responses, out = (one.response for one in varied(size, WRONG, _STUDENTS)), Path(folder, "marked")
        file = written(Path(folder, "work.csv"), long_layout(responses))
        arguments = ["mark", file, "--format", "jsonl", "--out", out, *(("--jobs", jobs) if jobs else ())]
        timed = commanded(arguments, lambda: lines_in(out / "markings.jsonl"))
    if timed.count != size:
        raise Failed(f"it wrote {timed.count:,} markings for {size:,} rows")
    return timed
