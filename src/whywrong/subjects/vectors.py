"""Checks whose answer is a set of vectors: any basis of a space, and any parametrisation of a solution set."""

import re
from dataclasses import dataclass
from enum import StrEnum

from flint import fmpq

from whywrong.maths.comparing import worked
from whywrong.maths.limits import MathsError, Undecided
from whywrong.maths.tree import OPAQUE, STRUCTURE, Node, bare, minus, substitute, sym, walk
from whywrong.maths.values import precision
from whywrong.subjects import spaces
from whywrong.subjects.matrices import numeric_rows, or_following_through
from whywrong.subjects.outcomes import Outcome
from whywrong.subjects.pages import Chain, Page, Test, unless_cut_short
from whywrong.subjects.spaces import Rows, Vector, rows_of, shown


class Space(StrEnum):
    NULL = "null"
    COLUMN = "column"
    ROW = "row"


@dataclass(frozen=True, slots=True)
class Flat:
    """A point, plus any combination of some directions."""

    point: Vector
    directions: Rows


_HEADINGS = {
    Space.NULL: re.compile(r"\b(?:null? ?space|null?|ker(?:nel)?)\b|\bN\([A-Z]\)", re.I),
    Space.COLUMN: re.compile(r"\b(?:col(?:umn)? ?space|col|range|image)\b|\bC\([A-Z]\)", re.I),
    Space.ROW: re.compile(r"\brow ?(?:space|is\b|\([A-Z]\))", re.I),
}
_STARTS_A_LIST = re.compile(r"basis|span", re.I)
_NO_SOLUTION = re.compile(r"no solution|inconsistent|no real solution", re.I)
_MAX_PARAMETERS = 12


def flat_of(vector: Node) -> Flat | None:
    """What a vector with parameters in it sweeps out; None if the tree is not a vector."""
    if vector.holds & OPAQUE or not any(part.op == "matrix" for part in walk(vector)):
        return None
    try:
        vector = worked(vector)
    except MathsError:
        return None
    if vector.op != "matrix" or 1 not in (len(vector.args), len(vector.args[0].args)):
        return None
    return _swept(vector)


def _swept(grid: Node) -> Flat:
    names = sorted(grid.symbols)
    if len(names) > _MAX_PARAMETERS:
        raise Undecided(f"it has more than {_MAX_PARAMETERS} parameters")

    def at(**values: fmpq) -> Vector:
        return [entry for row in rows_of(grid, dict.fromkeys(names, fmpq(0)) | values) for entry in row]

    point, sample = at(), spaces.generic(grid)
    with precision():
        directions = [[a - b for a, b in zip(at(**{name: fmpq(1)}), point, strict=True)] for name in names]
        predicted = spaces.times(spaces.transposed([point, *directions]), [1, *(sample[name] for name in names)])
    if not spaces.are_same(predicted, at(**sample)):
        raise Undecided("it is not linear in its parameters")
    return Flat(point, directions)


def column(entries: list[Node]) -> Node:
    return Node("matrix", tuple(Node("tuple", (entry,)) for entry in entries))


def _names_only(node: Node) -> bool:
    """Whether it is a vector of unknowns, such as (x, y, z)."""
    entries = [entry for row in node.args for entry in row.args] if node.op == "matrix" else []
    return bool(entries) and all(entry.op == "sym" for entry in entries) and len(node.symbols) == len(entries)


def _is_equation(chain: Chain) -> bool:
    """Whether it begins with a matrix times a vector."""
    first = chain.sides[0]
    return len(chain.sides) > 1 and first.op == "mul" and first.args[0].op in ("matrix", "paren", "sym")


def vectors_in(chain: Chain) -> Rows:
    """The vectors that a chain offers: those listed, or those that its parameters multiply."""
    if chain.checking or _is_equation(chain):
        return []
    found: Rows = []
    for member in chain.last.args if chain.last.op in ("set", "tuple") else [chain.last]:
        if not _names_only(bare(member)) and (flat := flat_of(member)):
            found += flat.directions if flat.directions and spaces.is_zero(flat.point) else [flat.point]
    return found


def _offered_basis(page: Page, space: Space | None) -> tuple[int, Rows] | None:
    """The last list of vectors that stands under this space's name, or under no name."""
    lists: list[tuple[int, Rows, bool]] = []
    heading, open_list = space, False
    for step, (text, _) in enumerate(page.lines):
        named = [other for other, pattern in _HEADINGS.items() if pattern.search(text)]
        heading = heading if not named or space is None else space if space in named else named[0]
        for chain in (chain for chain in page.chains if chain.step == step):
            vectors = vectors_in(chain)
            whole = chain.last.op == "set" or len(vectors) > 1 or bool(_STARTS_A_LIST.search(chain.intro))
            if vectors and heading is space:
                same_line = bool(lists) and lists[-1][0] == step and not lists[-1][2]
                carries_on = open_list and not named and not lists[-1][2]
                earlier = lists.pop()[1] if (same_line or carries_on) and not whole else []
                lists.append((step, earlier + vectors, chain.last.op == "set" or bool(chain.last.symbols)))
        open_list = bool(lists) and (lists[-1][0] == step or (open_list and not _STARTS_A_LIST.search(text)))
    return lists[-1][:2] if lists else None


def _basis_test(rows: Rows, space: Space | None, name: str) -> Test:
    """Any basis of the null space of `rows`, or else of their span."""
    width = len(rows[0])
    dimension = width - spaces.rank(rows) if space is Space.NULL else spaces.rank(rows)

    def belongs(vector: Vector) -> bool:
        if len(vector) != width:
            return False
        return spaces.is_zero(spaces.times(rows, vector)) if space is Space.NULL else spaces.lies_in(vector, rows)

    def test(page: Page) -> Outcome:
        offered = _offered_basis(page, space)
        if offered is None or not dimension:
            return Outcome(None, None, "No basis was found in it.")
        step, vectors = offered
        for vector in vectors:
            if not belongs(vector):
                return Outcome(False, step, f"{shown(vector)} is not in {name}.")
        if spaces.rank(vectors) < dimension:
            return Outcome(False, step, f"They do not span {name}, which has dimension {dimension}.")
        if len(vectors) > dimension:
            return Outcome(False, step, f"They span {name}, but they are not independent.")
        return Outcome(True, step, f"They are independent, and they span {name}.")

    return unless_cut_short(test)


def basis(matrix: Node, space: Space, follow_through: bool = False) -> Test:
    rows, name = numeric_rows(matrix), f"the {space} space"
    if space is Space.COLUMN:  # Row operations change the column space, so nothing follows through.
        return _basis_test(spaces.transposed(rows), space, name)
    return or_following_through(lambda some: _basis_test(some, space, name), rows, follow_through)


def basis_like(vectors: Rows, name: str = "the space") -> Test:
    if not vectors or len({len(vector) for vector in vectors}) > 1:
        raise Undecided("it needs vectors of one length")
    return _basis_test(vectors, None, name)


def augmented(equations: list[Node]) -> tuple[Node, tuple[str, ...]]:
    """The augmented matrix of some linear equations, and their unknowns."""
    sides = column([minus(*equation.args) for equation in equations])
    flat = _swept(sides)
    order = sorted(range(len(flat.directions)), key=lambda i: sorted(sides.symbols)[i].replace("w", "{"))
    rows = spaces.transposed([*(flat.directions[i] for i in order), [-entry for entry in flat.point]])
    if not spaces.is_rational(rows):
        raise Undecided("its coefficients are not rational")
    return spaces.matrix_of(rows), tuple(sorted(sides.symbols)[i] for i in order)


def _offered_solution(page: Page, unknowns: tuple[str, ...], width: int) -> tuple[int, Flat] | None:
    """The last solution given, as one vector or as a value for each unknown."""
    chains = [chain for chain in page.chains if not chain.checking and not _is_equation(chain)]
    labels = {chain.label for chain in chains}
    spellings = [unknowns] if unknowns else [[f"x_{i + 1}" for i in range(width)], "xyzw"[:width], "abcd"[:width]]
    names = max((list(some) for some in spellings if len(some) == width), key=lambda some: len(labels & {*some}))
    values: dict[str, Node] = {}
    step = -1
    for chain in chains:
        if chain.label in names and not chain.last.holds & (STRUCTURE | OPAQUE):
            values[chain.label], step = chain.last, chain.step
    for chain in reversed(chains):
        if chain.step >= step and not _names_only(chain.last) and (flat := flat_of(chain.last)):
            is_span = "span" in chain.intro.lower()
            return None if is_span else (chain.step, flat)
    if not values:
        return None
    vector = column([sym(name) for name in names])
    for _ in names:
        vector = substitute(vector, {name: value for name, value in values.items() if name not in value.symbols})
        if vector.size > 2_000:
            raise Undecided("its unknowns are given in terms of one another")
    return step, _swept(vector)


def _solution_test(rows: Rows, unknowns: tuple[str, ...]) -> Test:
    left, right = [row[:-1] for row in rows], [row[-1] for row in rows]
    width = len(left[0])
    solvable, freedom = spaces.rank(left) == spaces.rank(rows), width - spaces.rank(left)

    def test(page: Page) -> Outcome:
        offered, denial = _offered_solution(page, unknowns, width), page.last_line_with(_NO_SOLUTION)
        if denial is not None and (offered is None or denial >= offered[0]):
            return Outcome(not solvable, denial, f"The system has {'a' if solvable else 'no'} solution.")
        if offered is None:
            return Outcome(None, None, "No solution was found in it.")
        step, flat = offered
        if not solvable:
            return Outcome(False, step, "The system has no solution.")
        if len(flat.point) != width:
            return Outcome(False, step, f"A solution has {width} entries.")
        if not spaces.are_same(spaces.times(left, flat.point), right):
            return Outcome(False, step, f"It includes {shown(flat.point)}, which is not a solution.")
        for direction in flat.directions:
            if not spaces.is_zero(spaces.times(left, direction)):
                return Outcome(False, step, f"Moving along {shown(direction)} leaves the set of solutions.")
        if spaces.rank(flat.directions) < freedom:
            return Outcome(False, step, f"It misses solutions: the number of free parameters is {freedom}.")
        return Outcome(True, step, "It gives every solution, and nothing else.")

    return unless_cut_short(test)


def solution_set(matrix: Node, unknowns: tuple[str, ...] = (), follow_through: bool = False) -> Test:
    """Any description of the solutions of the system that has this augmented matrix."""
    return or_following_through(lambda rows: _solution_test(rows, unknowns), numeric_rows(matrix), follow_through)


def solutions_like(key: Flat) -> Test:
    """Any other parametrisation of a key."""

    def test(page: Page) -> Outcome:
        offered = _offered_solution(page, (), len(key.point))
        if offered is None or len(offered[1].point) != len(key.point):
            return Outcome(None, None, "No solution was found in it.")
        step, flat = offered
        # A flat is a subspace one dimension up, so two are the same when those subspaces are.
        ours, theirs = ([[*f.point, fmpq(1)], *([*d, fmpq(0)] for d in f.directions)] for f in (key, flat))
        same = spaces.span_alike(ours, theirs)
        return Outcome(same, step, f"It describes {'the same set as' if same else 'a different set from'} the key.")

    return test
