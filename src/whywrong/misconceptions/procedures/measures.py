"""What wrong conversions of units and of time are made from."""

from flint import fmpq

from whywrong.maths.rounding import magnitude
from whywrong.maths.tree import ONE, Node, decimal, div, number, walk
from whywrong.maths.units import dimension, unit_of
from whywrong.misconceptions.procedures.digits import numeral
from whywrong.questions.procedures import exact, procedure
from whywrong.questions.procedures.clock import minutes_in


@procedure
def conversion(quantity: Node, unit: Node) -> Node | None:
    """How many of the new unit make one of the old."""
    old = unit_of(quantity)
    return decimal(exact(div(Node("qty", (ONE, old)), unit))) if old else None


@procedure
def metric_by(quantity: Node, unit: Node, size: Node) -> Node | None:
    """A metric conversion made the right way round, but with `size` small units in the large one."""
    right = conversion(quantity, unit)
    if right is None or exact(right) != fmpq(10) ** magnitude(exact(right)):
        return None
    factor = exact(size) if exact(right) > 1 else 1 / exact(size)
    return None if factor == exact(right) else decimal(exact(quantity.args[0]) * factor)


@procedure
def length_power(unit: Node) -> Node:
    """1 for a length, 2 for an area, 3 for a volume or a capacity, and 0 for anything else."""
    powers = dict(dimension(unit))
    return number(powers.get("m", 0) if len(powers) == 1 else 0)


@procedure
def is_mass(unit: Node) -> bool:
    return dict(dimension(unit)) == {"kg": 1}


@procedure
def in_litres(node: Node) -> bool:
    return any(part.op == "unit" and part.text[-1] in "lL" for part in walk(node))


@procedure
def units_differ(node: Node) -> bool:
    """Whether it holds amounts of one kind in different units."""
    units = {part.args[1] for part in walk(node) if part.op == "qty"}
    return len(units) > 1 and len(set(map(dimension, units))) == 1


@procedure
def hours_part(time: Node) -> Node:
    return number(fmpq((exact(minutes_in(time)) / 60).floor()))


@procedure
def minutes_part(time: Node) -> Node:
    return number(exact(minutes_in(time)) - 60 * exact(hours_part(time)))


@procedure
def clock_decimal(time: Node) -> Node | None:
    """2 hours 45 minutes as 2.45."""
    minutes = exact(minutes_part(time))
    return decimal(exact(hours_part(time)) + minutes / 100) if minutes else None


@procedure
def decimal_as_minutes(hours: Node) -> Node:
    """2.45 hours read as 2 hours 45 minutes, in minutes."""
    whole = exact(hours).floor()
    return decimal(60 * whole + 100 * (exact(hours) - whole))


@procedure
def joined_by_point(amount: Node, unit: Node) -> Node | None:
    """3 m 7 cm, asked for in metres, as 3.7."""
    if amount.text != "compound" or unit_of(amount.args[0]) != unit:
        return None
    whole, part = (quantity.args[0].text for quantity in amount.args[:2])
    return numeral(f"{whole}.{part}") if (whole + part).isdigit() else None
