"""Eigenvalues in any order, and any eigenvectors that span the eigenspaces."""

import re
from collections.abc import Iterator

from flint import acb, fmpq, fmpq_mat, fmpq_poly

from whywrong.maths.comparing import members, show
from whywrong.maths.limits import TooLarge, Undecided, spend
from whywrong.maths.rounding import decimals
from whywrong.maths.tree import IMAGINARY, OPAQUE, STRUCTURE, Node
from whywrong.maths.values import Value, evaluate, precision
from whywrong.maths.writing import to_text
from whywrong.subjects import spaces
from whywrong.subjects.matrices import numeric_rows
from whywrong.subjects.outcomes import Outcome
from whywrong.subjects.pages import Chain, Page, Test, unless_cut_short
from whywrong.subjects.spaces import Rows, Vector, shown
from whywrong.subjects.vectors import vectors_in

_MAX_BITS = 1_000
"""In a coefficient of a polynomial whose roots are sought. FLINT's search for them can't be interrupted."""
_LISTS_THEM = re.compile(r"(?:eigenvalues?|e-?values?|roots)(?: of [A-Z])?(?: are| is|:)?\W*$", re.I)
_A_TRIAL = re.compile(r"\b(?:try|trying|test|testing)\b", re.I)
_HEADING = re.compile(r"\b(?:for|when|if|with|case)\b|:\W*$", re.I)


def characteristic(matrix: Node) -> fmpq_poly:
    rows = numeric_rows(matrix)
    if len(rows) != len(rows[0]) or not spaces.is_rational(rows):
        raise Undecided("it needs a square matrix of rational numbers")
    return fmpq_mat(rows).charpoly()


def roots_of(polynomial: fmpq_poly) -> list[Value]:
    """Each root once: exact where it is rational."""
    if max(term.height_bits() for term in polynomial.coeffs()) > _MAX_BITS:
        raise TooLarge("its numbers are too large")
    spend(polynomial.degree() ** 3)
    roots: list[Value] = []
    with precision():
        for factor, _ in polynomial.factor()[1]:
            found: list[Value] = factor.complex_roots()  # Pairs of a root and its multiplicity.
            roots += [-factor[0] / factor[1]] if factor.degree() == 1 else [root for root, _ in found]
    return roots


def numbers_in(node: Node) -> list[Value]:
    """The values in `3`, `{1, 3}` or `2 ± i`; none if it is not made of numbers."""
    parts = members(node)
    if any(part.symbols or part.holds & (STRUCTURE | OPAQUE) for part in parts):
        return []
    return [evaluate(part, None, bool(part.holds & IMAGINARY)) for part in parts]


def is_among(value: Value, others: list[Value]) -> bool:
    return any(spaces.are_same([value], [other]) for other in others)


def _stated(page: Page) -> Iterator[tuple[Chain, Value]]:
    """Each value that is called λ or an eigenvalue."""
    listing = -1
    for chain in page.chains:
        if _LISTS_THEM.search(chain.intro):
            listing = chain.step
        named = chain.label[:1] in ("λ", "L", "l") or (listing == chain.step and "multiplicity" not in chain.intro)
        if named and not chain.checking and not _A_TRIAL.search(page.lines[chain.step].text):
            yield from ((chain, value) for value in numbers_in(chain.last))


def eigenvalues(matrix: Node) -> Test:
    right = roots_of(characteristic(matrix))

    def judged(stated: list[tuple[Chain, Value]]) -> Outcome:
        for chain, value in stated:
            if not is_among(value, right):
                if decimals(chain.last) and _is_near(value, right):
                    raise Undecided("its decimals have been rounded")
                written = show(value) if type(value) is fmpq else to_text(chain.last)
                return Outcome(False, chain.step, f"The matrix has no eigenvalue {written}.")
        missing = [root for root in right if not is_among(root, [value for _, value in stated])]
        if missing:
            return Outcome(False, stated[-1][0].step, f"The eigenvalue {show(missing[0])} is missing.")
        return Outcome(True, stated[-1][0].step, "They are all the eigenvalues.")

    def test(page: Page) -> Outcome:
        stated = list(_stated(page))
        if not stated:
            last = [chain for chain in page.chains if chain.step == page.chains[-1].step]
            stated = [(chain, value) for chain in last for value in numbers_in(chain.last)]
            stated = stated if len({chain.label[:1] for chain in last}) == 1 and _are_answers(last) else []
        if not stated:
            return Outcome(None, None, "No eigenvalues were found in it.")
        last_line = [pair for pair in stated if pair[0].step == stated[-1][0].step]
        return judged(last_line) if len(last_line) > 1 and judged(last_line).met else judged(stated)

    return test


def _are_answers(chains: list[Chain]) -> bool:
    return all(chain.label or len(chain.sides) == 1 for chain in chains)


def _is_near(value: Value, roots: list[Value]) -> bool:
    with precision():
        return any(type(root) is not fmpq and abs(acb(value) - root) < 0.06 for root in roots)


def _offered(page: Page) -> Iterator[tuple[Chain, Vector, list[Value]]]:
    """Each vector, with the eigenvalues of which it is said to belong to one; none where that goes unsaid."""
    stated = list(_stated(page))
    heading: list[Value] = []
    for step, (text, _) in enumerate(page.lines):
        values = [value for chain, value in stated if chain.step == step]
        vectors = [(c, v) for c in page.chains if c.step == step for v in vectors_in(c) if not spaces.is_zero(v)]
        if values:
            heading = values if _HEADING.search(text) and not vectors else []
        for index, (chain, vector) in enumerate(vectors):
            paired = values[index : index + 1] if len(values) == len(vectors) else values
            yield chain, vector, paired or (heading if len(vectors) == 1 else [])
        heading = [] if vectors else heading


def eigenvectors(matrix: Node, eigenvalue: Node | None = None, whole: bool = True) -> Test:
    """Eigenvectors for one eigenvalue or for all. With `whole`, enough of them to span each eigenspace."""
    rows, roots = numeric_rows(matrix), roots_of(characteristic(matrix))
    wanted = roots if eigenvalue is None else numbers_in(eigenvalue)
    if not wanted or not all(is_among(value, roots) for value in wanted):
        raise Undecided("that is not an eigenvalue of the matrix")

    def owner(vector: Vector) -> Value | None:
        owners = (root for root in roots if spaces.is_zero(spaces.times(spaces.shifted(rows, root), vector)))
        return next(owners, None) if len(vector) == len(rows) else None

    def test(page: Page) -> Outcome:
        offered = [each for each in _offered(page) if not each[2] or any(is_among(value, wanted) for value in each[2])]
        offered = offered if eigenvalue is not None else list(_offered(page))
        if not offered and (others := list(_offered(page))):
            return _spanning(rows, wanted, [], whole, others[-1][0].step)
        if not offered:
            return Outcome(None, None, "No eigenvectors were found in it.")
        owned: list[tuple[Value, Vector]] = []
        for chain, vector, said in offered:
            root = owner(vector)
            if root is None and decimals(chain.last):
                raise Undecided("its decimals may have been rounded")
            if root is None:
                return Outcome(False, chain.step, f"{shown(vector)} is not an eigenvector.")
            if said and not is_among(root, said):
                return Outcome(False, chain.step, f"{shown(vector)} belongs to the eigenvalue {show(root)}.")
            owned.append((root, vector))
        return _spanning(rows, wanted, owned, whole, offered[-1][0].step)

    return unless_cut_short(test)


def _spanning(rows: Rows, wanted: list[Value], owned: list[tuple[Value, Vector]], whole: bool, step: int) -> Outcome:
    for root in wanted:
        dimension = len(rows) - spaces.rank(spaces.shifted(rows, root))
        found = spaces.rank([vector for owner, vector in owned if is_among(owner, [root])])
        if not found:
            return Outcome(False, step, f"There is no eigenvector for the eigenvalue {show(root)}.")
        if whole and found < dimension:
            return Outcome(False, step, f"The eigenspace of {show(root)} needs {dimension} independent vectors.")
    return Outcome(True, step, "Each is an eigenvector, and none is missing.")
