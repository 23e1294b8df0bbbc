"""The right way through a story, read once for each question."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from flint import fmpq

from whywrong.maths.limits import MathsError, OutOfWork, budget, spend
from whywrong.maths.reading import read
from whywrong.maths.tree import CALCULUS, IMAGINARY, UNKNOWN_FUNCTION, Node, walk
from whywrong.maths.values import rational
from whywrong.questions import Task, read_task
from whywrong.records import Question
from whywrong.steps.lines import split_lines
from whywrong.stories.givens import UNIT_LETTERS, bare_numbers, givens
from whywrong.stories.graphs import Graph, graph_of
from whywrong.stories.inferring import inferred
from whywrong.stories.quantities import Quantity, Sources, ancestry
from whywrong.stories.routes import waypoints
from whywrong.stories.wording import Claim, claim_of

WORK = 60_000
"""The budget for laying one response beside the solution."""
_FEWEST_WORDS = 6


@dataclass(frozen=True, slots=True, eq=False)
class Solution:
    givens: tuple[Quantity, ...]
    graph: Graph
    key: Quantity
    scale: int
    """100 where the key is written as a percentage of its quantity, and otherwise 1."""
    chain: tuple[Quantity, ...]
    """The key's ancestry."""
    shapes: frozenset[object]
    """Of each of its calculations."""
    values: frozenset[fmpq]
    """Of each quantity that it brings in."""
    waypoints: dict[fmpq, set[Sources]]
    claims: tuple[Claim, ...]
    """One for each line. There are none where we worked the solution out from the key."""

    def combines(self, numbers: Counter[fmpq]) -> bool:
        """Whether one of its calculations has just these numbers."""
        spend(len(self.graph.quantities))
        return bool(numbers) and any(quantity.numbers == numbers for quantity in self.graph.quantities)


@lru_cache(maxsize=256)
def read_solution(question: Question) -> Solution | None:
    """None unless the question is a story whose key is reached by arithmetic."""
    task = read_task(question)
    key = value_of(task.answer)
    if key is None or task.understood or len(task.words) < _FEWEST_WORDS:
        return None
    try:
        with budget():
            return _written(task, question.solution, key) or _from_key(task, key)
    except (MathsError, OutOfWork):
        return None


def value_of(answer: Node | None) -> fmpq | None:
    """The number that an answer gives, such as the 12 in `x = 12` or `12 kg`."""
    if answer is None:
        return None
    return rational(bare_numbers(answer.args[-1] if answer.op == "rel" and answer.text.endswith("=") else answer))


def _written(task: Task, text: str, key: fmpq) -> Solution | None:
    lines = [text[start:end] for start, end in split_lines(text)]
    trees = [[piece.tree for piece in read(line, task.reading).pieces] for line in lines]
    if not all(_is_arithmetic(tree) for line in trees for tree in line):
        return None
    given = givens(task)
    graph = graph_of(given, trees)
    if not graph.worked or key not in graph.known:
        return None
    return _solution(given, graph, key, tuple(map(claim_of, lines)))


def _from_key(task: Task, key: fmpq) -> Solution | None:
    if task.agrees or task.letters - UNIT_LETTERS or not all(map(_is_arithmetic, task.pieces)):
        return None
    given = givens(task)
    result = inferred(given, key)
    if result is None:
        return None
    quantities = tuple(quantity for quantity in ancestry(result) if quantity.operands)
    return _solution(given, Graph(quantities, quantities, {key: result}), key, ())


def _is_arithmetic(tree: Node) -> bool:
    advanced = tree.holds & (CALCULUS | IMAGINARY | UNKNOWN_FUNCTION)
    return not advanced and not any(part.op in ("call", "matrix") for part in walk(tree))


def _solution(given: list[Quantity], graph: Graph, written: fmpq, claims: tuple[Claim, ...]) -> Solution:
    key = graph.known[written]
    scale = 100 if written and written == key.value * 100 else 1
    shapes = frozenset(quantity.shape for quantity in graph.quantities if quantity.operands)
    values = frozenset(quantity.value for quantity in (*graph.quantities, key))
    return Solution(
        tuple(given), graph, key, scale, tuple(ancestry(key)), shapes, values, waypoints(graph.quantities), claims
    )
