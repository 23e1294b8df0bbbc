"""Rewrites written as maths, such as `a(B ± C) -> aB + C if a > 1`. docs/rules.md describes the notation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from whywrong.maths.choices import Choice
from whywrong.maths.limits import MathsError, Unreadable
from whywrong.maths.reading import read_tree
from whywrong.maths.statements import FLIPPED, as_statement, holds
from whywrong.maths.tree import ONE, VARIABLE, Node, add, bare, unsigned, walk

Bindings = dict[str, Node]
Procedure = Callable[..., Node | bool | None]
"""Takes trees and gives a tree or a truth value; None or False where it does not apply."""

_LETTERS = frozenset("xyz")
_SIGN = "="
_EQUATION = "≈"
_SPELLED = {"mixed": ("mixed", ""), "partOf": ("mul", "of")}
_CALCULUS = ("deriv", "integral")
_MAX_TERMS = 8


@dataclass(frozen=True, slots=True)
class Rewrite:
    pattern: Node
    result: Node
    conditions: tuple[Node, ...]


def template(text: str) -> Node:
    return _spelled_out(read_tree(text, Choice.PATTERN))


def _spelled_out(node: Node) -> Node:
    """`mixed(a, b/c)` and `partOf(A, B)` as the trees that a pattern has no other way to write."""
    args = tuple(map(_spelled_out, node.args))
    if node.op == "call" and node.text in _SPELLED:
        op, text = _SPELLED[node.text]
        return Node(op, args, text)
    return node.with_args(args) if args else node


def read_rewrite(text: str) -> Rewrite:
    """Raises Unreadable, with the cause, where the text is not a rewrite."""
    rule, _, conditions = text.replace("==", _EQUATION).partition(" if ")
    pattern, arrow, result = rule.partition("->")
    if not arrow:
        raise Unreadable('it has no "->" between the pattern and the result')
    tests = template(conditions.replace("not ", "¬")) if conditions else Node("list")
    rewrite = Rewrite(bare(template(pattern)), template(result), tests.args if tests.op == "list" else (tests,))
    bound = rewrite.pattern.symbols | {node.text for node in walk(rewrite.pattern) if node.op in _CALCULUS}
    if unknown := (rewrite.result.symbols | tests.symbols) - bound:
        raise Unreadable(f"{min(unknown)} is not in its pattern")
    return rewrite


def apply(rewrite: Rewrite, node: Node, procedures: Mapping[str, Procedure]) -> Iterator[Node]:
    """What the rewrite makes of this node, for each way that it matches."""
    for bindings, before, after in matches(rewrite.pattern, node):
        try:
            if all(_is_met(condition, bindings, procedures) for condition in rewrite.conditions):
                result = fill(rewrite.result, bindings, procedures)
                yield add(*before, result, *after) if before or after else result
        except (MathsError, _DoesNotApply):
            continue


def matches(pattern: Node, node: Node, loose: bool = False) -> list[tuple[Bindings, Sequence[Node], Sequence[Node]]]:
    """Each way that the pattern fits, with the terms of a longer sum that stand before and after it.

    A loose match ignores which numbers and letters are where, so it depends on the shape of the tree alone.
    """
    matcher = _LOOSE if loose else _STRICT
    if pattern.op != "add" or node.op != "add":
        fits = pattern.op == node.op or pattern.op == "sym" or (pattern.op, node.op) == ("neg", "sub")
        return [(bindings, (), ()) for bindings in matcher.match(pattern, node, {})] if fits else []
    terms, count = node.args[:_MAX_TERMS], len(pattern.args)
    # Like terms are gathered from anywhere, but arithmetic is done on neighbours, and starts with a sign only once.
    places = list(combinations(range(len(terms)), count))
    if not node.holds & VARIABLE:
        places = [p for p in places if p[-1] - p[0] < count and not (p[0] and pattern.args[0].op == "neg")]
    return [
        (bindings, node.args[: place[0]], [term for i, term in enumerate(node.args) if i > place[0] and i not in place])
        for place in places
        for bindings in matcher.terms(pattern.args, [terms[i] for i in place], {})
    ]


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


class _Matcher:
    def __init__(self, loose: bool) -> None:
        self.loose = loose

    def match(self, pattern: Node, node: Node, bindings: Bindings) -> list[Bindings]:
        op = pattern.op
        if op == "paren":
            return self.match(pattern.args[0], node, bindings)
        if op == "sym":
            return self.bind(pattern.text, node, bindings)
        node = bare(node)
        if op == "num":
            return [bindings] if node.op == "num" and (self.loose or node.value == pattern.value) else []
        if op == "mul":
            return self.product(pattern, signed(node), bindings)
        if op == "pow" and node.op != "pow" and _is_number_name(pattern.args[1]) and node.holds & VARIABLE:
            return self.each(pattern.args, (node, ONE), bindings)
        if op == "div":
            node = signed(node)
            if node.op != "div" or not _is_division_like(pattern, node):
                return []
        elif op == "neg":
            return self.match(pattern.args[0], node.args[0], bindings) if node.op in ("neg", "sub") else []
        elif op != node.op:
            return []
        elif op == "add":
            return self.whole_sum(pattern.args, node.args, bindings)
        elif op == "rel":
            return self.relation(pattern, node, bindings)
        elif op in _CALCULUS:
            bindings = {**bindings, pattern.text: Node("sym", (), node.text)}
        elif pattern.text != node.text.rstrip("°") and pattern.text != node.text:
            return []
        return self.each(pattern.args, node.args, bindings) if len(pattern.args) == len(node.args) else []

    def bind(self, name: str, node: Node, bindings: Bindings) -> list[Bindings]:
        node = bare(node)
        if name in _LETTERS:
            if node.op != "sym":
                return []
        elif name[0].islower() and (bare(node.args[0]) if node.op == "neg" else node).op != "num":
            return []
        if self.loose:
            return [bindings]
        known = bindings.get(name)
        return [{**bindings, name: node}] if known is None else [bindings] if known == node else []

    def each(self, patterns: Sequence[Node], nodes: Sequence[Node], bindings: Bindings) -> list[Bindings]:
        found = [bindings]
        for pattern, node in zip(patterns, nodes, strict=True):
            found = [more for partial in found for more in self.match(pattern, node, partial)]
            if not found:
                break
        return found

    def product(self, pattern: Node, node: Node, bindings: Bindings) -> list[Bindings]:
        first, second = pattern.args
        found = []
        if node.op == "mul" and (pattern.text != "of" or node.text == "of"):
            found = self.each(pattern.args, node.args, bindings)
            if not pattern.text:
                found += self.each(pattern.args, node.args[::-1], bindings)
        if not found and not pattern.text and _is_number_name(first) and second.op != "paren":
            if node.holds & VARIABLE or (node.args[0] if node.op == "neg" else node).op == "call":
                return self.each(pattern.args, split_term(node), bindings)
        return found

    def terms(self, patterns: Sequence[Node], terms: Sequence[Node], bindings: Bindings) -> list[Bindings]:
        wanted, given = [], []
        for position, (pattern, term) in enumerate(zip(patterns, terms, strict=True)):
            either = pattern.op == "pm" or (position == 0 and pattern.op != "sub")
            if not either and (pattern.op == "sub") != (term.op == "sub"):
                return []
            wanted.append(pattern.args[0] if pattern.op in ("pm", "sub") else pattern)
            given.append(term.args[0] if pattern.op == "sub" else signed(term) if term.op == "sub" else term)
        return self.each(wanted, given, bindings)

    def whole_sum(self, patterns: Sequence[Node], terms: Sequence[Node], bindings: Bindings) -> list[Bindings]:
        count = len(patterns)
        if len(terms) > count and patterns[-1].op == "pm" and _is_any_name(patterns[-1].args[0]):
            terms = [*terms[: count - 1], add(signed(terms[count - 1]), *terms[count:])]
        return self.terms(patterns, terms, bindings) if len(terms) == count else []

    def side(self, pattern: Node, node: Node, bindings: Bindings) -> list[Bindings]:
        """On one side of a relation, terms match in any order, and a leading capital takes those left over."""
        if pattern.op != "add" or node.op != "add":
            return self.match(pattern, node, bindings)
        count = len(pattern.args)
        if not count <= len(node.args) <= 5 or (len(node.args) > count and not _is_any_name(pattern.args[0])):
            return []
        found = []
        for chosen in permutations(range(len(node.args)), count - 1):
            first, *others = (term for i, term in enumerate(node.args) if i not in chosen)
            rest = add(signed(first), *others) if others else first
            moved = [
                Node("sub", node.args[i].args) if i == 0 and node.args[i].op == "neg" else node.args[i] for i in chosen
            ]
            found += self.terms(pattern.args, [rest, *moved], bindings)
        return found

    def relation(self, pattern: Node, node: Node, bindings: Bindings) -> list[Bindings]:
        if len(pattern.args) != len(node.args):
            return []
        if len(node.args) > 2:
            return self.each(pattern.args, node.args, {**bindings, _SIGN: node})
        if pattern.text != "=" and node.text not in ("=≈" if pattern.text == _EQUATION else "<≤>≥"):
            return []
        found = []
        for left, sign, right in (
            (node.args[0], node.text, node.args[1]),
            (node.args[1], FLIPPED[node.text], node.args[0]),
        ):
            for partial in self.side(pattern.args[0], left, {**bindings, _SIGN: Node("rel", (), sign)}):
                found += self.side(pattern.args[1], right, partial)
        return found


_STRICT, _LOOSE = _Matcher(loose=False), _Matcher(loose=True)


def _is_number_name(pattern: Node) -> bool:
    return pattern.op == "sym" and pattern.text[0].islower() and pattern.text not in _LETTERS


def _is_any_name(pattern: Node) -> bool:
    return pattern.op == "sym" and pattern.text[0].isupper()


def _is_division_like(pattern: Node, node: Node) -> bool:
    """`/` matches only a fraction. `÷` matches any division, but `a ÷ b` leaves a plain fraction such as 3/4 alone."""
    if pattern.text == "/" or node.text != "/":
        return pattern.text in (node.text, "÷")
    return not (all(map(_is_number_name, pattern.args)) and all(arg.op == "num" for arg in node.args))


class _DoesNotApply(Exception):
    pass


def fill(result: Node, bindings: Mapping[str, Node], procedures: Mapping[str, Procedure]) -> Node:
    """The result with its letters replaced and its procedures run."""
    op = result.op
    if op == "sym":
        return bindings.get(result.text, result)
    if not result.args:
        return result
    args = [fill(arg, bindings, procedures) for arg in result.args]
    if op == "call" and result.text in procedures:
        value = procedures[result.text](*args)
        if not isinstance(value, Node):
            raise _DoesNotApply
        return value
    text = result.text
    if text == _EQUATION:
        text = "="
    elif op == "rel" and _SIGN in bindings and len(text) == len(bindings[_SIGN].text):
        kept = bindings[_SIGN].text
        text = " ".join(FLIPPED[sign] for sign in kept.split()) if ">" in text else kept
    elif op in _CALCULUS:
        text = bindings.get(text, result).text
    elif op == "mul" and not text and not (args[1].holds & VARIABLE or bare(args[1]).op in ("add", "call", "const")):
        text = "×"
    elif op == "add":
        args = [args[0], *map(as_term, args[1:])]
    return Node(op, tuple(args), text)


def as_term(term: Node) -> Node:
    """`+ -3x` as `- 3x`."""
    front = term
    while front.op in ("mul", "div"):
        front = front.args[0]
    return Node("sub", (negated(term),)) if front.op == "neg" else term


def _is_met(condition: Node, bindings: Bindings, procedures: Mapping[str, Procedure]) -> bool:
    if condition.op == "not":
        return not _is_met(condition.args[0], bindings, procedures)
    plain = {name: node for name, node in bindings.items() if name != _SIGN}
    if condition.op == "call" and condition.text in procedures:
        return bool(procedures[condition.text](*(fill(arg, plain, procedures) for arg in condition.args)))
    filled = fill(condition, plain, procedures)
    if filled.symbols and filled.op == "rel" and filled.text in "=≠":
        return (filled.args[0] == filled.args[1]) == (filled.text == "=")
    return holds(as_statement(filled), {})


def calls(rewrite: Rewrite) -> set[str]:
    """The names of the functions that it uses."""
    trees = (rewrite.pattern, rewrite.result, *rewrite.conditions)
    return {node.text for tree in trees for node in walk(tree) if node.op == "call"}
