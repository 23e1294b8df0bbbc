"""Wrong ways to round."""

from flint import fmpq

from whywrong.maths.rounding import magnitude, rounded
from whywrong.maths.tree import Node, decimal
from whywrong.maths.units import without_units
from whywrong.questions.procedures import exact, procedure
from whywrong.questions.procedures.common import size_of


def _neighbours(node: Node, step: Node) -> tuple[fmpq, fmpq, bool]:
    """The multiple of the step that is nearer to zero, the step away from zero, and whether it rounds that way."""
    size, gap = size_of(node), exact(without_units(step))
    outwards = gap if size >= 0 else -gap
    inner = (size / outwards).floor() * outwards
    return inner, outwards, rounded(size, gap) != inner


@procedure
def cut_off(node: Node, step: Node) -> Node | None:
    inner, _, goes_up = _neighbours(node, step)
    return decimal(inner) if goes_up else None


@procedure
def pushed_up(node: Node, step: Node) -> Node | None:
    inner, outwards, goes_up = _neighbours(node, step)
    return None if goes_up else decimal(inner + outwards)


@procedure
def pushed_down(node: Node, step: Node) -> Node | None:
    """With one taken off the last digit, where it should have been left."""
    inner, outwards, goes_up = _neighbours(node, step)
    return None if goes_up or not inner else decimal(inner - outwards)


@procedure
def tail_kept(node: Node, step: Node) -> Node | None:
    """With the right digit raised, but the digits after it left in place."""
    _, outwards, goes_up = _neighbours(node, step)
    return decimal(exact(without_units(node)) + outwards) if goes_up else None


@procedure
def nine_not_carried(node: Node, step: Node) -> Node | None:
    inner, outwards, goes_up = _neighbours(node, step)
    count = (inner / outwards).floor()
    if not goes_up or count % 10 != 9:
        return None
    return decimal(inner - 9 * outwards if count > 9 else outwards)


@procedure
def rounded_in_stages(node: Node, step: Node) -> Node | None:
    size, gap = size_of(node), exact(without_units(step))
    staged = rounded(rounded(rounded(size, gap / 100), gap / 10), gap)
    return decimal(staged) if staged != rounded(size, gap) else None


@procedure
def each_to_whole(node: Node) -> Node:
    """The calculation with each number rounded to a whole number, or to one figure where it is less than one."""
    if node.op != "num":
        return node.with_args([each_to_whole(arg) for arg in node.args])
    size = exact(node)
    return decimal(rounded(size, fmpq(10) ** min(magnitude(size), 0)))


@procedure
def each_cut_off(node: Node) -> Node:
    """The calculation with each number cut down to its first figure."""
    if node.op != "num":
        return node.with_args([each_cut_off(arg) for arg in node.args])
    step = fmpq(10) ** magnitude(exact(node))
    return decimal((exact(node) / step).floor() * step)
