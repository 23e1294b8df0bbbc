"""How long and how fast one stage of training runs, and the order of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from random import Random

_SORTED_BATCHES = 16
"""Rows are sorted by length within this many batches, which leaves little padding and still mixes them."""


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: float
    """Passes over the rows."""
    rate: float
    """The learning rate at its peak."""
    batch: int = 32
    """Rows in one pass through the model."""
    accumulate: int = 1
    """Passes in one step, in each process."""
    warmup: float = 0.06
    """The share of the steps over which the rate climbs. It then falls in a line to nothing."""
    seed: int = 0
    """Fixes the order of the rows, and dropout."""

    def rate_at(self, step: int, steps: int) -> float:
        climb = max(self.warmup * steps, 1)
        return self.rate * min((step + 1) / climb, (steps - step) / max(steps - climb, 1), 1)

    def batches(self, lengths: Sequence[int]) -> list[list[int]]:
        """The row numbers of every batch of every epoch."""
        random = Random(self.seed)
        every = [batch for _ in range(ceil(self.epochs)) for batch in self._epoch(lengths, random)]
        return every[: ceil(self.epochs * ceil(len(lengths) / self.batch))]

    def _epoch(self, lengths: Sequence[int], random: Random) -> Iterator[list[int]]:
        rows = random.sample(range(len(lengths)), len(lengths))
        span = self.batch * _SORTED_BATCHES
        rows = [
            row for at in range(0, len(rows), span) for row in sorted(rows[at : at + span], key=lengths.__getitem__)
        ]
        batches = [rows[at : at + self.batch] for at in range(0, len(rows), self.batch)]
        yield from random.sample(batches, len(batches))
