"""What each reply took, kept beside it, so that a benchmark that resumes reports the cost and latency of the whole."""

from dataclasses import dataclass, field

from whywrong.models.cache import recall, remember
from whywrong.models.llm.prompts import Undecided
from whywrong.models.llm.shapes import shape_of
from whywrong.models.llm.spending import Tariff, Tokens

_RECEIPTS = "receipts"


@dataclass(frozen=True, slots=True)
class Receipt:
    used: Tokens | None = None
    """None where the server did not say, or the reply was cached outside a benchmark."""
    seconds: float | None = None
    fault: Undecided | None = None
    """Why the reply was of no use, where that was the model's own doing."""
    max_tokens: int = 0
    """The limit that it was written under."""


@dataclass(eq=False, slots=True)
class Meter:
    """The distinct requests of one stretch of work."""

    tariff: Tariff | None
    receipts: dict[str, Receipt] = field(default_factory=dict)
    """Of those that the model answered, well or badly."""
    failures: dict[str, Undecided] = field(default_factory=dict)
    """Of those that it did not."""

    @property
    def cost(self) -> float | None:
        """In US dollars, from an empty cache. None where the price or a count of tokens is unknown."""
        used = [receipt.used for receipt in self.receipts.values()]
        return sum(map(self.tariff, filter(None, used))) if self.tariff and None not in used else None


def recall_receipt(key: str) -> Receipt:
    kept = recall(_RECEIPTS, key)
    receipt = shape_of(Receipt).read(kept.decode(errors="replace")) if kept else None
    return receipt if isinstance(receipt, Receipt) else Receipt()


def remember_receipt(key: str, receipt: Receipt) -> None:
    remember(_RECEIPTS, key, shape_of(Receipt).write(receipt))
