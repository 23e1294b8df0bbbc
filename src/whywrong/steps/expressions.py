"""Chains of expressions that should each equal what the question asks about."""

from itertools import combinations

from whywrong.maths.calculus import derivative
from whywrong.maths.comparing import arbitrary_constant, worked
from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError
from whywrong.maths.rounding import could_be_zero, is_rounding
from whywrong.maths.tree import (
    CALCULUS,
    OPAQUE,
    STRUCTURE,
    UNKNOWN_FUNCTION,
    VARIABLE,
    Node,
    add,
    bare,
    minus,
    unsigned,
    walk,
)
from whywrong.maths.units import without_units
from whywrong.maths.values import approximately, evaluate, rational
from whywrong.maths.writing import to_text
from whywrong.questions.quantities import defined, is_quantity
from whywrong.records import Status
from whywrong.steps.cues import PLAIN, Cues
from whywrong.steps.links import closed_link, differs, is_single
from whywrong.steps.notebook import VALID, Finding, Notebook, Pending, Risk, unchecked, wrong

_MAX_PARTS = 40


def identity(book: Notebook, left: Node, right: Node, cues: Cues = PLAIN, last: bool = True) -> Finding:
    """Judge the claim that two expressions are equal, given what the letters stand for."""
    a, b = defined(left), right
    if (a.holds | b.holds) & (VARIABLE | UNKNOWN_FUNCTION):
        a, b = _up_to_constant(book, a, b)
        found = differs(a, b)
        if found is None:
            return VALID
        meanings = book.names.meaning(a), book.names.meaning(b)
        if meanings != (a, b):
            a, b = _up_to_constant(book, *meanings)
            found = differs(a, b) if a.symbols or b.symbols else None
            if not found and (a.symbols or b.symbols):
                return VALID
        if (a.holds | b.holds) & UNKNOWN_FUNCTION or (
            book.task.text and not (a.symbols | b.symbols) <= book.task.letters | {"C", "c"}
        ):
            return unchecked("It uses a letter that has no meaning yet.", doubt=True)
        if found:
            return wrong(found.describe(to_text(defined(left)), to_text(right)), left, right)
    finding = closed_link(book, a, b, "=", cues, loose=False, last=last)
    return Finding(finding.status, finding.reason, left if a is not left and not left.symbols else a, b, finding.doubt)


def _up_to_constant(book: Notebook, left: Node, right: Node) -> tuple[Node, Node]:
    """Their derivatives, where the task is to integrate and both are antiderivatives."""
    expected = book.task.expected
    if expected is None or expected.op != "integral" or len(expected.args) > 1:
        return left, right
    if any(side.holds & CALCULUS or arbitrary_constant(side) for side in (left, right)):
        return derivative(worked(left), expected.text), derivative(worked(right), expected.text)
    return left, right


def is_main(book: Notebook, node: Node) -> bool:
    """Whether it equals the expression being worked on, as it last stood or as the question has it."""
    targets = [book.main] if book.main is book.task.subject or not book.erred else [book.main, book.task.subject]
    return any(target is not None and _same(book, target, node) for target in targets)


def _same(book: Notebook, target: Node, node: Node) -> bool:
    try:
        target = defined(target)
        if target.op == "integral" and len(target.args) == 1:
            return equal(target.args[0], derivative(worked(book.names.meaning(node)), target.text))
        if not differs(book.names.meaning(target), book.names.meaning(node)):
            return True
        exact = book.task.expected
        if exact is None or (exact.holds | node.holds) & (STRUCTURE | VARIABLE):
            return False
        if book.task.accuracy and not differs(exact, node):
            return True
        return _is_rounded_form(book, without_units(worked(exact)), without_units(node))
    except MathsError:
        return False


def _is_rounded_form(book: Notebook, exact: Node, node: Node) -> bool:
    true = approximately(evaluate(exact))
    if node.op == "percent":
        true, node = true * 100, node.args[0]
    if (book.task.accuracy and rational(node) == book.task.accuracy.applied(true)) or (
        book.task.percentage and rational(node) == true * 100
    ):
        return True
    long = rational(exact) is None or (true * 1000).q != 1
    return long and (
        ("." in unsigned(node).text and is_rounding(node, true)) or could_be_zero(minus(exact, node), book.rounded, {})
    )


def is_part(book: Notebook, node: Node) -> bool:
    """Whether it equals a part of the question or of the main expression, as a side calculation would."""
    try:
        meaning = book.names.meaning(node)
        wholes = [tree for tree in (book.main, book.task.subject, book.task.expected) if tree is not None]
        parts = dict.fromkeys(part for whole in wholes for part in _parts(book.names.meaning(whole)))
        return any(equal(part, meaning) for part in list(parts)[:_MAX_PARTS] if part.symbols == meaning.symbols)
    except MathsError:
        return False


def _parts(whole: Node) -> list[Node]:
    found = [part for part in walk(whole) if not part.holds & STRUCTURE and not any(map(is_quantity, walk(part)))]
    sums = [part for part in found if part.op == "add" and 2 < len(part.args) < 7]
    return found + [add(*pair) for part in sums for pair in combinations(part.args, 2)]


def start_chain(book: Notebook, node: Node, cues: Cues, bare_line: bool) -> Finding | None:
    """Place an expression that no equals sign ties to the last one: on the main line of work, or off it."""
    if node.holds & OPAQUE or book.main is None:
        return None
    if is_main(book, node):
        _rejoin(book, node)
        return VALID
    if book.detour and book.last is not None and _same(book, book.last, node):
        return VALID
    before = book.main
    try:
        departure = identity(book, before, node)
    except MathsError as error:
        return unchecked(f"It can't be checked: {error}.", doubt=True)
    if departure.status is not Status.WRONG:
        departure = wrong(f"{to_text(node)} is not equal to {to_text(defined(before))}", before, node)
    departure = Finding(Status.WRONG, departure.reason, before, node)
    rewrites = bare_line and cues.alone and node.symbols == defined(before).symbols
    part = is_part(book, node)
    if rewrites and (book.task.subject is None or (node.symbols and not part and node.size >= 0.8 * before.size)):
        _rejoin(book, node)
        return departure
    book.detour = Pending(Risk.DEPARTS, book.step, departure)
    if part:
        return None if is_single(node) else VALID
    return (
        unchecked("It is not equal to the line before, and may be a side calculation.", doubt=bare_line)
        if bare_line
        else None
    )


def _rejoin(book: Notebook, node: Node) -> None:
    book.main, book.detour = node, None


def carry_on(book: Notebook, node: Node, cues: Cues, last: bool) -> Finding:
    """Judge a line that starts with an equals sign."""
    previous = book.last if book.last is not None else book.main
    if (
        previous is None
        or (book.last is None and book.main is not book.task.subject)
        or (previous.holds | node.holds) & OPAQUE
    ):
        return unchecked("There is nothing before it that we can read.")
    finding = identity(book, previous, node, cues, last)
    if finding.status is not Status.VALID and book.main is not None:
        if is_main(book, node):
            _rejoin(book, node)
            return VALID
        if book.detour and book.erred:
            return unchecked("It carries on from a wrong side calculation.", doubt=True)
        if book.detour and bare(previous).op == "num" and not is_single(node):
            finding = identity(book, book.main, node, cues, last)
            book.detour = None
    if finding.status is Status.WRONG and not book.formal and (previous.symbols or node.symbols):
        return unchecked("It may use a fact from elsewhere.", doubt=True)
    if book.main is not None and not book.detour:
        book.main = node
    return finding
