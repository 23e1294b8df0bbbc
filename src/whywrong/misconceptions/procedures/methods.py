"""What the right steps in methods.toml call."""

from flint import fmpq

from whywrong.maths.calculus import with_calculus_done
from whywrong.maths.polynomials import factorised, simplified
from whywrong.maths.statements import FLIPPED
from whywrong.maths.terms import negated, signed, split_term
from whywrong.maths.tree import CALLS, STRUCTURE, UNIT, Node, add, bare, factors, mul, number, relation, unsigned, walk
from whywrong.maths.values import rational
from whywrong.questions.procedures import exact, procedure, value
from whywrong.questions.quantities import definition, is_quantity


def _is_settled(node: Node) -> bool:
    node = unsigned(node)
    return node.op == "num" or (
        node.op == "div" and node.text == "/" and all(unsigned(a).op == "num" for a in node.args)
    )


@procedure
def is_ready(node: Node) -> bool:
    """Whether it is one operation whose operands are already numbers."""
    return (
        node.op in ("add", "mul", "div", "pow", "call") and all(map(_is_settled, node.args)) and not is_quantity(node)
    )


@procedure
def worked_out(node: Node) -> Node | None:
    """The result of one operation whose operands are already numbers."""
    if not is_ready(node) or (result := rational(node)) is None or (_is_settled(node) and result.q != 1):
        return None
    return number(result) if any(unsigned(arg).op == "div" for arg in node.args) else value(node)


@procedure
def meaning(node: Node) -> Node | None:
    """One layer of a named quantity's definition."""
    return (
        definition(node)
        if is_quantity(node) and not any(is_quantity(part) for arg in node.args for part in walk(arg))
        else None
    )


@procedure
def tidied(node: Node) -> Node | None:
    """Expanded, with like terms collected."""
    if node.holds & (STRUCTURE | UNIT) or (node.holds & CALLS and any(map(is_quantity, walk(node)))):
        return None
    return simplified(with_calculus_done(node))


@procedure
def factored(node: Node) -> Node | None:
    result = factorised(node)
    return result if unsigned(result).op == "pow" or sum(bool(part.symbols) for part in factors(result)) > 1 else None


@procedure
def times_each(factor: Node, terms: Node) -> Node:
    """Every term of a sum multiplied by the factor."""
    products = [
        simplified(mul(factor, signed(term))) for term in (bare(terms).args if bare(terms).op == "add" else (terms,))
    ]
    return add(
        products[0], *(Node("sub", (negated(p),)) if signed(p) is not p or p.op == "neg" else p for p in products[1:])
    )


@procedure
def divided_through(statement: Node) -> Node | None:
    """`3x = 12` as `x = 12 ÷ 3`, turning an inequality round if the divisor is negative."""
    term, other = signed(statement.args[0]), statement.args[1]
    coefficient, rest = split_term(term)
    size = rational(coefficient)
    if not size or size == 1 or not rest.symbols or other.symbols & rest.symbols:
        return None
    sign = statement.text if size > 0 else FLIPPED[statement.text]
    return relation(bare(rest), sign, Node("div", (other, coefficient), "÷"))


@procedure
def lowest(a: Node, b: Node) -> Node | None:
    """The lowest common multiple of two whole numbers."""
    first, second = exact(a), exact(b)
    return number(fmpq(first.p.lcm(second.p))) if first.q == second.q == 1 and first and second else None


@procedure
def is_term(node: Node) -> bool:
    return bare(node).op != "add"
