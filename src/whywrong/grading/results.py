"""The results that a text states: each value, equation, range or geometric fact, with its name and its line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from whywrong.grading.sameness import could_be_equal
from whywrong.maths.choices import Choice
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import Piece, read
from whywrong.maths.spelling import respelled, with_powers_of_e
from whywrong.maths.statements import is_region, is_statement
from whywrong.maths.tree import OPAQUE, UNIT, Node, bare, factors, relation, sym, unsigned, walk
from whywrong.maths.writing import to_text
from whywrong.subjects import without_row_operations

_CLAUSES = re.compile(r"[,;](?:\s|\\[;, ])(?![^(\[]{0,400}[)\]])|\\q?quad|\$\s*\(\$| \((?=[^()]*[∈<>≤≥])")
_FIGURE = r"(?:plane\s*)?((?:[A-Z]['′]?\d?){2,5}|[a-zα-ω]\d?)(?![a-z])"
_FACT = re.compile(rf"(?<![a-z]){_FIGURE}\s*(⊥|∥|⊂)\s*{_FIGURE}")
_FACT_SIGNS = ((r"\perp", "⊥"), (r"\bot", "⊥"), (r"\parallel", "∥"), ("//", "∥"), (r"\subset", "⊂"))
_MARKUP = re.compile(r"\\(?:text|mathrm|vec|overrightarrow)|\\[,; ()]|[${}_]")
_CONDITIONS = frozenset("when if at for where since because".split())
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
    condition: bool = False
    """It says when or why something else holds: "the least value is 3, when x = 2"."""

    @property
    def label(self) -> str:
        """Its name in one case, since a phone or a hand may capitalise it."""
        return _folded(self.name) if self.name else ""

    @property
    def tree(self) -> Node:
        return relation(self.name, "=", self.value) if self.name else self.value

    def __str__(self) -> str:
        if self.value.op == "fact":
            return self.value.text
        if self.name and self.value.op == "list":
            return " or ".join(to_text(relation(self.name, "=", member)) for member in self.value.args)
        return to_text(self.tree)


@lru_cache(maxsize=4_096)
def _folded(name: Node) -> str:
    return to_text(name).casefold()


def results_of(lines: Sequence[str], reading: frozenset[Choice] = frozenset()) -> tuple[list[Result], set[int]]:
    """The results in these lines, in order, and the lines that hold maths which can't be read."""
    results: list[Result] = []
    unread = set()
    head: Node | None = None
    for index, text in enumerate(map(_as_typed, _with_subscripts(without_row_operations(lines)))):
        facts = _facts(text)
        results += [Result(fact, line=index) for fact in facts]
        try:
            with budget():
                for piece in _pieces(text, reading):
                    if piece.problem and not facts:
                        unread.add(index)
                    continued = head if piece.opens_with in ("=", "≈") else None
                    condition = bool(piece.lead) and piece.lead[-1] in _CONDITIONS
                    results += [replace(r, line=index, condition=condition) for r in _in_piece(piece, continued)]
                    head = continued or _head(piece.tree)
        except (MathsError, OutOfWork):
            unread.add(index)
    return results, unread


def _as_typed(line: str) -> str:
    """With calculus as it is meant at a keyboard. In LaTeX, `e^2x` is what it shows: e² times x."""
    return respelled(line if "\\" in line or "$" in line else with_powers_of_e(line))


def _head(tree: Node) -> Node:
    """What a next line that opens with an equals sign carries on from."""
    return _head(tree.args[-1]) if tree.op in ("list", "and") else tree.args[0] if tree.op == "rel" else tree


def _with_subscripts(lines: Sequence[str]) -> Sequence[str]:
    """`x2` as x₂, not x², in a text that also has `x1`. On a keyboard, w stands in for ω."""
    letters = "".join(set(re.findall(r"(?<![A-Za-z\\])([a-z])1(?![\d.]\d)", "\n".join(lines))))
    lines = [re.sub(r"\s", " ", line).replace(r"\omega", "{w}").replace("ω", "w") for line in lines]
    if not letters:
        return lines
    return [re.sub(rf"(?<![A-Za-z\\])([{letters}])(\d)(?!\d)", r"\1_\2 ", line) for line in lines]


def _pieces(text: str, reading: frozenset[Choice]) -> Sequence[Piece]:
    pieces = _read(text, reading)
    if not any(piece.problem and _ends_unread(piece.tree) for piece in pieces):
        return pieces
    # A side condition or a name that can't be read should not hide the result beside it.
    salvaged: list[Piece] = []
    for clause in _CLAUSES.split(text):
        salvaged += (found := _read(clause, reading))
        if found and found[-1].problem and _ends_unread(found[-1].tree) and "=" in clause:
            salvaged += _read(clause.rpartition("=")[2], reading)
    return salvaged


def _ends_unread(tree: Node) -> bool:
    return (tree.args[-1] if tree.op == "rel" else tree).op == "words"


def _read(text: str, reading: frozenset[Choice]) -> Sequence[Piece]:
    pieces = read(text, reading).pieces
    # Among other letters, the m of 4km/(k + m) is one too.
    mixed = any(part.op in ("add", "div") and _has_letters_and_units(part) for p in pieces for part in _with_units(p))
    return read(text, reading | {Choice.LETTERS}).pieces if mixed else pieces


def _with_units(piece: Piece) -> Iterable[Node]:
    return walk(piece.tree) if piece.tree.holds & UNIT else ()


def _has_letters_and_units(node: Node) -> bool:
    return bool(node.symbols) and any(part.op == "unit" and part.text.isalpha() for part in walk(node))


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


def _in_piece(piece: Piece, head: Node | None) -> Iterator[Result]:
    """`head` is the first side of the chain that the piece carries on, if it does."""
    tree = piece.tree
    if head is not None:
        first, *rest = tree.args if tree.op == "list" and is_statement(tree) else (tree,)
        sides, signs = (first.args, first.text) if first.op == "rel" else ((first,), "")
        yield from _in_chain((head, *sides), ["=", *signs.split()], continued=True)
        yield from (result for member in rest for result in _in_tree(member))
    elif is_statement(tree) or any(is_statement(member) for member in tree.args if tree.op == "list"):
        yield from _in_tree(tree)
    elif points := [_point(member) for member in (tree.args if tree.op == "list" else (tree,)) if _is_point(member)]:
        yield from points
    elif not tree.holds & OPAQUE and not is_name(tree) and not (tree.op == "paren" and not tree.args[0].args):
        yield Result(bare(tree), passing=bool(piece.lead) and piece.lead[-1] not in _GIVES)


def _is_point(node: Node) -> bool:
    """`A(1, 0, 2)`"""
    return node.op == "apply" and len(node.args) > 1 and node.text[0].isupper() and not node.holds & OPAQUE


def _point(node: Node) -> Result:
    return Result(Node("tuple", node.args), sym(node.text))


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
            yield from (Result(member) for member in tree.args if is_region(member) and not member.holds & OPAQUE)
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
    """Whether it only names a quantity: `x`, `f(2)`, `sin B`, `|AB|`, `dy/dx`, `A ∩ B`, `A⁻¹`."""
    if node.op == "pow":
        return node.args[0].op == "sym" and node.args[0].text.isupper() and to_text(bare(node.args[1])) in ("-1", "T")
    if node.op == "call" and node.text != "sqrt":
        return len(node.args) == 1 and is_name(bare(node.args[0]))
    if node.op in ("union", "intersect"):
        return all(is_name(bare(member)) for member in node.args)
    points = node.op == "mul" and all(part.op == "sym" and part.text[0].isupper() for part in factors(node))
    return node.op in ("sym", "apply") or points or (node.op == "deriv" and is_name(node.args[0]))


def is_commonplace(result: Result) -> bool:
    """Whether it is so small that it turns up by chance: a single digit, a letter, a sign such as `f(x) > 0`."""
    value = unsigned(result.value)
    if value.op == "in":
        return not value.args[1].args
    if value.op == "rel":
        simple = all(not side.args or (side.op == "apply" and side.symbols) for side in value.args)
        return simple and len(value.args) == 2
    return not value.args and value.op != "fact" and len(value.text) < 2
