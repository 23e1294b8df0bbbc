"""Slips: a line that is right but for one number or sign, in a way that needs no wrong idea."""

from collections.abc import Iterable
from dataclasses import dataclass

from whywrong.maths.tree import Node, bare, unsigned, walk
from whywrong.maths.writing import to_text

MISCOPIED = "slip-miscopied"
MISCALCULATED = "slip-miscalculated"
SIGN = "slip-sign"
NAMES = {
    MISCOPIED: "Copies a number wrongly",
    MISCALCULATED: "Gets a number fact wrong",
    SIGN: "Drops or changes a sign",
}

_NO_ARITHMETIC = ("to", "as", "digit", "upper", "lower")
"""Rounding a number, or writing it another way, holds no number fact to get wrong."""
_OUT_BY_ONE, _CLOSE, _ONE_DIGIT = 0.06, 0.04, 0.012
_UNWRITTEN_STEP = 0.55
"""A slip is a guess about one operation. It is a poorer one for each further operation that is not shown."""


@dataclass(frozen=True, slots=True)
class Slip:
    id: str
    evidence: str
    chance: float
    """How likely a student who errs on this line is to make just this slip."""


def find_slip(before: Node, after: Node, right_lines: Iterable[Node]) -> Slip | None:
    """The likeliest slip that turns `before`, or a line that rightly follows from it, into `after`."""
    numbers = [node for node in walk(before) if node.op == "num"]
    if before.op == "call" and unsigned(before.args[0]).op == "num" and before.text.startswith(_NO_ARITHMETIC):
        return None
    written = [node for node in walk(after) if node.op == "num"]
    places = len(written)
    # A number that is only carried along, as a common denominator is, counts once.
    used = sum(number not in written for number in numbers) + len(set(numbers).intersection(written))
    # A slip could have fallen on any of the line's numbers, and this is just one of them.
    rarity = _UNWRITTEN_STEP ** max(used - places - 1, 0) / max(places, 1)
    slips = []
    for line in (before, *right_lines):
        changed = _differences(line, after)
        if len(changed) == 1 and (slip := _slip(*changed[0], numbers, copying=line is before, within=line.size > 3)):
            slips.append(Slip(slip.id, slip.evidence, slip.chance * rarity))
    return max(slips, key=lambda slip: slip.chance, default=None)


def _slip(right: Node, written: Node, numbers: list[Node], copying: bool, within: bool) -> Slip | None:
    a, b = unsigned(right), unsigned(written)
    if a == b:
        evidence = f"The step is right except that {to_text(right)} became {to_text(written)}."
        return Slip(SIGN, evidence, _CLOSE if copying else _ONE_DIGIT)
    if a.op != "num" or b.op != "num" or (a is right) != (b is written):
        return None
    copied = copying or (within and a in numbers)
    chance = _nearness(a, b, numbers if not copied and len(numbers) == 2 else [])
    evidence = f"The step is right except that {a.text} was {'copied' if copied else 'worked out'} as {b.text}."
    return Slip(MISCOPIED if copied else MISCALCULATED, evidence, chance) if chance else None


def _differences(right: Node, written: Node) -> list[tuple[Node, Node]]:
    right, written = bare(right), bare(written)
    if right == written or (right.op == written.op == "num" and right.value == written.value):
        return []
    if written.op != "rel" and right.op == "rel" and right.text == "=" and right.args[0].op == "sym":
        return _differences(right.args[1], written)
    alike = right.op == written.op and len(right.args) == len(written.args) > 0
    if not alike or (right.text != written.text and right.op not in ("mul", "div")):
        return [(right, written)]
    pairs = [pair for a, b in zip(right.args, written.args, strict=True) for pair in _differences(a, b)]
    if right.op == "or" and len(right.args) == 2 and len(pairs) > 1:
        swapped = [pair for a, b in zip(right.args[::-1], written.args, strict=True) for pair in _differences(a, b)]
        return min(pairs, swapped, key=len)
    return pairs


def _nearness(right: Node, written: Node, operands: list[Node]) -> float:
    """The chance of this particular wrong number, or 0 where no common slip gives it."""
    if right.value is None or written.value is None:
        return 0.0
    gap = abs(right.value - written.value)
    a, b = right.text, written.text
    changed = [(x, y) for x, y in zip(a, b, strict=True) if x != y] if len(a) == len(b) else []
    digits = all((x + y).isdigit() for x, y in changed)
    if gap == 1 or (digits and len(changed) == 1 and abs(int(changed[0][0]) - int(changed[0][1])) == 1):
        return _OUT_BY_ONE
    swapped = digits and len(changed) == 2 and sorted(a) == sorted(b) and changed[0][0] + changed[1][0] in a
    next_in_table = gap <= 12 and len(a) > 1 and any(operand.value == gap for operand in operands)
    if gap == 2 or swapped or next_in_table:
        return _CLOSE
    return _ONE_DIGIT if digits and len(changed) == 1 else 0.0
