"""Benchmarks of the shipped pipeline. Each is made of parts, and a part runs where its data set is present."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from whywrong.evaluation.datasets import Data
from whywrong.evaluation.metrics import Figure
from whywrong.scans import ScanSettings

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

BENCHMARKS = {
    "answers": ("answers", "keys"),
    "steps": ("workings", "prose", "word_problems"),
    "classes": ("classes",),
    "misconceptions": ("distractors", "taxonomy", "explanations"),
    "rubric": ("rubric", "realmath", "rubric_speed"),
    "handwriting": ("handwriting_speed", "handwriting", "handwriting_pages", "handwriting_workings"),
    "speed": ("speed",),
}


@dataclass(frozen=True, slots=True)
class Run:
    data: Data
    miss: Callable[[str], None] = lambda _: None
    """Takes a description of each item that was got wrong."""
    llm: "LanguageModel | None" = None
    scans: ScanSettings = ScanSettings()


def measure(part: str, run: Run) -> Iterator[Figure]:
    yield from import_module(f"{__name__}.{part}").measure(run)
