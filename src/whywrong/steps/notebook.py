"""What the checker remembers of a working as it reads down the page, and what it finds."""

from dataclasses import dataclass, field
from enum import Enum, auto

from flint import fmpq

from whywrong.maths.choices import Choice
from whywrong.maths.tree import Node
from whywrong.maths.values import Point
from whywrong.questions import Task
from whywrong.questions.names import Names
from whywrong.records import Status


@dataclass(frozen=True, slots=True)
class Finding:
    """The judgement of one claim in a line."""

    status: Status
    reason: str | None = None
    before: Node | None = None
    after: Node | None = None
    """For a wrong step: what the student had, and what they turned it into."""
    doubt: bool = False
    """It looks false or can't be read, so the line as a whole is not valid."""


VALID = Finding(Status.VALID)


def unchecked(reason: str, doubt: bool = False) -> Finding:
    return Finding(Status.UNCHECKED, reason, doubt=doubt)


def wrong(reason: str, before: Node, after: Node) -> Finding:
    return Finding(
        Status.WRONG,
        (reason.capitalize()[0] + reason[1:] if reason.startswith(("when ", "the ")) else reason) + ".",
        before,
        after,
    )


class Risk(Enum):
    """A step that is wrong only if the rest of the working does not make it good."""

    LOSES = auto()
    """It drops solutions, which may come back as another case."""
    ADDS = auto()
    """It adds solutions, which may be checked and thrown out."""
    DEPARTS = auto()
    """It differs from the line before, and may be a side calculation."""
    STRAYS = auto()
    """It follows a calculation that gives the key, and may be another quantity with the same name."""
    PREMISE = auto()
    """It is a different equation in the same letters, and may be the second of a pair."""


@dataclass(frozen=True, slots=True)
class Pending:
    risk: Risk
    step: int
    finding: Finding
    points: tuple[Point, ...] = ()
    premises: tuple[Node, ...] = ()
    """What had been given or set up by then."""


@dataclass
class Notebook:
    """Every field holds a value that is never changed in place, so a shallow copy can try another reading."""

    task: Task
    formal: bool
    """Whether every line should follow from the question or, if there is none, from the first line."""
    conventions: frozenset[Choice] = frozenset()
    """How the question leads us to read the working, such as with angles in degrees."""
    step: int = 0
    erred: bool = False
    imaginary: bool = False
    other_arithmetic: bool = False
    bulleted: bool = False
    """Whether several lines start with a dash, which may then be no minus sign."""
    letters: frozenset[str] = frozenset()
    sought: frozenset[str] = frozenset()
    """Letters that some line gives a value, where a letter might otherwise be a unit."""
    numbered: frozenset[str] = frozenset()
    """Letters after which a number is a subscript."""
    names: Names = field(default_factory=Names)
    rounded: frozenset[Node] = frozenset()
    """Decimals that stand for longer numbers."""
    amounts: tuple[fmpq, ...] = ()
    """Numbers met lately, of which a bare "10%" may be a part."""
    pending: tuple[Pending, ...] = ()

    last: Node | None = None
    """The end of the latest chain, from which a line that starts with "=" carries on."""
    head: Node | None = None
    """Its first side, where that chain is an equation and not an identity."""
    main: Node | None = None
    """The latest form of the expression that the question asks about."""
    detour: Pending | None = None
    """Where the latest chain left the main expression, if it has."""

    given: Node | None = None
    """The question's own statement."""
    premises: tuple[Node, ...] = ()
    """Statements that were given or set up, and not derived."""
    facts: tuple[Node, ...] = ()
    """Recent statements, the latest form of each, oldest first."""
    fact_step: int = -1
    """The step of the latest, while no other maths has come since."""
    cases: tuple[Node, ...] = ()
    """Where the solving has got to: one statement, or one for each case."""
    width: int = 1
    """How many solutions the cases should come to."""
    rejected: tuple[Node, ...] = ()
    points: tuple[Node, ...] = ()
    """Solutions of a system that were each given on one line: "when x = 3, y = 4"."""
    point_step: int = -1

    final: Node | None = None
    """The latest thing that could be the answer."""
    final_step: int = -1
    declared: bool = False
    """Whether the student called it the answer."""
    rivals: tuple[Node, ...] = ()
    """Other numbers in the same sentence."""
    results: tuple[Node, ...] = ()
    """What the last few lines came to, for an answer that has several parts."""

    def copy(self) -> "Notebook":
        twin = object.__new__(Notebook)  # Ten times as fast as copy.copy, and done for every line.
        twin.__dict__.update(self.__dict__)
        return twin
