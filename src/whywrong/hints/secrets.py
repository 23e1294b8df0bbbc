"""The final answer, and whether a text gives it away in any of its forms."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from flint import fmpq

from whywrong.hints.numbers import every_number, in_digits
from whywrong.maths.comparing import arbitrary_constant, proved_same, stated_values
from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import Piece, read
from whywrong.maths.rounding import figures, is_rounding
from whywrong.maths.tree import CALCULUS, OPAQUE, STRUCTURE, UNIT, Node, add, bare, branches, unsigned, walk
from whywrong.maths.units import without_units
from whywrong.maths.values import evaluate, precision, rational
from whywrong.questions import Task
from whywrong.stories.givens import is_number

_DECLARES = re.compile(
    r"(?:\b(?:answer|solution|result)\b(?! (?:of|for|to|in|with|from) *$)[^.?!,;\d]{0,30}\b(?:is|be|was|as)"
    r"|\b(?:answer|solution|result)\W*|\b[b-z] (?:is|\w+ be|has to be|comes to)|\b(?:you|we)(?:'ll|'d| \w+)? get"
    r"|\b(?:it's|it is|is it|comes to|which is|gives(?: you| us)?|leaves)|^)"
    r"(?: (?:actually|just|exactly|simply|really|equal to))?[\s:$£€]*$",
    re.I,
)
_NAMED_AS_THE_ANSWER = re.compile(r"\W*(?:$|(?:is|would be|will be) (?:the|y?our) (?:\w+ )?(?:answer|solution))", re.I)
_CONCLUDES = re.compile(
    r"(?:\b(?:so|therefore|thus|means|actually|then|since)\b[^.?!]*"
    r"|\b(?:is|be|are|get|gives?|total of)(?: \w+ly| just)?)[\s$£€]*$",
    re.I,
)
_CITES = re.compile(
    r"(?:\b(?:the(?: \w+ing)?|that|those|these|this|your|not|(?:if|since) \w+ \w+)"
    r"|\b(?:said|says?|states?|you (?:\w+ )?(?:\w+ed|found|got))\b[^,]*)[\s$£€]*$",
    re.I,
)
_COMMON_WORDS = frozenset({"yes", "no", "true", "false"})


@dataclass(frozen=True, slots=True, eq=False)
class Secret:
    """An answer to keep back."""

    answer: Node | None
    """As maths."""
    words: str = ""
    """As words, where it is not maths."""
    seen: frozenset[Node] = frozenset()
    """The maths that the student has before them, as written. It may be mentioned, but not declared the answer."""
    amounts: frozenset[fmpq] = frozenset()
    """Numbers that may be mentioned in any form."""

    passed_over: frozenset[fmpq] = frozenset()
    """Of those, the ones that the student reached and went past. To conclude with one is to give the answer."""
    is_strict: bool = False
    """Whether even the two in "the two teams" counts, and a number in text that can't be read as maths."""

    def is_in(self, text: str) -> bool:
        """Whether a text gives it away. One that can't be read through is taken to."""
        if self.words and re.search(rf"(?<!\w){re.escape(self.words)}(?!\w)", text, re.I):
            return True
        if self.answer is None:
            return False
        try:
            if self.is_strict and not every_number(text).isdisjoint(map(_amount, _values(self.answer))):
                return True
            text, pieces = maths_in(text)
            if not pieces:
                return False
            with budget(), precision(96):
                return any(self._gives(self.answer, piece, text) for piece in pieces)
        except (MathsError, OutOfWork):
            return True

    def _gives(self, answer: Node, piece: Piece, text: str) -> bool:
        tree, values = bare(piece.tree), _values(answer)
        if (
            tree not in self.seen
            and answer.holds & STRUCTURE
            and tree.op == answer.op != "rel"
            and proved_same(answer, tree)
        ):
            return True
        declared = (form for result in self._declared(piece, text) for form in _with_bare_percentage(result))
        if any(_matches(value, result) for result in declared for value in values):
            return True
        unseen = (part for part in _mentioned(tree) if part not in self.seen and _amount(part) not in self.amounts)
        return any(_matches(value, part) for part in unseen for value in values)

    def _declared(self, piece: Piece, text: str) -> list[Node]:
        """What a piece puts forward as a result: the 4 in `x = 4`, `12 ÷ 3 = 4` and "the answer is 4"."""
        tree = bare(piece.tree)
        if tree.op in ("rel", "or", "and"):
            stated = (part for part in walk(tree) if part.op == "rel" and (part not in self.seen or self.passed_over))
            return [side for relation in stated for side in _results(relation)]
        before, after = text[max(piece.start - 80, 0) : piece.start], text[piece.end :]
        said = _DECLARES.search(before) if before.strip() else None
        if _amount(tree) in self.passed_over and not _CITES.search(before) and not re.match(r"[^.!,;]*\?", after):
            said = said or _CONCLUDES.search(before)
        named = _NAMED_AS_THE_ANSWER.match(after) and (not before.strip() or after.strip(" .!?"))
        # A line of the question has the answer's value too, and may be spoken of in any way.
        return stated_values(tree) if (said or named) and (_is_value(tree) or tree not in self.seen) else []


def secret_of(task: Task, seen: Iterable[str]) -> Secret:
    """A task's answer, kept from a student who has these texts before them. With none, no mention of it passes."""
    texts = list(seen)
    words = task.key.strip(" .") if not task.keys and task.key.lower() not in _COMMON_WORDS else ""
    parts = frozenset().union(*map(parts_of, texts))
    # Where the question is about a number's form, another form of a number in it is the very thing to keep back.
    amounts = frozenset(filter(None, () if task.understood or task.forms else map(_amount, parts)))
    passed_over = amounts and amounts.difference(map(_amount, parts_of(task.text)))
    is_said = any(words.lower() in text.lower() for text in texts)
    answers = tuple(part.answer for _, part in task.parts if part.answer)
    return Secret(
        Node("list", answers) if answers else task.answer, "" if is_said else words, parts, amounts, passed_over
    )


@lru_cache(maxsize=512)
def maths_in(text: str) -> tuple[str, tuple[Piece, ...]]:
    """A text with its numbers in digits, and the pieces of maths in that."""
    text = in_digits(text)
    with budget():
        return text, read(text).pieces


def parts_of(text: str) -> frozenset[Node]:
    """Every part of the maths in a text, as written."""
    try:
        return frozenset(part for piece in maths_in(text)[1] for part in walk(piece.tree))
    except (MathsError, OutOfWork):
        return frozenset()


@lru_cache(maxsize=256)
def _values(answer: Node) -> list[Node]:
    """Each value that the answer gives, with those that would do as well: 25 for 25%, and an integral without + C."""
    signed = (bare(branch) for value in stated_values(answer) for branch in branches(value))
    values = [form for value in signed for form in _with_bare_percentage(value)]
    integrals = [add(*value.args[:-1]) for value in values if value.op == "add" and arbitrary_constant(value)]
    return values + integrals


def _with_bare_percentage(value: Node) -> tuple[Node, ...]:
    return (value, *value.args) if value.op == "percent" else (value,)


def _results(relation: Node) -> list[Node]:
    """The sides that stand alone as a value, against a letter or a calculation. `3x = 12` has none."""
    sides = [bare(side) for side in relation.args]
    if any(side.op == "sym" for side in sides):
        return [side for side in sides if side.op != "sym"]
    return [] if relation.symbols else [side for side in sides[1:] if _is_value(side)]


def _mentioned(node: Node) -> Iterator[Node]:
    """The parts that could be an answer. A sum still to be done is not one, and nor is an index."""
    if _is_value(node):
        yield node
        if node.op in ("percent", "neg", "qty"):
            yield from _mentioned(node.args[0])
        return
    if not node.holds & OPAQUE and (node.holds & STRUCTURE or rational(without_units(node)) is None):
        yield node
    for arg in node.args[:1] if node.op == "pow" else node.args:
        yield from _mentioned(arg)


def _is_value(node: Node) -> bool:
    """Whether it is one number as written, in standard form or with a unit."""
    if node.op == "mul" and node.args[1].op == "pow":
        return is_number(node.args[0]) and node.args[1].args[0].text == "10"
    return is_number(node.args[0] if node.op == "qty" else node)


def _amount(node: Node) -> fmpq | None:
    value = rational(without_units(node)) if _is_value(node) else None
    return None if value is None else abs(value)


def _matches(value: Node, part: Node) -> bool:
    """Whether a part is the value, whatever its sign or unit, or rounds it."""
    if part.symbols != value.symbols or part.holds & (OPAQUE | CALCULUS):
        return False
    if (value.holds | part.holds) & STRUCTURE:
        return part.op == value.op and proved_same(value, part)
    if value.symbols:
        return equal(value, part)
    if value.holds & part.holds & UNIT and equal(value, part):
        return True
    value, part = unsigned(without_units(value)), unsigned(without_units(part))
    return equal(value, part) or _rounds(part, value)


def _rounds(part: Node, value: Node) -> bool:
    try:
        return part.op == "num" and "." in part.text and figures(part) > 1 and is_rounding(part, evaluate(value))
    except MathsError:
        return False
