"""A verdict with its reason."""

from dataclasses import dataclass

from whywrong.records import Verdict


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: Verdict
    reason: str | None = None
    right_value: bool = False
    """Whether an incorrect answer is only unfinished or in the wrong form."""


CORRECT = Ruling(Verdict.CORRECT)


def unfinished(reason: str) -> Ruling:
    return Ruling(Verdict.INCORRECT, reason, right_value=True)
