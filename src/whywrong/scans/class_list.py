"""The teacher's list of students, and who is missing from it or from the scripts."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from whywrong.records import InputError
from whywrong.tables.columns import RESPONSE_COLUMNS, STUDENT_COLUMNS
from whywrong.tables.files import read_grids
from whywrong.tables.students import display_names, students_in
from whywrong.tables.table import find_table


def read_students(path: Path) -> list[str]:
    """From a table with a column of names, or a file with a name on each line and no header."""
    grid = read_grids(path)[0]
    table = find_table(grid, RESPONSE_COLUMNS, lambda _, named: any(column in named for column in STUDENT_COLUMNS))
    if table is None:
        return [" ".join(" ".join(row.cells).split()) for row in grid.rows]
    if names := [name for name in display_names(students_in(table)) if name]:
        return names
    raise InputError(f"{path}: there are no names under the headers. Add a row for each student.")


def mismatches(found: Sequence[str], listed: Sequence[str]) -> Iterator[str]:
    for names, others, note in ((listed, found, "No script was found for"), (found, listed, "Not in the class list")):
        known = {spelling for other in others for spelling in _spellings(other)}
        if listed and (unmatched := [name for name in names if known.isdisjoint(_spellings(name))]):
            yield f"{note}: {'; '.join(unmatched)}."


def _spellings(name: str) -> set[str]:
    """So that Sam Lee matches lee_sam and Canvas's leesam."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())
    return {"".join(words), "".join(words[-1:] + words[:-1])}
