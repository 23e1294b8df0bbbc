"""One piece of maths in a line: what it claims, and which kind of check that calls for."""

from whywrong.maths.comparing import worked
from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError
from whywrong.maths.reading import Piece
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import as_statement, is_statement, subject
from whywrong.maths.tree import (
    OPAQUE,
    PLUS_MINUS,
    STRUCTURE,
    UNKNOWN_FUNCTION,
    VARIABLE,
    Node,
    bare,
    branches,
    links,
    relation,
    walk,
)
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.maths.vocabulary import TRIGONOMETRY
from whywrong.questions import Goal
from whywrong.questions.names import defined_name, is_derivative
from whywrong.records import Status
from whywrong.steps.cues import Cues
from whywrong.steps.equations import follows, satisfies
from whywrong.steps.expressions import carry_on, identity, is_main, is_part, start_chain
from whywrong.steps.links import closed_link, differs, is_single
from whywrong.steps.notebook import VALID, Finding, Notebook, unchecked


def check_piece(book: Notebook, piece: Piece, tree: Node, cues: Cues) -> list[Finding]:
    findings = (
        [unchecked(f"It can't be read: {piece.problem}.", doubt=True)] if piece.problem and not cues.aside else []
    )
    carries_on = cues.alone or not any(word.isalpha() for word in piece.lead)
    for position, claim in enumerate(_claims(tree)):
        try:
            findings += _check(book, piece, claim, cues, piece.opens_with if not position and carries_on else "")
        except MathsError as error:
            findings.append(unchecked(f"It can't be checked: {error}.", doubt=True))
            book.last, book.fact_step = None, -1
    return findings


def _claims(tree: Node) -> list[Node]:
    """`3 + 4 = 7, 7 × 2 = 14` as two claims; `x = 2, y = 3` and `x = 1 or 2` are each one."""
    tree = bare(tree)
    if tree.op not in ("list", "and", "or") or not any(map(is_statement, tree.args)):
        return [tree]
    members = [claim for member in tree.args for claim in _claims(member)]
    chains = [member for member in members if member.op == "rel" and (len(member.args) > 2 or not member.symbols)]
    separate = tree.op != "or" and (not is_statement(members[0]) or any("=" in chain.text for chain in chains))
    return members if separate or not tree.symbols else [tree]


def _check(book: Notebook, piece: Piece, tree: Node, cues: Cues, opens_with: str) -> list[Finding]:
    if cues.aside and not is_statement(tree):
        return []
    if opens_with:
        return _continuation(book, piece, tree, cues, opens_with)
    if tree.op == "rel" and (tree.text == "=" or all(sign in "=≈" for sign in tree.text.split())):
        return _chain(book, piece, tree, cues)
    if tree.op == "rel" and not tree.holds & VARIABLE:
        sides = [(a, sign, b) for a, sign, b in links(tree) if not (a.holds | b.holds) & OPAQUE]
        return [closed_link(book, a, b, sign, cues, piece.labelled, last=True) for a, sign, b in sides]
    if is_statement(tree):
        return _statement(book, tree, cues)
    findings = [start_chain(book, tree, cues, bare_line=True)] if book.formal and not piece.governed else []
    if book.main is None and book.formal and book.task.subject is None and not book.facts and cues.alone:
        book.main = tree
    if cues.alone or not is_single(tree):
        book.last, book.head = tree, None
        book.fact_step = book.fact_step if is_single(tree) or tree.size < 5 else -1
    return [finding for finding in findings if finding and (cues.alone or finding.status is not Status.UNCHECKED)]


def _statement(book: Notebook, tree: Node, cues: Cues) -> list[Finding]:
    book.last = book.head = None
    if tree.holds & OPAQUE:
        return []
    statement = as_statement(_plain(book, worked(tree)))
    parts = statement.args if statement.op == "and" else (statement,)
    if all(map(defined_name, parts)) and not (book.task.goal is Goal.SOLVE and statement.symbols <= book.task.letters):
        if book.task.goal is not Goal.UNKNOWN:
            return [finding for part in parts for finding in _definition(book, part, cues)]
        book.names = book.names.including(parts)
    if book.task.goal is Goal.VALUE and book.formal:
        return [unchecked("It is a statement beside the calculation.")]
    return [follows(book, statement, cues)]


def _plain(book: Notebook, tree: Node) -> Node:
    """Without units, unless they are degrees that an equation in radians needs."""
    periodic = any(part.text in TRIGONOMETRY for fact in book.premises for part in walk(fact))
    return tree if periodic else without_units(tree)


def _definition(book: Notebook, statement: Node, cues: Cues) -> list[Finding]:
    """`u = 3x`: a new name, or a claim about one that already has a meaning."""
    name, value = statement.args
    finding = unchecked("It names something new.")
    if book.formal and (meaning := book.names.meaning(name)) != name and not cues.supposed:
        finding = identity(book, _as_asked(book, name, meaning), value, cues)
        if finding.status is Status.WRONG and not (is_derivative(name.text) or not meaning.symbols):
            finding = VALID if is_main(book, value) else unchecked("It gives a name a new meaning.")
    if not (is_derivative(name.text) and finding is VALID) and name.text not in book.task.names:
        book.names = book.names.including([statement])
    return [finding]


def _as_asked(book: Notebook, name: Node, meaning: Node) -> Node:
    """The question's own subject, where a name such as dy/dx stands for it."""
    asked = book.task.subject
    return (
        asked
        if asked is not None and is_derivative(name.text) and book.main is asked and is_main(book, meaning)
        else meaning
    )


def _continuation(book: Notebook, piece: Piece, tree: Node, cues: Cues, sign: str) -> list[Finding]:
    sides = list(tree.args) if tree.op == "rel" else [tree]
    if sign not in "=≈" or (tree.op == "rel" and not set(tree.text.split()) <= {"=", "≈"}) or is_statement(sides[0]):
        book.last = None
        return [unchecked("It carries on an inequality.")]
    previous, head = book.last, book.head
    if head is not None and previous is not None:
        # "= 5" under "2x = 10" is the answer, and "= 2x = 10" uses the sign as an arrow.
        if len(sides) == 2 and sides[0].symbols == head.symbols != previous.symbols:
            return _chain(book, piece, tree, cues)
        chain = Node("rel", (head, previous, *sides), " ".join(["=", sign, *tree.text.split()[: len(sides) - 1]]))
        return _chain(book, piece, chain, cues, known=1)
    if previous is not None and sign == "≈" and not (previous.holds | sides[0].holds) & (VARIABLE | OPAQUE):
        findings = [closed_link(book, previous, sides[0], sign, cues, piece.labelled, last=True)]
    else:
        findings = [carry_on(book, sides[0], cues, last=len(sides) == 1)]
    if tree.op == "rel":
        findings += _identities(book, piece, tree, cues)
    book.last, book.head = sides[-1], None
    return findings


def _chain(book: Notebook, piece: Piece, tree: Node, cues: Cues, known: int = 0) -> list[Finding]:
    """Sides joined by equals signs. The first `known` links were judged on an earlier line."""
    sides = tree.args
    first = sides[0]
    book.last, book.head = sides[-1], None
    if not tree.holds & (VARIABLE | UNKNOWN_FUNCTION):
        if first.op == "words":
            book.head = first
        elif book.formal and not piece.governed:
            start_chain(book, first, cues, bare_line=False)
        if book.facts and len(sides) == 2 and book.fact_step >= 0 and _ends_solving(book, tree):
            return [VALID]
        book.fact_step = -1
        return _identities(book, piece, tree, cues, known)
    if book.main is not None:
        return _chain_of_values(book, piece, tree, cues, known)
    return _chain_of_equations(book, piece, tree, cues, known)


def _ends_solving(book: Notebook, tree: Node) -> bool:
    """Whether a false line such as `0 = 3` rightly says that the equation before it has no solution."""
    return (
        not tree.holds & OPAQUE and bool(differs(*tree.args)) and not solutions(book.facts[-1], book.imaginary).shared
    )


def _identities(book: Notebook, piece: Piece, tree: Node, cues: Cues, known: int = 0) -> list[Finding]:
    """Judge each link as a claim that its two sides are equal."""
    findings = []
    pairs = links(tree)
    for position, (left, sign, right) in enumerate(pairs[known:], known):
        last = position == len(pairs) - 1
        if (left.holds | right.holds) & OPAQUE:
            continue
        if (left.holds | right.holds) & (VARIABLE | UNKNOWN_FUNCTION):
            finding = identity(book, left, right, cues, last)
            if finding.status is Status.WRONG and not book.formal:
                finding = unchecked("It may use a fact from elsewhere.", doubt=True)
        else:
            finding = closed_link(book, left, right, sign, cues, piece.labelled, last)
        if finding.status is not Status.VALID and book.main is not None and _gives_the_answer(book, left, right):
            finding = VALID
        elif finding.status is Status.WRONG and piece.governed and (not position or last):
            finding = unchecked("The words beside it change its meaning.", doubt=True)
        findings.append(finding)
        if book.main is not None and book.formal and (not book.detour or (last and is_main(book, right))):
            book.main, book.detour = right, None
    if (value := rational(without_units(tree.args[-1]))) is not None:
        book.amounts = (*book.amounts[:6], *book.amounts[6:][-6:], value)
    return findings


def _gives_the_answer(book: Notebook, left: Node, right: Node) -> bool:
    """`x² = 2x` for "the derivative of x² is 2x": what the question acts on, then the result."""
    asked = book.task.subject
    operands = asked.args if asked is not None and asked.op in ("call", "deriv", "integral") else ()
    named = asked is not None and (asked.op != "call" or asked is not book.task.expected)
    return (
        named
        and any(equal(operand, left) for operand in operands if not operand.holds & STRUCTURE)
        and is_main(book, right)
    )


def _chain_of_values(book: Notebook, piece: Piece, tree: Node, cues: Cues, known: int) -> list[Finding]:
    """A chain with letters, in work on an expression."""
    first, second = tree.args[:2]
    named = (
        first.op in ("sym", "apply", "words")
        and first.text not in (book.task.expected or first).symbols - {first.text} - book.task.letters
    )
    named = named and (first.op != "sym" or book.task.expected is None or first.text not in book.task.expected.symbols)
    findings: list[Finding] = []
    if named:
        book.head = first
        if not known:
            pair = relation(first, "=", second)
            if defined_name(pair):
                findings = _definition(book, pair, cues)
            if findings and findings[0].status is Status.WRONG and findings[0].before is book.main:
                book.main, book.detour = second, None
            elif start_chain(book, second, cues, bare_line=False) is VALID and not (
                findings and findings[0].status is Status.WRONG
            ):
                findings = [VALID]
        findings += _identities(book, piece, tree, cues, max(known, 1))
        if first.text not in book.task.names and not is_derivative(first.text):
            book.names = book.names.including([relation(first, "=", tree.args[-1])])
        return findings
    start_chain(book, first, cues, bare_line=False)
    claimed = not book.detour or is_part(book, first) or not book.names.meaning(tree).symbols
    findings = _identities(book, piece, tree, cues, known)
    solving = (
        tree.args[-1].text == "0"
        or first.op == "sym"
        or bool(first.symbols) != bool(book.names.meaning(second).symbols)
    )
    if claimed and not (solving and book.names.meaning(first).symbols and (book.detour or tree.args[-1].text == "0")):
        return findings
    return [
        f
        if f.status is not Status.WRONG or not (f.before and f.before.symbols)
        else unchecked("It is an equation beside the calculation.")
        for f in findings
    ]


def _chain_of_equations(book: Notebook, piece: Piece, tree: Node, cues: Cues, known: int) -> list[Finding]:
    """A chain with letters, in solving or in a word problem. Each link is an identity or an equation."""
    sides = tree.args
    if len(sides) == 2:
        if tree.holds & OPAQUE:
            book.head = sides[0]
            return []
        if not book.facts and sides[0].symbols == sides[1].symbols and equal(*sides):
            return [VALID]
        findings = _statement(book, tree, cues)
        book.last, book.head = sides[1], sides[0]
        return findings
    findings = []
    equations: list[Node] = []
    for position, (left, sign, right) in enumerate(links(tree)):
        if (left.holds | right.holds) & OPAQUE:
            continue
        if not (left.holds | right.holds) & (VARIABLE | UNKNOWN_FUNCTION):
            pairs = zip(branches(left), branches(right), strict=False)
            findings += [closed_link(book, a, b, sign, cues, piece.labelled, right is sides[-1]) for a, b in pairs]
        elif left.op != "sym" and not (left.holds | right.holds) & PLUS_MINUS and identity(book, left, right) is VALID:
            findings.append(VALID)
        elif position >= known:
            equations.append(relation(left, "=", right))
            findings.append(unchecked("It is an equation."))
    if book.formal and book.facts and _is_running_solution(book, sides):
        follows(book, relation(Node("sym", (), min(sides[0].symbols)), "=", sides[-1]), cues)
        return [VALID]
    if len(sides) == 4 and len(equations) == 3:
        del equations[1]  # 2x + 3 = 11 = 2x = 8
    judged = [finding for equation in equations[: 1 + book.formal] for finding in _statement(book, equation, cues)]
    if (
        not sides[0].holds & OPAQUE and not sides[-1].holds & OPAQUE and len(equations) <= 1 and book.fact_step >= 0
    ) or known:
        _restate(book, relation(sides[0], "=", sides[-1]))
    book.last, book.head = sides[-1], sides[0]
    return judged + [finding for finding in findings if finding.reason != "It is an equation."]


def _is_running_solution(book: Notebook, sides: tuple[Node, ...]) -> bool:
    """`2x = 10 ÷ 2 = 5`, where the last side is the value of x."""
    if sides[0].op == "sym" or len(sides[0].symbols) != 1 or any(side.holds for side in sides[1:]):
        return False
    fact = book.facts[-1]
    (name,) = sides[0].symbols
    value = rational(sides[-1])
    return (
        value is not None
        and fact.symbols == {name}
        and not subject(fact)
        and satisfies(book, fact, {name: value})
        and bool(differs(Node("sym", (), name), sides[0]))
        and not satisfies(book, relation(sides[0], "=", sides[-1]), {name: value})
    )


def _restate(book: Notebook, equation: Node) -> None:
    """Let `x = 12/3 = 4` stand as `x = 4` from here on."""
    if equation.holds & OPAQUE:
        return
    statement = as_statement(_plain(book, worked(equation)))
    if (
        book.facts
        and book.facts[-1].symbols == statement.symbols
        and book.facts[-1] not in book.premises[: book.task.subject is not None]
    ):
        old = book.facts[-1]
        book.facts = (*book.facts[:-1], statement)
        book.cases = tuple(statement if case is old else case for case in book.cases)
    if defined_name(statement) and statement.args[0].text in book.names:
        book.names = book.names.including([statement])
