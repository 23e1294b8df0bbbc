"""What to mark with, by the names of its files, so that another process or machine can open the same."""

from dataclasses import dataclass
from pathlib import Path

from whywrong.classifier import load_model
from whywrong.grading import read_rubrics
from whywrong.marking.pipeline import Means
from whywrong.misconceptions import load_catalogue
from whywrong.scans import ScanSettings


@dataclass(frozen=True, slots=True)
class Setup:
    """The options of `whywrong mark` that decide its results."""

    top: int = 3
    """How many candidates to keep."""
    catalogue: str | Path | None = None
    """A file of your own misconceptions."""
    embedder: str | None = None
    """What ranks them."""
    rubric: str | Path | None = None
    """A YAML file."""
    model: str | Path | None = None
    """A folder from `whywrong train classifier`."""
    scans: ScanSettings = ScanSettings()
    """How pages are read."""

    def opened(self) -> Means:
        """Read the files, or say what is wrong with one."""
        model = load_model(self.model) if self.model else None
        known = (
            model.catalogue if model and not self.catalogue else load_catalogue(self.catalogue, embedder=self.embedder)
        )
        rubrics = read_rubrics(Path(self.rubric), known) if self.rubric else None
        return Means(self.top, known, rubrics, model, scans=self.scans)
