"""Arithmetic on matrices and vectors, done entry by entry on the tree."""

from functools import reduce

from whywrong.maths.limits import TooLarge, Undecided, Undefined, spend
from whywrong.maths.tree import ONE, STRUCTURE, ZERO, Node, add, bare, div, mul, neg, rebuilt
from whywrong.maths.values import rational

Rows = list[list[Node]]
_MAX_ORDER = 6
_MAX_SIZE = 20_000


def with_matrices_done(node: Node) -> Node:
    """The tree with sums, products, powers and determinants of matrices worked out."""
    return rebuilt(node, STRUCTURE, _done)


def _done(node: Node) -> Node:
    grids = [_rows(arg) for arg in node.args]
    op = node.op
    if not any(grids) or op not in ("paren", "add", "neg", "sub", "mul", "div", "pow", "call"):
        return node
    first, last = grids[0], grids[-1]
    if op == "call":
        return _determinant(_square(first)) if node.text == "det" else node
    if op == "add":
        if any(len(grid) != len(first) or len(grid[0]) != len(first[0]) for grid in grids if first) or not first:
            raise Undefined("it adds matrices of different sizes")
        rows = [[add(*entries) for entries in zip(*rows, strict=True)] for rows in zip(*grids, strict=True)]
    elif op == "pow":
        rows = _power(first, bare(node.args[1]))
    elif op == "mul" and first and last:
        if "tuple" in (node.args[0].op, node.args[1].op) or len(first[0]) == 1 == len(last[0]):
            raise Undecided("it multiplies two vectors")
        rows = _product(first, last)
    elif op == "div" and last:
        raise Undefined("it divides by a matrix")
    else:
        rows = [
            [
                node.with_args([entry if grid else arg for grid, arg in zip(grids, node.args, strict=True)])
                for entry in row
            ]
            for row in first or last
        ]
    if all(arg.op == "tuple" for grid, arg in zip(grids, node.args, strict=True) if grid):
        return Node("tuple", tuple(entry for row in rows for entry in row))
    return Node("matrix", tuple(Node("tuple", tuple(row)) for row in rows))


def _rows(node: Node) -> Rows:
    if node.op == "matrix":
        return [list(row.args) for row in node.args]
    return [[entry] for entry in node.args] if node.op == "tuple" else []


def _square(rows: Rows) -> Rows:
    if not rows or len(rows) != len(rows[0]):
        raise Undefined("it needs a square matrix")
    if len(rows) > _MAX_ORDER:
        raise TooLarge(f"its matrix is larger than {_MAX_ORDER} by {_MAX_ORDER}")
    return rows


def _product(left: Rows, right: Rows) -> Rows:
    if len(left[0]) != len(right):
        raise Undefined("the sizes of its matrices do not fit")
    spend(len(left) * len(right) * len(right[0]))
    rows = [[add(*map(mul, row, column)) for column in zip(*right, strict=True)] for row in left]
    if rows[0][0].size > _MAX_SIZE:
        raise TooLarge("it expands to something too large")
    return rows


def _cofactor(rows: Rows, i: int, j: int) -> Node:
    minor = _determinant([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])
    return neg(minor) if (i + j) % 2 else minor


def _determinant(rows: Rows) -> Node:
    spend(len(rows))
    return add(*(mul(entry, _cofactor(rows, 0, j)) for j, entry in enumerate(rows[0]))) if rows else ONE


def _power(rows: Rows, exponent: Node) -> Rows:
    if rows and exponent.text == "T":
        return [list(column) for column in zip(*rows, strict=True)]
    count = rational(exponent)
    if count is None or count.q != 1 or abs(count) > 12:
        raise Undecided("we can't work out that power of a matrix")
    indices = range(len(_square(rows)))
    if count < 0:
        whole = _determinant(rows)
        rows = [[div(_cofactor(rows, j, i), whole) for j in indices] for i in indices]
    identity = [[ONE if i == j else ZERO for j in indices] for i in indices]
    return reduce(_product, [rows] * abs(int(count.p))) if count else identity
