"""The ways that a pattern fits a tree. docs/rules.md describes the notation."""

from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from whywrong.maths.statements import FLIPPED
from whywrong.maths.terms import signed, split_term
from whywrong.maths.tree import ONE, VARIABLE, Node, add, bare

Bindings = dict[str, Node]
Match = tuple[Bindings, Sequence[Node], Sequence[Node]]
"""What each letter stands for, and the terms of a longer sum that stand before and after the part matched."""
Place = tuple[int, ...]
"""The positions of some terms of a sum."""

SIGN = "="
"""The name under which a matched relation's sign is bound."""
EQUATION = "≈"
"""How `==` is held in a pattern, since the reader knows only one equals sign."""
WITH_VARIABLE = ("deriv", "integral")

_LETTERS = frozenset("xyz")
_MAX_TERMS = 8


def matches(pattern: Node, node: Node, loose: bool = False, places: Iterable[Place] | None = None) -> list[Match]:
    """A loose match ignores which numbers and letters are where, so it depends on the shape of the tree alone.

    In a sum, `places` are the only ones tried.
    """
    if pattern.op != node.op and pattern.op != "sym" and (pattern.op, node.op) != ("neg", "sub"):
        return []
    matcher, terms = _LOOSE if loose else _STRICT, node.args
    found: list[Match] = []
    if pattern.op != "add":
        for bindings in matcher.match(pattern, node, {}):
            found.append((bindings, (), ()))
    elif len(terms) == len(pattern.args):
        for bindings in matcher.terms(pattern.args, terms, {}):
            found.append((bindings, (), ()))
    else:
        for place in places_for(pattern, node) if places is None else places:
            for bindings in matcher.terms(pattern.args, [terms[i] for i in place], {}):
                after = [term for i, term in enumerate(terms) if i > place[0] and i not in place]
                found.append((bindings, terms[: place[0]], after))
    return found


def places_for(pattern: Node, node: Node) -> list[Place]:
    """Like terms are gathered from anywhere, but arithmetic is done on neighbours, and starts with a sign only once."""
    count = len(pattern.args)
    places = combinations(range(min(len(node.args), _MAX_TERMS)), count)
    if node.holds & VARIABLE:
        return list(places)
    return [p for p in places if p[-1] - p[0] < count and not (p[0] and pattern.args[0].op == "neg")]


class _Matcher:
    def __init__(self, loose: bool) -> None:
        self.loose = loose

    def match(self, pattern: Node, node: Node, bindings: Bindings) -> list[Bindings]:
        # `bare` is written out, and letters are bound in place, since this is the search's innermost call.
        while pattern.op == "paren":
            pattern = pattern.args[0]
        while node.op == "paren":
            node = node.args[0]
        op = pattern.op
        if op == "sym":
            name = pattern.text
            if name in _LETTERS:
                if node.op != "sym":
                    return []
            elif node.op != "num" and name[0].islower() and (node.op != "neg" or bare(node.args[0]).op != "num"):
                return []
            if name not in bindings:
                return [{**bindings, name: node}]
            return [bindings] if self.loose or bindings[name] == node else []
        if op == "num":
            return [bindings] if node.op == "num" and (self.loose or node.value == pattern.value) else []
        if op == "mul":
            return self.product(pattern, signed(node) if node.op in ("neg", "sub") else node, bindings)
        if op == "pow" and node.op != "pow" and _is_number_name(pattern.args[1]) and node.holds & VARIABLE:
            return self.each(pattern.args, (node, ONE), bindings)
        return self.operation(pattern, node, bindings)

    def operation(self, pattern: Node, node: Node, bindings: Bindings) -> list[Bindings]:
        op = pattern.op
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
        elif op in WITH_VARIABLE:
            bindings = {**bindings, pattern.text: Node("sym", (), node.text)}
        elif pattern.text != node.text.rstrip("°") and pattern.text != node.text:
            return []
        if len(pattern.args) != len(node.args):
            return []
        return self.each(pattern.args, node.args, bindings) if node.args else [bindings]

    def each(self, patterns: Sequence[Node], nodes: Sequence[Node], bindings: Bindings) -> list[Bindings]:
        found, position = self.match(patterns[0], nodes[0], bindings), 1
        while found and position < len(patterns):
            if len(found) == 1:
                found = self.match(patterns[position], nodes[position], found[0])
            else:
                found = self.after_each(found, patterns[position], nodes[position])
            position += 1
        return found

    def after_each(self, partials: list[Bindings], pattern: Node, node: Node) -> list[Bindings]:
        return [more for partial in partials for more in self.match(pattern, node, partial)]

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
        for position, pattern in enumerate(patterns):
            term = terms[position]
            if pattern.op == "sub":
                if term.op != "sub":
                    return []
                term = term.args[0]
            elif term.op == "sub":
                if position and pattern.op != "pm":
                    return []
                term = signed(term)
            wanted.append(pattern.args[0] if pattern.op in ("pm", "sub") else pattern)
            given.append(term)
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
            is_chain = all(sign in "<≤>≥" for sign in node.text.split())
            return self.each(pattern.args, node.args, {**bindings, SIGN: node}) if is_chain else []
        if pattern.text != "=" and node.text not in ("=≈" if pattern.text == EQUATION else "<≤>≥"):
            return []
        found = []
        for left, sign, right in (
            (node.args[0], node.text, node.args[1]),
            (node.args[1], FLIPPED[node.text], node.args[0]),
        ):
            for partial in self.side(pattern.args[0], left, {**bindings, SIGN: Node("rel", (), sign)}):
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
