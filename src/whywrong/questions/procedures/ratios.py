"""Ratios, and the ways that a story can tie one to an amount."""

from itertools import combinations, permutations

from whywrong.maths.tree import UNIT, Node, call, number
from whywrong.maths.units import dimension, unit_of
from whywrong.questions.procedures.clock import is_clock
from whywrong.questions.procedures.common import exact, procedure, total, value


@procedure
def is_ratio(node: Node) -> bool:
    """Of two to four plain numbers."""
    is_numerical = node.op == "ratio" and len(node.args) < 5 and not any(part.holds for part in node.args)
    return is_numerical and not (is_clock(node) and node.args[1].text.startswith("0"))


@procedure
def is_one_to_letter(node: Node) -> bool:
    return node.op == "ratio" and len(node.args) == 2 and node.args[0].text == "1" and node.args[1].op == "sym"


@procedure
def in_one_unit(ratio: Node) -> Node | None:
    """A ratio of amounts of one kind, as a ratio of numbers."""
    if ratio.op != "ratio" or not all(part.holds & UNIT for part in ratio.args):
        return None
    if len(set(map(dimension, ratio.args))) > 1:
        return None
    return ratio.with_args([value(number(exact(part))) for part in ratio.args])


@procedure
def stated_rate(fact: Node, amount: Node, unit: Node) -> Node | None:
    """A conversion by a fact that the question gives, such as `5 miles ≈ 8 km`."""
    if fact.op != "rel" or fact.text not in ("=", "≈") or fact.symbols:
        return None
    for old, new in permutations(fact.args):
        if unit_of(old) and unit_of(old) == unit_of(amount) and unit_of(new) == (unit_of(unit) or unit):
            return call("inProportion", old, new, amount)
    return None


@procedure
def backwards(members: Node) -> Node:
    return members.with_args(members.args[::-1])


@procedure
def sharings(amount: Node, ratio: Node) -> Node:
    """Each share that may be wanted, where the amount is the total, one share, or the gap between two."""
    parts, whole = sorted(ratio.args, key=exact), value(total(ratio))
    gaps = [value(Node("add", (large, Node("sub", (small,))))) for small, large in combinations(parts, 2)]
    found = [call("shareOfTotal", amount, wanted, ratio) for wanted in (*parts, *gaps)]
    found += [call("shareFromShare", amount, given, wanted, ratio) for given, wanted in permutations(parts, 2)]
    found += [call("shareFromShare", amount, given, whole, ratio) for given in parts]
    found += [call("shareFromGap", amount, gap, wanted, ratio) for gap in gaps for wanted in (*parts, whole)]
    return Node("or", tuple(found))
