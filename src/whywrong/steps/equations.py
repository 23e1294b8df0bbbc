"""Equations, inequalities and systems, each judged from the student's own earlier ones."""

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from whywrong.maths.comparing import show_point, stated_values
from whywrong.maths.equality import equal
from whywrong.maths.roots import is_periodic
from whywrong.maths.rounding import could_be_zero, decimals, places
from whywrong.maths.solutions import Overlap, is_multiple, overlap, solutions
from whywrong.maths.statements import given_values, gives_values, holds, relations, subject
from whywrong.maths.tree import (
    CALLS,
    OPAQUE,
    UNKNOWN_FUNCTION,
    Node,
    decimal_places,
    is_single,
    joined,
    minus,
    relation,
    walk,
)
from whywrong.maths.values import Point, approximately, rational
from whywrong.maths.writing import to_text
from whywrong.questions import Goal
from whywrong.questions.names import defined_name
from whywrong.records import Status
from whywrong.steps.cues import Cues
from whywrong.steps.fits import Fit, values_fit
from whywrong.steps.notebook import VALID, Finding, Notebook, Pending, Risk, unchecked, wrong

_WINDOW = 6
"""How many earlier statements a line is tried against, besides the question's own."""
_Results = list[tuple[Node, Overlap]]


def is_equation(statement: Node) -> bool:
    return statement.text == "=" if statement.op == "rel" else any(rel.text in "=≈" for rel in relations(statement))


def satisfies(book: Notebook, statement: Node, point: Point) -> bool:
    """Whether it holds at the point, allowing for the rounding of a value that has more digits than are shown."""
    if holds(statement, point, book.imaginary):
        return True
    if statement.op in ("or", "and"):
        return (any if statement.op == "or" else all)(satisfies(book, part, point) for part in statement.args)
    return statement.text in "=≈" and _nearly_on(book, statement, point)


def _nearly_on(book: Notebook, rel: Node, point: Point) -> bool:
    name = subject(rel)
    if name and book.task.accuracy and not rel.args[1].symbols and not book.imaginary:
        if rational(given_values(rel)[0]) == book.task.accuracy.applied(approximately(point[name])):
            return True
    loose = decimals(rel)
    shown = max(map(places, loose), default=0)
    long = any(
        type(v) is not fmpq or (decimal_places(v) or 0) > shown or decimal_places(v) is None for v in point.values()
    )
    loose = loose if long else loose & book.rounded
    return bool(loose) and could_be_zero(minus(*rel.args), loose, point)


def follows(book: Notebook, statement: Node, cues: Cues) -> Finding:
    """Judge a statement that has letters in it, and note it for the lines to come."""
    if book.facts and book.cases == book.facts[-1:] and is_multiple(book.facts[-1], statement) and not cues.rejected:
        book.facts, book.cases, book.fact_step = (*book.facts[:-1], statement), (statement,), book.step
        return VALID
    written = statement
    if book.facts and not statement.symbols <= (known := frozenset().union(*(fact.symbols for fact in book.facts))):
        statement = book.names.without(known).meaning(statement)
    if statement.holds & (OPAQUE | UNKNOWN_FUNCTION) or not statement.symbols:
        return unchecked("It brings in something new.")
    if cues.rejected and subject(statement):
        book.rejected += (statement,)
        return unchecked("It is a value that the student rules out.")
    adjacent = book.fact_step >= 0
    finding = _judged(book, statement, cues, adjacent)
    book.fact_step = book.step
    if finding.status is Status.WRONG and written is not statement:
        return Finding(finding.status, finding.reason, finding.before, written)
    return finding


def _judged(book: Notebook, statement: Node, cues: Cues, adjacent: bool) -> Finding:
    kind = is_equation(statement)
    related = [fact for fact in reversed(book.facts) if fact.symbols == statement.symbols and is_equation(fact) == kind]
    if not related and book.formal and book.facts and book.facts[-1].symbols == statement.symbols:
        if not kind:
            return unchecked("It is a condition on the answer.")
        if book.facts[-1].op == "rel":  # Finding where the two sides of an inequality meet.
            related = [relation(book.facts[-1].args[0], "=", book.facts[-1].args[1])]
    results: _Results = []
    for position, fact in enumerate(related):
        if not book.formal and (position > 1 or (len(fact.symbols) > 1 and fact.holds & CALLS)):
            # In a story such a line is never blamed, so only the quick proof is worth trying.
            if is_multiple(fact, statement):
                _note(book, statement, cues, replaces=fact)
                return VALID
            continue
        result = _compared(book, fact, statement)
        if result.same:
            _note(book, statement, cues, replaces=fact)
            return VALID
        results.append((fact, result))
    if statement.op == "rel" and kind and equal(*statement.args):
        return VALID
    several_letters = len({name for fact in book.facts for name in fact.symbols}) > 1
    if several_letters and (finding := _of_system(book, statement, cues)):
        return finding
    if not results and adjacent and _cancels_a_letter(book, statement):
        result = overlap(book.facts[-1], statement, None, book.imaginary)
        if result.shared and result.lost and not result.gained:
            return _narrowed(book, statement, cues, book.facts[-1], result, new_case=False)
    if not results:
        return _premise(book, statement, cues)
    return _changed(book, statement, cues, results, adjacent)


def _cancels_a_letter(book: Notebook, statement: Node) -> bool:
    """`xy = xz`, then `y = z`. With a question, the letter may be a constant that is known not to be zero."""
    if book.task.text or not book.facts or len(book.premises) != 1 or len(statement.symbols) < 2:
        return False
    return statement.symbols < book.facts[-1].symbols and statement.text == book.facts[-1].text == "="


def _compared(book: Notebook, fact: Node, statement: Node) -> Overlap:
    """How the solutions differ, apart from rounding and the endless solutions of a trigonometric equation."""
    over = book.task.unknowns if len(book.task.unknowns) == 1 else None
    result = overlap(fact, statement, over, book.imaginary)
    if result.same:
        return result
    if decimals(statement) or book.task.accuracy:
        edges = relations(statement)
        near = [point for point in result.lost + result.gained if any(_nearly_on(book, rel, point) for rel in edges)]
        kept = [point for point in near if point in result.lost] if is_equation(statement) else near
        if kept and (not result.finite or len(kept) >= len(result.gained)):
            book.rounded |= decimals(statement)
            lost, gained = ([p for p in points if p not in near] for points in (result.lost, result.gained))
            result = Overlap(lost, gained if not result.finite else [], result.shared + kept, result.finite)
    endless = (
        result.shared and not result.gained and is_periodic(fact) and fact.op == "rel" and not is_periodic(statement)
    )
    if endless or takes_positive_root(statement, result):
        result.lost = []
    return result


def takes_positive_root(formula: Node, result: Overlap) -> bool:
    """Whether a formula such as r = √(A/π) differs from the last only where a letter is negative."""
    rooted = len(formula.symbols) > 1 and any(part.text == "sqrt" for part in walk(formula))
    differences = (min(map(approximately, point.values())) for point in result.lost + result.gained)
    return rooted and bool(result.shared) and all(least < 0 for least in differences)


def _note(book: Notebook, statement: Node, cues: Cues, replaces: Node | None = None, new_case: bool = False) -> None:
    """Remember it, in place of an earlier form of the same fact, and as where the solving has got to."""
    if cues.supposed and subject(statement) and book.facts:
        return
    facts = [fact for fact in book.facts if fact is not replaces or fact in book.premises]
    book.facts = (*(fact for fact in facts[:-_WINDOW] if fact in book.premises[:4]), *facts[-_WINDOW:], statement)
    others = tuple(case for case in book.cases if case is not replaces)
    keeps_others = (new_case or len(others) < len(book.cases)) and all(c.symbols == statement.symbols for c in others)
    book.cases = (*others[-8:], statement) if keeps_others else (statement,)


def _premise(book: Notebook, statement: Node, cues: Cues) -> Finding:
    helper = bool(book.facts) and subject(statement) is not None and book.task.goal is Goal.SOLVE
    if not helper and not (book.formal and book.task.goal is Goal.SOLVE):
        book.premises = (*book.premises[-3:], statement)
        _note(book, statement, cues)
    return unchecked("It sets up something new, which no earlier line decides.")


def _of_system(book: Notebook, statement: Node, cues: Cues) -> Finding | None:
    """Judge it from several earlier equations together. None where they don't decide it."""
    contradicted: tuple[Node, Point] | None = None
    for system in _systems(book):
        equations = sum(rel.text == "=" for rel in relations(system))
        if not statement.symbols <= system.symbols or equations < len(system.symbols):
            continue
        found = solutions(system, book.imaginary)
        if not found.finite or not found.shared:
            continue
        lost = [point for point in found.shared if not satisfies(book, statement, point)]
        if len(lost) < len(found.shared):
            if lost and book.formal and not book.erred and not cues.supposed:
                _hold(book, Risk.LOSES, system, statement, lost)
            unsolved = [case for case in book.cases if case.op == "and" and not gives_values(case)]
            replaces = unsolved[-1] if unsolved and statement.op == "and" else None
            _note(book, statement, cues, replaces, new_case=bool(lost))
            return VALID
        contradicted = contradicted or (system, lost[0])
    asserted = (book.formal or book.fact_step >= 0) and cues.alone and not cues.supposed and not cues.denied
    if contradicted is None or not asserted or not is_equation(statement):
        return None
    system, point = contradicted
    if not book.formal and any(
        subject(given) in system.symbols for given in book.task.pieces if len(given.symbols) == 1
    ):
        return None  # The g of "take g = 9.8" is no unknown.
    same_letters = [fact for fact in book.facts if fact.symbols == statement.symbols and fact not in book.premises]
    _note(book, statement, cues)
    reason = f"the earlier lines are true when {show_point(point)}, but {to_text(statement)} is not"
    return wrong(reason, same_letters[-1] if same_letters else system, statement)


def _systems(book: Notebook) -> Iterator[Node]:
    """What the student may be reasoning from: all that was given, or their latest line with an earlier one."""
    latest = book.facts[-1]
    pairs = [Node("and", (latest, fact)) for fact in book.facts[-2::-1] if len(latest.symbols | fact.symbols) == 2]
    if book.erred or not book.formal:
        yield from pairs[:5]
    if book.premises:
        yield joined("and", book.premises)


def _changed(book: Notebook, statement: Node, cues: Cues, results: _Results, adjacent: bool) -> Finding:
    """Judge a statement whose solutions are not those of any earlier one."""
    previous, latest = results[0]
    for fact, result in results:
        if result.shared and not result.gained:
            return _narrowed(book, statement, cues, fact, result, new_case=fact is not previous)
        if not result.lost and (result.shared or fact is previous):
            if book.formal and not cues.supposed:
                _hold(book, Risk.ADDS, fact, statement, result.gained)
            both = fact is not previous and not is_equation(statement)  # x > 2 on one line, x < 3 on the next
            _note(book, Node("and", (previous, statement)) if both else statement, cues)
            return VALID if book.formal else unchecked("It has more solutions than an earlier line.")
    if cues.supposed or cues.denied or not _should_follow(book, statement, cues, previous, latest, adjacent):
        if adjacent and cues.alone and previous is book.facts[-1] and _leaves_the_key(book, previous, statement):
            before, after = given_values(previous)[0], given_values(statement)[0]
            finding = wrong(f"{to_text(before)} is not equal to {to_text(after)}", before, after)
            book.pending = (*book.pending[:20], Pending(Risk.STRAYS, book.step, finding))
        return _premise(book, statement, cues)
    if len(statement.symbols) > 1 and book.task.subject is None and len(book.facts) == 1 and statement.op == "rel":
        _hold(book, Risk.PREMISE, previous, statement, latest.lost)
        return _premise(book, statement, cues)
    book.width = max(book.width, len(latest.shared) + len(latest.lost)) if latest.finite else 1
    another_case = bool(subject(statement)) and len(book.cases) < book.width and all(map(subject, book.cases))
    unsolved = [pair for pair in results if len(book.cases) > 1 and pair[0] in book.cases and not subject(pair[0])]
    if unsolved:  # It goes on from a case that is still open, and the others stand.
        previous, latest = unsolved[0]
    _note(book, statement, cues, replaces=previous if unsolved else None, new_case=another_case)
    if another_case and book.erred:
        return unchecked("It is another case of a line that had already gone wrong.", doubt=True)
    if another_case:
        previous, latest = next(((fact, result) for fact, result in results if not subject(fact)), results[0])
    return _fault(previous, statement, latest.lost, latest.gained)


def _leaves_the_key(book: Notebook, previous: Node, statement: Node) -> bool:
    """Whether a calculation that comes to the key is followed by another value for the same letter."""
    right = stated_values(book.task.answer) if book.task.answer else []
    if len(right) != 1 or not all(part.op == "rel" and gives_values(part) for part in (previous, statement)):
        return False
    (calculation,) = given_values(previous)
    task = replace(book.task, accuracy=None)
    return not is_single(calculation) and values_fit(task, calculation, right[0], derived=True) is Fit.GOOD


def _narrowed(book: Notebook, statement: Node, cues: Cues, fact: Node, result: Overlap, new_case: bool) -> Finding:
    """One case of an earlier line. The others must turn up before the end."""
    book.width = max(book.width, len(result.shared) + len(result.lost)) if result.finite else 2
    if book.formal and not cues.supposed and not cues.denied:
        _hold(book, Risk.LOSES, fact, statement, result.lost)
    replaces = fact if not new_case and fact in book.cases else None
    _note(book, statement, cues, replaces, new_case or len(book.cases) > 1)
    if fact not in book.facts:
        book.facts = (fact, *book.facts)
    return VALID if book.formal else unchecked("It keeps some solutions of an earlier line, and not others.")


def _should_follow(
    book: Notebook, statement: Node, cues: Cues, previous: Node, result: Overlap, adjacent: bool
) -> bool:
    """Whether it is put forward as the next line of `previous`, and not as a new fact from a story."""
    one_letter = len(statement.symbols) == 1
    if book.formal:
        return cues.alone or one_letter
    being_solved = previous is book.facts[-1] and previous.op == "rel" and not subject(previous) and result.finite
    return adjacent and cues.alone and one_letter and being_solved and is_equation(statement) and not result.shared


def _fault(before: Node, after: Node, lost: list[Point], gained: list[Point]) -> Finding:
    true, false, point = (before, after, lost[0]) if lost else (after, before, gained[0])
    return wrong(f"when {show_point(point)}, {to_text(true)} is true but {to_text(false)} is not", before, after)


def _hold(book: Notebook, risk: Risk, before: Node, after: Node, points: list[Point]) -> None:
    finding = _fault(before, after, *(([], points) if risk is Risk.ADDS else (points, [])))
    book.pending = (*book.pending[:20], Pending(risk, book.step, finding, tuple(points[:12]), book.premises))


def restate(book: Notebook, statement: Node) -> None:
    """Let `x = 12/3 = 4` stand as `x = 4` from here on."""
    old = book.facts[-1] if book.facts and book.fact_step >= 0 else None
    if old and old.symbols == statement.symbols and not (book.task.subject and old in book.premises):
        book.facts = (*book.facts[:-1], statement)
        book.cases = tuple(statement if case is old else case for case in book.cases)
    if defined_name(statement) and statement.args[0].text in book.names:
        book.names = book.names.including([statement])
