"""Wrong ways with the digits of a numeral."""

from whywrong.maths.limits import Undecided
from whywrong.maths.numerals import value_of
from whywrong.maths.tree import Node, bare, literal
from whywrong.questions.procedures import exact, procedure, value


def numeral(text: str) -> Node:
    return literal(text, value_of(text))


def sides(node: Node) -> tuple[str, str]:
    """The digits before and after the point of a number that is not negative, as they were written."""
    node = bare(node)
    whole, _, part = (node if node.op == "num" else value(node)).text.partition(".")
    if not (whole + part).isdigit():
        raise Undecided("it is not a plain decimal")
    return whole or "0", part


@procedure
def side_by_side(left: Node, right: Node) -> Node | None:
    """4 and 5 as 45."""
    (first, part), (second, other) = sides(left), sides(right)
    return None if part or other else numeral(first + second)


@procedure
def each_side(calculation: Node) -> Node | None:
    """Worked as if the digits before and after the point were two whole numbers."""
    first, second = (arg.args[0] if arg.op == "sub" else arg for arg in calculation.args)
    (a, b), (c, d) = sides(first), sides(second)
    if not b:
        return None

    def result(left: str, right: str) -> str:
        operand = Node("sub", (numeral(right),)) if calculation.args[1].op == "sub" else numeral(right)
        return str(exact(calculation.with_args((numeral(left), operand))))

    whole, part = result(a, c), result(b, d or ("0" if calculation.op == "add" else c))
    return numeral(f"{whole}.{part}") if (whole + part).isdigit() else None
