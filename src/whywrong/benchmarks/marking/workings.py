"""The first wrong line in algebra and arithmetic, with no key given."""

from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.evaluation.metrics import Figure, share
from whywrong.marking import mark
from whywrong.records import Marking


def wrong_part(marking: Marking, parts: list[str]) -> int | None:
    """Which of the parts, counted from 0, holds the first wrong step of the working made by joining them as lines."""
    if marking.first_wrong_step is None:
        return None
    start, end = marking.steps[marking.first_wrong_step - 1].start, 0
    for index, part in enumerate(parts):
        end += len(part) + 1
        if start < end:
            return index
    return None


def measure(run: Run) -> Iterator[Figure]:
    for name in ("stack", "school"):
        lines, verdicts, kinds = [], [], []
        for row in run.data.records(f"workings/{name}.jsonl"):
            gold, marking = row["gold"], mark(row.get("question", ""), row["working"])
            part = wrong_part(marking, row["working"].split("\n"))
            lines.append((None if part is None else part + 1) in gold.get("lines", [gold.get("line")]))
            if "verdict" in gold:
                verdicts.append(marking.verdict == gold["verdict"])
            if gold.get("kind"):
                kinds.append(marking.diagnosis is not None and marking.diagnosis.kind == gold["kind"])
            if not all(results[-1] for results in (lines, verdicts, kinds if gold.get("kind") else []) if results):
                run.miss(f"{row} | {marking}")
        yield from share(f"{name}: first wrong line", lines)
        yield from share(f"{name}: verdict", verdicts)
        yield from share(f"{name}: misconception or slip", kinds)
    yield from _bigbench(run)


def _bigbench(run: Run) -> Iterator[Figure]:
    agreed, possible = [], []
    for row in run.data.records("bigbench_mistake/multistep_arithmetic.jsonl", by="input"):
        marking = mark(row["input"], "\n".join(row["steps"]))
        agreed.append(wrong_part(marking, row["steps"]) == row["mistake_index"])
        # Arithmetic with no wrong step can't end in a wrong answer, so such a label is itself mistaken.
        if row["mistake_index"] is not None or row["answer"] == row["target"]:
            possible.append(agreed[-1])
        if not agreed[-1]:
            run.miss(f"{row} | {marking.first_wrong_step}")
    yield from share("BIG-Bench Mistake: first wrong line", agreed)
    yield from share('BIG-Bench Mistake: the same, without wrong answers labelled "no mistake"', possible)
