"""What a question says to do, and the form that it wants the answer in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from flint import fmpq

from whywrong.maths.forms import Form, Shape
from whywrong.maths.matching import matches
from whywrong.maths.patterns import template
from whywrong.maths.tree import CALLS, UNIT, ZERO, Node, call, decimal, walk
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.questions.phrases import Item, find, fitting, grammar, replaced
from whywrong.questions.procedures import entries, is_unit
from whywrong.questions.quantities import is_quantity, reduced
from whywrong.questions.tasks import Accuracy

_MAX_DIGITS = 50
_RIVALS_OF_NOTATION = (Shape.STANDARD, Shape.MIXED)
_EVERYDAY_WORDS = (Shape.MIXED, Shape.FACTORISED, Shape.NUMBER)
"""In a word problem, "mixed", "factor" and "evaluate" are just words."""
_MODELS = {
    "(x ± y)^2 ± z": (Shape.COMPLETED_SQUARE,),
    "A(x ± y)^2 ± z": (Shape.COMPLETED_SQUARE,),
    "x sqrt(A)": (Shape.SIMPLEST, Shape.RATIONALISED),
    "x ± y sqrt(A)": (Shape.SIMPLEST, Shape.RATIONALISED),
}
"""What "in the form ..." asks for."""


@dataclass(slots=True)
class Instructions:
    solve: bool = False
    exact: bool = False
    unknowns: tuple[str, ...] = ()
    forms: list[Form] = field(default_factory=list)
    accuracy: Accuracy | None = None
    rounding: Node | None = None
    """The rounding as a named quantity, whose first argument is still to be filled in."""
    step: Node | None = None
    """What to round to, where it has a unit, which need not be the answer's."""
    maths: list[Node] = field(default_factory=list)
    """What is left for the instructions to be about."""
    items: list[Item] = field(default_factory=list)
    """The words and maths before any quantity was found in them."""
    unknown_words: set[str] = field(default_factory=set)


def read_instructions(items: list[Item], words: Sequence[str]) -> Instructions:
    """`words` are all the question's words, filler included."""
    found = Instructions()
    # "To 2 decimal places" holds a number that no quantity may take, but "square" may belong to a quantity.
    found.items = _without_requests(items, found, with_maths=True)
    items = _without_requests(reduced(found.items), found, with_maths=False)
    left = [item for item in items if isinstance(item, str)]
    maths = [item for item in items if isinstance(item, Node)]
    found.unknown_words = set(left) - grammar().notations.keys() - {"convert", "change"} - _company(maths)
    _take_notation(found, left, words)
    if found.unknown_words:
        found.forms = [form for form in found.forms if form.shape not in _EVERYDAY_WORDS]
    found.forms += [Form(Shape.UNIT, unit=unit) for unit in maths if is_unit(unit)][-1:]
    found.maths = [node for node in maths if not is_unit(node)]
    if "form" in words and len(found.maths) > 1:
        _take_model(found)
    return found


def _company(maths: list[Node]) -> set[str]:
    """The words that go with the quantities found, as "line" goes with a gradient."""
    quantities = (part for node in maths if node.holds & CALLS for part in walk(node) if is_quantity(part))
    return {word for quantity in quantities for word in grammar().company[quantity.text]}


def _without_requests(items: list[Item], found: Instructions, with_maths: bool) -> list[Item]:
    for phrase in fitting("requests", items):
        if phrase.has_names != with_maths:
            continue
        while way := next((way for way in find(phrase, items) if _take(found, phrase.meaning, way[0].get("A"))), None):
            items = replaced(items, way[1], None)
    return items


def _take(found: Instructions, meaning: str, maths: Node | None) -> bool:
    """Note one instruction. False where its maths is not what the instruction needs."""
    verb, _, detail = meaning.partition(" ")
    if verb in ("places", "figures", "nearest"):
        size = rational(without_units(maths)) if maths else fmpq(*Fraction(detail).as_integer_ratio())
        found.step = maths if maths and maths.holds & UNIT else None
        return size is not None and _take_rounding(found, verb, size)
    if verb == "solve":
        letters = [] if maths is None else entries(maths) if maths.op in ("list", "and") else [maths]
        if any(letter.op != "sym" for letter in letters):
            return False
        found.solve = True
        found.unknowns = found.unknowns or tuple(letter.text for letter in letters)
    elif verb == "exact":
        if maths is not None and maths.op != "const":
            return False
        found.exact = True
    elif verb:
        found.forms.append(Form(Shape[verb]))
    return True


def _take_rounding(found: Instructions, verb: str, size: fmpq) -> bool:
    if verb == "nearest":
        if size <= 0:
            return False
        found.accuracy = Accuracy(size)
    else:
        if size.q != 1 or not (verb == "figures") <= size.p <= _MAX_DIGITS:
            return False
        count = int(size.p)
        found.accuracy = Accuracy(figures=count) if verb == "figures" else Accuracy(fmpq(1, 10**count))
        found.forms.append(Form(Shape[verb.upper()], count))
    found.rounding = call("to" + verb.capitalize(), ZERO, decimal(size))
    return True


def _take_notation(found: Instructions, left: list[str], words: Sequence[str]) -> None:
    """Of "this decimal as a percentage", the last notation is the one asked for."""
    notations = [grammar().notations[word] for word in left if word in grammar().notations]
    others = [form for form in found.forms if form.shape not in _RIVALS_OF_NOTATION]
    unrivalled = len(others) == len(found.forms) or "ordinary" in left
    is_request = not found.unknown_words or any(word in words[-8:] for word in ("as", "to", "into"))
    if notations and unrivalled and is_request:
        found.forms = [*others, Form(Shape[notations[-1]])]


def _take_model(found: Instructions) -> None:
    for model in found.maths:
        shapes = next((shapes for text, shapes in _MODELS.items() if matches(template(text), model)), ())
        if shapes and not any(model.symbols <= node.symbols for node in found.maths if node is not model):
            found.forms += map(Form, shapes)
            found.maths.remove(model)
            return
