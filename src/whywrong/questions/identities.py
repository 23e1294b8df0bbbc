"""The missing part of an identity, such as the b of `x² + 6x ≡ (x + b)² - 9` or the box in `3(x + 4) = 3x + □`."""

import re
from functools import reduce

from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError
from whywrong.maths.tree import Node, add, bare, call, factors, mul, substitute, sym, walk
from whywrong.maths.vocabulary import BOX
from whywrong.questions.quantities import defined

SHAPES = frozenset({BOX, "△", "○", "◇"})
_IDENTITY = re.compile(r"≡|\\equiv|\bidentity\b|\bfor all\b")


def is_identity(text: str) -> bool:
    """The reader takes ≡ for an equals sign, so only the text can tell."""
    return bool(_IDENTITY.search(text))


def gap_in_identity(statement: Node, wanted: tuple[str, ...], text: str) -> Node | None:
    """The named quantity that fills the gap, where filling every gap makes the two sides the same."""
    if statement.op != "rel" or statement.text != "=" or len(wanted) > 1:
        return None
    name = wanted[0] if wanted else BOX
    known, model = sorted(map(bare, statement.args), key=lambda side: name in side.symbols)
    if name not in model.symbols - known.symbols:
        return None
    if model.op == "pow" and bare(model.args[1]).text == name and known.op in ("mul", "div", "pow"):
        return _checked("indexOf", known, model, name)
    if not known.symbols:
        return _checked("coefficientIn", known, model, name) if _has_surd(known) and _has_surd(model) else None
    if name not in SHAPES and not is_identity(text):
        return None
    if any(part.op == "pow" and bare(part.args[0]).op == "add" for part in walk(model)):
        known = call("asCompletedSquare", known)
    elif model.op == "mul" and known.op == "add":
        known = call("asFactorised", known)
    for reading in dict.fromkeys((model, _with_signed_shapes(model))):
        if found := _checked("coefficientIn", known, reading, name):
            return found
    return _checked("gapIn", known, model, name) if name in SHAPES else None


def _has_surd(node: Node) -> bool:
    return any(part.text == "sqrt" and not part.symbols for part in walk(node))


def _with_signed_shapes(model: Node) -> Node:
    """`x² △x ○` as `x² + △x + ○`: a shape may stand for a number with its sign."""
    if model.op != "mul" or model.text:
        return model
    terms: list[list[Node]] = []
    for part in factors(model):
        if part.text in SHAPES or not terms:
            terms.append([])
        terms[-1].append(part)
    return add(*(reduce(mul, parts) for parts in terms))


def _checked(quantity: str, known: Node, model: Node, name: str) -> Node | None:
    gaps = {gap: call(quantity, known, model, sym(gap)) for gap in model.symbols - known.symbols}
    try:
        filled = substitute(model, {gap: defined(value) for gap, value in gaps.items()})
        return gaps[name] if equal(defined(known), filled) else None
    except MathsError:
        return None
