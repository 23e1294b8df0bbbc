"""The settings of a training run, and their presets."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from whywrong.records import InputError

LINEAR = "linear"
"""As a teacher, the model that `--quick` trains."""


class Method(StrEnum):
    """How a student learns."""

    PLAIN = "plain"
    """From the labels alone, and from the teachers only where there is no label."""
    ONE_STAGE = "one-stage"
    """From the labels and the teachers' chances."""
    UNSELECTED = "unselected"
    """Then again from every row, at a lower rate."""
    UNWEIGHTED = "unweighted"
    """Then again from the rows that the teachers found hard."""
    TWO_STAGE = "two-stage"
    """Then again from those rows, each with the weights of its subset."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """The defaults suit two cores."""

    students: tuple[str, ...] = ("sentence-transformers/all-MiniLM-L6-v2",)
    """Hugging Face models or folders, each of which is trained and shipped. With none, torch is not needed."""
    teachers: tuple[str, ...] = (LINEAR,)
    """Each is `linear`, a Hugging Face model or folder, or a table of probabilities. Their chances are averaged."""
    method: Method = Method.PLAIN
    """Distilling makes a better student, but one more like the linear model, and their blend is then no better."""
    folds: int = 5
    """For the teachers' chances, and for calibration."""
    delta: float = 0.05
    """The margin under which a teacher's right answer is still a near miss."""
    epochs: float | None = None
    """Of the first stage. By default more for fewer rows, from 4 to 10."""
    rate: float = 2e-4
    """The first stage's learning rate."""
    second_rate: float = 1e-5
    """The second stage's, which is one epoch."""
    batch: int = 32
    accumulate: int = 1
    """Batches in a step."""
    lora_rank: int = 0
    """With 0 the whole model is trained, but for its word embeddings."""
    max_tokens: int = 96
    shows_question: bool = False
    """Whether the students read the question too. Each known question has its own outputs either way."""
    word_dropout: float = 0.12
    """The share of the tokens hidden in each text in training."""
    false_alarms: float = 0.05
    """The share of responses with no misconception that may be given one."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, is_valid, wanted in (
            ("false-alarms", 0 <= self.false_alarms <= 1, "a share from 0 to 1, such as 0.05"),
            ("folds", 2 <= self.folds <= 20, "from 2 to 20"),
            ("delta", 0 <= self.delta <= 1, "from 0 to 1"),
            ("epochs", self.epochs is None or 0 < self.epochs <= 100, "above 0, and at most 100"),
            ("rate", 0 < self.rate < 1 and 0 < self.second_rate < 1, "between 0 and 1"),
            ("batch", self.batch > 0 and self.accumulate > 0, "at least 1"),
            ("lora-rank", self.lora_rank >= 0, "0 or more"),
            ("max-tokens", self.max_tokens >= 8, "at least 8"),
            ("teacher", bool(self.teachers), "named"),
        ):
            if not is_valid:
                raise InputError(f"--{name} must be {wanted}.")

    def epochs_for(self, rows: int) -> float:
        return self.epochs or min(max(round(27_000 / rows), 4), 10)


QUICK = Recipe(students=())
PRESETS: Mapping[str, Recipe] = {
    "quick": QUICK,
    "default": Recipe(),
    "thorough": Recipe(students=("answerdotai/ModernBERT-base",), rate=5e-5),
    "paper": Recipe(
        students=("Qwen/Qwen3-4B",),
        teachers=("Qwen/Qwen2.5-72B",),
        method=Method.TWO_STAGE,
        epochs=2,
        second_rate=1e-6,
        batch=16,
        accumulate=4,
        lora_rank=64,
        max_tokens=256,
        shows_question=True,
        word_dropout=0.0,
    ),
}
