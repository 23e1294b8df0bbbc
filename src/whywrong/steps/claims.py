"""One piece of maths in a line: what it claims, and which kind of check that calls for."""

from dataclasses import replace

from whywrong.maths.comparing import worked
from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError
from whywrong.maths.reading import Piece
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import as_statement, given_values, gives_values, is_equality, is_statement, subject
from whywrong.maths.tree import (
    LETTERS,
    OPAQUE,
    PLUS_MINUS,
    STRUCTURE,
    UNIT,
    Node,
    bare,
    branches,
    is_single,
    joined,
    links,
    relation,
    sym,
    walk,
)
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.maths.vocabulary import TRIGONOMETRY
from whywrong.maths.writing import to_text
from whywrong.questions import Goal
from whywrong.questions.names import defined_name
from whywrong.records import Status
from whywrong.steps.cues import Cues
from whywrong.steps.equations import follows, restate, satisfies
from whywrong.steps.expressions import carry_on, chain_of_values, definition, identities, identity, start_chain
from whywrong.steps.links import closed_link, differs
from whywrong.steps.notebook import VALID, Finding, Notebook, unchecked, wrong


def cued_claims(book: Notebook, tree: Node, cues: Cues) -> list[tuple[Node, Cues]]:
    """Each claim with its own cues: in `x = 5 or x = -8 (rejected)`, only the last value is ruled out."""
    if cues.rejected and tree.op in ("or", "list") and len(tree.args) == 2 and subject(tree.args[0]):
        if subject(last := _as_root(book, tree.args[1])):
            return [(tree.args[0], replace(cues, rejected=False)), (last, cues)]
    if cues.rejected and book.cases and (root := _as_root(book, tree)) is not tree:
        return [(root, cues)]
    if book.task.answer and book.task.answer.symbols and not book.task.answer.holds & STRUCTURE:
        # Where an expression is wanted, `x ≠ 3` and all that follows it only say where that has a value.
        members = tree.args if tree.op in ("list", "and") else (tree,)
        for position, member in enumerate(members):
            if member.op == "rel" and member.symbols and not {"=", "≈"} & {*member.text}:
                before = _claims_in(book, joined(tree.op, members[:position])) if position else []
                return [*((claim, cues) for claim in before), (member, replace(cues, aside=True))]
    if tree.op == "list" and len(tree.args) == 2 and is_equality(tree.args[0]) and tree.args[1].text == "≠":
        return [(tree.args[0], cues), (tree.args[1], replace(cues, aside=True))]  # x = 1/(y - 1), y ≠ 1
    return [(claim, cues) for claim in _claims_in(book, tree)]


def _as_root(book: Notebook, tree: Node) -> Node:
    """The -2 of "x = 4 or -2" or of "reject -2" as a value of the unknown."""
    unknowns = book.task.unknowns
    is_value = len(unknowns) == 1 and not tree.holds and (is_single(tree) or tree.text == "/")
    return relation(sym(unknowns[0]), "=", tree) if is_value else tree


def _claims_in(book: Notebook, tree: Node) -> list[Node]:
    """`3 + 4 = 7, 7 × 2 = 14` and `3x = 15, x = 5` as two claims; `x = 2, y = 3` and `x = 1 or 2` are each one."""
    tree = bare(tree)
    if tree.op == "rel" and _uses_equals_as_arrow(book, tree):
        return [relation(left, "=", right) for left, right in zip(tree.args[::2], tree.args[1::2], strict=True)]
    if tree.op not in ("list", "and", "or") or not any(map(is_statement, tree.args)):
        return [tree]
    members = [claim for member in tree.args for claim in _claims_in(book, member)]
    if not tree.symbols:
        return members
    if tree.op == "or":
        return [tree]
    has_chain = any(is_equality(member) and (len(member.args) > 2 or not member.symbols) for member in members)
    steps = len(tree.symbols) == 1 and all(map(is_equality, members)) and not all(map(subject, members))
    steps = steps and not _gives_one_side_values(tree)
    return members if has_chain or steps or not is_statement(members[0]) else [tree]


def _uses_equals_as_arrow(book: Notebook, chain: Node) -> bool:
    """`2x + 3 = 11 = 2x = 8`"""
    sides = chain.args
    paired = len(sides) > 2 and len(sides) % 2 == 0 and book.task.goal is Goal.SOLVE and is_equality(chain)
    return paired and all(side.symbols for side in sides[::2]) and not sides[1].symbols


def check_claim(book: Notebook, piece: Piece, tree: Node, cues: Cues, opens_with: str) -> list[Finding]:
    try:
        if cues.aside and (not is_statement(tree) or (tree.text == "≠" and tree.symbols)):
            return []
        if opens_with:
            return _continuation(book, piece, tree, cues, opens_with)
        if is_equality(tree):
            return _chain(book, piece, tree, cues)
        if tree.op == "rel" and not tree.holds & LETTERS:
            readable = [link for link in links(tree) if not (link[0].holds | link[2].holds) & OPAQUE]
            return [closed_link(book, a, b, sign, cues, piece.labelled, last=True) for a, sign, b in readable]
        return _statement(book, tree, cues) if is_statement(tree) else _expression(book, piece, tree, cues)
    except MathsError as error:
        book.last, book.fact_step = None, -1
        return [unchecked(f"It can't be checked: {error}.", doubt=True)]


def _expression(book: Notebook, piece: Piece, tree: Node, cues: Cues) -> list[Finding]:
    finding = start_chain(book, tree, cues, bare_line=True) if book.formal and not piece.governed else None
    if book.main is None and book.formal and book.task.subject is None and not book.facts and cues.alone:
        book.main = tree
    if cues.alone or not is_single(tree):
        book.last, book.head = tree, None
    if tree.size > 4:
        book.fact_step = -1
    return [finding] if finding and (cues.alone or finding.status is not Status.UNCHECKED) else []


def _statement(book: Notebook, tree: Node, cues: Cues) -> list[Finding]:
    book.last = book.head = None
    if tree.holds & OPAQUE:
        return []
    statement = _normalised(book, tree)
    if not book.formal and _changes_unit(book, statement):
        book.facts = book.cases = book.premises = (statement,)
        return [unchecked("It gives the last value in another unit.")]
    goal = book.task.goal
    parts = statement.args if statement.op == "and" else (statement,)
    # The c of `5 = 3 + c`, in finding a line, is being solved for.
    solves = not book.formal and book.fact_step >= 0 and book.facts and book.facts[-1].symbols == statement.symbols
    asked = goal is Goal.SOLVE and (statement.symbols <= book.task.letters or (solves and len(statement.symbols) == 1))
    if not asked and all(map(defined_name, parts)):
        if goal is not Goal.UNKNOWN:
            return [definition(book, part, cues) for part in parts]
        book.names = book.names.including(parts)
    if goal is Goal.VALUE and book.formal:
        return [unchecked("It is a statement beside the calculation.")]
    return [follows(book, statement, cues)]


def _changes_unit(book: Notebook, statement: Node) -> bool:
    """`t = 120`, then `t = £1.20`, where the key is in pounds."""
    right = book.task.answer
    if right is None or not right.holds & UNIT or not book.facts or book.facts[-1].symbols != statement.symbols:
        return False
    if not all(part.op == "rel" and gives_values(part) for part in (book.facts[-1], statement)):
        return False
    old, new = (rational(given_values(part)[0]) or 0 for part in (book.facts[-1], statement))
    return bool(old and new) and any(old == new * size or new == old * size for size in (60, 100, 1000))


def _normalised(book: Notebook, tree: Node) -> Node:
    """As a statement without units, unless they are degrees that an equation in radians needs."""
    tree = worked(tree)
    if tree.op in ("list", "and") and _gives_one_side_values(tree):
        tree = Node("or", tree.args)
    plain = without_units(tree)
    if plain is not tree and any(part.text in TRIGONOMETRY for fact in book.premises for part in walk(fact)):
        return as_statement(tree)
    return as_statement(plain)


def _gives_one_side_values(tree: Node) -> bool:
    """`2x = 30, 150` or `2x = 30, 2x = 150`, which can't both hold."""
    first, *others = tree.args
    if not is_equality(first) or first.args[0].op == "sym" or first.args[-1].symbols:
        return False
    return all(part.args[0] == first.args[0] if is_equality(part) else not part.symbols for part in others)


def _continuation(book: Notebook, piece: Piece, tree: Node, cues: Cues, sign: str) -> list[Finding]:
    """A line that starts with a sign."""
    if sign not in "=≈" or (is_statement(tree) and not is_equality(tree)):
        book.last = None
        return [unchecked("It carries on an inequality.")]
    sides, signs = (tree.args, tree.text.split()) if tree.op == "rel" else ((tree,), [])
    previous, head = book.last, book.head
    if head is not None and previous is not None:
        if len(sides) == 2 and sides[0].symbols == head.symbols != previous.symbols:
            return _chain(book, piece, tree, cues)  # "= 2x = 10" uses the sign as an arrow.
        chain = Node("rel", (head, previous, *sides), " ".join(["=", sign, *signs]))
        return _chain(book, piece, chain, cues, known=1)
    if book.main is None and book.facts and previous is None:
        return check_claim(book, piece, tree, cues, "")
    if previous is not None and sign == "≈" and not (previous.holds | sides[0].holds) & (LETTERS | OPAQUE):
        findings = [closed_link(book, previous, sides[0], sign, cues, piece.labelled, last=True)]
    else:
        findings = [carry_on(book, sides[0], cues, last=not signs)]
    if signs:
        findings += identities(book, piece, tree, cues)
    book.last, book.head = sides[-1], None
    return findings


def _chain(book: Notebook, piece: Piece, tree: Node, cues: Cues, known: int = 0) -> list[Finding]:
    """Sides joined by equals signs. The first `known` links were judged on an earlier line."""
    first = tree.args[0]
    book.head = first if first.op == "words" else None
    if not tree.holds & LETTERS:
        findings = _calculation(book, piece, tree, cues, known)
    elif book.main is not None:
        findings = chain_of_values(book, piece, tree, cues, known)
    elif len(tree.args) == 2:
        findings = _equation(book, tree, cues)
    else:
        findings = _chain_of_equations(book, piece, tree, cues, known)
        book.head = first
    book.last = tree.args[-1]
    return findings


def _calculation(book: Notebook, piece: Piece, tree: Node, cues: Cues, known: int) -> list[Finding]:
    if book.formal and not piece.governed and not known:
        start_chain(book, tree.args[tree.args[0].op == "words"], cues, bare_line=False)
    after_equation = book.facts and book.fact_step >= 0 and len(tree.args) == 2 and not tree.holds & OPAQUE
    if after_equation and differs(*tree.args):
        before = book.facts[-1]
        if not solutions(before, book.imaginary).shared:
            return [VALID]  # "0 = 3" rightly says that the equation before it has no solution.
        in_an_argument = not book.task.text and cues.alone and not book.erred and not book.pending
        if in_an_argument and all(side.op == "num" for side in tree.args):
            return [wrong(f"{to_text(tree)} is false, but {to_text(before)} has a solution", before, tree)]
    book.fact_step = -1
    return identities(book, piece, tree, cues, known)


def _equation(book: Notebook, tree: Node, cues: Cues) -> list[Finding]:
    left, right = tree.args
    if not book.facts and left.symbols == right.symbols and equal(left, right):
        return [VALID]
    findings = _statement(book, tree, cues)
    book.head = left
    return findings


def _chain_of_equations(book: Notebook, piece: Piece, tree: Node, cues: Cues, known: int) -> list[Finding]:
    """A chain with letters, in solving or in a word problem. Each link is a calculation, an identity or an equation."""
    first, last = tree.args[0], tree.args[-1]
    if _ends_with_solution(book, tree.args):
        return [follows(book, relation(sym(min(first.symbols)), "=", last), cues)]
    findings: list[Finding] = []
    equations: list[Node] = []
    for left, sign, right in links(tree)[known:]:
        holds = left.holds | right.holds
        if holds & OPAQUE:
            continue
        if not holds & LETTERS:
            pairs = zip(branches(left), branches(right), strict=False)
            findings += [closed_link(book, a, b, sign, cues, piece.labelled, right is last) for a, b in pairs]
        elif left.op != "sym" and not holds & PLUS_MINUS and identity(book, left, right).status is Status.VALID:
            findings.append(VALID)
        else:
            equations.append(relation(left, "=", right))
    # In a word problem, a second equation in one chain may rest on a fact that we were not told.
    judged = [finding for equation in equations[: 1 + book.formal] for finding in _statement(book, equation, cues)]
    if not (first.holds | last.holds) & OPAQUE and len(equations) == 1 - known:
        restate(book, _normalised(book, relation(first, "=", last)))
    return judged + findings


def _ends_with_solution(book: Notebook, sides: tuple[Node, ...]) -> bool:
    """`2x = 10 ÷ 2 = 5`, where the last side is the value of x and not of 2x."""
    first, value = sides[0], rational(sides[-1])
    if not book.formal or not book.facts or first.op == "sym" or value is None or any(s.symbols for s in sides[1:]):
        return False
    fact = book.facts[-1]
    point = dict.fromkeys(first.symbols, value)
    about_it = len(point) == 1 and fact.symbols == first.symbols
    return about_it and satisfies(book, fact, point) and not satisfies(book, relation(first, "=", sides[-1]), point)
