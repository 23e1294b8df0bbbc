"""What a check says of a script, and what is said of one line."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from whywrong.maths.tree import Node
from whywrong.records import Status


@dataclass(frozen=True, slots=True)
class Outcome:
    """Whether a script does what a check asks."""

    met: bool | None
    """None where it can't be read or can't be decided."""
    step: int | None
    """0-based index of the line that decides it."""
    reason: str
    """Why, in a sentence."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """Whether one line follows from the student's own earlier lines."""

    status: Status
    reason: str | None = None
    """Why it is wrong or unchecked."""
    before: Node | None = None
    after: Node | None = None
    """Where the line is a wrong equality, its two sides."""


Check = Callable[[Sequence[str]], Outcome]
Specification = Mapping[str, str | list[str]] | str
