"""How training tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Takes the stage's name, how much of it is done, and how much there is."""


def silently(stage: str, done: int, total: int) -> None:
    """The progress of a caller who wants none."""
