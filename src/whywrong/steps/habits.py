"""Students' habits: equalities that are false as written, and are not errors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flint import fmpq

from whywrong.maths.equality import equal
from whywrong.maths.rounding import (
    could_be_zero,
    decimals,
    figures,
    is_inexact,
    is_rounding,
    places,
    to_figures,
    uses_school_pi,
)
from whywrong.maths.tree import (
    CALLS,
    UNIT,
    Node,
    bare,
    call,
    decimal_places,
    div,
    is_single,
    minus,
    rebuilt,
    unsigned,
    walk,
)
from whywrong.maths.units import UNITS, compound_numbers, without_units
from whywrong.maths.values import approximately, evaluate, rational
from whywrong.questions import Goal
from whywrong.steps.clocks import clock_minutes, has_clock_words
from whywrong.steps.cues import Cues
from whywrong.steps.notebook import VALID, Finding, Notebook, unchecked

_CONVERSIONS = tuple(map(fmpq, (100, 1000, 60, 12, 24, 7, 3600, 16, 52, 365, 10**6, 10**9)))
_USUAL_ROUNDINGS = frozenset("3.14 3.142 3.1416 3.14159 2.718 2.72 0.33 0.333 0.67 0.667".split())


@dataclass(frozen=True, slots=True)
class Link:
    """A false `left = right` with no letters in it."""

    written: tuple[Node, Node]
    left: Node
    right: Node
    """The sides as bare numbers, unless the link converts units."""
    true: fmpq
    """The value of the left side, or a close rational."""
    shown: fmpq | None
    """The value of the right side, if it is rational."""
    sign: str
    cues: Cues
    labelled: bool
    """Whether words were passed over in reading it."""
    last: bool
    """Whether it ends its chain."""
    converts: bool


def excuse(book: Notebook, link: Link) -> Finding | None:
    """The judgement of a link that is only a way of writing; None where it is a real error."""
    return next((finding for habit in _HABITS if (finding := habit(book, link))), None)


def _has(node: Node, op: str) -> bool:
    return any(part.op == op for part in walk(node))


def _in_a_sentence(book: Notebook, link: Link) -> bool:
    return not (book.formal and link.cues.alone)


def _rounding(book: Notebook, link: Link) -> Finding | None:
    """`10/3 = 3.33`, and `√7 × 3 = 2.65 × 3 = 7.95`."""
    values = [link.true]
    if any(part.op == "percent" and part.args[0].text == "100" for part in walk(link.left)):
        values.append(link.true * 100)
    elif link.right.op == "percent" and link.left.op == "mul" and any(part.text == "100" for part in link.left.args):
        values.append(link.true / 100)  # 6/46 × 100 = 13%
    left, right = link.written
    if not left.holds & UNIT and any(part.text == "°" for part in walk(right)):
        values.append(approximately(evaluate(div(left, Node("unit", (), "°")))))
    if any(_is_rounded(book, link, value) for value in values) or _carries_rounding(book, link):
        book.rounded |= decimals(link.right)
        return VALID
    return None


def _is_rounded(book: Notebook, link: Link, true: fmpq) -> bool:
    if link.sign == "≈":
        close = approximately(evaluate(link.right))
        slack = abs(true) / (20 if is_single(link.right) else 2)  # An estimate rounds each of its numbers.
        if abs(close - true) <= max(slack, fmpq(1, 1000)) or close == to_figures(true, 1):
            return True
    in_percent = link.right.op == "percent"
    number, true = (link.right.args[0], true * 100) if in_percent else (link.right, true)
    shown = rational(number)
    if book.task.accuracy and shown == book.task.accuracy.applied(true):
        return True
    digits = places(unsigned(number))
    if not shown or not (digits or in_percent or link.sign == "≈"):
        return False
    ends = decimal_places(true)
    if ends is not None and (ends <= digits or (ends <= 2 and book.formal and book.task.goal is Goal.VALUE)):
        return False
    return is_rounding(number, true, cut_off=ends is None or ends > 3)


def _carries_rounding(book: Notebook, link: Link) -> bool:
    """Whether it is right but for numbers in it that stand for longer ones."""
    left, right = link.left, link.right
    if uses_school_pi(left, right):
        return True
    before, after = decimals(left), decimals(right)
    loose = {d for d in before | after if d in book.rounded or d.text in _USUAL_ROUNDINGS or "…" in d.text}
    if bool(loose) if is_single(right) else is_inexact(left):
        loose |= after - before
    if before and _is_the_key(book, right):  # The calculator kept the digits that the page leaves out.
        given = set(map(without_units, book.task.numbers))
        loose |= {d for d in before - given if places(d) > 1 and figures(d) > 1}
    if is_inexact(right):
        loose |= before - after
    return bool(loose) and could_be_zero(minus(left, right), loose, {})


def _is_the_key(book: Notebook, number: Node) -> bool:
    """Whether it is the teacher's key, or rounds to it."""
    key = without_units(book.task.keys[0]) if book.task.keys else None
    if key is None or not key.op == number.op == "num":
        return False
    return key == number or (places(key) > 0 and is_rounding(key, evaluate(number), cut_off=False))


def _running_equals(book: Notebook, link: Link) -> Finding | None:
    """`12 + 8 = 20 ÷ 4 = 5`"""
    if link.written[1].op == "paren":
        return None
    if not book.formal and link.left.op == "num" and link.right.op in ("mul", "add") and link.left in link.right.args:
        return VALID  # ... = 36 = 2 × 36
    # In 1/2 + 1/2 = 1/4, the 1 on top is not the last result carried on.
    whole_fraction = link.last and any(part.text == "/" for part in walk(link.left))
    rewritten = link.left.op == "add" and rational(link.left.args[0]) == link.true
    for start in _beginnings(link.right, whole_fraction):
        rounded = bool(decimals(start)) and is_rounding(start, link.true, cut_off=False)
        if rounded or (rational(start) == link.true and not rewritten):
            return VALID
    return None


def _beginnings(node: Node, whole_fraction: bool) -> Iterator[Node]:
    while node.op == "add" or node.text in ("×", "÷", "of") or (node.text == "/" and not whole_fraction):
        node = node.args[0]
        yield node


def _scaled_fraction(book: Notebook, link: Link) -> Finding | None:
    """`1/2 × 3 = 3/6`, where the top and the bottom are each multiplied. Not where that is the question itself."""
    left, right = link.left, link.right
    if left.text not in ("×", "÷") or not left.args[0].text == right.text == "/" or (book.main and not book.detour):
        return None
    fraction, factor = left.args
    pairs = zip(fraction.args, right.args, strict=True)
    return VALID if all(equal(left.with_args((old, factor)), new) for old, new in pairs) else None


def _index_on_the_line(_: Notebook, link: Link) -> Finding | None:
    """`3√27 = 3`, for a cube root."""
    left, right = (rebuilt(side, CALLS, _as_root) for side in (link.left, link.right))
    is_right = (left, right) != (link.left, link.right) and equal(left, right)
    return unchecked("It is right if the number before the root sign is its index.", doubt=True) if is_right else None


def _as_root(node: Node) -> Node:
    is_index = node.op == "mul" and not node.text and node.args[0].text in ("3", "4", "5")
    return call("root", *node.args[1].args, node.args[0]) if is_index and node.args[1].text == "sqrt" else node


def _said_backwards(book: Notebook, link: Link) -> Finding | None:
    """As in "4 divided by 36 is 9", where the calculation was done the right way round."""
    left = link.left
    if not _in_a_sentence(book, link) or not is_single(link.right) or len(left.args) != 2 or left.args[0].op != "num":
        return None
    first, second = left.args
    if left.text == "÷" and second.op == "num":
        backwards = rational(div(second, first))
    elif second.op == "sub" and second.args[0].op == "num" and link.true < 0:
        backwards = -link.true
    else:
        return None
    reason = "It is right with its two numbers the other way round."
    return unchecked(reason, doubt=True) if backwards == link.shown else None


def _loose_percent(book: Notebook, link: Link) -> Finding | None:
    """`0.3 × 100 = 30%`, `100% - 20% = 80` and, as a calculator has it, `80 + 10% = 88`."""
    left = link.left
    if book.task.percentage and link.right.op == "num" and left.text == "/" and link.true * 100 == link.shown:
        return VALID  # 1/8 = 12.5, where a percentage is asked for
    if link.shown is None or is_single(left):
        return None
    if _has(link.right, "percent"):
        return VALID if link.true == link.shown * 100 and (left.text != "/" or link.true > 1) else None
    if _has(left, "percent") and link.true * 100 == link.shown:
        return VALID if left.op == "add" or any(part.text == "100" for part in walk(left)) else None
    if left.op == "add" and len(left.args) == 2 and unsigned(left.args[1]).op == "percent" != left.args[0].op:
        whole, part = map(rational, left.args)
        return VALID if whole is not None and part is not None and whole * (1 + part) == link.shown else None
    return None


def _shorthand(book: Notebook, link: Link) -> Finding | None:
    """`10% = 8` and `1/4 = 5`, for that part of an amount."""
    if link.shown is None or not _is_a_part(link.left):
        return None
    if (link.true < 1 or link.left.op != "div") and any(
        link.true * amount == link.shown for amount in book.amounts if amount > 1
    ):
        return VALID
    converts_notation = link.right.op == "percent" or (link.left.op == "div" and link.shown < 1)
    if converts_notation or (book.formal and book.task.goal is Goal.VALUE and not book.erred):
        return None
    return unchecked("It may be shorthand for a part of an amount.", doubt=True)


def _is_a_part(node: Node) -> bool:
    """Whether it is only percentages, or one proper fraction."""
    if node.op == "add":
        return all(unsigned(term).op == "percent" for term in node.args)
    if node.text == "/" and all(map(is_single, node.args)):
        return 0 < (rational(node) or 0) <= 1
    return node.op == "percent"


def _pairing(book: Notebook, link: Link) -> Finding | None:
    """`3 boxes = 24 eggs`. Not where the question asks for that very number in another form, as in `0.5 = 5%`."""
    if not is_single(link.left) or _is_a_part(link.left) or link.converts:
        return None
    numbers = book.task.numbers
    if book.main is not None and link.true in (rational(book.main), *map(rational, numbers[:1])):
        if len(numbers) == 1 or link.right.op == "percent":
            return None
    if is_single(link.right) or link.labelled or not link.cues.alone:
        return unchecked("It pairs two amounts, and is not a calculation.", doubt=True)
    return None


def _changed_unit(book: Notebook, link: Link) -> Finding | None:
    """`4 × 50 cents = $2`, and `4 × 50 = 2` in a story that has both cents and dollars."""
    before, after = ({part.text for part in walk(side) if part.op == "unit"} for side in link.written)
    units = before | after
    if not link.shown or not link.true or link.converts:
        return None
    if not (link.labelled or before != after or len(units) > 1 or _story_has_two_units(book)):
        return None
    factors = _CONVERSIONS if link.labelled or len(units) > 1 else _CONVERSIONS[:3]
    terms_differ = len(before) > 1 or (bool(before) and len(units) > 1 and link.left.op == "add")
    scaled = link.true / link.shown in factors or link.shown / link.true in factors
    if terms_differ or scaled or _splits_into_units(link) or _has_one_small_term(link):
        return unchecked("It is right if the unit changes.", doubt=True)
    return None


def _has_one_small_term(link: Link) -> bool:
    """`15 - 3p = 14.97`"""
    left = link.written[0]
    small = [rational(without_units(term)) for term in left.args if left.op == "add" and term.holds & UNIT]
    return any(part and link.true - part + part / size == link.shown for part in small for size in _CONVERSIONS[:2])


def _splits_into_units(link: Link) -> bool:
    """`8.05 = 8 kg 50 g`"""
    return any(rational(number) == link.true for number in compound_numbers(link.written[1]))


def _story_has_two_units(book: Notebook) -> bool:
    """Whether it measures one kind of thing in two ways. In a story, "85p" is money and not algebra."""
    if book.formal:
        return False
    parts = [part for tree in (*book.task.pieces, *book.task.keys) for part in walk(tree)]
    units = {part.text for part in parts if part.op in ("unit", "sym") and part.text in UNITS}
    return len({tuple(UNITS[unit].powers.items()) for unit in units}) < len(units)


def _clock_time(book: Notebook, link: Link) -> Finding | None:
    """`10.40 + 35 = 11.15`, and `11.15 - 10.40 = 35`."""
    if book.formal or link.left.op != "add" or not any(map(clock_minutes, map(unsigned, link.left.args))):
        return None
    sides = [unsigned(term) for term in (*link.left.args, link.right)]
    if any(rational(side) is None for side in sides) or sum(clock_minutes(side) is not None for side in sides) < 2:
        return None
    *terms, result = (clock_minutes(side) or rational(side) or 0 for side in sides)
    total = sum(-value if term.op == "sub" else value for term, value in zip(link.left.args, terms, strict=True))
    on_the_clock = result in (total, total - 720) and has_clock_words(book.task)
    return unchecked("It is right if its numbers are times of day.", doubt=True) if on_the_clock else None


def _whole_number(book: Notebook, link: Link) -> Finding | None:
    """`25 ÷ 8 = 4` buses."""
    shown = link.shown
    if not _in_a_sentence(book, link) or shown is None or shown.q != 1 or unsigned(link.right).op != "num":
        return None
    divided = bare(link.left).op == "div" and abs(link.true - shown) < 1
    if divided or is_rounding(link.right, link.true, cut_off=False):
        return unchecked("It is rounded to a whole number.", doubt=True)
    return None


_HABITS: tuple[Callable[[Notebook, Link], Finding | None], ...] = (
    _rounding,
    _running_equals,
    _scaled_fraction,
    _index_on_the_line,
    _said_backwards,
    _loose_percent,
    _shorthand,
    _pairing,
    _changed_unit,
    _clock_time,
    _whole_number,
)
