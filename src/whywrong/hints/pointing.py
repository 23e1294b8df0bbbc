"""How a hint names a line of the student's, and which of their lines it may call right."""

import re

from flint import fmpq

from whywrong.hints.secrets import Secret
from whywrong.hints.sub_questions import is_story
from whywrong.maths.limits import OutOfWork, budget
from whywrong.maths.tree import OPAQUE
from whywrong.maths.writing import to_text
from whywrong.questions import read_task
from whywrong.records import Question, Status
from whywrong.steps import Checked
from whywrong.stories.graphs import graph_of
from whywrong.stories.quantities import Quantity
from whywrong.stories.solutions import read_solution

PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_STEP_LABEL = re.compile(r"^Step \d+[:.]\s*", re.I)
_SHORT, _LONGEST = 40, 80


def named(checked: Checked, step: int, secret: Secret | None) -> str:
    """The line quoted, since its number could be taken for the answer; or by its place, if a quotation would tell."""
    line = _STEP_LABEL.sub("", checked.steps[step].text).rstrip(".")
    trees = checked.lines[step] if step < len(checked.lines) else ()
    sums = [tree for tree in trees if tree.op == "rel" and not tree.holds & OPAQUE]
    if trees and any(sign in line for sign in "\\&?"):
        line = ", ".join(map(to_text, trees))
    elif len(line) > _SHORT and sums:
        line = to_text(sums[-1])
    if len(line) <= _LONGEST and not (secret and secret.is_in(f"Look at {line} now")):
        return '"' + line.replace('"', "'") + '"'
    if step == len(checked.steps) - 1:
        return "your last line" if step else "your line"
    return f"your {PLACES[step]} line" if step < len(PLACES) else "the later part of your working"


def right_steps(question: Question, checked: Checked) -> list[int]:
    """The lines before the error that are known to be right, and are more than a copy of the question."""
    task, solution = read_task(question), read_solution(question)
    if not is_story(question):
        valid = (step for step in range(checked.faults[0].step) if checked.steps[step].status is Status.VALID)
        return [step for step in valid if not {*checked.lines[step]} <= {*task.pieces}]
    # True arithmetic may still be the wrong thing to do, so in a story only the solution's own steps count.
    shapes = {quantity.shape for quantity in solution.chain if quantity.operands} if solution else ()
    last_of_each_line = {quantity.step: quantity for quantity in _before_the_error(question, checked)}
    return [step for step, quantity in last_of_each_line.items() if quantity.shape in shapes]


def reached(question: Question, checked: Checked) -> set[fmpq]:
    """The quantities of a story that the student worked out before going wrong."""
    return {quantity.value for quantity in _before_the_error(question, checked)}


def _before_the_error(question: Question, checked: Checked) -> tuple[Quantity, ...]:
    solution = read_solution(question)
    if solution is None:
        return ()
    try:
        with budget():
            return graph_of(
                solution.givens, checked.lines[: checked.faults[0].step if checked.faults else None]
            ).results
    except OutOfWork:
        return ()
