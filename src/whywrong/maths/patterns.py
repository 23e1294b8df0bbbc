"""Rewrites written as maths, such as `a(B ± C) -> aB + C if a > 1`. docs/rules.md describes the notation."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from whywrong.maths.choices import Choice
from whywrong.maths.limits import MathsError, Unreadable
from whywrong.maths.matching import EQUATION, SIGN, WITH_VARIABLE, Match, matches
from whywrong.maths.reading import read_tree
from whywrong.maths.statements import FLIPPED, as_statement, holds
from whywrong.maths.terms import as_term
from whywrong.maths.tree import VARIABLE, Node, add, bare, relation, walk
from whywrong.maths.values import rational

Procedure = Callable[..., Node | bool | None]
"""Takes trees and gives a tree or a truth value; None or False where it does not apply."""

_SPELLED = {"mixed": ("mixed", ""), "partOf": ("mul", "of")}
_COMPARISONS = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}
_CONNECTIVES: dict[str, Callable[[Iterable[bool]], bool]] = {
    "and": all,
    "or": any,
    "paren": all,
    "not": lambda truths: not all(truths),
}


@dataclass(frozen=True, slots=True)
class Rewrite:
    pattern: Node
    result: Node
    conditions: tuple[Node, ...]


class _DoesNotApply(Exception):
    pass


@lru_cache(maxsize=4_096)
def template(text: str) -> Node:
    return _spelled_out(read_tree(text, Choice.PATTERN))


def _spelled_out(node: Node) -> Node:
    """`mixed(a, b/c)` and `partOf(A, B)` as the trees that a pattern has no other way to write."""
    args = tuple(map(_spelled_out, node.args))
    if node.op == "call" and node.text in _SPELLED:
        op, text = _SPELLED[node.text]
        return Node(op, args, text)
    return node.with_args(args) if args else node


def read_pattern(text: str) -> Node:
    """Just the part of a rewrite before its arrow."""
    return bare(template(text.partition("->")[0].replace("==", EQUATION).strip()))


@lru_cache(maxsize=4_096)
def read_rewrite(text: str) -> Rewrite:
    """Raises Unreadable, with the cause, where the text is not a rewrite."""
    rule, _, conditions = text.replace("==", EQUATION).partition(" if ")
    _, arrow, result = rule.partition("->")
    if not arrow:
        raise Unreadable('it has no "->" between the pattern and the result')
    tests = template(conditions.replace("not ", "¬")) if conditions else Node("list")
    rewrite = Rewrite(read_pattern(text), template(result.strip()), tests.args if tests.op == "list" else (tests,))
    bound = rewrite.pattern.symbols | {node.text for node in walk(rewrite.pattern) if node.op in WITH_VARIABLE}
    if unknown := (rewrite.result.symbols | tests.symbols) - bound:
        raise Unreadable(f"{min(unknown)} is not in its pattern")
    return rewrite


def apply(rewrite: Rewrite, node: Node, procedures: Mapping[str, Procedure]) -> Iterator[Node]:
    """What the rewrite makes of this node, for each way that it matches."""
    return results(rewrite, matches(rewrite.pattern, node), procedures)


def results(rewrite: Rewrite, ways: Iterable[Match], procedures: Mapping[str, Procedure]) -> Iterator[Node]:
    """What the rewrite makes of each way that its pattern matched."""
    for bindings, before, after in ways:
        try:
            for condition in rewrite.conditions:
                if not _is_met(condition, bindings, procedures):
                    break
            else:
                result = fill(rewrite.result, bindings, procedures)
                yield _in_sum(before, result, after) if before or after else result
        except (MathsError, _DoesNotApply, IndexError, ValueError):  # A user's rule can give a procedure any tree.
            continue


def could_apply(rewrite: Rewrite, ways: Iterable[Match], tests: Mapping[str, Procedure]) -> bool:
    """Whether one of the ways meets those of the rewrite's conditions that use nothing but these tests."""
    asked = [
        condition
        for condition in rewrite.conditions
        if all(part.text in tests if part.op == "call" else part.op != "rel" for part in walk(condition))
    ]
    return any(all(_is_met(condition, bindings, tests) for condition in asked) for bindings, _, _ in ways)


def _in_sum(before: Sequence[Node], result: Node, after: Sequence[Node]) -> Node:
    first, *rest = *before, *(result.args if result.op == "add" else (result,)), *after
    return add(first, *map(as_term, rest))


def fill(result: Node, bindings: Mapping[str, Node], procedures: Mapping[str, Procedure]) -> Node:
    """The result with its letters replaced and its procedures run."""
    op, text = result.op, result.text
    if op == "sym":
        return bindings.get(text, result)
    if not result.args:
        return result
    args = _filled(result, bindings, procedures)
    if op == "call" and text in procedures:
        value = procedures[text](*args)
        if not isinstance(value, Node):
            raise _DoesNotApply
        return value
    if op == "add":
        args[1:] = map(as_term, args[1:])
    elif op == "mul" and not text and not (args[1].holds & VARIABLE or bare(args[1]).op in ("add", "call", "const")):
        text = "×"
    elif op == "rel":
        text = _signs(text, bindings.get(SIGN))
    elif op in WITH_VARIABLE:
        text = bindings.get(text, result).text
    return Node(op, tuple(args), text)


def _filled(node: Node, bindings: Mapping[str, Node], procedures: Mapping[str, Procedure]) -> list[Node]:
    return [bindings.get(arg.text, arg) if arg.op == "sym" else fill(arg, bindings, procedures) for arg in node.args]


def _signs(written: str, matched: Node | None) -> str:
    """A result keeps the sign that its pattern matched, and `>` turns that sign round."""
    if written == EQUATION:
        return "="
    if matched is None or len(written) != len(matched.text):
        return written
    return " ".join(FLIPPED[sign] for sign in matched.text.split()) if ">" in written else matched.text


def _is_met(condition: Node, bindings: Mapping[str, Node], procedures: Mapping[str, Procedure]) -> bool:
    op = condition.op
    if op == "call" and condition.text in procedures:
        return bool(procedures[condition.text](*_filled(condition, bindings, procedures)))
    if op == "rel":
        sides = _filled(condition, bindings, procedures)
        return all(map(_is_true, sides, condition.text.split(), sides[1:]))
    if op not in _CONNECTIVES:
        raise _DoesNotApply
    return _CONNECTIVES[op](_is_met(part, bindings, procedures) for part in condition.args)


def _is_true(left: Node, sign: str, right: Node) -> bool:
    """Numbers are compared by value. Anything with a letter can only be written alike, or not."""
    if left.symbols or right.symbols:
        return sign in "=≠" and (left == right) == (sign == "=")
    first, second = rational(left), rational(right)
    if first is None or second is None or sign not in _COMPARISONS:
        return holds(as_statement(relation(left, sign, right)), {})
    return bool(_COMPARISONS[sign](first, second))


def calls(rewrite: Rewrite) -> set[str]:
    """The names of the functions that it uses."""
    trees = (rewrite.pattern, rewrite.result, *rewrite.conditions)
    return {node.text for tree in trees for node in walk(tree) if node.op == "call"}
