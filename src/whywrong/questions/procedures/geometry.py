"""Lengths and angles in their units."""

from whywrong.maths.tree import Node, bare, call
from whywrong.maths.units import unit_of, without_units
from whywrong.questions.procedures.common import procedure

_DEGREES = Node("unit", (), "°")


@procedure
def measured_in(size: Node, *lengths: Node) -> Node | None:
    """A number in the unit that the lengths share. None where they have different units."""
    unit, *others = map(unit_of, lengths)
    if any(other != unit for other in others):
        return None
    return Node("qty", (size, unit)) if unit else size


@procedure
def side_of_square(area: Node) -> Node | None:
    side, unit = call("sqrt", without_units(area)), unit_of(area)
    if unit is None:
        return side
    return Node("qty", (side, unit.args[0])) if unit.op == "pow" and unit.args[1].text == "2" else None


@procedure
def in_degrees(size: Node) -> Node:
    return Node("qty", (size, _DEGREES))


@procedure
def is_degrees(angle: Node) -> bool:
    return unit_of(bare(angle)) == _DEGREES
