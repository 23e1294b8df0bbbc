"""How training tells its caller where it is."""

import os
from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Takes the stage's name, how much of it is done, and how much there is."""


def silently(stage: str, done: int, total: int) -> None:
    """The progress of a caller who wants none."""


def is_first_process() -> bool:
    """Under `accelerate launch` every process trains, and only the first writes."""
    return os.environ.get("RANK", "0") == "0"
