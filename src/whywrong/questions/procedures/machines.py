"""Function machines, held as a formula whose operations are nested in the order that they are done."""

from collections.abc import Sequence
from typing import NamedTuple

from whywrong.maths.tree import ZERO, Node, add, bare, minus
from whywrong.questions.procedures.common import procedure

_INVERSES = {"+": "-", "-": "+", "×": "÷", "÷": "×"}


class _Step(NamedTuple):
    sign: str
    amount: Node


def _steps(machine: Node) -> tuple[Node, list[_Step]]:
    """What goes in, and what is done to it."""
    machine = bare(machine)
    if machine.op not in ("add", "mul", "div"):
        return machine, []
    inner, last = machine.args
    start, steps = _steps(inner)
    step = _Step("-", last.args[0]) if last.op == "sub" else _Step(machine.text or "+", last)
    return start, [*steps, step]


def _through(value: Node, steps: Sequence[_Step]) -> Node:
    for sign, amount in steps:
        if sign in "+-":
            value = add(value, amount) if sign == "+" else minus(value, amount)
        else:
            fenced = Node("paren", (value,)) if value.op == "add" else value
            value = Node("mul" if sign == "×" else "div", (fenced, amount), sign)
    return value


def _rebuilt(start: Node, steps: Sequence[_Step]) -> Node:
    for step in steps:
        start = Node("paren", (_through(start, [step]),))
    return bare(start)


@procedure
def fed(machine: Node, value: Node) -> Node | None:
    steps = _steps(machine)[1]
    is_reversible = all(step.sign in _INVERSES and step.amount != ZERO for step in steps)
    return _through(value, steps) if steps and is_reversible else None


@procedure
def steps_reversed(machine: Node) -> Node:
    start, steps = _steps(machine)
    return _rebuilt(start, steps[::-1])


@procedure
def steps_inverted(machine: Node) -> Node:
    """With each operation replaced by its inverse, in the same order."""
    start, steps = _steps(machine)
    return _rebuilt(start, [_Step(_INVERSES.get(sign, sign), amount) for sign, amount in steps])


@procedure
def first_step_only(machine: Node) -> Node:
    start, steps = _steps(machine)
    return _rebuilt(start, steps[:1])
