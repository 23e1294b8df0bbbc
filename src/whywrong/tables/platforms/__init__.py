"""The exports of learning platforms, each recognised by its headers."""

from whywrong.tables.grid import Grid
from whywrong.tables.key import Key
from whywrong.tables.layout import Layout
from whywrong.tables.platforms.canvas import canvas_classic, canvas_new, gradebook_in
from whywrong.tables.platforms.forms import google_forms, microsoft_forms
from whywrong.tables.platforms.gradescope import read_gradescope
from whywrong.tables.platforms.moodle_quiz import is_grades_report, moodle_quiz
from whywrong.tables.platforms.moodle_worksheet import online_text, worksheet_in

__all__ = ["marks_only", "platform_layout", "read_gradescope"]

_READERS = (canvas_new, canvas_classic, moodle_quiz, online_text, microsoft_forms, google_forms)


def platform_layout(grid: Grid, key: Key) -> Layout | None:
    """The layout of the platform that wrote this, if one did."""
    return next(filter(None, (reader(grid, key) for reader in _READERS)), None)


def marks_only(grid: Grid) -> str:
    """Where this is a platform's table of marks, which would pass for answers: the cause and the remedy."""
    if gradebook_in(grid):
        return "this is a Canvas gradebook, which holds marks but no work. Download the quiz's Student Analysis."
    if is_grades_report(grid):
        return "this is Moodle's Grades report, which holds marks but no work. Download Results > Responses."
    if (worksheet := worksheet_in(grid)) and "working" not in worksheet.columns:
        return "this Moodle grading worksheet has no Online text column, so it holds no work. Download the submissions."
    return ""
