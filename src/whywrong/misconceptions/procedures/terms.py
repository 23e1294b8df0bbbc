"""The parts of algebraic terms, and wrong procedures that run over every term of a sum."""

from whywrong.maths.patterns import as_term, signed, split_term
from whywrong.maths.tree import ONE, Node, add, bare, factors, mul, unsigned
from whywrong.questions.procedures import procedure

_OTHER_STRICTNESS = str.maketrans("<≤>≥", "≤<≥>")


def terms_of(node: Node) -> list[Node]:
    """Each term with its own sign."""
    node = bare(node)
    return [signed(term) for term in node.args] if node.op == "add" else [node]


def sum_of(terms: list[Node]) -> Node:
    return add(terms[0], *map(as_term, terms[1:]))


@procedure
def coefficient(term: Node) -> Node:
    """The number at the front of a term, with its sign. A number is its own coefficient."""
    return term if unsigned(term).op == "num" else split_term(bare(term))[0]


@procedure
def letters(term: Node) -> Node:
    """A term without its coefficient."""
    return ONE if unsigned(term).op == "num" else split_term(bare(term))[1]


@procedure
def is_monomial(node: Node) -> bool:
    """Numbers, letters and powers of letters, multiplied together."""
    return all(
        part.op in ("num", "sym") or (part.op == "pow" and part.args[0].op == "sym" and not part.args[1].symbols)
        for part in factors(node)
    )


@procedure
def is_unlike(first: Node, second: Node) -> bool:
    """Whether two terms both have letters, and no letter in common."""
    apart = bool(first.symbols and second.symbols) and first.symbols.isdisjoint(second.symbols)
    return apart and is_monomial(first) and is_monomial(second)


@procedure
def plus_each(addend: Node, terms: Node) -> Node:
    """The addend's number added to the number in each term."""
    return add(
        *(
            mul(add(coefficient(addend), coefficient(term)), mul(letters(addend), letters(term)))
            for term in terms_of(terms)
        )
    )


@procedure
def other_strictness(inequality: Node) -> Node:
    return Node("rel", inequality.args, inequality.text.translate(_OTHER_STRICTNESS))


@procedure
def is_apart(side: Node, other: Node) -> bool:
    """Whether they have no letter in common."""
    return side.symbols.isdisjoint(other.symbols)


@procedure
def is_written_first(first: Node, second: Node) -> bool:
    """Whether one stands to the left of the other in the line as it was written."""
    return 0 < first.end <= second.start
