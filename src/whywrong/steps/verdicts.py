"""The verdict on a final answer: its value against the key, then its form against the question."""

from dataclasses import dataclass
from enum import IntEnum

from flint import acb, fmpq

from whywrong.maths.choices import Choice
from whywrong.maths.comparing import arbitrary_constant, difference, members, stated_values, worked
from whywrong.maths.equality import equal
from whywrong.maths.forms import Form, Shape, has_form
from whywrong.maths.limits import MathsError, Undefined
from whywrong.maths.roots import is_periodic
from whywrong.maths.rounding import figures, is_rounding, places
from whywrong.maths.solutions import overlap, solutions
from whywrong.maths.statements import as_statement, cases, given_values, is_statement, relations, subject
from whywrong.maths.tree import (
    CALCULUS,
    IMAGINARY,
    OPAQUE,
    STRUCTURE,
    UNIT,
    Node,
    bare,
    decimal_places,
    factors,
    joined,
    relation,
    substitute,
    sym,
    unsigned,
    walk,
)
from whywrong.maths.units import dimension, unit_of, without_units
from whywrong.maths.values import Point, Value, approximately, evaluate, is_near_zero, precision, rational
from whywrong.maths.writing import to_text
from whywrong.questions import Goal, Task, written
from whywrong.questions.keys import number_in
from whywrong.records import Verdict
from whywrong.steps.equations import takes_positive_root


@dataclass(frozen=True, slots=True)
class Ruling:
    verdict: Verdict
    reason: str | None = None
    right_value: bool = False
    """Whether an incorrect answer is only unfinished or in the wrong form."""


CORRECT = Ruling(Verdict.CORRECT)
_CLOCK_WORDS = frozenset({"time", "clock", "am", "pm", "minutes", "arrive", "arrives", "when"})


class _Fit(IntEnum):
    NONE = 0
    UNROUNDED = 1
    """The exact value, where a rounded one was asked for."""
    ROUGH = 2
    """Rounded further than a marker would surely accept."""
    GOOD = 3


def rule_on(task: Task, answer: Node) -> Ruling:
    """Raises MathsError where the answer can't be compared with the key."""
    if answer in task.keys:
        return CORRECT
    ours = task.expected if task.expected is not None and (not task.keys or task.agrees) else None
    keys = [ours, *task.also] if ours is not None else list(task.keys)
    if not keys:
        return Ruling(Verdict.UNSURE, "There is no key, and the question is not a calculation that we can work out.")
    rulings = []
    for key in keys:
        rulings.append(_against(task, key, answer, derived=key is ours))
        if rulings[-1] is CORRECT:
            return CORRECT
    if ours is None and task.understood and task.expected is not None:
        if _against(task, task.expected, answer, derived=True) is CORRECT:
            return Ruling(
                Verdict.UNSURE, f"It differs from the key, {task.key}, but is what we make the answer: check the key."
            )
    return rulings[0]


def _against(task: Task, key: Node, answer: Node, derived: bool) -> Ruling:
    answer = bare(answer)
    key = worked(key)
    solving = task.goal is Goal.SOLVE if derived else is_statement(key) and _lists_solutions(key)
    answer = _conclusion(task, answer, keep_name=solving or is_statement(key))
    if answer.holds & OPAQUE:
        return Ruling(Verdict.UNREADABLE, "The final answer is partly in words or in notation that we don't know.")
    try:
        fit = (
            _solutions_fit(task, as_statement(without_units(key)), answer)
            if solving
            else _values_fit(task, key, answer, derived)
        )
    except Undefined as error:
        if not any(_is_undefined(value) for value in stated_values(answer)):
            raise
        return Ruling(Verdict.INCORRECT, f"The answer has no value: {error}.")
    if isinstance(fit, Ruling):
        return fit
    if fit is _Fit.NONE:
        right = task.key or to_text(written(task, key))
        return Ruling(Verdict.INCORRECT, f"The answer is {to_text(answer)}, but it should be {right}.")
    if fit is _Fit.UNROUNDED:
        return _unfinished("The value is right, but it is not rounded as asked.")
    if fit is _Fit.ROUGH:
        return Ruling(
            Verdict.UNSURE, "It is close to the key, but one of the two is rounded, and no accuracy was asked for."
        )
    return _form(task, key, answer, solving)


def _is_undefined(node: Node) -> bool:
    try:
        evaluate(node)
    except MathsError as error:
        return isinstance(error, Undefined)
    return False


def _unfinished(reason: str) -> Ruling:
    return Ruling(Verdict.INCORRECT, reason, right_value=True)


def _lists_solutions(key: Node) -> bool:
    statement = as_statement(without_units(key))
    return all(subject(rel) and len(rel.symbols) == 1 for rel in relations(statement)) or len(statement.symbols) == 1


def _conclusion(task: Task, answer: Node, keep_name: bool) -> Node:
    """`12` from `3 × 4 = 12` or `area = 12`, and `x = 4` from `x = 12/3 = 4`."""
    if answer.op in ("list", "or", "and"):
        return answer.with_args([_conclusion(task, bare(member), keep_name) for member in answer.args])
    if answer.op != "rel" or not set(answer.text.split()) <= {"=", "≈"}:
        return answer
    first, last = answer.args[0], answer.args[-1]
    if first.op in ("words", "apply") or (not first.symbols and not last.symbols):
        return last if not (keep_name and first.op == "apply") else relation(first, "=", last)
    if keep_name:
        return relation(first, "=", last)
    if last.op == "sym" and not first.symbols:
        return first
    restated = (
        (task.goal is Goal.VALUE and first.symbols <= task.letters)
        or first.symbols == last.symbols
        or len(answer.args) > 2
    )
    return last if first.op == "sym" or restated else answer


def _values_fit(task: Task, key: Node, answer: Node, derived: bool) -> _Fit:
    if (
        not (key.holds | answer.holds) & STRUCTURE
        and not key.symbols
        and not answer.symbols
        and len(members(answer)) == len(members(key)) == 1
    ):
        return _scalar_fit(task, key, answer, derived)
    if key.op == answer.op == "ratio" and not _CLOCK_WORDS.isdisjoint(task.words) and "ratio" not in task.words:
        key, answer = Node("tuple", key.args), Node("tuple", answer.args)
    if difference(key, answer) is None:
        return _Fit.GOOD
    if is_statement(key) or is_statement(answer):
        return _Fit.NONE
    if (
        (key.holds | answer.holds) & UNIT
        and not (key.holds & answer.holds & UNIT)
        and len({p.text for p in walk(key) if p.op == "unit"}) < 2
    ):
        key, answer = without_units(key), without_units(answer)
        if difference(key, answer) is None:
            return _Fit.GOOD
    ordered = key.op == "tuple" or (answer.op == "ratio" and key.op == "list")
    keys, answers = (
        list(side.args) if ordered and side.op in ("tuple", "ratio", "list") else members(side)
        for side in (key, answer)
    )
    if len(keys) != len(answers) or len(keys) < 2 or any(value.holds & ~UNIT for value in (*keys, *answers)):
        return _Fit.NONE
    if ordered:
        return min(_scalar_fit(task, a, b, derived) for a, b in zip(keys, answers, strict=True))
    return _matched([[_scalar_fit(task, a, b, derived) for b in answers] for a in keys])


def _matched(fits: list[list[_Fit]]) -> _Fit:
    """The worst fit, when each right value takes its best answer and each answer its best right value."""
    return min((max(line, default=_Fit.NONE) for line in (*fits, *zip(*fits, strict=True))), default=_Fit.NONE)


def _scalar_fit(task: Task, key: Node, answer: Node, derived: bool) -> _Fit:
    if "∞" in (unsigned(key).text, unsigned(answer).text) or (key.holds | answer.holds) & IMAGINARY:
        return _Fit.GOOD if difference(key, answer) is None else _Fit.NONE
    if key.holds & answer.holds & UNIT and dimension(key):
        if dimension(key) != dimension(answer):
            return _Fit.NONE
        if unit := unit_of(answer):
            key, answer = number_in(key, unit), without_units(answer)
    elif (key.holds | answer.holds) & UNIT:
        if not dimension(key) and not dimension(answer) and equal(key, answer):
            return _Fit.GOOD
        unit = unit_of(written(task, key)) if key.holds & UNIT and dimension(key) else None
        key, answer = number_in(key, unit) if unit else without_units(key), without_units(answer)
    true = rational(key)
    true = evaluate(key) if true is None else true
    in_percent = unsigned(answer).op == "percent"
    fit = _number_fit(task, true * 100, _without_percent(answer)) if in_percent else _number_fit(task, true, answer)
    if (
        fit is _Fit.GOOD
        and not task.accuracy
        and type(true) is not fmpq
        and unsigned(answer).op != "num"
        and not in_percent
    ):
        return _Fit.GOOD if difference(key, answer) is None else _Fit.NONE
    if fit is _Fit.NONE and task.percentage and in_percent != (derived or unsigned(key).op == "percent"):
        # The question says "percentage", so the sign can go without saying on one side.
        fit = _number_fit(task, true, _without_percent(answer)) if in_percent else _number_fit(task, true * 100, answer)
    if (
        fit is _Fit.NONE
        and not derived
        and not task.accuracy
        and places(unsigned(key)) > 1
        and unsigned(key).op == "num"
    ):
        return _Fit.ROUGH if is_rounding(key, evaluate(answer), cut_off=False) else _Fit.NONE
    return fit


def _without_percent(node: Node) -> Node:
    return node.args[0] if node.op == "percent" else node.with_args([_without_percent(node.args[0])])


def _number_fit(task: Task, true: Value, answer: Node) -> _Fit:
    shown = rational(answer)
    if shown is None or type(true) is not fmpq:
        with precision():
            same = shown is None and is_near_zero(
                acb(true) - acb(evaluate(answer, imaginary=type(true) is acb or bool(answer.holds & IMAGINARY)))
            )
    else:
        same = shown == true
    if type(true) is acb:
        return _Fit.GOOD if same else _Fit.NONE
    centre = approximately(true)
    if shown is not None and type(true) is not fmpq and abs(centre - shown) < fmpq(1, 2**100):
        same = True
    if task.accuracy:
        return _Fit.GOOD if shown == task.accuracy.applied(centre) else _Fit.UNROUNDED if same else _Fit.NONE
    number = unsigned(answer)
    if same or task.exact or number.op != "num" or not places(number):
        return _Fit.GOOD if same else _Fit.NONE
    ends = decimal_places(true) if type(true) is fmpq else None
    money = places(number) == 2 and any(part.op == "qty" and part.args[1].text in "£$€" for part in task.numbers)
    if (ends is not None and ends <= 4 and not money) or not is_rounding(answer, true):
        return _Fit.NONE
    well_rounded = is_rounding(answer, true, cut_off=False) or "…" in number.text
    return (
        _Fit.GOOD
        if well_rounded and (figures(number) > 2 or (places(number) > 1 and figures(number) > 1))
        else _Fit.ROUGH
    )


def _solutions_fit(task: Task, key: Node, answer: Node) -> _Fit | Ruling:
    names = task.unknowns or tuple(sorted(key.symbols))
    periodic = is_periodic(key)
    answer = worked(answer if periodic and Choice.DEGREES not in task.reading else without_units(answer))
    if not is_statement(answer):
        if answer.op in ("interval", "union") or (answer.op == "tuple" and len(names) == 1):
            return _Fit.GOOD if difference(key, answer) is None else _Fit.NONE
        answer = _named(names, answer)
    elif len(names) == 1 == len(answer.symbols) and _is_own_letter(task, names[0], *answer.symbols):
        answer = substitute(answer, dict.fromkeys(answer.symbols, sym(names[0])))
    statement = as_statement(answer)
    if not statement.symbols.issubset(key.symbols):
        return _Fit.NONE
    rels = relations(statement)
    solved = all(
        any(
            side.op == "sym" and side.text in names and side.text not in other.symbols
            for side, other in (rel.args, rel.args[::-1])
        )
        for rel in rels
        if rel.symbols
    )
    found = (
        solutions(key, bool(statement.holds & IMAGINARY))
        if all(subject(rel) and len(rel.symbols) == 1 for rel in rels)
        else None
    )
    if found and found.finite:
        if statement.op == "and" and all(part.op == "or" for part in statement.args):  # x = 2 or -1, y = 4 or 1
            return min(_listed_fit(task, found.shared, (subject(part) or "",), part) for part in statement.args)
        missing = sorted(set(names) - statement.symbols)
        if missing and _listed_fit(task, found.shared, tuple(statement.symbols), statement) is _Fit.GOOD:
            return _unfinished(f"It gives no value for {' or '.join(missing)}.")
        return _listed_fit(task, found.shared, names, statement)
    if found and periodic and len(key.symbols) == 1:
        return Ruling(Verdict.UNSURE, "The equation has endless solutions, and no range is given.")
    result = overlap(key, statement, names)
    if not result.same and not (solved and takes_positive_root(statement, result)):
        if not solved and not result.lost and len(key.symbols) > 1 and key.op == "and":
            return _unfinished("The equations are left unsolved.")
        return _Fit.NONE
    if (not solved or not rels[0].symbols) and (task.unknowns or task.goal is not Goal.SOLVE):
        return _unfinished(f"It is left unsolved: {' and '.join(names)} is not on its own.")
    return _Fit.GOOD


def _is_own_letter(task: Task, wanted: str, used: str) -> bool:
    """Whether the student merely chose another name for the unknown. The line x = 3 is not the line y = 3."""
    return used not in task.letters and (bool(task.unknowns) or {wanted, used} != {"x", "y"})


def _named(names: tuple[str, ...], values: Node) -> Node:
    """Bare values as the statement that the unknowns take them."""
    if len(names) == 1:
        return joined(
            "or",
            [relation(sym(names[0]), "=", value) for value in members(values)]
            or [relation(sym(names[0]), "≠", sym(names[0]))],
        )
    points = [
        point.args for point in (members(values) if values.op != "list" or values.args[0].op == "tuple" else [values])
    ]
    pairs = [[relation(sym(name), "=", value) for name, value in zip(names, point, strict=False)] for point in points]
    return joined("or", [joined("and", pair) for pair in pairs if pair] or [relation(sym(names[0]), "=", values)])


def _listed_fit(task: Task, points: list[Point], names: tuple[str, ...], statement: Node) -> _Fit:
    given = [{subject(rel) or "": given_values(rel)[0] for rel in case} for case in cases(statement)]
    return _matched([[_point_fit(task, names, point, values) for values in given] for point in points])


def _point_fit(task: Task, names: tuple[str, ...], point: Point, values: dict[str, Node]) -> _Fit:
    if not values.keys() >= set(names):
        return _Fit.NONE
    return min(_number_fit(task, point[name], value) for name, value in values.items())


def _form(task: Task, key: Node, answer: Node, solving: bool) -> Ruling:
    values = stated_values(answer)
    forms = list(task.forms)
    given = task.keys[0] if task.keys else None
    plain_key = given is not None and all(
        not v.symbols and has_form(v, Form(Shape.NUMBER)) for v in stated_values(given)
    )
    if (solving and not any(value.symbols for value in values)) or (plain_key and not forms):
        forms.append(Form(Shape.NUMBER))
    for form in forms:
        # A question that the teacher's own key does not meet was not asking for that form.
        binding = given is None or task.understood or all(has_form(value, form) for value in stated_values(given))
        exempt = form.shape is Shape.PERCENTAGE and unsigned(answer).op == "num" and not equal(key, answer)
        if binding and not exempt and not all(has_form(value, form) for value in values) and answer != given:
            return _unfinished(f"The value is right, but it is not {form}.")
    if (answer.holds & CALCULUS and key.holds & CALCULUS) or any(part.op == "deriv" for part in walk(answer)):
        return _unfinished("It is not worked out.")
    indefinite = key.op == "integral" and len(key.args) == 1
    if indefinite and not arbitrary_constant(answer) and (given is None or arbitrary_constant(given)):
        return _unfinished("The constant of integration is missing.")
    copied = answer in task.pieces and answer != given and answer.args and not solving
    if copied and not (task.understood and answer == written(task, key)) and not _is_finished(task, answer):
        return _unfinished("It only copies the question.")
    if given is not None and not task.understood and not task.forms and _is_factorised(given) and answer.op == "add":
        return Ruling(Verdict.UNSURE, "It equals the key, but the key is factorised and this is not.")
    return CORRECT


def _is_finished(task: Task, answer: Node) -> bool:
    """Whether the question's own expression is the answer: a quantity in a story, or nothing left to simplify."""
    if not task.understood:
        return has_form(answer, Form(Shape.NUMBER))
    polynomial = not any(part.op in ("call", "div") and part.symbols for part in walk(answer))
    return task.subject is not None and (
        task.subject != answer or (polynomial and task.asks_for(Shape.SIMPLEST) and bool(answer.symbols))
    )


def _is_factorised(node: Node) -> bool:
    return node.op in ("mul", "pow") and any(
        part.op == "add" and part.symbols for factor in factors(node) for part in walk(factor)
    )
