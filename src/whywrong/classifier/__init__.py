"""Running a model that was trained from labelled work. It needs the `learn` extra, and no torch."""

from pathlib import Path
from typing import TYPE_CHECKING

from whywrong.extras import needing

if TYPE_CHECKING:
    from whywrong.classifier.model import Model


def load_model(folder: str | Path) -> "Model":
    """Open a folder that `whywrong train classifier` wrote, and check that it is whole."""
    with needing("learn", "A trained model"):
        from whywrong.classifier.model import KIND, Model
        from whywrong.models.folder import open_folder

        return Model(open_folder(Path(folder), KIND))
