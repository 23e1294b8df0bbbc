"""How well the values in an answer fit the right ones, allowing for rounding and for units left unsaid."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import chain
from typing import TypeVar

from flint import acb, fmpq

from whywrong.maths.comparing import difference, members
from whywrong.maths.equality import equal
from whywrong.maths.rounding import figures, is_rounding, places, uses_school_pi
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import IMAGINARY, PLUS_MINUS, STRUCTURE, UNIT, VARIABLE, Node, decimal_places, unsigned, walk
from whywrong.maths.units import CURRENCIES, compound_numbers, dimension, unit_of, without_units
from whywrong.maths.values import Value, approximately, evaluate, is_near_zero, precision, rational
from whywrong.questions import Task, written
from whywrong.questions.keys import number_in
from whywrong.steps.clocks import clock_minutes, has_clock_words

_Right = TypeVar("_Right")
_Given = TypeVar("_Given")


class Fit(IntEnum):
    NONE = 0
    UNROUNDED = 1
    """The exact value, where a rounded one was asked for."""
    ROUGH = 2
    """Rounded further than a marker would surely accept."""
    GOOD = 3


def exactly(key: Node, answer: Node) -> Fit:
    return Fit.GOOD if difference(key, answer) is None else Fit.NONE


def matched(fit: Callable[[_Right, _Given], Fit], rights: Sequence[_Right], givens: Sequence[_Given]) -> Fit:
    """The worst fit, when each right value takes its best answer and each answer its best right value.

    Each looks first at the one in its own place, so two lists in the same order take one pass.
    """
    worst = Fit.GOOD if rights or givens else Fit.NONE
    for best in chain(_best_fits(fit, rights, givens), _best_fits(lambda b, a: fit(a, b), givens, rights)):
        if not (worst := min(worst, best)):
            break
    return worst


def _best_fits(fit: Callable[[_Right, _Given], Fit], these: Sequence[_Right], those: Sequence[_Given]) -> Iterator[Fit]:
    for place, one in enumerate(these):
        best = Fit.NONE
        for step in range(len(those)):
            if (best := max(best, fit(one, those[(place + step) % len(those)]))) is Fit.GOOD:
                break
        yield best


def values_fit(task: Task, key: Node, answer: Node, derived: bool) -> Fit:
    """`derived` says that the key is our own, and so is exact."""
    if not (key.holds | answer.holds) & (STRUCTURE | PLUS_MINUS) and not key.symbols and not answer.symbols:
        return _scalar_fit(task, key, answer, derived)
    if "ratio" in (key.op, answer.op) and has_clock_words(task):
        if clock_minutes(key) is not None and clock_minutes(key) == clock_minutes(answer):
            return Fit.GOOD
        if key.op == answer.op:
            key, answer = Node("tuple", key.args), Node("tuple", answer.args)
    if task.in_order and key.op == "list" and answer.op in ("list", "and"):
        key, answer = Node("tuple", key.args), Node("tuple", tuple(members(answer)))
    if exactly(key, answer) or is_statement(key) or is_statement(answer):
        return exactly(key, answer)
    one_unit = len({part.text for part in walk(key) if part.op == "unit"}) < 2
    if one_unit and (key.holds ^ answer.holds) & UNIT:
        key, answer = without_units(key), without_units(answer)
        if exactly(key, answer):
            return Fit.GOOD
    ordered = key.op == "tuple" or (answer.op == "ratio" and key.op == "list")
    keys, answers = (_parts(side, ordered) for side in (key, answer))
    if not 1 < len(keys) == len(answers) or any(part.holds & (VARIABLE | STRUCTURE) for part in (*keys, *answers)):
        return Fit.NONE
    if ordered:
        return min(_scalar_fit(task, a, b, derived) for a, b in zip(keys, answers, strict=True))
    keys, answers = (sorted(parts, key=lambda part: rational(part) or 0) for parts in (keys, answers))
    return matched(lambda a, b: _scalar_fit(task, a, b, derived), keys, answers)


def _parts(node: Node, ordered: bool) -> Sequence[Node]:
    return node.args if ordered and node.op in ("tuple", "ratio", "list") else members(node)


def _scalar_fit(task: Task, key: Node, answer: Node, derived: bool) -> Fit:
    if "∞" in (unsigned(key).text, unsigned(answer).text) or (key.holds | answer.holds) & IMAGINARY:
        return exactly(key, answer)
    if (key.holds | answer.holds) & UNIT:
        if key.holds & answer.holds & UNIT and dimension(key) != dimension(answer):
            return Fit.NONE
        if not dimension(key) and not dimension(answer) and equal(key, answer):
            return Fit.GOOD  # 30° for π/6
        key, answer = _in_one_unit(task, key, answer)
    any_pi_will_do = not task.exact and not task.accuracy
    if any_pi_will_do and (_is_with_school_pi(key, answer) or (not derived and _is_with_school_pi(answer, key))):
        return Fit.GOOD
    true = evaluate(key)
    in_percent = unsigned(answer).op == "percent"
    digits = _without_percent(answer) if in_percent else answer
    fit = number_fit(task, true * 100 if in_percent else true, digits)
    if fit is Fit.GOOD and not task.accuracy and unsigned(digits).op != "num":
        return exactly(key, answer)  # Two irrational values are told apart only at the precision that they call for.
    if not fit and task.percentage and in_percent != (derived or unsigned(key).op == "percent"):
        # The question says "percentage", so the sign can go without saying on one side.
        fit = number_fit(task, true if in_percent else true * 100, digits)
    elif not fit and in_percent and not derived and number_fit(task, true, digits) is Fit.GOOD:
        fit = Fit.GOOD if any(node.op == "percent" for node in task.numbers) else Fit.ROUGH
    key_is_rounded = not derived and not task.accuracy and places(unsigned(key)) > 1
    return Fit.ROUGH if not fit and key_is_rounded and is_rounding(key, evaluate(answer), cut_off=False) else fit


def _is_with_school_pi(exact: Node, plain: Node) -> bool:
    """282.6 for 90π. A short decimal, such as 3.1 for π, is only a rough value."""
    return plain.op == "num" and figures(plain) > 2 and uses_school_pi(exact, plain)


def _in_one_unit(task: Task, key: Node, answer: Node) -> tuple[Node, Node]:
    """Both as bare numbers: of the answer's unit or, where it has none, of the key's."""
    if not dimension(key) and (numbers := compound_numbers(answer)):
        return key, next((number for number in numbers if equal(key, number)), numbers[0])
    if not dimension(key):
        return without_units(key), without_units(answer)
    if answer.holds & UNIT and not unit_of(answer):  # 2 h 30 min
        return key, answer
    unit = unit_of(answer) or unit_of(written(task, key))
    return number_in(key, unit) if unit else without_units(key), without_units(answer)


def _without_percent(node: Node) -> Node:
    return node.args[0] if node.op == "percent" else node.with_args([_without_percent(node.args[0])])


def number_fit(task: Task, true: Value, answer: Node) -> Fit:
    shown = rational(answer)
    if shown is not None and type(true) is fmpq:
        same = shown == true
    else:
        with precision():
            value = evaluate(answer, imaginary=type(true) is acb or bool(answer.holds & IMAGINARY))
            same = is_near_zero(acb(true) - acb(value))
    if task.accuracy and type(true) is not acb:
        if shown == task.accuracy.applied(approximately(true)):
            return Fit.GOOD
        return Fit.UNROUNDED if same else Fit.NONE
    if same:
        return Fit.GOOD
    return Fit.NONE if task.exact or type(true) is acb else _unasked_rounding(task, true, answer)


def _unasked_rounding(task: Task, true: Value, answer: Node) -> Fit:
    """A long value may be given to three figures, or two places, though the question does not say so."""
    number = unsigned(answer)
    ends = decimal_places(true) if type(true) is fmpq else None
    money = places(number) == 2 and any(part.op == "qty" and part.args[1].text in CURRENCIES for part in task.numbers)
    short = ends is not None and ends <= 4 and not money
    if short or not places(number) or not is_rounding(answer, true):
        return Fit.NONE
    enough = figures(number) > 2 or (places(number) > 1 and figures(number) > 1)
    return Fit.GOOD if enough and (is_rounding(answer, true, cut_off=False) or "…" in number.text) else Fit.ROUGH
