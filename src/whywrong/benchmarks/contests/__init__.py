"""Tasks that any model can enter, beside whywrong and the trivial baselines, all on the same items."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from importlib import import_module
from typing import Any

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests.tasks import Options, Task, sampled

CONTESTS = {
    "mathtutorbench": (
        "problem_solving",
        "socratic_questioning",
        "solution_correctness",
        "mistake_location",
        "mistake_correction",
        "scaffolding",
        "pedagogy_following",
        "scaffolding_hard",
        "pedagogy_following_hard",
    ),
    "misconceptions": ("map", "eedi", "mae", "labelled"),
    "steps": ("stepverify", "mr_gsm8k", "processbench", "bigbench"),
    "rubric": ("rubric", "realmath"),
}
"""What each benchmark's module can load. Each gives one task, except `rubric`, which gives one for each subject."""


def tasks_of(benchmark: str, names: Collection[str], run: Run, options: Options) -> Iterator[Task[Any, Any]]:
    """Those whose data is there, each loaded only when its turn comes."""
    wanted = [name for name in CONTESTS[benchmark] if name in names]
    for task in import_module(f"{__name__}.{benchmark}").tasks(wanted, run, options):
        if task.items:
            yield replace(task, items=sampled(task.items, options.limit, run.seed))
