"""Lengths and angles in their units."""

from whywrong.maths.tree import UNIT, Node, bare, call
from whywrong.maths.units import dimension, unit_of, without_units
from whywrong.questions.procedures.common import procedure

_DEGREES = Node("unit", (), "°")
_METRE = Node("unit", (), "m")


@procedure
def are_lengths(*sizes: Node) -> bool:
    """Whether all are in units of length, or none has a unit."""
    in_units = all(dimension(size) == dimension(_METRE) for size in sizes)
    # Two letters are more likely the unit "cm", in a reading that takes it for variables.
    return in_units or not any(size.holds & UNIT or len(size.symbols) > 1 for size in sizes)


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
