"""The pipeline over any number of rows: on every core or on a Ray cluster, in bounded memory, and resumably."""

from whywrong.batches.running import Run, mark_many
from whywrong.marking.setup import Setup

__all__ = ["Run", "Setup", "mark_many"]
