"""The verdict on a final answer: its value against the key, then its form against the question."""

from whywrong.maths.comparing import arbitrary_constant, stated_values, worked
from whywrong.maths.equality import equal
from whywrong.maths.forms import Form, Shape, has_form
from whywrong.maths.limits import MathsError, Undefined
from whywrong.maths.numerals import value_of
from whywrong.maths.rounding import decimals, is_rounding, places
from whywrong.maths.statements import as_statement, gives_values, is_equality, is_statement, subject
from whywrong.maths.tree import (
    CALCULUS,
    OPAQUE,
    STRUCTURE,
    Node,
    bare,
    decimal,
    factors,
    is_single,
    relation,
    unsigned,
    walk,
)
from whywrong.maths.units import without_units
from whywrong.maths.values import evaluate, rational
from whywrong.maths.writing import to_text
from whywrong.questions import Goal, Task, written
from whywrong.records import Verdict
from whywrong.steps.fits import Fit, values_fit
from whywrong.steps.rulings import CORRECT, Ruling, unfinished
from whywrong.steps.solved import solutions_fit

_NO_KEY = Ruling(Verdict.UNSURE, "There is no key, and the question is not a calculation that we can work out.")
_SHORT_OF_GOOD = {
    Fit.UNROUNDED: unfinished("The value is right, but it is not rounded as asked."),
    Fit.ROUGH: Ruling(Verdict.UNSURE, "It differs from the key only by rounding, or by a percent sign."),
}


def rule_on(task: Task, answer: Node) -> Ruling:
    """Raises MathsError where the answer can't be compared with the key."""
    if answer in task.keys or (
        answer == task.answer and all(map(is_single, stated_values(answer))) and answer not in task.pieces
    ):
        return CORRECT
    if task.expected is not None and (task.agrees or not task.keys):
        ruling = _best(task, (task.expected, *task.also), answer, derived=True)
        # The teacher's key may be rounded more roughly than we would accept, as with 3.14 for π.
        rough = ruling is _SHORT_OF_GOOD[Fit.ROUGH] and bool(task.keys)
        return CORRECT if rough and _best(task, task.keys, answer, derived=False) is CORRECT else ruling
    if not task.keys:
        return _NO_KEY
    ruling = _best(task, task.keys, answer, derived=False)
    if ruling is not CORRECT and task.understood and task.expected is not None:
        if _against(task, task.expected, answer, derived=True) is CORRECT:
            return Ruling(Verdict.UNSURE, f"It is what we make the answer, but the key is {task.key}: check the key.")
    return ruling


def _best(task: Task, keys: tuple[Node, ...], answer: Node, derived: bool) -> Ruling:
    usual = _against(task, keys[0], answer, derived)
    if usual is CORRECT or not any(_against(task, key, answer, derived) is CORRECT for key in keys[1:]):
        return usual
    return CORRECT


def _against(task: Task, key: Node, answer: Node, derived: bool) -> Ruling:
    key = worked(key)
    solving = task.goal is Goal.SOLVE if derived else is_statement(key) and _lists_solutions(key)
    answer = _conclusion(task, bare(answer), keep_name=solving or is_statement(key))
    if answer.holds & OPAQUE:
        return Ruling(Verdict.UNREADABLE, "The final answer is partly in words or in notation that we don't know.")
    try:
        if solving:
            fit = solutions_fit(task, as_statement(without_units(key)), answer)
        else:
            fit = values_fit(task, key, answer, derived)
    except Undefined as error:
        if not any(map(_is_undefined, stated_values(answer))):
            raise
        return Ruling(Verdict.INCORRECT, f"The answer has no value: {error}.")
    if isinstance(fit, Ruling):
        return fit
    if fit is Fit.NONE and not solving and _holds_the_key(task, key, answer, derived):
        return Ruling(Verdict.UNSURE, f"The right value is part of {to_text(answer)}, but is not given as the answer.")
    if fit is Fit.NONE and not derived and _is_ratio_as_fraction(key, answer):
        return Ruling(Verdict.UNSURE, "It has the numbers of the key, but one is a ratio and the other a fraction.")
    if fit is Fit.NONE:
        return Ruling(Verdict.INCORRECT, f"The answer is {to_text(answer)}, but {_instead(task, key)}.")
    return _SHORT_OF_GOOD.get(fit) or _wrong_form(task, key, answer, solving) or _not_done(task, key, answer) or CORRECT


def _instead(task: Task, key: Node) -> str:
    """What the answer should be or, where we can check one but not write one, what it fails to do."""
    right = task.answer or written(task, key)
    if right.op == "integral" and len(right.args) == 1:
        return f"its derivative is not {to_text(right.args[0])}"
    if task.unknowns and not task.keys and right == task.expected and subject(right) not in task.unknowns:
        return f"that is not equivalent to {to_text(right)}"
    return f"it should be {to_text(right)}"


def _holds_the_key(task: Task, key: Node, answer: Node, derived: bool) -> bool:
    """Whether a plain value was wanted, and is one part of an answer of another kind, such as `4x = 32` or `9 r 2`."""
    two_amounts = answer.op in ("and", "list") and len(answer.args) == 2 and not derived
    if not (answer.op in ("rel", "rem") or two_amounts) or key.symbols or key.holds & STRUCTURE:
        return False
    if answer.op == "rem" and bare(key).op == "div":
        return False
    return any(values_fit(task, key, part, derived) is Fit.GOOD for part in answer.args if not part.symbols)


def _is_ratio_as_fraction(key: Node, answer: Node) -> bool:
    """`1/500` for `1 : 500`, which is right for a scale and a mistake for a share."""
    return {key.op, answer.op} == {"ratio", "div"} and key.args == answer.args


def _is_undefined(node: Node) -> bool:
    try:
        evaluate(node)
    except MathsError as error:
        return isinstance(error, Undefined)
    return False


def _lists_solutions(key: Node) -> bool:
    statement = as_statement(without_units(key))
    return len(statement.symbols) == 1 or gives_values(statement)


def _conclusion(task: Task, answer: Node, keep_name: bool) -> Node:
    """`12` from `3 × 4 = 12` or `area = 12`, and `x = 4` from `x = 12/3 = 4`. `2x = 10` stays as it is."""
    if answer.op in ("list", "or", "and"):
        return answer.with_args([_conclusion(task, bare(member), keep_name) for member in answer.args])
    if not is_equality(answer):
        return _in_thousands(task, answer)
    first, last = answer.args[0], answer.args[-1]
    if not keep_name and (thousands := _in_thousands(task, last)) is not last:
        return thousands
    if first.op == "words" or not (first.symbols or last.symbols or (keep_name and first.op == "apply")):
        return last
    if not keep_name and _ends_in_a_label(answer):
        return last.args[0]
    if keep_name and first.op == "mul" and first.args[0].text == "1" and first.args[1].op == "sym":
        first = first.args[1]  # 1x = 8
    if keep_name:
        return relation(first, "=", last)
    if last.op == "sym" and not first.symbols:
        return first
    from_the_question = task.goal is Goal.VALUE and first.symbols <= task.letters
    leads_up = from_the_question or first.symbols == last.symbols or len(answer.args) > 2
    return last if first.op in ("sym", "apply") or leads_up or _is_a_name(task, first) else answer


def _in_thousands(task: Task, node: Node) -> Node:
    """`270k`, where k is not a letter of the question."""
    is_short = node.op == "mul" and node.args[0].op == "num" and node.args[1].text == "k" and "k" not in task.letters
    return decimal(value_of(node.args[0].text) * 1000) if is_short else node


def _is_a_name(task: Task, node: Node) -> bool:
    """`a : b`; or `sd`, `|z|` or `6 ppl`, in letters that are not the question's."""
    if node.op == "ratio":
        return all(part.op == "sym" for part in node.args)
    parts = [part for part in walk(node) if part.op not in ("sym", "const") and (part.op, part.text) != ("mul", "")]
    counted = len(parts) == 1 and parts[0] in task.numbers and node.size > 5
    return (counted or all(part.text == "abs" for part in parts)) and node.symbols.isdisjoint(task.letters)


def _ends_in_a_label(chain: Node) -> bool:
    """`12 × 5 = 60t`, where the number is the result and so the letter can only be its unit."""
    calculation, last = chain.args[-2:]
    if calculation.symbols or is_single(calculation) or last.op != "mul" or bare(last.args[1]).op != "sym":
        return False
    value = rational(calculation)
    return value is not None and is_rounding(last.args[0], value, cut_off=False)


def _all_have(node: Node, form: Form) -> bool:
    return all(has_form(value, form) for value in stated_values(node))


def _wrong_form(task: Task, key: Node, answer: Node, solving: bool) -> Ruling | None:
    given = task.keys[0] if task.keys else None
    forms = list(task.forms)
    numeric = not any(value.symbols for value in stated_values(answer))
    if answer.op == "ratio" and key.op in ("list", "tuple"):  # Shares, written as the ratio was.
        answer = Node("list", answer.args)
    if numeric and (solving or (given is not None and not forms)):
        forms.append(Form(Shape.NUMBER))
    for form in forms:
        # A question that the teacher's own key does not meet was not asking for that form.
        binding = given is None or task.understood or _all_have(given, form)
        sign_unsaid = form.shape is Shape.PERCENTAGE and unsigned(answer).op == "num" and not equal(key, answer)
        if binding and not sign_unsaid and answer != given and not _all_have(answer, form):
            return unfinished(f"The value is right, but it is not {form}.")
    if task.asks_for(Shape.SIMPLEST) and not solving and _is_only_its_decimal(task, key, answer):
        return unfinished("It is a decimal, and the question asks for the simplest exact form.")
    if given is not None and not task.understood and not task.forms and _is_factorised(given) and answer.op == "add":
        return Ruling(Verdict.UNSURE, "It equals the key, but the key is factorised and this is not.")
    return None


def _is_only_its_decimal(task: Task, key: Node, answer: Node) -> bool:
    """0.667 for "Simplify 24/36". A calculation that comes to 2.5 may be simplified to that, but a fraction may not."""
    if task.accuracy or not places(unsigned(answer)) or any(map(decimals, (*task.pieces, *task.keys))):
        return False
    is_a_fraction = task.expected is not None and task.expected.text == "/" and all(map(is_single, task.expected.args))
    return is_a_fraction or not equal(key, answer)


def _is_factorised(node: Node) -> bool:
    sums = (part for factor in factors(node) for part in walk(factor) if part.op == "add" and part.symbols)
    return node.op in ("mul", "pow") and any(sums)


def _not_done(task: Task, key: Node, answer: Node) -> Ruling | None:
    """The ruling on an answer that has the right value and has not done what was asked."""
    given = task.keys[0] if task.keys else None
    if answer.holds & CALCULUS and (key.holds & CALCULUS or any(part.op == "deriv" for part in walk(answer))):
        return unfinished("It is not worked out.")
    indefinite = key.op == "integral" and len(key.args) == 1
    if indefinite and not arbitrary_constant(answer) and (given is None or arbitrary_constant(given)):
        return unfinished("The constant of integration is missing.")
    copied = (
        bool(answer.args) and answer in task.pieces and answer not in (given, task.answer) and not is_statement(answer)
    )
    return unfinished("It only copies the question.") if copied and not _may_stand(task, answer) else None


def _may_stand(task: Task, copy: Node) -> bool:
    """Whether a piece of the question is itself the answer: an amount in a story, or already in its simplest form."""
    if not task.understood:
        return has_form(copy, Form(Shape.NUMBER))
    polynomial = bool(copy.symbols) and not any(part.op in ("call", "div") and part.symbols for part in walk(copy))
    return task.subject != copy or (polynomial and task.asks_for(Shape.SIMPLEST))
