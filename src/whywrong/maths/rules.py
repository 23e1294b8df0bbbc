"""A rewrite made ready to run. Its conditions and its result become closures once, so that no use walks them again."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy

from whywrong.maths.limits import MathsError
from whywrong.maths.matching import EQUATION, SIGN, WITH_VARIABLE, Bindings, Match, matches
from whywrong.maths.patterns import Procedure, Rewrite
from whywrong.maths.statements import FLIPPED, as_statement, holds
from whywrong.maths.terms import as_term
from whywrong.maths.tree import VARIABLE, Node, add, bare, relation, walk
from whywrong.maths.values import rational

_Builder = Callable[[Bindings], Node]
_Test = Callable[[Bindings], object]

_COMPARISONS = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}


class _DoesNotApply(Exception):
    pass


_FAILURES = (MathsError, _DoesNotApply, IndexError, ValueError)
"""A user's rule can give a procedure any tree."""


class Rule:
    def __init__(self, rewrite: Rewrite, procedures: Mapping[str, Procedure]) -> None:
        self.pattern, self._procedures = rewrite.pattern, procedures
        self._bound = {node.text for node in walk(self.pattern) if node.op in ("sym", *WITH_VARIABLE)}
        self._conditions = [(_asked(condition), self._test(condition)) for condition in rewrite.conditions]
        self._tests = [test for _, test in self._conditions]
        self._result = self._builder(rewrite.result)
        self._shorter: dict[frozenset[str], Rule] = {}
        self._makes = rewrite.result.text

    def apply(self, node: Node) -> Iterator[Node]:
        """What it makes of this node, for each way that it matches."""
        return filter(None, map(self.result, matches(self.pattern, node)))

    def result(self, way: Match) -> Node | None:
        """What it makes of one way that its pattern matched. None where it does not apply."""
        bindings, before, after = way
        try:
            for test in self._tests:
                if not test(bindings):
                    return None
            result = self._result(bindings)
            return _in_sum(before, result, after) if before or after else result
        except _FAILURES:
            return None

    def for_shape(self, ways: Sequence[Match], of_shape: frozenset[str]) -> "Rule | None":
        """The rule as it stands for trees that match in these ways, or None if it can apply to none of them.

        `of_shape` names the procedures that refuse all such trees or none, and so need be asked only now.
        """
        settled = [test for calls, test in self._conditions if calls <= of_shape]
        possible = [bindings for bindings, _, _ in ways if all(test(bindings) for test in settled)]
        if not possible or (self._makes in of_shape and all(map(self._is_refused, possible))):
            return None
        if not settled or len(possible) < len(ways):
            return self
        if of_shape not in self._shorter:
            shorter = copy(self)
            shorter._tests = [test for test in self._tests if test not in settled]
            self._shorter[of_shape] = shorter
        return self._shorter[of_shape]

    def _is_refused(self, bindings: Bindings) -> bool:
        try:
            self._result(bindings)
        except _FAILURES as failure:
            return isinstance(failure, _DoesNotApply)
        return False

    def _test(self, condition: Node) -> _Test:
        op = condition.op
        if op == "call" and condition.text in self._procedures:
            return self._call(condition)
        if op == "rel":
            return _comparison([*map(self._builder, condition.args)], condition.text.split())
        if op not in ("and", "or", "paren", "not"):
            return _refuse
        first, *_ = parts = [*map(self._test, condition.args)]
        if op == "not":
            return lambda bindings: not first(bindings)
        combined = any if op == "or" else all
        return lambda bindings: combined(part(bindings) for part in parts)

    def _call(self, call: Node) -> Callable[[Bindings], Node | bool | None]:
        procedure, args = self._procedures[call.text], [*map(self._builder, call.args)]
        first, last = args[0], args[-1]
        if len(args) == 1:
            return lambda bindings: procedure(first(bindings))
        if len(args) == 2:
            return lambda bindings: procedure(first(bindings), last(bindings))
        return lambda bindings: procedure(*[arg(bindings) for arg in args])

    def _builder(self, result: Node) -> _Builder:
        """What gives the result with its letters replaced and its procedures run."""
        op, text = result.op, result.text
        if op == "sym" and text in self._bound:
            return operator.itemgetter(text)
        if not result.args:
            return lambda _: result
        if op == "call" and text in self._procedures:
            call = self._call(result)
            return lambda bindings: value if isinstance(value := call(bindings), Node) else _refuse(bindings)
        args = [*map(self._builder, result.args)]
        first, last = args[0], args[-1]
        if op == "add":
            if len(args) == 2:
                return lambda bindings: Node(op, (first(bindings), as_term(last(bindings))), text)
            return lambda bindings: Node(op, (first(bindings), *[as_term(arg(bindings)) for arg in args[1:]]), text)
        if op == "mul" and not text:
            return lambda bindings: _product(first(bindings), last(bindings))
        if op == "rel" and len(args) == 2:
            return lambda bindings: Node(op, (first(bindings), last(bindings)), _signs(text, bindings.get(SIGN)))
        if op == "rel":
            return lambda bindings: Node(op, tuple([arg(bindings) for arg in args]), _signs(text, bindings.get(SIGN)))
        if op in WITH_VARIABLE:
            return lambda bindings: Node(op, tuple([arg(bindings) for arg in args]), bindings.get(text, result).text)
        if len(args) == 1:
            return lambda bindings: Node(op, (first(bindings),), text)
        if len(args) == 2:
            return lambda bindings: Node(op, (first(bindings), last(bindings)), text)
        return lambda bindings: Node(op, tuple([arg(bindings) for arg in args]), text)


def _asked(condition: Node) -> set[str]:
    """The procedures and the signs of comparison in it."""
    return {part.text for part in walk(condition) if part.op in ("call", "rel")}


def _refuse(_: Bindings) -> Node:
    raise _DoesNotApply


def _in_sum(before: Sequence[Node], result: Node, after: Sequence[Node]) -> Node:
    first, *rest = *before, *(result.args if result.op == "add" else (result,)), *after
    return add(first, *map(as_term, rest))


def _product(first: Node, second: Node) -> Node:
    """Side by side, unless that would run two numbers together."""
    needs_no_sign = second.holds & VARIABLE or bare(second).op in ("add", "call", "const")
    return Node("mul", (first, second), "" if needs_no_sign else "×")


def _signs(written: str, matched: Node | None) -> str:
    """A result keeps the sign that its pattern matched, and `>` turns that sign round."""
    if written == EQUATION:
        return "="
    if matched is None or len(written) != len(matched.text):
        return written
    return " ".join(FLIPPED[sign] for sign in matched.text.split()) if ">" in written else matched.text


def _comparison(sides: list[_Builder], signs: list[str]) -> _Test:
    def chain(bindings: Bindings) -> bool:
        filled = [side(bindings) for side in sides]
        return all(map(_is_true, filled, signs, filled[1:]))

    left, sign, right = sides[0], signs[0], sides[1]
    return chain if signs[1:] else lambda bindings: _is_true(left(bindings), sign, right(bindings))


def _is_true(left: Node, sign: str, right: Node) -> bool:
    """Numbers are compared by value. Anything with a letter can only be written alike, or not."""
    first, second = left.value, right.value
    if first is None or second is None:
        if left.symbols or right.symbols:
            return sign in "=≠" and (left == right) == (sign == "=")
        first, second = rational(left), rational(right)
    if first is None or second is None or sign not in _COMPARISONS:
        return holds(as_statement(relation(left, sign, right)), {})
    return bool(_COMPARISONS[sign](first, second))
