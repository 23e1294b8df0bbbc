"""Slips: a line that is right but for one number or sign, in a way that needs no wrong idea."""

from collections.abc import Iterable
from dataclasses import dataclass

from flint import fmpq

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


@dataclass(frozen=True, slots=True)
class Slip:
    id: str
    evidence: str
    chance: float
    """How likely a student who errs on this line is to make just this slip."""


def find_slip(before: Node, after: Node, right_lines: Iterable[Node]) -> Slip | None:
    """The likeliest slip that turns `before`, or a line that rightly follows from it, into `after`."""
    operands = [node.value for node in walk(before) if node.op == "num" and node.value is not None]
    slips = []
    for line in (before, *right_lines):
        changed = _differences(line, after)
        if len(changed) != 1:
            continue
        right, written = changed[0]
        a, b = unsigned(right), unsigned(written)
        if a.op == b.op == "num" and a.value != b.value and a.value is not None and b.value is not None:
            copied = line is before or (a.value in operands and line.size > 3)
            if chance := _nearness(a.text, b.text, abs(a.value - b.value), [] if copied else operands):
                how = "was copied as" if copied else "was worked out as"
                evidence = f"The step is right except that {a.text} {how} {b.text}."
                slips.append(Slip(MISCOPIED if copied else MISCALCULATED, evidence, chance))
        elif a == b:
            evidence = f"The step is right except that {to_text(right)} became {to_text(written)}."
            slips.append(Slip(SIGN, evidence, 0.03 if line is before else 0.015))
    return max(slips, key=lambda slip: slip.chance, default=None)


def _differences(right: Node, written: Node) -> list[tuple[Node, Node]]:
    right, written = bare(right), bare(written)
    if right == written:
        return []
    alike = right.op == written.op and len(right.args) == len(written.args) > 0
    if not alike or (right.text != written.text and right.op not in ("mul", "div")):
        return [] if right.op == written.op == "num" and right.value == written.value else [(right, written)]
    return [pair for a, b in zip(right.args, written.args, strict=True) for pair in _differences(a, b)]


def _nearness(right: str, written: str, gap: fmpq, operands: list[fmpq]) -> float:
    """The chance of this particular wrong number, or 0 where no common slip gives it."""
    same_length = len(right) == len(written)
    changed = [i for i in range(len(right)) if right[i] != written[i]] if same_length else []
    if gap in (1, 2) or (
        len(changed) == 1
        and right[changed[0]].isdigit()
        and written[changed[0]].isdigit()
        and abs(int(right[changed[0]]) - int(written[changed[0]])) == 1
    ):
        return 0.03 if gap != 2 else 0.02
    swapped = (
        len(changed) == 2
        and changed[1] == changed[0] + 1
        and sorted(right) == sorted(written)
        and "." not in right[changed[0] : changed[1] + 1]
    )
    if swapped or (gap in operands and gap <= 12 and len(right) > 1):  # The next line of the times table.
        return 0.02
    return 0.008 if len(changed) == 1 else 0.0
