"""Workings, each with its first wrong step: GSM8K, StepVerify, MR-GSM8K, ProcessBench and BIG-Bench Mistake."""

import re
from dataclasses import dataclass

from whywrong.evaluation.datasets import Data, Record
from whywrong.evaluation.splits import Split

_CALCULATOR_NOTE = re.compile(r"<<.*?>>")


@dataclass(frozen=True, slots=True)
class LabelledWorking:
    problem: str
    solution: str
    parts: list[str]
    """The steps as the data set cuts them. One may run over several lines."""
    wrong: int | None
    """The first wrong part, counted from 0; None for sound work."""


def gsm8k(data: Data) -> list[LabelledWorking]:
    """Sound workings, each a solution without its calculator's notes. GSM8K has splits of its own."""
    rows = data.every_record("gsm8k/train.jsonl" if data.split is Split.DEV else "gsm8k/test.jsonl")
    return [
        LabelledWorking(row["question"], _CALCULATOR_NOTE.sub("", row["answer"]), row["answer"].split("\n"), None)
        for row in rows
    ]


def stepverify(data: Data) -> list[LabelledWorking]:
    """Flawed workings. Most were labelled more than once, and each label is an item."""
    return [
        LabelledWorking(
            row["problem"], row["reference_solution"], row["student_incorrect_solution"], int(row["incorrect_index"])
        )
        for row in data.records("stepverify/dataset.json", by="problem")
    ]


def mr_gsm8k(data: Data) -> list[LabelledWorking]:
    """Sound and flawed workings, where GSM8K has the problem and so a solution to it."""
    solutions = {_plain(row["question"]): row["answer"] for row in data.every_record("gsm8k/test.jsonl")}
    return [
        LabelledWorking(row["problem"], solution, row["steps"], _wrong(row))
        for row in data.records("mr_gsm8k/test.json", by="problem")
        if (solution := solutions.get(_plain(row["problem"])))
    ]


def processbench(data: Data) -> list[LabelledWorking]:
    """Sound and flawed workings on competition problems, with no solution."""
    return [
        LabelledWorking(row["problem"], "", row["steps"], _wrong(row))
        for row in data.records("processbench/math.json", by="problem")
    ]


def bigbench(data: Data) -> list[LabelledWorking]:
    """Sound and flawed traces of arithmetic, with no solution."""
    return [
        LabelledWorking(row["input"], "", row["steps"], row["mistake_index"])
        for row in data.records("bigbench_mistake/multistep_arithmetic.jsonl", by="input")
    ]


def _wrong(row: Record) -> int | None:
    return None if int(row["label"]) < 0 else int(row["label"])


def _plain(problem: str) -> str:
    return " ".join(problem.split())
