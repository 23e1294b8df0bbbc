"""The missing part of an identity, such as the b of `x² + 6x ≡ (x + b)² - 9` or the box in `3(x + 4) = 3x + □`."""

import re

from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError
from whywrong.maths.tree import Node, bare, call, substitute, sym, walk
from whywrong.maths.vocabulary import BOX
from whywrong.questions.quantities import defined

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
    if not known.symbols or not (name == BOX or is_identity(text)):
        return None
    if any(part.op == "pow" and bare(part.args[0]).op == "add" for part in walk(model)):
        known = call("asCompletedSquare", known)
    as_number = _checked("coefficientIn", known, model, name)
    return as_number or (_checked("gapIn", known, model, name) if name == BOX else None)


def _checked(quantity: str, known: Node, model: Node, name: str) -> Node | None:
    gaps = {gap: call(quantity, known, model, sym(gap)) for gap in model.symbols - known.symbols}
    try:
        filled = substitute(model, {gap: defined(value) for gap, value in gaps.items()})
        return gaps[name] if equal(defined(known), filled) else None
    except MathsError:
        return None
