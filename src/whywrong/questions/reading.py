"""From a question's text and key to its task."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from flint import fmpq

from whywrong.maths.choices import Choice
from whywrong.maths.comparing import difference, stated_values, worked
from whywrong.maths.forms import Form, Shape
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import Reading, read, readings, whole
from whywrong.maths.rounding import decimals, is_rounding
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import as_statement, is_statement, relations
from whywrong.maths.tree import (
    OPAQUE,
    STRUCTURE,
    UNKNOWN_FUNCTION,
    ZERO,
    Node,
    bare,
    call,
    decimal,
    joined,
    number,
    relation,
    sym,
    unsigned,
    walk,
)
from whywrong.maths.units import without_units
from whywrong.maths.values import evaluate, rational
from whywrong.maths.vocabulary import BOX
from whywrong.questions.keys import written
from whywrong.questions.names import Names, defined_name, is_derivative
from whywrong.questions.phrases import Item, find, fitting, grammar, items_of, replaced
from whywrong.questions.procedures import entries, is_unit
from whywrong.questions.quantities import defined, reduced
from whywrong.questions.tasks import Accuracy, Goal, Task
from whywrong.records import Question

_MAX_ITEMS = 60
_MARKS = re.compile(r"[(\[]\s*(?:total:? )?\d+ ?(?:marks?|points?|pts)\s*[)\]]|(?<=\s)\[\d+\]\s*$", re.IGNORECASE)
_DEGREES = re.compile(r"(?:sin|cos|tan).*(?:°|circ|degrees|\b(?:90|180|360)\b)", re.DOTALL)
_CONVENTIONS = frozenset({Choice.DEGREES, Choice.LETTERS, Choice.NATURAL_LOG, Choice.PRODUCT})
_WRAPPED = (
    *(Shape.PERCENTAGE, Shape.DECIMAL, Shape.FRACTION, Shape.MIXED, Shape.STANDARD),
    *(Shape.FACTORISED, Shape.COMPLETED_SQUARE, Shape.PRIME_FACTORS, Shape.RATIONALISED),
)
"""The forms that have misconceptions of their own, and so are part of the subject: `asDecimal(3/4)`."""


@lru_cache(maxsize=2_048)
def read_task(question: Question) -> Task:
    """What the question asks. A class shares its questions, so each is read once."""
    try:
        with budget():
            task = _read(question.text, question.key.strip() or _last_line(question.solution))
            return replace(task, answer=task.keys[0] if task.keys else task.expected and written(task, task.expected))
    except (MathsError, OutOfWork) as error:
        return Task(problem=f"The question or its key can't be used: {error}.")


def _last_line(solution: str) -> str:
    """The result that a worked solution ends with."""
    pieces = read(solution).pieces
    if not pieces:
        return ""
    tree = pieces[-1].tree
    result = (
        tree.args[-1] if tree.op == "rel" and "=" in tree.text and (len(tree.args) > 2 or not tree.symbols) else None
    )
    return solution[result.start : result.end] if result else solution[pieces[-1].start : pieces[-1].end]


def _read(text: str, key: str) -> Task:
    keys = _keys(key)
    usual: Task | None = None
    text = _MARKS.sub("", text).strip()
    in_degrees = _DEGREES.search(text) and "π" not in text and "pi" not in text
    for reading in readings(text, frozenset({Choice.DEGREES} if in_degrees else ())):
        if reading.doubtful:
            break
        task = _task(text, reading, Task(text, reading.taken & _CONVENTIONS, keys=keys, key=key))
        if task.expected is not None and (not keys or gives_key(task)):
            return replace(task, agrees=bool(keys))
        usual = usual or task
    assert usual is not None
    return usual


def _keys(key: str) -> tuple[Node, ...]:
    trees = []
    for reading in readings(key) if key else ():
        pieces = reading.pieces
        try:
            # "12 apples" is 12.
            labelled = len(pieces) == 1 and not pieces[0].problem and not pieces[0].governed and not pieces[0].lead
            if not reading.doubtful:
                trees.append(pieces[0].tree if labelled and not pieces[0].tree.holds & OPAQUE else whole(reading))
        except MathsError:
            continue
    return tuple(trees)


def gives_key(task: Task) -> bool:
    """Whether our own working-out agrees with the teacher's key."""
    if task.expected is None:
        return False
    for key in task.keys:
        for ours in (task.expected, written(task, task.expected)):
            plain = [without_units(tree) for tree in (ours, key)]
            as_percent = task.asks_for(Shape.PERCENTAGE) and key.op != "percent" and not key.holds & STRUCTURE
            for pair in ((ours, key), plain, *([(ours, Node("percent", (key,)))] if as_percent else [])):
                try:
                    if difference(*pair) is None:
                        return True
                except MathsError:
                    continue
    return any(_is_rounded_key(task, key) for key in task.keys)


def _is_rounded_key(task: Task, key: Node) -> bool:
    """Whether the key gives our own results to a few decimal places."""
    assert task.expected is not None
    shown = [without_units(value) for value in stated_values(key)]
    try:
        if task.goal is Goal.SOLVE:
            true = [point[name] for point in solutions(task.expected).shared for name in task.unknowns]
        else:
            true = [evaluate(without_units(worked(task.expected)))]
        long = [value for value in true if type(value) is not fmpq or (value * 10_000).q != 1]
        return (
            bool(long)
            and len(shown) == len(true)
            and all(any(decimals(s) and is_rounding(s, v) for v in true) for s in shown)
        )
    except MathsError:
        return False


@dataclass(slots=True)
class _Requests:
    """What the question's instructions say."""

    solve: bool = False
    exact: bool = False
    unknowns: tuple[str, ...] = ()
    forms: list[Form] = field(default_factory=list)
    accuracy: Accuracy | None = None
    rounding: Node | None = None
    """The rounding as a named quantity, whose first argument is still to be filled in."""

    def take(self, meaning: str, maths: Node | None) -> bool:
        """Note one instruction. False where its maths is not what the instruction needs."""
        verb, _, detail = meaning.partition(" ")
        if verb in ("places", "figures", "nearest"):
            size = rational(without_units(maths)) if maths else fmpq(*_as_fraction(detail))
            if (
                size is None
                or size < 0
                or (verb != "nearest" and (size.q != 1 or size > 50))
                or (not size and verb != "places")
            ):
                return False
            count = int(size.floor())
            self.accuracy = (
                Accuracy(figures=count)
                if verb == "figures"
                else Accuracy(size if verb == "nearest" else fmpq(1, 10**count))
            )
            self.rounding = call("to" + verb.capitalize(), ZERO, decimal(size))
            self.forms += [Form(Shape[verb.upper()], count)] if verb != "nearest" else []
        elif verb == "solve":
            letters = [] if maths is None else entries(maths) if maths.op in ("list", "and") else [maths]
            if any(letter.op != "sym" for letter in letters):
                return False
            self.solve, self.unknowns = True, self.unknowns or tuple(letter.text for letter in letters)
        elif verb == "exact":
            self.exact = True
        elif verb:
            self.forms.append(Form(Shape[verb]))
        return True


def _as_fraction(numeral: str) -> tuple[int, int]:
    return int(numeral.replace(".", "")), 10 ** len(numeral.partition(".")[2])


def _requests(items: list[Item], requests: _Requests, with_maths: bool) -> list[Item]:
    for phrase in fitting(grammar().requests, items):
        if any(name for fragment in phrase.fragments for _, name, _ in fragment) != with_maths:
            continue
        while found := next((f for f in find(phrase, items) if requests.take(phrase.meaning, f[0].get("A"))), None):
            items = replaced(items, found[1], None)
    return items


def _task(text: str, reading: Reading, task: Task) -> Task:
    trees = [piece.tree for piece in reading.pieces]
    requests = _Requests()
    items = items_of(text, reading)
    if len(items) > _MAX_ITEMS:
        items = [*[item for item in items if isinstance(item, str)][-_MAX_ITEMS:], "…"]
    items = _requests(reduced(_requests(items, requests, with_maths=True)), requests, with_maths=False)
    notations = [grammar().notations[item] for item in items if isinstance(item, str) and item in grammar().notations]
    words = {item for item in items if isinstance(item, str)} - grammar().notations.keys() - {"convert", "change"}
    maths = [item for item in items if isinstance(item, Node)]
    if (
        notations and not any(form.shape in (Shape.STANDARD, Shape.MIXED) for form in requests.forms)
    ) or "ordinary" in items:
        if not words or any(word in reading.words[-8:] for word in ("as", "to", "into")):
            requests.forms = [form for form in requests.forms if form.shape not in (Shape.STANDARD, Shape.MIXED)]
            requests.forms.append(Form(Shape[notations[-1]]))
    if words:
        # In a word problem, "mixed" and "factor" are just words.
        requests.forms = [
            form for form in requests.forms if form.shape not in (Shape.MIXED, Shape.FACTORISED, Shape.NUMBER)
        ]
    requests.forms += [Form(Shape.UNIT, unit=unit) for unit in maths if is_unit(unit)][-1:]
    maths = [node for node in maths if not is_unit(node)]
    task = replace(
        task,
        forms=tuple(requests.forms),
        accuracy=requests.accuracy,
        exact=requests.exact,
        pieces=tuple(trees),
        numbers=tuple(amount for tree in trees for amount in _amounts(tree)),
        letters=frozenset().union(*(tree.symbols for tree in (*trees, *task.keys[:1]))),
        words=frozenset(reading.words),
    )
    readable = not any(node.holds & OPAQUE for node in maths)
    if not words and readable and (understood := _with_subject(task, maths, requests)):
        return replace(understood, understood=True)
    # With a key, any part of the question that gives it is what was asked, whatever the words say.
    usable = [node for node in maths if not node.holds & OPAQUE][:8] if task.keys else []
    statements = [node for node in usable if is_statement(node)]
    for some in (usable, *([node] for node in usable), *([node, *statements] for node in usable), statements):
        guess = _with_subject(task, some, requests)
        if guess and guess.subject and unsigned(guess.subject).op not in ("num", "qty", "sym") and gives_key(guess):
            return guess
    return task


def _amounts(node: Node) -> list[Node]:
    simple = node.op in ("div", "qty", "percent", "neg") and all(not arg.args for arg in node.args) and not node.symbols
    if node.op in ("num", "mixed") or (simple and node.text != "÷"):
        return [node]
    return [amount for arg in node.args for amount in _amounts(arg)]


def _with_subject(task: Task, maths: list[Node], requests: _Requests) -> Task | None:
    """The task, where these pieces of maths make one. They are at most one expression, and any statements."""
    parts = [member for node in maths for member in _separated(node)]
    statements = [part for part in parts if is_statement(part)]
    expressions = [part for part in parts if not is_statement(part)]
    try:
        if (
            len(statements) == 1
            and not expressions
            and not requests.solve
            and (asked := _left_to_finish(statements[0], task))
        ):
            statements, expressions = [], [asked]
        if all(part.op == "sym" and not is_derivative(part.text) for part in expressions) and statements:
            wanted = requests.unknowns or tuple(part.text for part in expressions)
            given = Names().including(statements)
            if len(given.meanings) < len(statements) or len(wanted) != 1 or given.meaning(sym(wanted[0])).symbols:
                return _to_solve(task, statements, wanted)
            expressions = [sym(wanted[0])]
        if len(expressions) != 1:
            return None
        if requests.solve and not statements:
            if "roots" in task.words or "zeros" in task.words:
                return _to_solve(task, [relation(expressions[0], "=", ZERO)], requests.unknowns)
            if expressions[0].symbols:
                return None
        return _to_evaluate(task, expressions[0], statements, requests)
    except MathsError:
        return None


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
    rewritten = any(form.shape in (*_WRAPPED[5:], Shape.EXPANDED, Shape.SIMPLEST) for form in task.forms)
    return last if rewritten and defined_name(statement) else None


def _to_solve(task: Task, statements: list[Node], wanted: tuple[str, ...]) -> Task | None:
    subject = joined("and", statements)
    plain = [without_units(part) if Choice.DEGREES in task.reading else part for part in statements]
    statement = joined("and", [as_statement(worked(defined(part))) for part in plain])
    names = statement.symbols
    equations = sum(rel.text == "=" for rel in relations(statement))
    unknowns = wanted or (tuple(sorted(names)) if len(names) <= max(equations, 1) else ())
    if (
        not unknowns
        or not names.issuperset(unknowns)
        or subject.holds & UNKNOWN_FUNCTION
        or any(map(is_derivative, names))
    ):
        return None
    forms = tuple(form for form in task.forms if form.shape not in (*_WRAPPED[5:8], Shape.EXPANDED, Shape.NUMBER))
    return replace(task, goal=Goal.SOLVE, subject=subject, expected=statement, unknowns=unknowns, forms=forms)


def _as_derivative(asked: Node, formulas: Names) -> Node | None:
    """`dy/dx` or `f'(x)` as the derivative of the formula, still to be worked out."""
    name = asked.text[1] if asked.op == "sym" and "/" in asked.text else asked.text.removesuffix("'")
    if name == asked.text or name not in formulas or any(arg.op != "sym" for arg in asked.args):
        return None
    body = bare(formulas.meaning(sym(name)))
    return Node("deriv", (body,), min(body.symbols)) if len(body.symbols) == 1 else None


def _to_evaluate(task: Task, subject: Node, statements: list[Node], requests: _Requests) -> Task | None:
    if not all(map(defined_name, statements)):
        found = solutions(joined("and", [as_statement(statement) for statement in statements]))
        if not found.finite or len(found.shared) != 1 or any(type(v) is not fmpq for v in found.shared[0].values()):
            return None
        statements = [relation(sym(name), "=", number(value)) for name, value in found.shared[0].items()]
    names = Names().including(statements)
    if statements:
        formulas = Names().including(s for s in statements if s.args[1].symbols or s.args[0].op == "apply")
        values = tuple(s for s in statements if s.args[0].text not in formulas)
        if names.meaning(subject) == subject:
            return None
        subject = _as_derivative(subject, formulas) or bare(formulas.meaning(subject))
        subject = call("withValues", subject, Node("list", values)) if values else subject
    forms = list(task.forms)
    for node in walk(subject):
        if node.text == "convert":
            forms.append(Form(Shape.UNIT, unit=node.args[1]))
        elif node.op == "call" and node.text in grammar().forms:
            forms.append(Form(Shape[grammar().forms[node.text]]))
    if task.asks_for(Shape.SIMPLEST) and not subject.symbols and all(part.text != "sqrt" for part in walk(subject)):
        subject = call("asSimplest", subject)
    for form in task.forms:
        if form.shape in _WRAPPED:
            subject = call("as" + form.shape.name.title().replace("_", ""), subject)
    expected = defined(subject)
    if not expected.symbols and not any(
        form.shape in (*_WRAPPED, Shape.SINGLE_POWER, Shape.SIMPLEST) for form in forms
    ):
        forms.append(Form(Shape.NUMBER))
    if requests.rounding:
        subject = requests.rounding.with_args((subject, requests.rounding.args[1]))
    if expected.holds & UNKNOWN_FUNCTION or any(map(is_derivative, expected.symbols)):
        return None
    return replace(
        task, goal=Goal.VALUE, subject=subject, expected=expected, names=names, forms=tuple(dict.fromkeys(forms))
    )
