"""Markings -> what a teacher or a program reads.

``summary``, ``marksheet`` and ``class_report`` each load a library of their own, so import them where they are used.
"""

from whywrong.reports.json_lines import json_line
from whywrong.reports.overview import Overview, gather
from whywrong.reports.puzzles import key_warnings

__all__ = ["Overview", "gather", "json_line", "key_warnings"]
