"""What every kind of file is read into: rows of text, with no header picked out and no type guessed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Row:
    """One row that is not empty."""

    number: int
    """Where the user finds it: its row in a spreadsheet program, or its line in a JSON file."""
    cells: list[str]
    """The text of each cell."""
    formulas: Mapping[int, str] = field(default_factory=dict)
    """By position, what was typed into the cells that a spreadsheet took for formulas."""
    doubt: str = ""
    """Why the cells may be under the wrong headers."""


@dataclass(frozen=True, slots=True)
class Grid:
    """A text file, or one sheet of a workbook."""

    file: str
    """The file's name, as the user gave it."""
    rows: list[Row]
    """The rows from the top, titles and headers included."""
    sheet: str = ""
    """The sheet's name, in a workbook that has several."""
    separator: str = ""
    """What stood between the cells, in a delimited file."""
    keyed: bool = False
    """True where the first row is known to be the header and every other row to be data, as in JSON."""
    folder: Path | None = None
    """Where the scans that it names are looked for. An upload has none, so that it can't name a file on this disk."""

    @property
    def place(self) -> str:
        """How a message names it."""
        return f"{self.file}, sheet {self.sheet!r}" if self.sheet else self.file
