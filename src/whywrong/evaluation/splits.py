"""The part of each data set that is read while writing rules, and the part that is not."""

from enum import StrEnum
from zlib import crc32


class Split(StrEnum):
    ALL = "all"
    DEV = "dev"
    TEST = "test"

    def holds(self, problem: str | int) -> bool:
        """A third is for testing: by the problem's text, so that its rows stay together, or else by row number."""
        number = problem if isinstance(problem, int) else crc32(" ".join(problem.lower().split()).encode())
        return self is Split.ALL or (number % 3 == 0) == (self is Split.TEST)
