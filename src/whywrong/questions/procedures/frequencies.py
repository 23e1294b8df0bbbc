"""Frequency tables, held as a list of values and a list of how often each occurs."""

from whywrong.maths.tree import TWO, Node, add, div
from whywrong.questions.procedures.arithmetic import counting_number
from whywrong.questions.procedures.common import entries, exact, procedure, value

_MAX_TOTAL = 500


@procedure
def written_out(values: Node, frequencies: Node) -> Node | None:
    """Each value as many times as it occurs."""
    members, counts = entries(values), entries(frequencies)
    if len(members) != len(counts) or not 0 < sum(map(exact, counts)) <= _MAX_TOTAL:
        return None
    times = [counting_number(count, _MAX_TOTAL) if exact(count) else 0 for count in counts]
    return Node("list", tuple(member for member, count in zip(members, times, strict=True) for _ in range(count)))


@procedure
def class_midpoints(lows: Node, highs: Node) -> Node | None:
    if len(entries(lows)) != len(entries(highs)):
        return None
    return Node("list", tuple(value(div(add(*ends), TWO)) for ends in zip(entries(lows), entries(highs), strict=True)))
