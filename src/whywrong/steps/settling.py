"""Blame that has to wait for the end of the working: a step is wrong if nothing after it made it good."""

from contextlib import suppress

from flint import fmpq

from whywrong.maths.limits import MathsError
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import as_statement, holds, is_statement
from whywrong.maths.tree import OPAQUE, Node, joined, walk
from whywrong.maths.units import without_units
from whywrong.maths.values import Point, rational
from whywrong.maths.writing import to_text
from whywrong.questions import Goal
from whywrong.records import Status, Verdict
from whywrong.steps.equations import is_equation, satisfies
from whywrong.steps.expressions import identity
from whywrong.steps.notebook import Notebook, Pending, Risk, wrong
from whywrong.steps.rulings import Ruling


def blamed(book: Notebook, ruling: Ruling, final: Node | None, first_error: int | None, apart: bool) -> Pending | None:
    """The step to blame now that the final answer is known. `apart` says that it was given outside the working."""
    if ruling.verdict is Verdict.CORRECT:
        return None
    ending = joined("or", book.cases) if book.cases else None
    if ending and final is not None and is_statement(final) and final.symbols and not final.holds & OPAQUE:
        with suppress(MathsError):
            ending = as_statement(without_units(final))
    given = len(ending.args) if ending and ending.op == "or" else 0
    with suppress(MathsError):
        for pending in book.pending:
            in_time = first_error is None or pending.step < first_error
            # A root that turns up with the wrong value was not dropped.
            if pending.risk is Risk.LOSES and first_error is not None and given > len(pending.points):
                continue
            if (
                pending.risk is Risk.STRAYS
                and in_time
                and ruling.verdict is Verdict.INCORRECT
                and not ruling.right_value
            ):
                return pending
            if ending and in_time and _came_true(book, pending, ending):
                return pending
        if first_error is None and final is not None and ruling.verdict is Verdict.INCORRECT and not ruling.right_value:
            return (
                _unsupported(book, final)
                if book.task.goal is Goal.SOLVE and not apart
                else _departure(book, final, apart)
            )
    return None


def _came_true(book: Notebook, pending: Pending, ending: Node) -> bool:
    after = pending.finding.after
    if pending.risk is Risk.PREMISE:
        return after is not None and all(fact.symbols >= after.symbols for fact in book.facts)
    for point in pending.points:
        if ending.symbols.issubset(point):
            survives, solves = satisfies(book, ending, point), _solves_question(book, pending, point)
            if pending.risk is Risk.ADDS and survives and not solves:
                return True
            ruled_out = bool(book.rejected) and book.task.subject is None
            if pending.risk is Risk.LOSES and not survives and solves and not ruled_out:
                return True
    return False


def _solves_question(book: Notebook, pending: Pending, point: Point) -> bool:
    """A later equation in fewer letters, such as 2b = b after a + b = b, may only be a result of the step in doubt."""
    premises = [premise for premise in book.premises if premise in pending.premises or premise.symbols == point.keys()]
    return all(holds(premise, point, book.imaginary) for premise in premises if premise.symbols.issubset(point))


def _unsupported(book: Notebook, final: Node) -> Pending | None:
    """A wrong answer to an equation that no earlier check covered: a bare value, or an equation for an inequality."""
    asked = book.task.expected
    if asked is None or not book.formal:
        return None
    if final.op == "rel" and not final.symbols:
        final = final.args[-1]
        parts = [part for part in walk(asked) if part.symbols and not is_statement(part)]
        if any(rational(part, point) == rational(final) for point in _exact_solutions(asked) for part in parts):
            return None  # 19 - 4 = 15 is true of 3x, and as far as the work got.
    before = next((fact for fact in reversed(book.facts) if is_equation(fact) == is_equation(asked)), asked)
    finding = wrong(f"{to_text(final)} does not follow from {to_text(before)}", before, final)
    if before == final:  # Each line followed from the last, but the range holds other solutions.
        finding = wrong(f"{to_text(final)} is not the whole solution in the range given", asked, final)
    return Pending(Risk.DEPARTS, book.final_step, finding)


def _exact_solutions(statement: Node) -> list[Point]:
    return [point for point in solutions(statement).shared if all(type(v) is fmpq for v in point.values())]


def _departure(book: Notebook, final: Node, apart: bool) -> Pending | None:
    """Where the side calculation that ends in the wrong answer left the question."""
    detour, asked = book.detour, book.task.subject
    if detour is None or asked is None or book.last is None or detour.finding.after is None:
        return None
    start = detour.finding.after
    if asked.text == "inverseAt" and not start.symbols <= asked.symbols:
        return None  # An inverse is found by rearranging y = f(x), and those lines are not equal to it.
    if apart and identity(book, book.last, final.args[-1] if final.op == "rel" else final).status is not Status.VALID:
        return None
    calculated = book.final is not None and book.final.op == "rel" and book.final.args[0] == start
    if calculated and (
        start.op == "percent" or _is_written_in(start, book) or (book.task.expected or asked).op == "list"
    ):
        return None  # True as far as it goes.
    return detour


def _is_written_in(part: Node, book: Notebook) -> bool:
    """Whether a part of the question has the same numbers and the same value."""

    def numbers(node: Node) -> list[str]:
        return sorted(leaf.text for leaf in walk(node) if not leaf.args)

    wholes = [tree for tree in (book.task.expected, book.main) if tree and not tree.symbols]
    return any(
        numbers(own) == numbers(part) and rational(own) == rational(part) for tree in wholes for own in walk(tree)
    )
