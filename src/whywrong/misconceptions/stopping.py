"""Work that is right as far as it goes."""

from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError
from whywrong.maths.tree import STRUCTURE, Node, unsigned, walk
from whywrong.maths.units import without_units
from whywrong.maths.writing import to_text
from whywrong.misconceptions.explaining import Explanation
from whywrong.questions import Goal, Task
from whywrong.records import Kind

STOPS_EARLY = "stops-early"
_NAME = "Stops before the end"


def stops_early(task: Task, answer: Node, unfinished: str | None) -> Explanation | None:
    """`unfinished` is the verdict's reason, where the answer has the right value in the wrong form."""
    if unfinished:
        return Explanation(STOPS_EARLY, _NAME, Kind.UNCLEAR, 8.0, unfinished)
    if task.goal is not Goal.VALUE or task.expected is None:
        return None
    shown = answer.op == "rel"
    result = without_units(answer.args[-1] if shown else answer)
    try:
        for part in walk(without_units(task.expected)):
            if unsigned(part).op in ("add", "mul", "pow") and not part.holds & STRUCTURE and equal(part, result):
                evidence = f"{to_text(result)} is the value of {to_text(part)}, which is only part of the calculation."
                return Explanation(STOPS_EARLY, _NAME, Kind.UNCLEAR, 8.0 if shown else 1.0, evidence)
    except MathsError:
        return None
    return None
