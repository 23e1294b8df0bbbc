"""The `--format` of a command that prints a row for each input."""

from enum import StrEnum


class Format(StrEnum):
    """What goes to standard output."""

    TABLE = "table"
    JSONL = "jsonl"


class FiguresFormat(StrEnum):
    """For a command that prints one document of figures."""

    TABLE = "table"
    JSON = "json"
