"""The signs and coefficients of terms, kept where a person would write them."""

from whywrong.maths.tree import ONE, Node, bare, unsigned


def negated(node: Node) -> Node:
    """With its sign changed at the front, where a person would write it: -3x, not -(3x)."""
    if node.op in ("neg", "sub"):
        return node.args[0]
    if node.op in ("mul", "div") and bare(node.args[0]).op != "add":
        return node.with_args((negated(node.args[0]), node.args[1]))
    return Node("neg", (node,))


def signed(term: Node) -> Node:
    """A term of a sum, as it would stand alone."""
    if term.op == "sub":
        return negated(term.args[0]) if bare(term.args[0]).op != "neg" else Node("neg", term.args)
    return negated(term.args[0]) if term.op == "neg" and term.args[0].op in ("mul", "div") else term


def split_term(term: Node) -> tuple[Node, Node]:
    """The number at the front of a term, and the rest: `3xy` as 3 and xy, `-x` as -1 and x."""
    if term.op in ("neg", "sub"):
        coefficient, rest = split_term(term.args[0])
        return negated(coefficient), rest
    if term.op == "mul":
        front, back = term.args
        if unsigned(front).op == "num":
            return front, back
        if front.op in ("mul", "neg"):
            coefficient, rest = split_term(front)
            return coefficient, term.with_args((rest, back))
    return ONE, term


def as_term(term: Node) -> Node:
    """`+ -3x` as `- 3x`."""
    front = term
    while front.op in ("mul", "div"):
        front = front.args[0]
    return Node("sub", (negated(term),)) if front.op == "neg" else term
