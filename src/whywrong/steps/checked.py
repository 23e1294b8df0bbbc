"""What the checking of a response comes to."""

from dataclasses import dataclass

from whywrong.maths.tree import Node
from whywrong.questions import Task
from whywrong.records import Step
from whywrong.steps.rulings import Ruling


@dataclass(frozen=True, slots=True)
class Fault:
    """A wrong step."""

    step: int
    """0-based."""
    before: Node | None
    after: Node | None


@dataclass(frozen=True, slots=True)
class Checked:
    ruling: Ruling
    steps: tuple[Step, ...] = ()
    faults: tuple[Fault, ...] = ()
    """In order of their steps."""
    answer: Node | None = None
    """The final answer."""
    ending: Node | None = None
    """What the working itself ends with."""
    lines: tuple[tuple[Node, ...], ...] = ()
    """The maths in each step, in the reading that was judged."""
    part: Task | None = None
    """In a question of several parts, the first that went wrong. The answer and the ending are then that part's."""
