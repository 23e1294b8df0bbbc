"""Models trained from labelled work. What each kind needs is imported when it is trained."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from whywrong.extras import needing
from whywrong.misconceptions import Catalogue
from whywrong.records import Labelled, Response
from whywrong.training.classifier.recipe import PRESETS, QUICK, Method, Recipe
from whywrong.training.progress import Progress, silently

if TYPE_CHECKING:
    from whywrong.training.checking import Finding
    from whywrong.training.classifier.results import Results

__all__ = ["PRESETS", "QUICK", "Method", "Recipe", "train_classifier"]


def train_classifier(
    labelled: Sequence[Labelled],
    out: str | Path,
    recipe: Recipe = PRESETS["default"],
    *,
    catalogue: Catalogue | None = None,
    unlabelled: Sequence[Response] = (),
    test: Sequence[Labelled] = (),
    progress: Progress = silently,
    on_finding: Callable[["Finding"], object] = lambda _: None,
) -> "Results":
    """Write a model folder. An earlier model there stands until the new one is whole, and a killed run resumes."""
    with needing("train" if recipe.students else "learn", "Training"):
        from whywrong.training.classifier.training import train

        return train(labelled, Path(out), recipe, catalogue, unlabelled, test, progress, on_finding)
