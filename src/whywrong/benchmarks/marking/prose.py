"""False alarms on sound work that is written in sentences, and how much of it is checked."""

from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.benchmarks.marking.workings import wrong_part
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.word_problems import gsm8k, processbench
from whywrong.marking import mark
from whywrong.records import Marking, Status


def measure(run: Run) -> Iterator[Figure]:
    flagged, checked = [], []
    for item in gsm8k(run.data):
        working = item.solution
        marking = mark(item.problem, working)
        flagged.append(_is_flagged(run, marking))
        valid = {working.count("\n", 0, step.start) for step in marking.steps if step.status is Status.VALID}
        checked += [number in valid for number, line in enumerate(item.parts) if "<<" in line]
    yield from share("GSM8K references: a step flagged", flagged)
    yield from share("GSM8K references: calculation lines checked and valid", checked)

    flagged, located = [], []
    for item in processbench(run.data):
        marking = mark(item.problem, "\n".join(item.parts))
        if item.wrong is None:
            flagged.append(_is_flagged(run, marking))
        else:
            located.append(wrong_part(marking, item.parts) == item.wrong)
    yield from share("ProcessBench, sound: a step flagged", flagged)
    yield from share("ProcessBench, flawed: first wrong step, with no key or solution", located)


def _is_flagged(run: Run, marking: Marking) -> bool:
    if marking.first_wrong_step is not None:
        step = marking.steps[marking.first_wrong_step - 1]
        run.miss(f"{step.text} | {step.reason}")
    return marking.first_wrong_step is not None
