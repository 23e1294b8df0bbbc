"""Times of day, which are read as ratios such as `10:45`, and lengths of time."""

from flint import fmpq

from whywrong.maths.limits import Undecided
from whywrong.maths.tree import UNIT, Node, div, literal, number
from whywrong.maths.units import dimension
from whywrong.questions.procedures.common import exact, procedure

MINUTE = Node("unit", (), "min")


@procedure
def is_clock(node: Node) -> bool:
    if node.op != "ratio" or len(node.args) != 2 or not all(part.text.isdigit() for part in node.args):
        return False
    hours, minutes = node.args
    return len(minutes.text) == 2 and exact(hours) < 24 and exact(minutes) < 60


@procedure
def is_duration(node: Node) -> bool:
    return bool(node.holds & UNIT) and not node.symbols and dimension(node) == dimension(MINUTE)


@procedure
def is_speed(node: Node) -> bool:
    return node.op == "qty" and dict(dimension(node)) == {"m": 1, "s": -1}


@procedure
def minutes_in(node: Node) -> Node:
    """The minutes in a length or a unit of time, or since midnight."""
    if is_clock(node):
        return number(exact(node.args[0]) * 60 + exact(node.args[1]))
    if not is_duration(node):
        raise Undecided("it is not a time")
    return number(exact(div(node, MINUTE)))


@procedure
def as_minutes(count: Node) -> Node:
    return Node("qty", (count, MINUTE))


@procedure
def dial(hours: Node, minutes: Node) -> Node | None:
    """Hours and minutes as a clock shows them."""
    parts = exact(hours), exact(minutes)
    if any(part.q != 1 or part < 0 for part in parts):
        return None
    return Node("ratio", tuple(literal(str(part).zfill(2), part) for part in parts))


@procedure
def time_of_day(minutes: Node) -> Node | None:
    """The time, so many minutes after midnight."""
    since = exact(minutes)
    hours = (since / 60).floor()
    return dial(number(fmpq(hours % 24)), number(since - hours * 60))


@procedure
def afternoon(time: Node) -> Node | None:
    """A time that is followed by "pm", on the 24-hour clock."""
    if not is_clock(time) or exact(time.args[0]) > 12:
        return None
    return dial(number(fmpq(exact(time.args[0]).p % 12 + 12)), time.args[1])


@procedure
def is_years(node: Node) -> bool:
    return node.op == "qty" and node.args[1].text == "year"
