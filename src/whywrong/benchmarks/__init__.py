"""Benchmarks of the shipped pipeline. Each is made of parts, and a part runs where its data set is present."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from whywrong.evaluation.datasets import Data
from whywrong.evaluation.metrics import Figure
from whywrong.scans import ScanSettings
from whywrong.training import QUICK, Recipe
from whywrong.training.progress import Progress, silently

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

BENCHMARKS = {
    "mathtutorbench": (),
    "answers": ("answers", "keys"),
    "steps": ("workings", "prose", "word_problems"),
    "classes": ("classes",),
    "misconceptions": ("distractors", "taxonomy", "explanations"),
    "classifier": (
        "map_classifier",
        "map_few",
        "map_new_questions",
        "eedi_classifier",
        "mae",
        "labelling",
        "classifier_speed",
    ),
    "distillation": ("distillation_few", "distillation"),
    "rubric": ("rubric", "realmath", "rubric_speed"),
    "handwriting": ("handwriting_speed", "handwriting", "handwriting_pages", "handwriting_workings"),
    "tutoring": ("hints", "guard", "dialogues"),
    "rater": ("rater", "rater_judge"),
    "app": ("app",),
    "speed": (),
    "overlap": ("overlap",),
}
"""The parts that are written for one benchmark. `contests` has the tasks that any model can enter, and `speed`
has its own list."""
_PACKAGES = {
    **dict.fromkeys(("answers", "steps", "classes", "misconceptions"), "marking"),
    **dict.fromkeys(("classifier", "distillation"), "classifier"),
    **dict.fromkeys(("tutoring", "rater"), "tutoring"),
    "rubric": "grading",
    "handwriting": "scans",
    "overlap": "contests",
}
"""Where each benchmark's parts are, a module each."""
_TIMED = {
    "rubric_speed": ("rubric",),
    "classifier_speed": ("classifier",),
    "handwriting_speed": ("pdf",),
    "app": ("app", "api"),
}
"""The parts that are some of `speed` under another name."""


@dataclass(frozen=True, slots=True)
class Run:
    data: Data
    miss: Callable[[str], None] = lambda _: None
    """Takes a description of each item that was got wrong."""
    llm: "LanguageModel | None" = None
    scans: ScanSettings = ScanSettings()
    model: str | None = None
    """A trained model's folder, or a published one's name."""
    recipe: Recipe = QUICK
    """For the parts that train a classifier."""
    folder: Path = Path()
    """Where they put it."""
    progress: Progress = silently
    apart: frozenset[str] = frozenset()
    """The subjects or tasks to keep out of the overall score."""

    @property
    def seed(self) -> int:
        return self.recipe.seed


def measure(part: str, run: Run) -> Iterator[Figure]:
    if part in _TIMED:
        from whywrong.benchmarks.speed import Terms, figures_of

        if run.model or part != "classifier_speed":
            yield from figures_of(
                _TIMED[part], Terms(run.data, run.model, reader=run.scans.reader, progress=run.progress)
            )
        return
    benchmark = next(name for name, parts in BENCHMARKS.items() if part in parts)
    yield from import_module(f"{__name__}.{_PACKAGES[benchmark]}.{part}").measure(run)
