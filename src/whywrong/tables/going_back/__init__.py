"""Marks -> the files that take them back to a platform."""

from whywrong.tables.going_back.canvas import canvas_gradebook
from whywrong.tables.going_back.matching import Export, Total
from whywrong.tables.going_back.moodle import moodle_worksheet

__all__ = ["Export", "Total", "canvas_gradebook", "moodle_worksheet"]
