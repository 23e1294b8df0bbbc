"""Wrong column methods."""

from whywrong.maths.tree import UNIT, Node, walk
from whywrong.maths.units import without_units
from whywrong.questions.procedures import procedure


@procedure
def bare_amounts(node: Node) -> Node | None:
    """A calculation whose amounts all have one unit, as a calculation with numbers."""
    if not node.holds & UNIT or node.op not in ("add", "mul", "div"):
        return None
    units = {part.args[1] for part in walk(node) if part.op == "qty"}
    return without_units(node) if len(units) == 1 else None
