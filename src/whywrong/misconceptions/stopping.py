"""Work that is right as far as it goes."""

from whywrong.maths.equality import equal
from whywrong.maths.tree import CALCULUS, STRUCTURE, Node, unsigned, walk
from whywrong.maths.units import without_units
from whywrong.maths.writing import to_text
from whywrong.misconceptions.explaining import Explanation
from whywrong.questions import Goal, Task
from whywrong.records import Kind

STOPS_EARLY = "stops-early"
_NAME = "Stops before the end"


def stops_early(task: Task, answer: Node, unfinished: str | None, shown_valid: bool) -> Explanation | None:
    """`unfinished` is the verdict's reason, where the answer has the right value in the wrong form.

    `shown_valid` says that the working ends in a line that was checked and is valid.
    """
    if unfinished:
        return Explanation(STOPS_EARLY, _NAME, Kind.UNCLEAR, 8.0, unfinished)
    if not task.understood or task.expected is None:
        return None
    if answer.op == "rel" and not answer.symbols and not answer.holds & CALCULUS and shown_valid:
        evidence = f"{to_text(answer)} is true, but it is not the end of the calculation."
        return Explanation(STOPS_EARLY, _NAME, Kind.UNCLEAR, 4.0, evidence)
    if task.goal is Goal.VALUE and not answer.holds & STRUCTURE:
        for part in walk(without_units(task.expected)):
            if (
                unsigned(part).op in ("add", "mul", "pow")
                and not part.holds & STRUCTURE
                and equal(part, without_units(answer))
            ):
                evidence = f"{to_text(answer)} is the value of {to_text(part)}, which is only part of the calculation."
                return Explanation(STOPS_EARLY, _NAME, Kind.UNCLEAR, 1.0, evidence)
    return None
