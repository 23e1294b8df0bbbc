"""What a run is given, and what each interface is then handed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whywrong.benchmarks.speed.timing import Timed
from whywrong.evaluation.datasets import Data
from whywrong.training.progress import Progress, silently


@dataclass(frozen=True, slots=True)
class Terms:
    data: Data
    """Where the real inputs are."""
    model: str | None = None
    """A trained classifier's folder."""
    rater: str | None = None
    """A trained rater's folder."""
    reader: str | None = None
    """The model that reads handwriting, if not the default."""
    limit: int | None = None
    """The most items in any input."""
    progress: Progress = silently
    """Told of each input."""

    def capped(self, size: int) -> int:
        return min(size, self.limit or size)


@dataclass(frozen=True, slots=True)
class Work:
    items: Sequence[Any]
    """Responses, unless the feature takes something else."""
    file: Path
    """The same, for the command line. Its folder is for anything that is written."""
    catalogue: Path | None = None
    """A taxonomy to rank."""
    model: str | None = None
    """A classifier, a rater or a reader."""
    gradebook: Path | None = None
    """A platform's file, for the marks to go back in."""
    latex: Sequence[Sequence[str]] = ()
    """For a peer: each item's lines of maths."""
    plain: Sequence[Sequence[str]] = ()
    """The same in ASCII. SymPy evaluates its text, so it is given only what we invented."""


Way = Callable[[Work], Timed]
"""Does some work through one interface."""
