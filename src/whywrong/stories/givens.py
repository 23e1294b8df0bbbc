"""The numbers that a question gives, in digits or in words, and those that it takes for granted."""

import re
from collections.abc import Iterator

from flint import fmpq

from whywrong.maths.numerals import spelled
from whywrong.maths.tree import VARIABLE, Node, bare, rebuilt
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.maths.writing import to_text
from whywrong.questions import Task
from whywrong.stories.quantities import Origin, Quantity

UNIT_LETTERS = frozenset("mgLlp")

_COUNTS = {
    "twice double doubled pair couple twin halved": 2,
    "thrice triple tripled triplet": 3,
    "quadruple quadrupled": 4,
    "pentagon": 5,
    "hexagon": 6,
    "octagon": 8,
    "dozen": 12,
}
_FACTS = {
    "both weekend": (2,),
    "second minute hour": (60,),
    "day daily": (24, 7),
    "week weekly": (7, 52),
    "weekday": (5,),
    "fortnight": (14, 2),
    "month monthly": (12, 4, 30),
    "year yearly annual annually": (12, 52, 365),
    "decade dime millimetre millimeter mm": (10,),
    "percent percentage % cent penny pennies pence century centimetre centimeter cm": (100,),
    "kilogram kg kilometre kilometer km litre liter millilitre milliliter ml": (1000,),
    "foot feet inch inches": (12,),
    "yard triangle": (3,),
    "square": (4,),
    "ounce": (16,),
    "nickel": (5,),
    "quarter": (25,),
}
_COUNT_OF = {word: count for words, count in _COUNTS.items() for word in words.split()}
_FACTS_OF = {word: facts for words, facts in _FACTS.items() for word in words.split()}
# Digits and stops are kept, so that number words on either side of them are not joined.
_WORD = re.compile(r"[a-z]+|[%.,]|\d+")
_SIDE_BY_SIDE = re.compile(r"(?<![\d.,/])(\d{1,6}) (\d{1,6})-")
_LONGEST_NUMBER = 12


def givens(task: Task) -> list[Quantity]:
    """The numbers in digits, then those in words, then the implied ones."""
    found = [Quantity(value, Origin.GIVEN, text=to_text(n)) for tree in task.pieces for n, value in numbers_in(tree)]
    written = _WORD.findall(task.text.lower())
    found += _unread_numbers(task.text, found)
    found += _spelled_numbers([word if word != "dozen" else "," for word in written])
    words = [word if word in _FACTS_OF else word.removesuffix("s") for word in written]
    found += [Quantity(fmpq(_COUNT_OF[word]), Origin.GIVEN) for word in words if word in _COUNT_OF]
    facts = dict.fromkeys(fact for word in words for fact in _FACTS_OF.get(word, ()))
    return found + [Quantity(fmpq(fact), Origin.IMPLIED) for fact in facts]


def _unread_numbers(text: str, read: list[Quantity]) -> list[Quantity]:
    """Those that stand side by side and so make no maths, as in "2 6-inch nails"."""
    seen = {number.value for given in read for number in (given, *guises(given))}
    values = (fmpq(int(digits)) for pair in _SIDE_BY_SIDE.findall(text) for digits in pair)
    return [Quantity(value, Origin.GIVEN) for value in values if value not in seen]


def _spelled_numbers(words: list[str]) -> Iterator[Quantity]:
    position = 0
    while position < len(words):
        top, bottom, used = spelled(words[position : position + _LONGEST_NUMBER])
        position += max(used, 1)
        value = fmpq(top, bottom)
        if used and words[position : position + 1] == ["percent"]:
            yield Quantity(value / 100, Origin.GIVEN, text=f"{value}%")
        elif used:
            yield Quantity(value, Origin.GIVEN, text=str(value))


def bare_numbers(tree: Node) -> Node:
    """Without units, including those that the reader takes for letters in `4 × 300m = 1200m`."""
    tree = bare(without_units(tree))
    result = tree.args[-1] if tree.op == "rel" else tree
    if tree.symbols <= UNIT_LETTERS and _is_measure(result):
        return rebuilt(tree, VARIABLE, lambda node: node.args[0] if _is_measure(node) else node)
    return tree


def _is_measure(node: Node) -> bool:
    return node.op == "mul" and not node.text and [arg.op for arg in node.args] == ["num", "sym"]


def is_number(node: Node) -> bool:
    """Whether it is one number as written, such as 2.5, 3/4 or 15%."""
    if node.op == "div":
        return node.text == "/" and all(arg.op == "num" for arg in node.args)
    return node.op in ("num", "mixed") or (node.op in ("percent", "neg") and is_number(node.args[0]))


def numbers_in(node: Node) -> Iterator[tuple[Node, fmpq]]:
    """The numbers written in a tree, without their units."""
    if not is_number(node):
        for arg in node.args[:1] if node.op == "qty" else node.args:
            yield from numbers_in(arg)
    elif (value := rational(node)) is not None:
        yield node, value


def guises(given: Quantity) -> list[Quantity]:
    """The other numbers that stand for it in a calculation: 15 for 15%, and 3 and 4 for three quarters."""
    values = []
    if given.text.endswith("%"):
        values = [given.value * 100]
    elif "/" in given.text:
        values = [fmpq(given.value.p), fmpq(given.value.q)]
    return [Quantity(value, Origin.IMPLIED, stands_for=given) for value in values]
