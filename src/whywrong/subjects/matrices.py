"""Checks on what is found from one matrix: its determinant, inverse, rank and echelon forms."""

import re
from collections.abc import Callable

from flint import fmpq_mat

from whywrong.maths.comparing import worked
from whywrong.maths.limits import Undecided, Undefined
from whywrong.maths.polynomials import simplified
from whywrong.maths.tree import CALCULUS, STRUCTURE, Node, call, number, power, walk
from whywrong.maths.values import rational
from whywrong.maths.writing import to_text
from whywrong.records import Status
from whywrong.subjects import spaces
from whywrong.subjects.agreement import disagreement
from whywrong.subjects.outcomes import Outcome
from whywrong.subjects.pages import Chain, Page, Test, on_the_answer
from whywrong.subjects.reduction import judge_reduction, stages
from whywrong.subjects.spaces import Rows, rows_of

_DETERMINANT = re.compile(r"det(?!\((?![A-Z]\)|\\begin))|\|[A-Z]\||vmatrix|Δ|\bD\b", re.I)
_INVERSE = re.compile(r"inv|\^[({]?-1|⁻¹", re.I)
_SINGULAR = re.compile(r"(?<!non)(?<!non-)(?<!not )singular|no inverse|(?:not |n.t |non-?)(?:invertible|exist)", re.I)
_RANK = re.compile(r"rank(?![- ]nullity)", re.I)


def own_rows(page: Page, rows: Rows) -> Rows:
    """The student's last matrix that has as many columns, for marks that follow through from it."""
    width = len(rows[0])
    for stage in reversed(stages(page)):
        if len(stage.rows[0]) == width:
            return stage.rows
        if len(stage.rows[0]) == width + 1 and spaces.is_zero([row[-1] for row in stage.rows]):
            return [row[:-1] for row in stage.rows]
    return rows


def or_following_through(test_for: Callable[[Rows], Test], rows: Rows, follow_through: bool) -> Test:
    """The test for the question's matrix or, failing that and if allowed, for the student's own."""
    exact = test_for(rows)

    def test(page: Page) -> Outcome:
        outcome = exact(page)
        if outcome.met or not follow_through:
            return outcome
        own = test_for(own_rows(page, rows))(page)
        return Outcome(True, own.step, "It follows from the student's own last matrix.") if own.met else outcome

    return test


def _square(matrix: Node) -> fmpq_mat | None:
    """The matrix in python-flint, if it is rational."""
    rows = rows_of(matrix)
    if len(rows) != len(rows[0]):
        raise Undefined("it needs a square matrix")
    return fmpq_mat(rows) if spaces.is_rational(rows) and not matrix.symbols else None


def determinant_of(matrix: Node) -> Node:
    exact = _square(matrix)
    return simplified(worked(call("det", matrix))) if exact is None else number(exact.det())


def determinant(matrix: Node) -> Test:
    right = determinant_of(matrix)

    def judge(chain: Chain) -> Outcome:
        if disagreement(right, chain.last) is None:
            return Outcome(True, chain.step, "The determinant is right.")
        return Outcome(False, chain.step, f"The determinant is {to_text(right)}, not {to_text(chain.last)}.")

    def fits(node: Node) -> bool:
        return not node.holds & (STRUCTURE | CALCULUS) and node.symbols <= matrix.symbols

    return lambda page: on_the_answer(page, _DETERMINANT, fits, judge)


def inverse(matrix: Node) -> Test:
    exact, size = _square(matrix), len(rows_of(matrix))
    right = None
    if rational(determinant_of(matrix)) != 0:
        right = power(matrix, number(-1)) if exact is None else spaces.matrix_of(exact.inv().tolist())

    def judge(chain: Chain) -> Outcome:
        given = worked(chain.last)
        if len(given.args[0].args) == 2 * size:
            given = given.with_args([row.with_args(row.args[size:]) for row in given.args])
        if right is None:
            return Outcome(False, chain.step, "The determinant is 0, so there is no inverse.")
        if disagreement(right, given) is None:
            return Outcome(True, chain.step, "Its product with the matrix is the identity.")
        return Outcome(False, chain.step, "Its product with the matrix is not the identity.")

    def fits(node: Node) -> bool:
        if not node.symbols <= matrix.symbols or not any(part.op == "matrix" for part in walk(node)):
            return False
        if any(part.op == "pow" and rational(part.args[1]) == -1 and part.holds & STRUCTURE for part in walk(node)):
            return False  # It only names the inverse.
        if (value := worked(node)).op != "matrix" or len(value.args) != size:
            return False
        rows = rows_of(value)
        if len(rows[0]) == 2 * size:
            return all(spaces.is_zero(row) for row in spaces.shifted([row[:size] for row in rows], 1))
        return len(rows[0]) == size and not all(map(spaces.is_zero, spaces.shifted(rows, 1)))

    def test(page: Page) -> Outcome:
        step = page.last_line_with(_SINGULAR)
        if step is None or any(chain.step > step and fits(chain.last) for chain in page.chains):
            return on_the_answer(page, _INVERSE, fits, judge)
        if right is None:
            return Outcome(True, step, "The determinant is 0, so there is no inverse.")
        if matrix.symbols:
            return on_the_answer(page, _INVERSE, fits, judge)
        return Outcome(False, step, "The determinant is not 0, so it does have an inverse.")

    return test


def rank(matrix: Node, follow_through: bool = False) -> Test:
    def test_for(rows: Rows) -> Test:
        right = spaces.rank(rows)

        def judge(chain: Chain) -> Outcome:
            given = rational(chain.last)
            return Outcome(given == right, chain.step, f"The rank is {right}{f', not {given}' * (given != right)}.")

        return lambda page: on_the_answer(page, _RANK, lambda node: rational(node) is not None, judge)

    return or_following_through(test_for, numeric_rows(matrix), follow_through)


def numeric_rows(matrix: Node) -> Rows:
    if matrix.symbols:
        raise Undecided("the answer depends on the letters in its matrix")
    return rows_of(matrix)


def _fault_in_form(rows: Rows, reduced: bool) -> str | None:
    pivots = [spaces.leading(row) for row in rows]
    width = len(rows[0])
    for index, pivot in enumerate(pivots):
        if pivot == width:
            continue
        if index and pivot <= pivots[index - 1]:
            return f"the leading entry of row {index + 1} is not to the right of the one above"
        if reduced and not spaces.are_same([rows[index][pivot]], [1]):
            return f"the leading entry of row {index + 1} is not 1"
        if reduced and not spaces.is_zero([row[pivot] for row in rows[:index]]):
            return f"there is an entry above the leading 1 of row {index + 1}"
    return None


def echelon_form(matrix: Node, reduced: bool = False, follow_through: bool = False) -> Test:
    """Any echelon form of the matrix, or the reduced one. Following through, only the form is asked for."""
    rows = numeric_rows(matrix)
    name = "reduced row echelon form" if reduced else "row echelon form"

    def test(page: Page) -> Outcome:
        found = [stage for stage in stages(page) if len(stage.rows[0]) == len(rows[0])]
        if not found:
            return Outcome(None, None, "No matrix of the right size was found in it.")
        last = found[-1]
        if fault := _fault_in_form(last.rows, reduced):
            return Outcome(False, last.steps[0], f"The last matrix is not in {name}: {fault}.")
        if follow_through or spaces.span_alike(rows, last.rows):
            return Outcome(True, last.steps[0], f"It is in {name}.")
        if any("." in part.text for part in walk(last.tree)):
            raise Undecided("its decimals may have been rounded")
        return Outcome(False, last.steps[0], f"It is in {name}, but is not row-equivalent to the question's matrix.")

    return test


def row_operations(matrix: Node) -> Test:
    """Every matrix follows from the one before it."""

    def test(page: Page) -> Outcome:
        judgements = list(judge_reduction(page, matrix))
        for status, met in ((Status.WRONG, False), (Status.UNCHECKED, None)):
            for step, judgement in judgements:
                if judgement.status is status:
                    return Outcome(met, step, judgement.reason or "")
        if not judgements:
            return Outcome(None, None, "No row reduction was found in it.")
        last = stages(page)[-1]
        if len(last.rows[0]) == len(rows_of(matrix)[0]) and not spaces.span_alike(rows_of(matrix), last.rows):
            return Outcome(None, last.steps[0], "The last matrix does not come from the first by steps that we read.")
        return Outcome(True, judgements[-1][0], "Each matrix follows from the one before it.")

    return test
