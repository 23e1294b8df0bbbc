"""Questions about one matrix, or one linear system."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from whywrong.maths.comparing import worked
from whywrong.maths.limits import MathsError, Undecided
from whywrong.maths.tree import STRUCTURE, Node
from whywrong.maths.values import rational
from whywrong.subjects import eigen, matrices, vectors
from whywrong.subjects.chains import Givens
from whywrong.subjects.outcomes import Check
from whywrong.subjects.pages import Page, Setting, Test, page_of
from whywrong.subjects.recognising.problems import Problem, question_lines, understood
from whywrong.subjects.running import check_of
from whywrong.subjects.spaces import rank
from whywrong.subjects.specifications import on_matrix

_MATRIX_WORDS = (
    "matrix matrices determinant det inverse invert rank eigenvalue eigenvalues eigenvector eigenvectors eigenspace "
    "corresponding associated basis bases null nul nullspace space kernel column col row rows reduce reduced echelon "
    "form rref put bring convert into operations elementary reduction gaussian gauss jordan elimination cofactor "
    "expansion solve system linear equations augmented general solution solutions set parametric vector"
)
_ONE_THING_OF_ANOTHER = re.compile(
    r"(?:determinant|rank|eigen\w+|space|inverse) of \$?(?:(?:the|its) (?:inv|red|row|rref)|[A-Z]\^)"
)


def _role(node: Node, matrix: Node) -> str:
    """What a piece of maths does in a question about one matrix."""
    if node == matrix or node.op == "sym":
        return "name"
    if not node.symbols and not node.holds & STRUCTURE:
        return "number"
    if node.op == "call" and node.text in ("det", "abs") and _role(node.args[0], matrix) == "name":
        return "determinant"
    if node.op == "pow" and node.args[0].op == "sym" and rational(node.args[1]) == -1:
        return "inverse"
    raise Undecided("it has maths that we can't place")


def _matrix_tests(page: Page, matrix: Node) -> Iterator[Test]:
    words = understood(page, _MATRIX_WORDS) | {_role(chain.last, matrix) for chain in page.chains}
    text = " ".join(line.text for line in page.lines)
    numbers = [chain.last for chain in page.chains if _role(chain.last, matrix) == "number"]
    if len(numbers) > bool(words & {"eigenvector", "eigenvectors", "eigenspace"}):
        raise Undecided("it has numbers that we can't place")
    if _ONE_THING_OF_ANOTHER.search(text):
        raise Undecided("it asks for one thing of another")
    if words & {"eigenvalue", "eigenvalues"} and not numbers:
        yield eigen.eigenvalues(matrix)
    if words & {"eigenvector", "eigenvectors", "eigenspace"}:
        yield eigen.eigenvectors(matrix, numbers[0] if numbers else None, whole="eigenvector" not in words)
    if "determinant" in words:
        yield matrices.determinant(matrix)
    if words & {"inverse", "invert"}:
        yield matrices.inverse(matrix)
    if "rank" in words:
        yield matrices.rank(matrix)
    spaces = {"null": r"\bnull?|kernel", "column": r"\bcol(?:umn)? ?(?:space|\()", "row": r"\brow (?:space|and)"}
    named = [vectors.Space(space) for space, pattern in spaces.items() if re.search(pattern, text, re.I)]
    yield from (vectors.basis(matrix, space) for space in named)
    if words & {"solve", "solution", "solutions"}:
        if "augmented" not in words:
            raise Undecided("it does not say what the system is")
        yield vectors.solution_set(matrix)
    elif words & {"echelon", "rref"} or ("reduce" in words and not named and not words & {"rank", "inverse"}):
        yield matrices.echelon_form(matrix, reduced=bool(words & {"reduced", "rref"}))


def matrix_problem(text: str, key: str) -> Problem | None:
    page = page_of(question_lines(text), Setting(grids=True))
    grids = [c for c in page.chains if c.last.op == "matrix" or (c.last.text == "det" and c.last.holds & STRUCTURE)]
    equations = [Node("rel", c.sides, "=") for c in page.chains if len(c.sides) == 2 and not c.last.holds & STRUCTURE]
    problem = Problem(like_the_key(text, key), Setting(grids=True))
    with suppress(MathsError):
        if not grids and len(equations) == len(page.chains) > 0:
            understood(page, _MATRIX_WORDS)
            matrix, unknowns = vectors.augmented(equations)
            check = on_matrix(vectors.solution_set(matrix, unknowns), matrix)
            return Problem((check,), Setting(grids=True, height=len(equations)), matrix=matrix)
    if len(grids) != 1:
        return problem if problem.checks or re.search("eigen|basis|echelon|row.reduc", text, re.I) else None
    subject = grids[0].last
    matrix = worked(subject if subject.op == "matrix" else subject.args[0])
    if matrix.op != "matrix":
        return None
    givens = Givens({grids[0].label or "A": matrix}, subject if subject is not matrix else None)
    school = len(matrix.args) < 3 and not re.search("eigen|basis|echelon|reduc|rank|space|augmented", text, re.I)
    problem = replace(problem, setting=Setting(True, len(matrix.args)), givens=givens, exclusive=not school)
    with suppress(MathsError):
        if "eigen" in text.lower():
            problem = replace(problem, givens=replace(givens, characteristic=eigen.characteristic(matrix)))
        else:
            problem = replace(problem, matrix=matrix)
        checks = tuple(on_matrix(test, matrix) for test in _matrix_tests(page, matrix))
        problem = replace(problem, checks=checks or problem.checks)
    return problem


def dependent_system(text: str, key: str) -> Problem | None:
    """A system with a free unknown, whose solutions may be written in many ways. Any other is school work."""
    problem = matrix_problem(text, key) if re.search(r"solve|solution", text, re.I) else None
    if problem is None or problem.matrix is None:
        return None
    rows = matrices.numeric_rows(problem.matrix)
    return problem if len(rows) > 1 and rank(rows) < len(rows[0]) - 1 else None


def like_the_key(text: str, key: str) -> tuple[Check, ...]:
    """Any basis, multiple or parametrisation of the key, where the question leaves that choice open."""
    setting = Setting(grids=True)
    with suppress(MathsError):
        chains = page_of(tuple(key.splitlines()), setting).chains
        listed = [vector for chain in chains for vector in vectors.vectors_in(chain)]
        flat = vectors.flat_of(chains[0].last) if len(chains) == 1 else None
        if re.search(r"ortho|unit|normali|coordinates|respect|relative", text, re.I):
            return ()
        if flat and flat.directions:
            return (check_of(vectors.solutions_like(flat), setting),)
        if re.search(r"\ba basis\b", text, re.I) or (len(listed) == 1 and re.search(r"\ban eigenvector", text, re.I)):
            return (check_of(vectors.basis_like(listed, "the span of the key"), setting),)
    return ()
