"""Wrong orders of operations."""

from whywrong.maths.tree import Node, add
from whywrong.questions.procedures import procedure


def _in_line(node: Node) -> list[tuple[str, Node]]:
    """A calculation as its operands, each with the sign written before it."""
    if node.op == "add":
        line = _in_line(node.args[0])
        for term in node.args[1:]:
            (_, first), *rest = _in_line(term.args[0] if term.op == "sub" else term)
            line += [("-" if term.op == "sub" else "+", first), *rest]
        return line
    if node.op in ("mul", "div") and node.text in ("×", "÷"):
        return [*_in_line(node.args[0]), (node.text, node.args[1])]
    return [("", node)]


def _joined(left: Node, sign: str, right: Node) -> Node:
    if sign in "×÷":
        return Node("mul" if sign == "×" else "div", (left, right), sign)
    return add(left, Node("sub", (right,)) if sign == "-" else right)


@procedure
def left_to_right(node: Node) -> Node | None:
    (_, result), *rest = _in_line(node)
    for sign, operand in rest:
        result = _joined(result, sign, operand)
    return result if len(rest) > 1 and not node.symbols else None


@procedure
def right_to_left(node: Node) -> Node | None:
    *rest, (sign, result) = _in_line(node)
    for earlier, operand in reversed(rest):
        result, sign = _joined(operand, sign, Node("paren", (result,)) if result.op == "add" else result), earlier
    return result if len(rest) > 1 and not node.symbols else None
