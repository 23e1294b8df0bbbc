"""Speed on one core, with nothing cached: the library, and the command line from a cold start."""

import csv
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from time import perf_counter

from whywrong.benchmarks import Run
from whywrong.benchmarks.peers import math_verify
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.synthetic import invented_responses
from whywrong.marking import mark_responses
from whywrong.maths import compare
from whywrong.records import Response

_WORKINGS = 3_000
_RUNS = 3
# Runs the command, then reports its own peak memory where the system can tell.
MEASURED = """
import sys
from whywrong.cli import main
try:
    main()
finally:
    if sys.platform != "win32":
        import resource
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(peak / (2**20 if sys.platform == "darwin" else 2**10), file=sys.stderr)
"""


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def measure(run: Run) -> Iterator[Figure]:
    # First, since a child process inherits the peak memory of the process that starts it.
    yield from _command("one row from a cold start", invented_responses(1, 1, wrong=1.0), report=False)
    yield from _command(
        "150 students × 10 questions, with the report", invented_responses(150, 10, wrong=0.35), report=True
    )
    # Rules are read on first use. The command-line figures include that; these are the pace that follows.
    list(mark_responses(invented_responses(1, 100, wrong=1.0, seed=1)))
    for seed, (name, wrong) in enumerate((("all right", 0.0), ("35% wrong", 0.35), ("all wrong", 1.0)), 2):
        responses = invented_responses(1, _WORKINGS, wrong, seed)
        seconds = _seconds(lambda: list(mark_responses(responses)))  # noqa: B023
        name = f"pipeline, four-line workings, each on its own question, {name} (synthetic)"
        yield Figure(name, len(responses) / seconds, "a second", len(responses))
    pairs = [(pair["key"], pair["answer"]) for pair in run.data.records("answers/peers.jsonl")]
    if not pairs:
        return
    ours = len(pairs) / _seconds(lambda: [compare(*pair) for pair in pairs])
    yield Figure("compare, peers' pairs", ours, "a second", len(pairs))
    if peer := math_verify():
        peer("1", "1")
        theirs = len(pairs) / _seconds(lambda: [peer(*pair) for pair in pairs])
        yield Figure("Math-Verify, the same pairs", theirs, "a second", len(pairs))
        yield Figure("compare against Math-Verify", ours / theirs, "times")


def _command(name: str, responses: Sequence[Response], report: bool) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "class.csv")
        with table.open("w", encoding="utf-8", newline="") as file:
            rows = [(r.student, r.question.id, r.question.text, r.working) for r in responses]
            csv.writer(file).writerows([("student", "question_id", "question", "working"), *rows])
        command = [sys.executable, "-c", MEASURED, "mark", str(table), *(("--out", folder) if report else ())]
        finished = []
        times = [
            _seconds(lambda: finished.append(subprocess.run(command, capture_output=True, check=True)))
            for _ in range(_RUNS)
        ]
    yield Figure(f"command line, {name} (synthetic)", sorted(times)[_RUNS // 2], "s", len(responses))
    if report and sys.platform != "win32":
        yield Figure(f"command line, {name}: peak memory", float(finished[-1].stderr.split()[-1]), "MB")
