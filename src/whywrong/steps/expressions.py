"""Chains of expressions that should each equal what the question asks about."""

from dataclasses import replace
from itertools import combinations, product

from whywrong.maths.calculus import derivative
from whywrong.maths.comparing import arbitrary_constant, worked
from whywrong.maths.equality import equal
from whywrong.maths.forms import Shape
from whywrong.maths.limits import MathsError
from whywrong.maths.reading import Piece
from whywrong.maths.rounding import could_be_zero, decimals, is_rounding, places
from whywrong.maths.tree import (
    CALCULUS,
    LETTERS,
    OPAQUE,
    STRUCTURE,
    UNKNOWN_FUNCTION,
    Node,
    add,
    bare,
    is_single,
    links,
    minus,
    mul,
    relation,
    unsigned,
    walk,
)
from whywrong.maths.units import without_units
from whywrong.maths.values import approximately, evaluate, rational
from whywrong.maths.writing import to_text
from whywrong.questions.names import defined_name, is_derivative
from whywrong.questions.quantities import defined, is_quantity
from whywrong.records import Status
from whywrong.steps.cues import PLAIN, Cues
from whywrong.steps.links import closed_link, differs
from whywrong.steps.notebook import VALID, Finding, Notebook, Pending, Risk, unchecked, wrong

_MAX_PARTS = 40
_ELSEWHERE = unchecked("It may use a fact from elsewhere.", doubt=True)


def identity(book: Notebook, left: Node, right: Node, cues: Cues = PLAIN, last: bool = True) -> Finding:
    """Judge the claim that two expressions are equal, given what the letters stand for."""
    asked = defined(left)
    a, b = asked, right
    if (a.holds | b.holds) & LETTERS:
        if (a.op == "tuple") != (b.op == "tuple") and not a.holds & b.holds & STRUCTURE:
            return unchecked("Its sides are different kinds of thing.", doubt=True)
        found = differs(*_up_to_constant(book, a, b))
        if found is None:
            return VALID
        a, b = book.names.meaning(a), book.names.meaning(b)
        if (a.holds | b.holds) & LETTERS:
            if (a, b) != (asked, right):
                found = differs(*_up_to_constant(book, a, b))
            if found is None:
                return VALID
            expected = book.task.expected
            own = (
                expected.symbols | {arbitrary_constant(b) if expected.op == "integral" else None} if expected else None
            )
            strangers = (a.symbols | b.symbols) - (book.task.letters if own is None else own)
            if (a.holds | b.holds) & UNKNOWN_FUNCTION or (book.task.text and strangers):
                return unchecked("It uses a letter that has no meaning yet.", doubt=True)
            if not a.symbols and not b.symbols and decimals(b):  # A definite integral, worked in rounded numbers.
                if (excused := closed_link(book, a, b, "=", cues, labelled=False, last=last)) is VALID:
                    return excused
            return wrong(found.describe(to_text(asked), to_text(right)), left, right)
    finding = closed_link(book, a, b, "=", cues, labelled=False, last=last)
    return replace(finding, before=left) if finding.status is Status.WRONG and a is asked else finding


def _up_to_constant(book: Notebook, left: Node, right: Node) -> tuple[Node, Node]:
    """Their derivatives, where the task is to integrate and they are antiderivatives."""
    expected = book.task.expected
    integrating = expected is not None and expected.op == "integral" and len(expected.args) == 1
    if expected and integrating and any(side.holds & CALCULUS or arbitrary_constant(side) for side in (left, right)):
        return derivative(worked(left), expected.text), derivative(worked(right), expected.text)
    return left, right


def identities(book: Notebook, piece: Piece, chain: Node, cues: Cues, known: int = 0) -> list[Finding]:
    """Judge each link of a chain as a claim that its two sides are equal."""
    findings = []
    for left, sign, right in links(chain)[known:]:
        last = right is chain.args[-1]
        if (left.holds | right.holds) & OPAQUE:
            continue
        if (left.holds | right.holds) & LETTERS:
            finding = identity(book, left, right, cues, last)
            finding = _ELSEWHERE if finding.status is Status.WRONG and not book.formal else finding
        else:
            finding = closed_link(book, left, right, sign, cues, piece.labelled, last)
        if finding.status is not Status.VALID and _gives_the_answer(book, left, right):
            finding = VALID
        elif finding.status is Status.WRONG and piece.governed and (left is chain.args[0] or last):
            finding = unchecked("The words beside it change its meaning.", doubt=True)
        findings.append(finding)
        if book.main is not None and book.formal and (not book.detour or (last and is_main(book, right))):
            _rejoin(book, right)
    value = rational(without_units(chain.args[-1]))
    if value is not None:
        book.amounts = (*book.amounts[:6], *book.amounts[6:][-6:], value)
    return findings


def _gives_the_answer(book: Notebook, left: Node, right: Node) -> bool:
    """`x² = 2x` for "the derivative of x² is 2x": what the question acts on, then the result."""
    asked = book.task.subject
    if asked is None or book.main is None or not (is_quantity(asked) or asked.op in ("deriv", "integral")):
        return False
    if asked.op in ("deriv", "integral") and len(asked.args) == 1 and _is_done_to(asked, left, right):
        return True
    operands = [operand for operand in asked.args if not operand.holds & STRUCTURE]
    return any(equal(operand, left) for operand in operands) and is_main(book, right)


def _is_done_to(asked: Node, term: Node, result: Node) -> bool:
    """Whether one of its terms is rightly differentiated or integrated: `5x³ = 15x²`."""
    whole = bare(asked.args[0])
    if not any(unsigned(term) == unsigned(own) for own in (whole.args if whole.op == "add" else ())):
        return False
    before, after = (term, result) if asked.op == "deriv" else (result, term)
    return equal(derivative(before, asked.text), after)


def chain_of_values(book: Notebook, piece: Piece, chain: Node, cues: Cues, known: int) -> list[Finding]:
    """A chain with letters, in work on an expression."""
    first, second = chain.args[:2]
    variables = book.task.expected.symbols if book.task.expected else book.main.symbols if book.main else frozenset()
    if first.op in ("sym", "apply", "words") and first.text not in variables:
        return _named_chain(book, piece, chain, cues, known)
    start_chain(book, first, cues, bare_line=False)
    about_the_question = not book.detour or is_part(book, first)
    findings = identities(book, piece, chain, cues, known)
    # To factorise, a student may well solve x² + 5x + 6 = 0.
    solving = chain.args[-1].text == "0" or first.op == "sym" or (book.detour and not second.symbols)
    if not book.names.meaning(first).symbols or (about_the_question and not solving):
        return findings
    beside = unchecked("It is an equation beside the calculation.")
    return [beside if f.status is Status.WRONG and f.before and f.before.symbols else f for f in findings]


def _named_chain(book: Notebook, piece: Piece, chain: Node, cues: Cues, known: int) -> list[Finding]:
    """`A = 5 + 2 = 7` or `dy/dx = 2x`."""
    name, value = chain.args[:2]
    book.head = name
    findings = []
    if not known and name.text not in book.task.letters_of_form:
        pair = relation(name, "=", value)
        findings = [definition(book, pair, cues)] if defined_name(pair) else []
        if findings and findings[0].status is Status.WRONG and findings[0].before is book.main:
            _rejoin(book, value)
        elif start_chain(book, value, cues, bare_line=False) is VALID and findings[:1] != [VALID]:
            findings = [finding for finding in findings if finding.status is Status.WRONG] or [VALID]
    findings += identities(book, piece, chain, cues, known=1)
    main = book.main
    if main and main.op == "deriv" and not is_derivative(name.text) and _same(book, main.args[0], chain.args[-1]):
        book.main = main.with_args(chain.args[-1:])  # It is differentiated from the form that the student gave it.
    if name.text not in book.task.names and not is_derivative(name.text):
        book.names = book.names.including([relation(name, "=", chain.args[-1])])
    return findings


def definition(book: Notebook, statement: Node, cues: Cues) -> Finding:
    """`u = 3x`: a new name, or a claim about one that already has a meaning."""
    name, value = statement.args
    finding = unchecked("It names something new.")
    meaning = book.names.meaning(name)
    if book.formal and meaning != name and not cues.supposed:
        asked = is_derivative(name.text) and book.main is not None and is_main(book, meaning)
        finding = identity(book, book.main if book.main and asked else meaning, value, cues)
        if finding.status is Status.WRONG and meaning.symbols and not is_derivative(name.text):
            finding = VALID if is_main(book, value) else unchecked("It gives a name a new meaning.")
    if name.text not in book.task.names and not (is_derivative(name.text) and finding is VALID):
        book.names = book.names.including([statement])
    return finding


def is_main(book: Notebook, node: Node) -> bool:
    """Whether it equals the expression being worked on, as it last stood or as the question has it."""
    targets = (book.main, book.task.subject) if book.erred else (book.main,)
    return any(target is not None and _same(book, target, node) for target in targets) or _is_rounded_answer(book, node)


def _same(book: Notebook, target: Node, node: Node) -> bool:
    try:
        target, node = book.names.meaning(defined(target)), book.names.meaning(node)
        return not differs(*_up_to_constant(book, target, node))
    except MathsError:
        return False


def _is_rounded_answer(book: Notebook, node: Node) -> bool:
    """Whether it is the exact result where a rounded one is asked for, or the other way about."""
    task = book.task
    if task.expected is None or book.main is None or task.expected.symbols or node.holds & LETTERS:
        return False
    if (task.expected.holds | node.holds) & STRUCTURE:
        return False
    try:
        exact, node = without_units(worked(task.expected)), without_units(node)
        if task.accuracy and not differs(exact, node):
            return True
        true = approximately(evaluate(exact))
    except MathsError:
        return False
    if node.op == "percent":
        true, node = true * 100, node.args[0]
    shown = rational(node)
    if (task.accuracy and shown == task.accuracy.applied(true)) or (task.percentage and shown == true * 100):
        return True
    if (true * 1000).q == 1:
        return False
    rounded = "." in unsigned(node).text and is_rounding(node, true)
    # An integral has no written part to have been rounded, so any long decimal may stand for one: 11.18 for 5√5.
    loose = book.rounded | {part for part in decimals(node) if places(part) > 1 and exact.holds & CALCULUS}
    return rounded or (bool(loose) and could_be_zero(minus(exact, node), loose, {}))


def is_part(book: Notebook, node: Node) -> bool:
    """Whether it equals a part of the question or of the main expression, as a side calculation would."""
    try:
        meaning = book.names.meaning(node)
        wholes = dict.fromkeys(tree for tree in (book.main, book.task.subject, book.task.expected) if tree)
        parts = dict.fromkeys(part for whole in wholes for part in _parts(book.names.meaning(whole)))
        alike = [part for part in parts if part.symbols == meaning.symbols]
        return any(equal(part, meaning) for part in alike[:_MAX_PARTS])
    except MathsError:
        return False


def _parts(whole: Node) -> list[Node]:
    """Its own parts, pairs of its terms, and the rows and cells of a grid for multiplying its brackets."""
    found = [part for part in walk(whole) if not part.holds & STRUCTURE and not is_quantity(part)]
    for part in found[:_MAX_PARTS]:
        if part.op == "add" and 2 < len(part.args) < 7:
            found += [add(*pair) for pair in combinations(part.args, 2)]
        elif part.op == "mul" and part.symbols and any(bare(side).op == "add" for side in part.args):
            choices = [(side, *bare(side).args[:4]) if bare(side).op == "add" else (side,) for side in part.args]
            found += [mul(*pair) for pair in product(*choices)]
    return found


def start_chain(book: Notebook, node: Node, cues: Cues, bare_line: bool) -> Finding | None:
    """Place an expression that no equals sign ties to the last one: on the main line of work, or off it."""
    before = book.main
    if before is None or node.holds & OPAQUE:
        return None
    if is_main(book, node):
        _rejoin(book, node)
        return VALID
    if book.detour and book.last is not None and _same(book, book.last, node):
        return VALID
    asked = defined(before)
    departure = wrong(f"{to_text(node)} is not equal to {to_text(asked)}", before, node)
    if node.symbols:
        departure = identity(book, before, node)
        if departure.status is not Status.WRONG:
            return departure
    part = is_part(book, node)
    if bare_line and cues.alone and node.symbols == asked.symbols and _rewrites(book, asked, node, part):
        _rejoin(book, node)
        return departure
    book.detour = Pending(Risk.DEPARTS, book.step, departure)
    if part:
        return None if is_single(node) else VALID
    reason = "It is not equal to the line before, and may be a side calculation."
    return unchecked(reason, doubt=True) if bare_line else None


def _rewrites(book: Notebook, before: Node, node: Node, part: bool) -> bool:
    """Whether a line that differs from the last is surely meant as its next form, and not as rough work."""
    if book.task.subject is None:
        return True
    leaves = [sum(not leaf.args for leaf in walk(tree)) for tree in (before, node)]
    trial = book.task.asks_for(Shape.FACTORISED)
    return bool(node.symbols) and not part and not trial and leaves[1] >= 0.75 * leaves[0]


def _rejoin(book: Notebook, node: Node) -> None:
    book.main, book.detour = node, None


def carry_on(book: Notebook, node: Node, cues: Cues, last: bool) -> Finding:
    """Judge a line that starts with an equals sign."""
    previous = book.last or (book.main if book.main is book.task.subject else None)
    if previous is None or (previous.holds | node.holds) & OPAQUE:
        return unchecked("There is nothing before it that we can read.")
    finding = identity(book, previous, node, cues, last)
    if finding.status is not Status.VALID and book.main is not None:
        if is_main(book, node):
            _rejoin(book, node)
            return VALID
        if book.detour and book.erred:
            return unchecked("It carries on from a wrong side calculation.", doubt=True)
        if book.detour and is_single(previous) and not is_single(node):  # Back from a side calculation.
            finding, book.detour = identity(book, book.main, node, cues, last), None
    if finding.status is Status.WRONG and not book.formal and (previous.symbols or node.symbols):
        return _ELSEWHERE
    if book.main is not None and not book.detour:
        book.main = node
    return finding
