"""Whether two pieces of maths say the same thing, and whether they also say it in the same way.

A script has dozens of results and so has its mark scheme, so each is given a numerical fingerprint once, and only
those whose fingerprints agree go on to exact comparison.
"""

from cmath import isclose, isfinite
from collections.abc import Callable, Sequence
from functools import lru_cache
from zlib import crc32

from flint import acb, fmpq

from whywrong.maths.comparing import difference, members
from whywrong.maths.infinity import is_infinite
from whywrong.maths.limits import MathsError, NeedsExtra, OutOfWork, budget, spend, spend_once
from whywrong.maths.rounding import figures, is_rounding, places
from whywrong.maths.solutions import is_multiple
from whywrong.maths.statements import FLIPPED, is_region, is_statement
from whywrong.maths.tree import PLUS_MINUS, STRUCTURE, UNIT, Node, bare, factors, minus, unsigned, walk
from whywrong.maths.units import dimension, without_units
from whywrong.maths.values import evaluate

_WORK = 20_000
_A_COMPARISON = 8
_ENOUGH_FIGURES = 3


@lru_cache(maxsize=4_096)
def _fingerprint(node: Node, salt: int = 0) -> complex | None:
    """Its value where each letter has a value drawn from its name."""
    point = {name: 1 + fmpq(crc32(name.encode(), salt) % 1_009, 1_009) for name in node.symbols}
    try:
        with budget(_WORK):
            value = complex(acb(evaluate(node, point)))
    except (MathsError, OutOfWork):
        return None
    return value if isfinite(value) else None


def _close(a: complex, b: complex) -> bool:
    return isclose(a, b, rel_tol=1e-9, abs_tol=1e-12)


def could_be_equal(a: Node, b: Node) -> bool:
    first, second = _fingerprint(a), _fingerprint(b)
    return first is not None and second is not None and _close(first, second)


def same(a: Node, b: Node) -> bool | None:
    """Whether two values are equal, or two statements say the same. None where we can't tell."""
    verdict, cost = _with_cost(a, b)
    if cost > _A_COMPARISON:
        spend_once((a, b), cost)
    spend(_A_COMPARISON)
    return verdict


@lru_cache(maxsize=16_384)
def _with_cost(a: Node, b: Node) -> tuple[bool | None, int]:
    with budget(_WORK) as work:
        return _compared(a, b), work.spent


def _compared(a: Node, b: Node) -> bool | None:
    if a == b or "fact" in (a.op, b.op):
        return a == b
    try:
        if _is_range(a) and _is_range(b):
            return not _end_elsewhere(a, b) and difference(a, b) is None
        if is_statement(a) or is_statement(b):
            return a.op == b.op and _same_statement(a, b)
        return _same_value(a, b)
    except NeedsExtra:
        raise  # Taken for "not the same", it would cost a mark.
    except (MathsError, OutOfWork):
        return None


def _same_value(a: Node, b: Node) -> bool:
    if (a.holds ^ b.holds) & UNIT:
        if could_be_equal(a, b) and not dimension(a) and not dimension(b):
            return difference(a, b) is None  # 60° and π/3
        a, b = without_units(a), without_units(b)
    several = [bool(side.holds & (STRUCTURE | PLUS_MINUS)) for side in (a, b)]
    if any(several) or a.holds & UNIT:
        return several[0] == several[1] and difference(a, b) is None
    first, second = _fingerprint(a), _fingerprint(b)
    if first is not None and second is not None and not _close(first, second):
        return _rounds(a, b) or _rounds(b, a)
    return difference(a, b) is None


def _rounds(written: Node, exact: Node) -> bool:
    number = unsigned(written)
    precise = number.op == "num" and places(number) > 0 and figures(number) >= _ENOUGH_FIGURES
    return precise and not exact.symbols and is_rounding(written, evaluate(exact), cut_off=False)


def _is_range(node: Node) -> bool:
    """An interval, or inequalities that have been solved for one letter."""
    if node.op == "or":
        return all(map(_is_range, node.args))
    if node.op == "rel":
        solved = len(node.symbols) == 1 and all(side.op == "sym" or not side.symbols for side in node.args)
        return solved and "=" not in node.text and not any(part.op == "apply" for part in walk(node))
    return is_region(node) or node.op == "in" or (node.op == "tuple" and len(node.args) == 2)


@lru_cache(maxsize=4_096)
def _ends(part: Node) -> tuple[complex | None, ...]:
    """The fingerprint of each number that bounds a range, with None for whatever else may."""
    if part.holds & STRUCTURE:
        return tuple(end for arg in part.args for end in _ends(arg))
    return () if part.op == "sym" or is_infinite(part) else (None if part.symbols else _fingerprint(part),)


def _end_elsewhere(a: Node, b: Node) -> bool:
    """Whether each range has an end that the other lacks, which spares the solving of both."""
    spend(len(_ends(a)) * len(_ends(b)))
    return all(
        any(end is not None and all(other is not None and not _close(end, other) for other in those) for end in these)
        for these, those in ((_ends(a), _ends(b)), (_ends(b), _ends(a)))
    )


def _same_statement(a: Node, b: Node) -> bool:
    if a.op == "or":
        return _paired(a.args, b.args, same)
    if _side_by_side(a, b, same):
        return True
    if a.op != "rel" or len(a.args) != 2 or len(b.args) != 2 or a.symbols != b.symbols:
        return False
    a1, a2, b1, b2 = (_fingerprint(minus(*side.args), salt) for side in (a, b) for salt in (0, 1))
    if a1 is None or a2 is None or b1 is None or b2 is None:
        return False
    return _close(a1 * b2, a2 * b1) and is_multiple(a, b)


def _side_by_side(a: Node, b: Node, agree: Callable[[Node, Node], bool | None]) -> bool:
    if len(a.args) != len(b.args):
        return False
    turned = " ".join(FLIPPED.get(sign, sign) for sign in reversed(b.text.split()))
    return any(
        a.text == signs and all(agree(bare(left), bare(right)) for left, right in zip(a.args, sides, strict=True))
        for signs, sides in ((b.text, b.args), (turned, b.args[::-1]))
    )


def _paired(these: Sequence[Node], those: Sequence[Node], agree: Callable[[Node, Node], bool | None]) -> bool:
    """Whether each of these agrees with a different one of those, in any order."""
    left = list(those)
    for node in these:
        partner = next((other for other in left if agree(node, other)), None)
        if partner is None:
            return False
        left.remove(partner)
    return not left


def alike(a: Node, b: Node) -> bool:
    """Whether two that are the same have also been taken as far: the same terms, factors or sides, in any order."""
    if is_statement(a) or is_statement(b):
        if a.op == b.op == "or":
            return _paired(a.args, b.args, alike)
        return _side_by_side(a, b, lambda left, right: same(left, right) and alike(left, right))
    a, b = unsigned(without_units(a)), unsigned(without_units(b))
    if (a.holds | b.holds) & (STRUCTURE | PLUS_MINUS):
        return True if a.op != "list" else _paired(members(a), members(b), alike)
    if a.op == b.op == "add":
        return _paired(a.args, b.args, lambda left, right: _same_size(left, right) and alike(left, right))
    if a.op == b.op == "div":
        return all(_same_size(left, right) and alike(left, right) for left, right in zip(a.args, b.args, strict=True))
    if _is_plain_number(a) or _is_plain_number(b):
        return _is_plain_number(a) and _is_plain_number(b)
    if "add" in (a.op, b.op) or (a.op != b.op and not a.symbols):
        return False
    return _paired(_brackets(a), _brackets(b), _same_size)


def _same_size(a: Node, b: Node) -> bool:
    """Equal but for sign."""
    return a == b or any(same(a, other) for other in (b, Node("neg", (b,))))


def _is_plain_number(node: Node) -> bool:
    return node.op in ("num", "mixed") or (node.op == "div" and all(unsigned(arg).op == "num" for arg in node.args))


def _brackets(node: Node) -> list[Node]:
    """The sums that a product multiplies, each as often as its power says where that is 2."""
    squared = [
        [part.args[0]] * 2 if part.op == "pow" and part.args[1].text == "2" else [part] for part in factors(node)
    ]
    return [bare(part) for parts in squared for part in parts if bare(part).op == "add"]


def same_pattern(a: Node, b: Node) -> bool:
    """Whether they differ only in their numbers and signs, as a right line and its followed-through twin do."""
    a, b = unsigned(a), unsigned(b)
    if _is_plain_number(a) and _is_plain_number(b):
        return True
    if (a.op, len(a.args)) != (b.op, len(b.args)) or (a.op in ("sym", "call", "apply") and a.text != b.text):
        return False
    return _paired(a.args, b.args, same_pattern)
