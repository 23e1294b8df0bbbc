"""Exact linear algebra on the values of trees: python-flint's matrices, or balls where an entry is irrational."""

from collections.abc import Sequence
from zlib import crc32

from flint import acb, fmpq, fmpq_mat

from whywrong.maths.comparing import show, worked
from whywrong.maths.limits import TooLarge, Undecided, spend
from whywrong.maths.tree import IMAGINARY, Node, number
from whywrong.maths.values import Point, Value, evaluate, is_near_zero, precision

Vector = list[Value]
Rows = list[Vector]

MAX_ROWS = 12
MAX_COLUMNS = 24


def generic(node: Node) -> Point:
    """A positive value for each letter, the same wherever it is met, at which nothing vanishes by accident."""
    return {name: fmpq(crc32(name.encode()) % 9_000 + 1_009, 10_007) for name in node.symbols}


def rows_of(matrix: Node, point: Point | None = None) -> Rows:
    matrix = worked(matrix)
    if matrix.op != "matrix":
        raise Undecided("it is not a matrix")
    if len(matrix.args) > MAX_ROWS or len(matrix.args[0].args) > MAX_COLUMNS:
        raise TooLarge(f"its matrix is larger than {MAX_ROWS} by {MAX_COLUMNS}")
    point = generic(matrix) if point is None else point
    return [[evaluate(entry, point, bool(entry.holds & IMAGINARY)) for entry in row.args] for row in matrix.args]


def matrix_of(rows: Rows) -> Node:
    """The tree of a rational matrix."""
    return Node("matrix", tuple(Node("tuple", tuple(map(number, row))) for row in rows))


def is_rational(rows: Rows) -> bool:
    return all(type(entry) is fmpq for row in rows for entry in row)


def transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def is_zero(vector: Vector) -> bool:
    with precision():
        return all(map(is_near_zero, vector))


def are_same(first: Vector, second: Vector) -> bool:
    with precision():
        return len(first) == len(second) and is_zero([a - b for a, b in zip(first, second, strict=True)])


def times(rows: Rows, vector: Vector) -> Vector:
    with precision():
        return [sum((a * b for a, b in zip(row, vector, strict=True)), fmpq(0)) for row in rows]


def rank(rows: Rows) -> int:
    if not rows:
        return 0
    spend(len(rows) ** 2 * len(rows[0]))
    if is_rational(rows):
        return int(fmpq_mat(rows).rank())
    found = 0
    with precision():
        left = [[acb(entry) for entry in row] for row in rows]
        while left := [row for row in left if not is_zero(row)]:
            pivot = left.pop()
            column = leading(pivot)
            left = [[a - b * row[column] / pivot[column] for a, b in zip(row, pivot, strict=True)] for row in left]
            found += 1
    return found


def leading(row: Vector) -> int:
    """The column of a row's first entry that is not zero; its length if it has none."""
    return next((column for column, entry in enumerate(row) if not is_zero([entry])), len(row))


def lies_in(vector: Vector, spanning: Rows) -> bool:
    return rank([*spanning, vector]) == rank(spanning)


def span_alike(first: Rows, second: Rows) -> bool:
    return len(first[0]) == len(second[0]) and rank(first) == rank(second) == rank(first + second)


def shifted(rows: Rows, eigenvalue: Value) -> Rows:
    """A - λI."""
    with precision():
        return [[entry - eigenvalue if i == j else entry for j, entry in enumerate(row)] for i, row in enumerate(rows)]


def shown(vector: Sequence[Value]) -> str:
    return f"({', '.join(map(show, vector))})"
