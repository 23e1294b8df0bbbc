"""Where a wrong answer may have started from, when the question's subject does not explain it or there is none.

A lead only ever explains. No verdict rests on one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import OPAQUE, ZERO, Node, add, bare, call, minus, number, relation, sym
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.maths.vocabulary import BOX
from whywrong.misconceptions.signatures import Signature, bounded_signature
from whywrong.questions import Task
from whywrong.questions.names import Names, defined_name
from whywrong.questions.quantities import defined

_GAP = sym(BOX)
_MAX_LINES = 6
_MAX_NUMBERS = 3


class Lead(NamedTuple):
    start: Node
    end: Node
    """The answer, or the part of it that the question is about."""
    is_firm: bool
    """Whether the question shows that the student started here. If not, what follows from it is only a suggestion."""


def leads(task: Task, answer: Node) -> list[Lead]:
    """The likeliest first."""
    found: list[Lead] = []
    if task.keys:
        with suppress(MathsError, OutOfWork), budget():
            found.extend(_leads(task, bare(task.keys[0]), bare(answer)))
    return [lead for lead in dict.fromkeys(found) if (lead.start, lead.end) != (task.subject, answer)]


def _leads(task: Task, key: Node, answer: Node) -> Iterator[Lead]:
    lines = [line for piece in task.pieces if not piece.holds & OPAQUE for line in _lines(piece)][-_MAX_LINES:]
    equations = [line for line in lines if line.op == "rel" and line.text == "=" and len(line.symbols) > 1]
    yield from _by_one_feature(task, equations, key, answer)
    right = bounded_signature(key)
    if right is None:
        return
    starts = (*_combined(equations, task.numbers), *reversed(lines), *_one_operation(task.numbers))
    yield from (Lead(start, answer, is_firm=True) for start in starts if _gives(start, key, right))
    yield from _without_the_negative_root(lines, right, answer)
    if len(equations) == 2 and is_statement(key):
        yield Lead(Node("and", tuple(equations)), answer, is_firm=True)
    if key.symbols and not lines:
        yield Lead(call("inWords", key), answer, is_firm=key.op == "rel" and key.text != "=")
    if key.op == "tuple":
        yield Lead(call("pointAt", key), answer, is_firm=True)
    if _is_unfinished(key):
        yield Lead(key, answer, is_firm=False)
    if "probability" in task.words and (chance := _as_chance(key)):
        yield Lead(chance, answer, is_firm=False)


def _by_one_feature(task: Task, equations: Sequence[Node], key: Node, answer: Node) -> Iterator[Lead]:
    """Where many answers would do, and one feature decides: a line's gradient, or how a fraction was scaled."""
    if _is_graph(key) and _is_graph(answer) and len(equations) == 1 and "not" not in task.words:
        for word in task.words & {"parallel", "perpendicular"}:
            start = call(f"{word}To", call("gradientOf", equations[0]))
            yield Lead(start, defined(call("gradientOf", answer)), is_firm=True)
    subject, given = task.subject, task.expected
    if subject is None or given is None or len(answer.args) != 2:
        return
    if task.also and answer.op == "tuple" and ZERO in answer.args:
        yield Lead(subject, answer.args[answer.args[0] == ZERO], is_firm=True)
    is_alike = answer.op == given.op in ("div", "ratio") and all(a.op == "num" for a in (*answer.args, *given.args))
    if is_alike and "equivalent" in task.words:
        for gap in range(2):
            scaled = answer.with_args([_GAP if place == gap else part for place, part in enumerate(answer.args)])
            yield Lead(relation(given, "=", scaled), answer.args[gap], is_firm=True)


def _lines(piece: Node) -> Iterator[Node]:
    """Each statement or calculation in a piece of maths, and each side of a chain of equals signs."""
    piece = bare(piece)
    if piece.op in ("list", "and", "rel"):
        yield from (line for part in piece.args for line in _lines(part))
    if piece.op == "rel" or _is_unfinished(piece):
        yield piece


def _is_unfinished(node: Node) -> bool:
    """Whether there is still something to do to it."""
    if node.op == "rel":
        return not defined_name(node)
    return node.op in ("add", "mul", "pow", "call") or (node.op == "div" and (node.text == "÷" or node.size > 3))


def _is_graph(node: Node) -> bool:
    return node.op == "rel" and node.symbols == {"x", "y"}


def _gives(start: Node, key: Node, right: Signature) -> bool:
    # An equation and the number that solves it have one signature, but a calculation is not a step of an equation.
    if is_statement(key) and not defined_name(key) and not is_statement(defined(start)):
        return False
    ours = bounded_signature(start)
    return ours is not None and ours.matches(right)


def _without_the_negative_root(lines: Sequence[Node], right: Signature, answer: Node) -> Iterator[Lead]:
    """An equation that the key solves, where the question rules out its other solution."""
    both = Signature(right.kind, (*(-value for value in right.numbers), *right.numbers))
    value = answer.args[1] if defined_name(answer) else answer
    for line in lines:
        if line.op == "rel" and (ours := bounded_signature(line)) and ours.matches(both):
            yield from (Lead(line, end, is_firm=True) for end in (value, Node("pm", (value,))))


def _combined(equations: Sequence[Node], numbers: Sequence[Node]) -> Iterator[Node]:
    """The steps towards solving simultaneous equations: one put into the other, or one multiplied through."""
    for formula, other in permutations(equations[:2], 2):
        if defined_name(formula):
            yield bare(Names().including([formula]).meaning(other))
    for equation in equations:
        loose = (n for n in numbers if n.op == "num" and not equation.start <= n.start < equation.end)
        yield from (call("equationTimes", equation, n) for n in loose if len(equations) == 1)


def _one_operation(numbers: Sequence[Node]) -> Iterator[Node]:
    """The calculations that a story with few numbers could call for."""
    if len(numbers) > _MAX_NUMBERS:
        return
    amounts = [without_units(n) for n in numbers if n.op != "percent"]
    for a, b in permutations(amounts, 2):
        yield from (minus(a, b), Node("div", (a, b), "÷"))
        if (rational(a) or 0) >= (rational(b) or 0):
            yield from (add(a, b), Node("mul", (a, b), "×"))


def _as_chance(key: Node) -> Node | None:
    """A probability of a/b as the chance of picking one of a things among b."""
    if key.op != "div" or not all(part.op == "num" and part.value for part in key.args):
        return None
    top, bottom = (rational(part) or 0 for part in key.args)
    return call("probabilityOf", number(top), number(bottom - top)) if top < bottom else None
