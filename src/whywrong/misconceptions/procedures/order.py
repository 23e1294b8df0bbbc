"""Wrong orders of operations."""

from whywrong.maths.tree import VARIABLE, Node, add
from whywrong.questions.procedures import procedure

_Line = list[tuple[str, Node]]
_PRODUCT_SIGNS = ("×", "÷")


def _in_line(node: Node) -> _Line:
    """A calculation as its operands, each with the sign written before it."""
    if node.op == "add":
        line = _in_line(node.args[0])
        for term in node.args[1:]:
            (_, first), *rest = _in_line(term.args[0] if term.op == "sub" else term)
            line += [("-" if term.op == "sub" else "+", first), *rest]
        return line
    if node.op in ("mul", "div") and node.text in _PRODUCT_SIGNS:
        return [*_in_line(node.args[0]), (node.text, node.args[1])]
    return [("", node)]


def _joined(left: Node, sign: str, right: Node) -> Node:
    if sign in _PRODUCT_SIGNS:
        return Node("mul" if sign == "×" else "div", (left, right), sign)
    return add(left, Node("sub", (right,)) if sign == "-" else right)


def _worked(line: _Line, first: tuple[str, ...] = ()) -> Node:
    """The calculation that results from doing the signs in `first`, and then the others from left to right."""
    groups: _Line = []
    for sign, operand in line:
        if sign in first:
            earlier, left = groups.pop()
            groups.append((earlier, _joined(left, sign, operand)))
        else:
            groups.append((sign, operand))
    (_, result), *rest = groups
    for sign, operand in rest:
        result = _joined(result, sign, operand)
    return result


def _mixed_line(node: Node) -> _Line:
    """The line of a numerical sum that has products among its terms; otherwise nothing."""
    line = _in_line(node) if node.op == "add" and not node.holds & VARIABLE else []
    return line if len(line) > len(node.args) else []


@procedure
def left_to_right(node: Node) -> Node | None:
    line = _mixed_line(node)
    return _worked(line) if any(term.size > 2 for term in node.args[1:]) and line else None


@procedure
def sums_first(node: Node) -> Node | None:
    """None where that is the same as working from left to right."""
    line = _mixed_line(node)
    result = _worked(line, ("+", "-")) if line else None
    return result if result and result != _worked(line) else None


@procedure
def without_brackets(node: Node) -> Node | None:
    if node.holds & VARIABLE or node.op not in ("add", "mul", "div"):
        return None
    line = _in_line(node)
    opened: _Line = []
    for sign, operand in line:
        (_, first), *rest = _in_line(operand.args[0]) if operand.op == "paren" else [("", operand)]
        opened += [(sign, first), *rest]
    return _worked(opened, _PRODUCT_SIGNS) if len(opened) > len(line) > 1 else None
