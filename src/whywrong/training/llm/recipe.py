"""The settings of one fine-tuning run, and the order in which it takes its rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import gcd, inf
from random import Random

from whywrong.records import InputError
from whywrong.training.schedule import Schedule

LORA_ALPHA = 32
"""The same at every rank, so that one learning rate suits them all."""
_TOGETHER = 4
"""Rows of one question that go into a batch side by side. More would save more time, and mix the questions less."""


@dataclass(frozen=True, slots=True)
class Recipe:
    base: str
    """An open model: its name on the Hugging Face Hub or at Tinker, or its folder."""
    tinker: bool = False
    """Train at Tinker, and not on this computer."""
    epochs: float = 2
    """Passes over the rows."""
    rate: float = 4e-4
    """The learning rate at its peak."""
    rank: int = 16
    """Of the LoRA matrices."""
    batch: int = 16
    """Rows in a step."""
    false_alarms: float = 0.05
    """Of work with no misconception, the share in which the model may assert one."""
    seed: int = 0
    """Fixes the split, the adapter's first values and the order of the rows."""

    def __post_init__(self) -> None:
        for name in ("epochs", "rate", "rank", "batch"):
            if not 0 < getattr(self, name) < inf:
                raise InputError(f"--{name} must be more than 0.")
        if not 0 <= self.false_alarms <= 1:
            raise InputError("--false-alarms is a share from 0 to 1, such as 0.05.")

    @property
    def schedule(self) -> Schedule:
        return _ByQuestion(self.epochs, self.rate, self.batch, seed=self.seed)

    @property
    def schedule_in_parts(self) -> Schedule:
        """The same steps, a few rows at a time, so that memory does not grow with the batch."""
        part = gcd(self.batch, _TOGETHER)
        return _ByQuestion(self.epochs, self.rate, part, self.batch // part, seed=self.seed)


@dataclass(frozen=True, slots=True)
class Trained:
    """What following a recipe gave."""

    tinker_path: str | None
    """Where Tinker keeps the weights. None where the adapter is in the draft folder."""
    rows: int
    """Those that were short enough to train on."""
    losses: tuple[float, ...]
    """At each step."""


class _ByQuestion(Schedule):
    """Takes the number of each row's question in place of its length, as prompts are packed and never padded."""

    def _epoch(self, lengths: Sequence[int], random: Random) -> Iterator[list[int]]:
        by_question: dict[int, list[int]] = defaultdict(list)
        for row in random.sample(range(len(lengths)), len(lengths)):
            by_question[lengths[row]].append(row)
        groups = [its[at : at + _TOGETHER] for its in by_question.values() for at in range(0, len(its), _TOGETHER)]
        rows = [row for group in random.sample(groups, len(groups)) for row in group]
        return (rows[at : at + self.batch] for at in range(0, len(rows), self.batch))
