"""CROHME's handwritten formulas, as pictures with their LaTeX."""

from dataclasses import dataclass
from pathlib import Path

from whywrong.evaluation.datasets import Data
from whywrong.records import InputError


@dataclass(frozen=True, slots=True)
class Formula:
    path: Path
    latex: str


def formulas(data: Data) -> list[Formula]:
    """From `crohme/labels.tsv`, whose rows are a picture's name and its LaTeX. The split is by row number."""
    labels = data.path("crohme/labels.tsv")
    rows = [line.split("\t") for line in labels.read_text("utf-8-sig").splitlines() if line.strip()] if labels else []
    found = []
    for number, row in enumerate(rows):
        assert labels is not None
        if len(row) != 2 or not (labels.parent / row[0]).is_file():
            raise InputError(f"{labels}, line {number + 1}: it should be a picture's name, a tab, and its LaTeX.")
        if data.split.holds(number):
            found.append(Formula(labels.parent / row[0], row[1]))
    return found
