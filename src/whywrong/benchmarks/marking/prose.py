"""False alarms on sound work that is written in sentences, and how much of it is checked."""

import re
from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.benchmarks.marking.workings import wrong_part
from whywrong.evaluation.metrics import Figure, share
from whywrong.marking import mark
from whywrong.records import Marking, Status

CALCULATOR_NOTE = re.compile(r"<<.*?>>")


def measure(run: Run) -> Iterator[Figure]:
    flagged, checked = [], []
    # GSM8K has splits of its own.
    file = "gsm8k/train.jsonl" if run.data.split == "dev" else "gsm8k/test.jsonl"
    for row in run.data.every_record(file):
        working = CALCULATOR_NOTE.sub("", row["answer"])
        marking = mark(row["question"], working)
        flagged.append(_is_flagged(run, marking))
        valid = {working.count("\n", 0, step.start) for step in marking.steps if step.status is Status.VALID}
        checked += [number in valid for number, line in enumerate(row["answer"].split("\n")) if "<<" in line]
    yield from share("GSM8K references: a step flagged", flagged)
    yield from share("GSM8K references: calculation lines checked and valid", checked)

    flagged, located = [], []
    for row in run.data.records("processbench/math.json", by="problem"):
        marking = mark(row["problem"], "\n".join(row["steps"]))
        if row["label"] < 0:
            flagged.append(_is_flagged(run, marking))
        else:
            located.append(wrong_part(marking, row["steps"]) == row["label"])
    yield from share("ProcessBench, sound: a step flagged", flagged)
    yield from share("ProcessBench, flawed: first wrong step, with no key or solution", located)


def _is_flagged(run: Run, marking: Marking) -> bool:
    if marking.first_wrong_step is not None:
        step = marking.steps[marking.first_wrong_step - 1]
        run.miss(f"{step.text} | {step.reason}")
    return marking.first_wrong_step is not None
