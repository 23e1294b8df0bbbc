"""The results that a text states: each value, equation, range or geometric fact, with its name and its line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from whywrong.grading.sameness import could_be_equal
from whywrong.maths.choices import Choice
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import Piece, read
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import OPAQUE, Node, bare, factors, joined, relation, unsigned, walk
from whywrong.maths.writing import to_text

_CLAUSES = re.compile(r"[,;](?:\s|\\[;, ])(?![^(\[]*[)\]])|\\q?quad|\$\s*\(\$|\\ \(")
_FIGURE = r"(?:plane\s*)?((?:[A-Z]['′]?\d?){2,5}|[a-zα-ω]\d?)(?![a-z])"
_FACT = re.compile(rf"(?<![a-z]){_FIGURE}\s*(⊥|∥|⊂)\s*{_FIGURE}")
_FACT_SIGNS = ((r"\perp", "⊥"), (r"\bot", "⊥"), (r"\parallel", "∥"), ("//", "∥"), (r"\subset", "⊂"))
_MARKUP = re.compile(r"\\(?:text|mathrm|vec|overrightarrow)|\\[,; ()]|[${}_]")
_GIVES = frozenset("is are was were be has have had get gets got gives makes equals answer so therefore :".split())


@dataclass(frozen=True, slots=True)
class Result:
    value: Node
    """An expression, a point or a range; a list of them for several solutions; else a statement or a `fact`."""
    name: Node | None = None
    """What it is the value of, such as `x`, `f'(x)` or `sin B`."""
    earlier: tuple[Node, ...] = ()
    """The forms that it took on the way, in a chain of equals signs."""
    line: int = 0
    """0-based."""
    passing: bool = False
    """It is only mentioned in a sentence, with no name and no calculation."""

    @property
    def label(self) -> str:
        """Its name in one case, since a phone or a hand may capitalise it."""
        return to_text(self.name).casefold() if self.name else ""

    @property
    def tree(self) -> Node:
        return relation(self.name, "=", self.value) if self.name else self.value

    def __str__(self) -> str:
        if self.value.op == "fact":
            return self.value.text
        if self.name and self.value.op == "list":
            return " or ".join(to_text(relation(self.name, "=", member)) for member in self.value.args)
        return to_text(self.tree)


def results_of(lines: Sequence[str], reading: frozenset[Choice] = frozenset()) -> tuple[list[Result], set[int]]:
    """The results in these lines, in order, and the lines that hold maths which can't be read."""
    results: list[Result] = []
    unread = set()
    for index, text in enumerate(lines):
        facts = _facts(text)
        results += [Result(fact, line=index) for fact in facts]
        try:
            with budget():
                for piece in _pieces(text, reading):
                    if piece.problem and not facts:
                        unread.add(index)
                    found = _in_piece(piece, results[-1] if results else None)
                    results += [replace(result, line=index) for result in found]
        except (MathsError, OutOfWork):
            unread.add(index)
    return results, unread


def _pieces(text: str, reading: frozenset[Choice]) -> Sequence[Piece]:
    # On a keyboard w stands in for ω.
    text = re.sub(r"\s", " ", text).replace(r"\omega", " w ").replace("ω", "w")
    pieces = read(text, reading).pieces
    if any(piece.problem and piece.tree.op == "words" for piece in pieces) and _CLAUSES.search(text):
        # One side condition that can't be read should not hide the result beside it.
        return [piece for clause in _CLAUSES.split(text) for piece in read(clause, reading).pieces]
    return pieces


def _facts(text: str) -> list[Node]:
    """`AB ⊥ CD` and its like, written one way whatever the order of the letters."""
    for written, sign in _FACT_SIGNS:
        text = text.replace(written, f" {sign} ")
    if not any(sign in text for sign in "⊥∥⊂"):
        return []
    facts = []
    for left, sign, right in _FACT.findall(_MARKUP.sub("", text)):
        figures = ["".join(sorted(re.findall(r"\w['′]?\d?", figure))) for figure in (left, right)]
        facts.append(Node("fact", (), f" {sign} ".join(figures if sign == "⊂" else sorted(figures))))
    return facts


def _in_piece(piece: Piece, previous: Result | None) -> Iterator[Result]:
    tree = piece.tree
    if piece.opens_with in ("=", "≈") and previous and not is_statement(previous.value):
        first, *rest = tree.args if tree.op == "list" and is_statement(tree) else (tree,)
        sides, signs = (first.args, first.text) if first.op == "rel" else ((first,), "")
        head = previous.name or previous.value
        yield from _in_chain((head, *sides), ["=", *signs.split()], continued=True)
        yield from (result for member in rest for result in _in_tree(member))
    elif is_statement(tree) or any(is_statement(member) for member in tree.args if tree.op == "list"):
        yield from _in_tree(tree)
    elif not tree.holds & OPAQUE and not is_name(tree) and not (tree.op == "paren" and not tree.args[0].args):
        yield Result(bare(tree), passing=bool(piece.lead) and piece.lead[-1] not in _GIVES)


def _in_tree(tree: Node) -> Iterator[Result]:
    tree = bare(tree)
    if tree.op == "rel":
        yield from _in_chain(tree.args, tree.text.split())
    elif tree.op == "in" and not tree.holds & OPAQUE:
        yield Result(tree)
    elif tree.op in ("list", "set", "and", "or"):
        found = [result for member in tree.args for result in _in_tree(member)]
        values = [member for member in tree.args if not is_statement(member) and not member.symbols]
        labels = {result.label for result in found}
        if len(labels) == 1 and found[0].name and len(found) + len(values) == len(tree.args) > 1:
            yield Result(Node("list", (*(result.value for result in found), *values)), found[0].name)
        elif tree.op == "or" and not tree.holds & OPAQUE:
            yield Result(tree)
        else:
            yield from found


def _in_chain(sides: Sequence[Node], signs: list[str], continued: bool = False) -> Iterator[Result]:
    """`f(2) = 8 - 3 = 5 > 0` states that f(2) is 5, and that f(2) > 0."""
    equals = next((i for i, sign in enumerate(signs) if sign not in "=≈"), len(signs))
    if equals:
        yield from _in_equals(sides[: equals + 1], continued)
    if equals < len(signs):
        rest = (sides[0], *sides[equals + 1 :])
        if not any(side.holds & OPAQUE for side in rest):
            yield Result(Node("rel", rest, " ".join(signs[equals:])))


def _in_equals(sides: Sequence[Node], continued: bool) -> Iterator[Result]:
    if len(sides) == 2 and is_name(sides[1]) and not sides[0].symbols and not sides[0].holds & OPAQUE:
        sides = sides[::-1]
    head, value = bare(sides[0]), bare(sides[-1])
    earlier = tuple(bare(side) for side in sides[1:-1] if not side.holds & OPAQUE)
    if value.holds & OPAQUE:
        return
    if head.holds & OPAQUE:
        yield Result(value, earlier=earlier)
    elif is_name(head) and head not in walk(value):
        yield Result(value, head, earlier)
    elif continued or not head.symbols | value.symbols or could_be_equal(head, value):
        yield Result(value, earlier=(head, *earlier))
    else:
        yield Result(relation(head, "=", value), earlier=earlier)


def is_name(node: Node) -> bool:
    """Whether it only names a quantity: `x`, `f(2)`, `sin B`, `|AB|`, `dy/dx`."""
    if node.op == "call" and node.text != "sqrt":
        return len(node.args) == 1 and is_name(bare(node.args[0]))
    points = node.op == "mul" and all(part.op == "sym" and part.text[0].isupper() for part in factors(node))
    return node.op in ("sym", "apply") or points or (node.op == "deriv" and is_name(node.args[0]))


def is_commonplace(result: Result) -> bool:
    """Whether it is so small that it turns up by chance: a single digit, a letter, a sign such as `x > 0`."""
    value = unsigned(result.value)
    if value.op == "rel":
        return value.size <= 3
    return not value.args and value.op != "fact" and len(value.text) < 2


def together(results: Sequence[Result]) -> Node:
    """Several results as one answer."""
    return joined("list", [result.tree for result in results])
