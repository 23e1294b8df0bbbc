"""One equals sign between two expressions, judged with students' habits in mind."""

import re
from collections.abc import Iterator

from flint import fmpq

from whywrong.maths.comparing import Difference, difference, show, worked
from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError, Undefined
from whywrong.maths.rounding import could_be_zero, decimals, is_inexact, is_rounding, places, to_figures
from whywrong.maths.statements import holds
from whywrong.maths.tree import (
    PLUS_MINUS,
    STRUCTURE,
    UNIT,
    Node,
    bare,
    decimal_places,
    div,
    minus,
    relation,
    unsigned,
    walk,
)
from whywrong.maths.units import UNITS, dimension, without_units
from whywrong.maths.values import approximately, evaluate, rational
from whywrong.maths.writing import to_text
from whywrong.questions import Goal
from whywrong.steps.cues import Cues
from whywrong.steps.notebook import VALID, Finding, Notebook, unchecked, wrong

_CLOCK = re.compile(r"\d : [0-5]\d [-+]")
_CONVERSIONS = tuple(map(fmpq, (100, 1000, 60, 12, 24, 7, 3600, 16, 52, 365, 10**6, 10**9)))
_ROUNDED_CONSTANTS = frozenset(
    {"3.14", "3.142", "3.1416", "3.14159", "2.718", "2.72", "0.33", "0.333", "0.67", "0.667"}
)


def differs(left: Node, right: Node) -> Difference | None:
    """How two expressions differ, where an antiderivative may or may not carry its constant."""
    if not (left.holds | right.holds) & UNIT or _converts(left, right):
        return difference(left, right)
    found = difference(without_units(left), without_units(right))
    return None if found and equal(left, right) else found


def _converts(left: Node, right: Node) -> bool:
    """Whether both sides measure the same thing in different units, so that the units can't be passed over."""
    units = {part.text for side in (left, right) for part in walk(side) if part.op == "unit"}
    try:
        amounts = all(
            is_single(term) for side in (left, right) for term in (side.args if side.op == "add" else (side,))
        )
        return amounts and len(units) > 1 and bool(measured := dimension(left)) and measured == dimension(right)
    except MathsError:
        return False


def is_single(node: Node) -> bool:
    """Whether it is one number, with no calculation in it."""
    node = unsigned(node)
    return node.op in ("num", "const", "sym") or (node.op in ("qty", "percent") and is_single(node.args[0]))


def closed_link(book: Notebook, left: Node, right: Node, sign: str, cues: Cues, loose: bool, last: bool) -> Finding:
    """Judge `left = right`, where neither has a letter. `loose` says that words were passed over in reading it."""
    if sign not in "=≈":
        return _inequality(book, left, right, sign, cues)
    if not book.formal and ((_CLOCK.search(f"{to_text(left)} ") and left.op == "ratio") or _uses_e_as_letter(left)):
        return unchecked("It may be a time of day, or use e as a letter.", doubt=True)
    written = left, right
    left, right = _as_quotient(left, right), _as_quotient(right, left)
    try:
        found = differs(left, right)
    except Undefined as error:
        return _blamed(book, wrong(f"{to_text(left)} = {to_text(right)} can't be right: {error}", left, right), cues)
    if found is None:
        return VALID
    if (left.holds | right.holds) & STRUCTURE:
        unlike = worked(left).op != worked(right).op and "rem" not in (left.op, right.op)
        if unlike or (left.holds | right.holds) & PLUS_MINUS:
            return unchecked("Its sides are different kinds of thing.", doubt=True)
    elif not book.formal and (written != (left, right) or _converts(left, right)):
        return unchecked("It may pair two amounts, as a scale or a rate does.", doubt=True)
    elif habit := _habit(book, left, right, sign, cues, loose, last):
        return habit
    value = rational(without_units(left)) if not is_single(left) and not left.holds & STRUCTURE else None
    reason = f"{to_text(left)} is not equal to {to_text(right)}"
    if value is not None and is_single(right) and not _converts(left, right) and value.height_bits() < 60:
        reason = f"{to_text(left)} is {show(value)}, not {to_text(right)}"
    return _blamed(book, wrong(reason, left, right), cues)


def _uses_e_as_letter(node: Node) -> bool:
    names = [part.text or part.op for part in walk(node)]
    return "e" in names and "pow" not in names and "ln" not in names


def _blamed(book: Notebook, finding: Finding, cues: Cues) -> Finding:
    if cues.denied:
        return unchecked("It is false, and the student may be saying so.", doubt=True)
    if book.other_arithmetic:
        return unchecked("It may be in another base, or to a modulus.", doubt=True)
    return finding


def _inequality(book: Notebook, left: Node, right: Node, sign: str, cues: Cues) -> Finding:
    if holds(relation(without_units(left), sign, without_units(right)), {}) or holds(relation(left, sign, right), {}):
        return VALID
    if cues.supposed or not (book.formal or cues.alone):
        return unchecked("It is false, but may be a trial.", doubt=True)
    return _blamed(book, wrong(f"{to_text(left)} {sign} {to_text(right)} is false", left, right), cues)


def _as_quotient(side: Node, other: Node) -> Node:
    """`12 : 4` as a division, where the other side is a number."""
    return div(*side.args) if side.op == "ratio" and len(side.args) == 2 and not other.holds & STRUCTURE else side


def _habit(book: Notebook, left: Node, right: Node, sign: str, cues: Cues, loose: bool, last: bool) -> Finding | None:
    """The judgement of a false equality that is only a way of writing; None where it is a real error."""
    converts = _converts(left, right)
    a, b = (worked(side) if converts else without_units(worked(side)) for side in (left, right))
    true = approximately(evaluate(a, imaginary=book.imaginary)) if not book.imaginary else rational(a)
    shown = rational(b)
    if true is None:
        return None
    scales = [true]
    if any(part.op == "percent" and part.args[0].text == "100" for part in walk(a)):
        scales.append(true * 100)
    if any(part.text == "°" for part in walk(right)) and not left.holds & UNIT:
        scales.append(approximately(evaluate(div(left, Node("unit", (), "°")))))
    if any(_is_rounded(book, a, b, value, sign) for value in scales):
        book.rounded |= decimals(b)
        return VALID
    if right.op != "paren" and any(_is_carried(start, a, true) for start in _starts(b, last and "/" in to_text(a))):
        return VALID  # 12 + 8 = 20 ÷ 4 = 5
    if shown is not None and _scales_fraction(a, b) and (book.detour or book.main is None):
        return VALID
    if shown is not None and not (book.formal and cues.alone) and _is_said_backwards(a, shown):
        return unchecked("It is right with its two numbers the other way round.", doubt=True)
    if shown is not None and _is_percent_habit(book, a, b, true, shown):
        return VALID
    if shown is not None and _is_part(a):
        if any(true * amount == shown for amount in book.amounts if amount > 1):
            return VALID  # 10% = 8
        if _stands_for_amount(book, a, b, shown):
            return unchecked("It may be shorthand for a part of an amount.", doubt=True)
    elif is_single(a) and not converts and not (book.formal and book.task.goal is Goal.VALUE and _restates(book, a, b)):
        if is_single(b) or loose or not cues.alone:
            return unchecked("It pairs two amounts, and is not a calculation.", doubt=True)
    if (
        shown
        and not converts
        and (loose or (left.holds | right.holds) & UNIT)
        and _changes_unit(left, right, true / shown, loose)
    ):
        return unchecked("It is right if the unit changes.", doubt=True)
    if (
        not (book.formal and cues.alone)
        and unsigned(b).op == "num"
        and shown is not None
        and true.q != 1
        and abs(true - shown) < 1
        and shown.q == 1
    ):
        if bare(a).op == "div" or is_rounding(b, true, cut_off=False):
            return unchecked("It is rounded to a whole number.", doubt=True)
    return None


def _restates(book: Notebook, left: Node, right: Node) -> bool:
    """Whether the question itself asks for this number in another form, as in `0.5 = 5%`."""
    return (
        book.main is not None
        and rational(without_units(left)) in (rational(book.main), *map(rational, book.task.numbers[:1]))
        and (len(book.task.numbers) == 1 or unsigned(right).op == "percent")
    )


def _is_rounded(book: Notebook, left: Node, right: Node, true: fmpq, sign: str) -> bool:
    number = unsigned(right.args[0] if right.op == "percent" else right)
    scaled = true * 100 if right.op == "percent" else true
    shown = rational(right.args[0] if right.op == "percent" else right)
    if book.task.accuracy and shown is not None and shown == book.task.accuracy.applied(scaled):
        return True
    if sign == "≈":
        close = approximately(evaluate(right))
        return abs(close - true) <= abs(true) / 10 or close == to_figures(true, 1) or abs(close - true) < fmpq(1, 1000)
    if number.op == "num" and shown is not None and (places(number) or right.op == "percent"):
        ends = decimal_places(scaled) if scaled.height_bits() < 200 else None
        written = right.args[0] if right.op == "percent" else right
        if (ends is None or ends > places(number)) and is_rounding(written, scaled, cut_off=ends is None or ends > 3):
            return bool(shown) and (book.task.goal is not Goal.VALUE or ends is None or ends > 2 or not book.formal)
    loose = {
        d
        for d in decimals(left) | decimals(right)
        if d in book.rounded or d.text in _ROUNDED_CONSTANTS or "…" in d.text
    }
    if (is_inexact(left) and not is_single(right)) or (loose and is_single(right)):
        loose |= decimals(right) - decimals(left)
    if is_inexact(right):
        loose |= decimals(left) - decimals(right)
    if any(part.text == "π" for part in walk(left)) and shown is not None:
        return any(
            abs(true * pi / fmpq(355, 113) - shown)
            <= abs(shown) / 5000 + fmpq(1, 2 * 10 ** places(number)) * bool(places(number))
            for pi in _PIS
        ) or (bool(loose) and could_be_zero(minus(left, right), loose, {}))
    return bool(loose) and could_be_zero(minus(left, right), loose, {})


_PIS = (fmpq(314, 100), fmpq(3142, 1000), fmpq(22, 7))


def _is_carried(start: Node, left: Node, true: fmpq) -> bool:
    """Whether a calculation starts from the last result, and is not the last calculation written again."""
    if rational(start) != true:
        return bool(decimals(start)) and is_rounding(start, true, cut_off=False)
    return left.op != "add" or rational(left.args[0]) != true


def _starts(node: Node, whole_fraction: bool) -> Iterator[Node]:
    """The beginnings of a calculation, each of which a running equals sign may point to."""
    while node.op in ("add", "mul", "div") and not (whole_fraction and node.op == "div" and node.text == "/"):
        if node.op == "mul" and not node.text:
            return
        node = node.args[0]
        yield node


def _is_said_backwards(left: Node, shown: fmpq) -> bool:
    """As in "4 divided by 36 is 9", where the calculation was done the right way round."""
    if left.op == "div" and left.text == "÷":
        return rational(left.with_args(left.args[::-1])) == shown
    return (
        left.op == "add" and len(left.args) == 2 and left.args[1].op == "sub" and shown > 0 and rational(left) == -shown
    )


def _scales_fraction(left: Node, right: Node) -> bool:
    """`1/2 × 3 = 3/6`, where the top and the bottom are each multiplied."""
    if left.text not in ("×", "÷") or not left.args[0].text == right.text == "/":
        return False
    fraction, factor = left.args
    return all(equal(left.with_args((old, factor)), new) for old, new in zip(fraction.args, right.args, strict=True))


def _is_percent_habit(book: Notebook, left: Node, right: Node, true: fmpq, shown: fmpq) -> bool:
    """`0.3 × 100 = 30%`, `100 - 20 = 80%` and `80 + 10% = 88`, as a calculator has it."""
    percents = [any(part.op == "percent" for part in walk(side)) for side in (left, right)]
    if percents[1] and true == shown * 100 and not is_single(left) and (bare(left).text != "/" or true > 1):
        return True
    if percents[0] and not percents[1] and true * 100 == shown and not is_single(left):
        return bare(left).op == "add" or any(part.text == "100" for part in walk(left))
    if left.op == "add" and len(left.args) == 2 and unsigned(left.args[1]).op == "percent" != left.args[0].op:
        whole, part = map(rational, left.args)
        return whole is not None and part is not None and whole * (1 + part) == shown
    return False


def _is_part(node: Node) -> bool:
    """Whether it is only percentages, or one proper fraction: something that may stand for a part of an amount."""
    node = bare(node)
    if node.op == "add":
        return all(unsigned(term).op == "percent" for term in node.args)
    value = rational(node)
    return node.op == "percent" or (
        node.text == "/" and all(map(is_single, node.args)) and value is not None and 0 < value < 1
    )


def _stands_for_amount(book: Notebook, left: Node, right: Node, shown: fmpq) -> bool:
    if right.op == "percent" or (bare(left).op == "div" and shown < 1):
        return False
    if book.formal and book.task.goal is Goal.VALUE:
        return False
    return bare(left).op != "div" or shown >= 1


def _changes_unit(left: Node, right: Node, ratio: fmpq, loose: bool) -> bool:
    """Whether the sides differ by a conversion, as in "4 × 50 cents = $2"."""
    units = [{part.text for part in walk(side) if part.op == "unit"} for side in (left, right)]
    if units[0] == units[1] and len(units[0]) == 1 and not loose:
        return False
    sizes = [UNITS[name].size for name in units[0] | units[1]]
    factors = _CONVERSIONS if len(sizes) > 1 or loose else _CONVERSIONS[:3] if sizes else ()
    return len(units[0]) > 1 or ratio in factors or 1 / (ratio or fmpq(1)) in factors
