"""What a question asks for."""

from dataclasses import dataclass, field
from enum import Enum, auto

from flint import fmpq

from whywrong.maths.choices import Choice
from whywrong.maths.forms import Form, Shape
from whywrong.maths.rounding import rounded, to_figures
from whywrong.maths.tree import OPAQUE, STRUCTURE, Node, walk
from whywrong.questions.names import Names

_ORDERED = ("order", "ascending", "descending", "arrange", "sort", "sequence")


class Goal(Enum):
    VALUE = auto()
    """Work out, simplify, expand, round, convert, differentiate: find something equal to the subject."""
    SOLVE = auto()
    """Find the values of the unknowns for which the subject is true."""
    UNKNOWN = auto()
    """A word problem, or no question at all."""


@dataclass(frozen=True, slots=True)
class Accuracy:
    """How an answer is to be rounded: to a multiple of `step`, or to so many significant figures."""

    step: fmpq | None = None
    figures: int = 0

    def applied(self, value: fmpq) -> fmpq:
        return to_figures(value, self.figures) if self.step is None else rounded(value, self.step)


@dataclass(frozen=True, slots=True)
class Task:
    text: str = ""
    """The question, as written."""
    reading: frozenset[Choice] = frozenset()
    """The conventions that the question follows, such as angles in degrees. The working follows them too."""
    goal: Goal = Goal.UNKNOWN
    subject: Node | None = None
    """Line 0 of the working, with its named quantities, such as `increase(80, 15%)`, as they were asked for."""
    expected: Node | None = None
    """The subject as plain maths, before any rounding: an expression, or the statement to solve."""
    also: tuple[Node, ...] = ()
    """Other things that are as right as `expected`, such as an intercept given as a point."""
    unknowns: tuple[str, ...] = ()
    """The letters to solve for. With none, any equivalent statement is an answer."""
    names: Names = field(default_factory=Names)
    """What the question defines."""
    forms: tuple[Form, ...] = ()
    accuracy: Accuracy | None = None
    exact: bool = False
    """Whether a rounded answer is ruled out."""
    understood: bool = False
    """Whether every word was accounted for. If not, the subject is trusted only because it gives the key."""
    keys: tuple[Node, ...] = ()
    """The plausible readings of the teacher's key."""
    key: str = ""
    """The teacher's key, as written."""
    answer: Node | None = None
    """The right answer as a person would write it: the teacher's key, or ours."""
    agrees: bool = False
    """Whether our own working-out gives the teacher's key."""
    pieces: tuple[Node, ...] = ()
    """The maths in the question."""
    numbers: tuple[Node, ...] = ()
    """The numbers, fractions and amounts in the question."""
    letters: frozenset[str] = frozenset()
    """The letters in the question and the key."""
    words: frozenset[str] = frozenset()
    problem: str | None = None
    """Why the question or the key can't be used."""
    parts: tuple[tuple[str, "Task"], ...] = ()
    """Where it asks for several things, the task of each, by its label ("b") or by the key's name for it ("radius")."""

    @property
    def percentage(self) -> bool:
        """Whether the answer is a percentage, so that its sign may go without saying."""
        return self.asks_for(Shape.PERCENTAGE) or (
            not self.understood and not self.words.isdisjoint(("percent", "percentage"))
        )

    @property
    def in_order(self) -> bool:
        """Whether the answer is a list whose order matters."""
        return self.answer is not None and self.answer.op == "list" and not self.words.isdisjoint(_ORDERED)

    @property
    def key_in_doubt(self) -> bool:
        """Whether we understood the question, and make its answer something other than the teacher's key."""
        return self.understood and bool(self.keys) and not self.agrees

    @property
    def given(self) -> tuple[Node, ...]:
        """The equations that a value is asked about, such as the line whose gradient is wanted."""
        parts = walk(self.subject) if self.subject and self.goal is Goal.VALUE else ()
        return tuple(part for part in parts if part.op == "rel" and len(part.symbols) > 1)

    @property
    def form(self) -> Node | None:
        """The `(x + p)² + q` of "in the form (x + p)² + q": an expression with letters that the answer has not."""
        if "form" not in self.words or self.answer is None or self.answer.holds & STRUCTURE:
            return None
        own = self.answer.symbols
        models = (piece for piece in reversed(self.pieces) if piece.args and not piece.holds & (STRUCTURE | OPAQUE))
        return next((model for model in models if model.symbols > own), None)

    @property
    def letters_of_form(self) -> frozenset[str]:
        """Its p and q. To give their values is to answer."""
        form = self.form
        return form.symbols - self.answer.symbols if form and self.answer else frozenset()

    def asks_for(self, shape: Shape) -> bool:
        for form in self.forms:  # noqa: SIM110 (asked a dozen times a response, and a generator is slower)
            if form.shape is shape:
                return True
        return False
