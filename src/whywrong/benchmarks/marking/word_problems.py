"""The first wrong step in a word problem, given its worked solution."""

import re
from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.benchmarks.marking.workings import wrong_part
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.word_problems import LabelledWorking, mr_gsm8k, stepverify
from whywrong.marking import mark

_NUMBER = re.compile(r"\d*\.?\d+")
_STEP_LABEL = re.compile(r"^Step \d+:")


def measure(run: Run) -> Iterator[Figure]:
    for name, items in (("StepVerify", stepverify(run.data)), ("MR-GSM8K", mr_gsm8k(run.data))):
        located, near, baseline, explained, flagged = [], [], [], [], []
        for item in items:
            marking = mark(item.problem, "\n".join(item.parts), solution=item.solution)
            part = wrong_part(marking, item.parts)
            if part != item.wrong:
                run.miss(f"{item} | found {part}")
            if item.wrong is None:
                flagged.append(part is not None)
                continue
            located.append(part == item.wrong)
            near.append(part is not None and abs(part - item.wrong) <= 1)
            baseline.append(first_new_number(item) == item.wrong)
            explained.append(marking.diagnosis is not None)
        yield from share(f"{name}, flawed: first wrong step, given the solution", located)
        yield from share(f"{name}, flawed: the same, to within one step", near)
        yield from share(f"{name}, flawed: baseline, the first step with a number in neither text", baseline)
        yield from share(f"{name}, flawed: a diagnosis asserted", explained)
        yield from share(f"{name}, sound: a step flagged", flagged)


def first_new_number(item: LabelledWorking) -> int:
    """The first part with a number that is in neither the problem nor the solution, or else the last calculation."""
    known = _numbers(f"{item.problem} {item.solution}")
    last = max((index for index, part in enumerate(item.parts) if "=" in part), default=0)
    return next((index for index, part in enumerate(item.parts) if _numbers(part) - known), last)


def _numbers(text: str) -> set[float]:
    return set(map(float, _NUMBER.findall(_STEP_LABEL.sub("", text).replace(",", ""))))
