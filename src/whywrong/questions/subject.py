"""What a question is about: the expression to work out, or the statement to solve."""

from dataclasses import replace

from flint import fmpq

from whywrong.maths.choices import Choice
from whywrong.maths.comparing import worked
from whywrong.maths.forms import Form, Shape
from whywrong.maths.limits import MathsError
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import as_statement, is_statement, relations
from whywrong.maths.tree import (
    CALLS,
    UNKNOWN_FUNCTION,
    ZERO,
    Node,
    bare,
    call,
    decimal,
    div,
    joined,
    number,
    relation,
    sym,
    walk,
)
from whywrong.maths.units import dimension, unit_of, without_units
from whywrong.maths.values import rational
from whywrong.maths.vocabulary import BOX
from whywrong.questions.functions import function_asked_for
from whywrong.questions.identities import gap_in_identity, is_identity
from whywrong.questions.instructions import Instructions
from whywrong.questions.keys import written
from whywrong.questions.names import Names, defined_name, is_derivative
from whywrong.questions.phrases import grammar
from whywrong.questions.quantities import defined, is_quantity
from whywrong.questions.tasks import Accuracy, Goal, Task

_REARRANGED = (Shape.FACTORISED, Shape.COMPLETED_SQUARE, Shape.PRIME_FACTORS)
_NOTATIONS = (Shape.PERCENTAGE, Shape.DECIMAL, Shape.FRACTION, Shape.MIXED, Shape.STANDARD)
_WRAPPED = (*_NOTATIONS, *_REARRANGED, Shape.RATIONALISED)
"""The forms that have misconceptions of their own, and so are part of the subject: `asDecimal(3/4)`."""


def with_subject(task: Task, maths: list[Node], instructions: Instructions) -> Task | None:
    """The task, where these pieces of maths make one. They are at most one expression, and any statements."""
    try:
        return _with_subject(task, [member for node in maths for member in _separated(node)], instructions)
    except MathsError:
        return None


def _with_subject(task: Task, parts: list[Node], instructions: Instructions) -> Task | None:
    statements = [part for part in parts if is_statement(part)]
    expressions = [part for part in parts if not is_statement(part)]
    only_letters = all(part.op == "sym" and not is_derivative(part.text) for part in expressions)
    wanted = instructions.unknowns or tuple(part.text for part in expressions)
    if len(statements) == 1 and only_letters:
        asked = None if expressions or instructions.solve else _left_to_finish(statements[0], task)
        if asked := asked or gap_in_identity(statements[0], wanted, task.text):
            return _to_evaluate(task, asked, [], instructions)
        if is_identity(task.text) and len(statements[0].symbols) > 1:
            return None
    if statements and only_letters:
        return _to_find(task, statements, wanted, instructions)
    if len(expressions) != 1:
        return None
    (expression,) = expressions
    if is_quantity(expression) and is_statement(meaning := defined(expression)):
        # "The equation of the line" has no unknowns: any equation with the same solutions will do.
        task = replace(task, goal=Goal.SOLVE, subject=expression, expected=meaning)
        return None if statements else replace(task, letters=task.letters | meaning.symbols)
    if instructions.solve and not statements:
        if "roots" in task.words or "zeros" in task.words:
            return _to_solve(task, [relation(expression, "=", ZERO)], instructions.unknowns)
        if defined(expression).symbols:
            return None
    return _to_evaluate(task, expression, statements, instructions)


def _separated(node: Node) -> list[Node]:
    """`2x + 1, x = 3` as two things; a plain list stays whole."""
    if node.op in ("list", "and") and (any(map(is_statement, node.args)) or all(arg.op == "sym" for arg in node.args)):
        return [part for member in node.args for part in _separated(member)]
    return [node]


def _left_to_finish(statement: Node, task: Task) -> Node | None:
    """The expression in `3 + 4 = □`, `2 km = □ m` or "Factorise y = x² - 1"."""
    if statement.op != "rel" or set(statement.text.split()) != {"="}:
        return None
    first, last = statement.args[0], statement.args[-1]
    if BOX not in first.symbols:
        if last.text == BOX:
            return first
        if last.op in ("qty", "percent") and last.args[0].text == BOX:
            return call("convert", first, last.args[1]) if last.op == "qty" else call("asPercentage", first)
    rewritten = any(form.shape in (*_REARRANGED, Shape.EXPANDED, Shape.SIMPLEST) for form in task.forms)
    return last if rewritten and defined_name(statement) else None


def _to_find(task: Task, statements: list[Node], wanted: tuple[str, ...], instructions: Instructions) -> Task | None:
    """Letters whose values follow from the statements: by substituting, by solving, or by one and then the other."""
    if len(wanted) != 1:
        return _to_solve(task, statements, wanted)
    letter = sym(wanted[0])
    names = Names().including(statements)
    if len(names.meanings) == len(statements) and not names.meaning(letter).symbols:
        return _to_evaluate(task, letter, statements, instructions)
    values = [part for part in statements if (name := defined_name(part)) and part.symbols == {name.text}]
    others = [part for part in statements if part not in values]
    if values and len(others) == 1 and letter.text not in (known := Names().including(values)):
        equation = call("withValues", others[0], Node("list", tuple(values)))
        return _to_solve(replace(task, names=known), [equation], wanted)
    solving = _to_solve(task, statements, wanted)
    if solving and solving.subject and len(solving.subject.symbols) == len(statements) > 1:
        return replace(solving, subject=call("oneUnknown", solving.subject, letter))
    return solving


def _to_solve(task: Task, statements: list[Node], wanted: tuple[str, ...]) -> Task | None:
    subject = joined("and", statements)
    plain = [without_units(part) if Choice.DEGREES in task.reading else part for part in statements]
    statement = joined("and", [as_statement(worked(defined(part))) for part in plain])
    names = statement.symbols
    equations = sum(rel.text == "=" for rel in relations(statement))
    unknowns = wanted or (tuple(sorted(names)) if len(names) <= max(equations, 1) else ())
    if not unknowns or not names.issuperset(unknowns) or _has_unknown_function(statement):
        return None
    # "Solve by factorising" names a method, not the form of the answer.
    forms = tuple(form for form in task.forms if form.shape not in (*_REARRANGED, Shape.EXPANDED, Shape.NUMBER))
    return replace(task, goal=Goal.SOLVE, subject=subject, expected=statement, unknowns=unknowns, forms=forms)


def _has_unknown_function(node: Node) -> bool:
    return bool(node.holds & UNKNOWN_FUNCTION) or any(map(is_derivative, node.symbols))


def _to_evaluate(task: Task, subject: Node, statements: list[Node], instructions: Instructions) -> Task | None:
    definitions = statements if all(map(defined_name, statements)) else _only_solution(statements)
    names = Names().including(definitions)
    if statements:
        if names.meaning(subject) == subject:
            return None
        subject = _with_definitions(subject, definitions)
    elif not (task.forms or instructions.rounding) and _is_just_numbers(subject):
        return None
    forms = [*task.forms, *_implied_forms(subject)]
    subject = _wrapped(subject, task)
    expected = defined(subject)
    if _has_unknown_function(expected):
        return None
    if not expected.symbols and not any(f.shape in (*_WRAPPED, Shape.SINGLE_POWER, Shape.SIMPLEST) for f in forms):
        forms.append(Form(Shape.NUMBER))
    asked, also = tuple(dict.fromkeys(forms)), _as_point(subject, expected)
    task = replace(task, goal=Goal.VALUE, subject=subject, expected=expected, also=also, names=names, forms=asked)
    return _rounded(task, subject, instructions)


def _is_just_numbers(subject: Node) -> bool:
    """With nothing to do to them, what is asked must lie in words that we took for filler: "What goes into 20?"."""
    return all(part.op in ("num", "neg", "list", "and") for part in walk(subject))


def _rounded(task: Task, subject: Node, instructions: Instructions) -> Task | None:
    """The task with its subject inside any rounding. "To the nearest 10 cm" is put into the answer's own unit."""
    if instructions.rounding is None:
        return task
    task, step = replace(task, accuracy=instructions.accuracy), instructions.rounding.args[1]
    unit = unit_of(written(task, task.expected)) if instructions.step and task.expected else None
    if instructions.step and unit and dimension(unit):
        size = rational(div(instructions.step, unit)) if dimension(unit) == dimension(instructions.step) else None
        if size is None:
            return None
        task, step = replace(task, accuracy=Accuracy(size)), decimal(size)
    return replace(task, subject=instructions.rounding.with_args((subject, step)))


def _only_solution(statements: list[Node]) -> list[Node]:
    """The value of each letter, where the statements fix them all."""
    found = solutions(joined("and", [as_statement(statement) for statement in statements]))
    if not found.finite or len(found.shared) != 1 or any(type(v) is not fmpq for v in found.shared[0].values()):
        return []
    return [relation(sym(name), "=", number(value)) for name, value in found.shared[0].items()]


def _with_definitions(subject: Node, definitions: list[Node]) -> Node:
    """Formulas are put in at once. Values are left to put in, since that step has misconceptions of its own."""
    formulas = Names().including(s for s in definitions if s.args[1].symbols or s.args[0].op == "apply")
    values = tuple(s for s in definitions if s.args[0].text not in formulas)
    subject = function_asked_for(subject, formulas) or bare(formulas.meaning(subject))
    return call("withValues", subject, Node("list", values)) if values else subject


def _implied_forms(subject: Node) -> list[Form]:
    quantities = [node for node in walk(subject) if node.op == "call"] if subject.holds & CALLS else []
    return [
        *(Form(Shape.UNIT, unit=node.args[1]) for node in quantities if node.text == "convert"),
        *(Form(Shape[grammar().forms[node.text]]) for node in quantities if node.text in grammar().forms),
    ]


def _wrapped(subject: Node, task: Task) -> Node:
    is_arithmetic = not subject.symbols and all(part.text not in ("sqrt", "log", "ln") for part in walk(subject))
    if task.asks_for(Shape.SIMPLEST) and is_arithmetic:
        subject = call("asSimplest", subject)
    for form in task.forms:
        if form.shape in _WRAPPED:
            subject = call("as" + form.shape.name.title().replace("_", ""), subject)
    return subject


def _as_point(subject: Node, value: Node) -> tuple[Node, ...]:
    """An intercept may be given as a number or as a point."""
    points = {"interceptOf": (ZERO, value), "rootOfLine": (value, ZERO)}
    return (Node("tuple", points[subject.text]),) if subject.text in points else ()
