"""One sign between two expressions that have no letters."""

from whywrong.maths.comparing import Difference, difference, proved_same, show, worked
from whywrong.maths.limits import MathsError, Undefined
from whywrong.maths.statements import holds
from whywrong.maths.tree import PLUS_MINUS, STRUCTURE, UNIT, Node, div, is_single, relation, walk
from whywrong.maths.units import dimension, without_units
from whywrong.maths.values import approximately, evaluate, rational
from whywrong.maths.writing import to_text
from whywrong.steps.cues import Cues
from whywrong.steps.habits import Link, excuse
from whywrong.steps.notebook import VALID, Finding, Notebook, unchecked, wrong


def differs(left: Node, right: Node) -> Difference | None:
    """How two expressions differ. Students label some numbers and not others, so units count only in a conversion."""
    if not (left.holds | right.holds) & UNIT or _converts(left, right):
        return difference(left, right)
    found = difference(without_units(left), without_units(right))
    return None if found and proved_same(left, right) else found


def _converts(left: Node, right: Node) -> bool:
    """Whether both sides measure the same thing in different units."""
    terms = [term for side in (left, right) for term in (side.args if side.op == "add" else (side,))]
    units = {part.text for term in terms for part in walk(term) if part.op == "unit"}
    try:
        return len(units) > 1 and all(map(is_single, terms)) and frozenset() != dimension(left) == dimension(right)
    except MathsError:
        return False


def closed_link(book: Notebook, left: Node, right: Node, sign: str, cues: Cues, labelled: bool, last: bool) -> Finding:
    """`labelled` says that words were passed over in reading it, and `last` that it ends its chain."""
    if sign not in "=≈":
        return _inequality(book, left, right, sign, cues)
    if left.op == right.op == "ratio" and left.args[-1].text in ("×", "÷") and _is_scaled_ratio(left, right):
        return VALID
    a, b = _as_quotient(left, right), _as_quotient(right, left)
    try:
        if differs(a, b) is None:
            return VALID
    except Undefined as error:
        return _blamed(book, wrong(f"{to_text(a)} = {to_text(b)} can't be right: {error}", a, b), cues)
    converts = _converts(a, b)
    if not book.formal and (converts or a is not left or b is not right or _is_clock(a) or _uses_e_as_letter(a)):
        return unchecked("It may be a scale, a rate or a time of day, and not a calculation.", doubt=True)
    if (a.holds | b.holds) & STRUCTURE:
        if (a.holds | b.holds) & PLUS_MINUS or (worked(a).op != worked(b).op and "rem" not in (a.op, b.op)):
            return unchecked("Its sides are different kinds of thing.", doubt=True)
    else:
        plain = [worked(side) if converts else without_units(worked(side)) for side in (a, b)]
        true = rational(plain[0]) if book.imaginary else approximately(evaluate(plain[0]))
        if true is not None:
            link = Link((a, b), plain[0], plain[1], true, rational(plain[1]), sign, cues, labelled, last, converts)
            if finding := excuse(book, link):
                return finding
    return _blamed(book, wrong(_why(a, b), a, b), cues)


def _why(left: Node, right: Node) -> str:
    if right.op == "rem" and left.op == "div" and all(part.text.isdigit() and part.value for part in left.args):
        quotient, remainder = divmod(int(left.args[0].text), int(left.args[1].text))
        return f"{to_text(left)} is {quotient} r {remainder}, not {to_text(right)}"
    value = rational(without_units(left))
    if value is not None and value.height_bits() < 60 and is_single(right) and not is_single(left):
        return f"{to_text(left)} is {show(value)}, not {to_text(right)}"
    return f"{to_text(left)} is not equal to {to_text(right)}"


def _is_scaled_ratio(left: Node, right: Node) -> bool:
    """`2 : 3 × 4 = 8 : 12`, where every part is multiplied."""
    *others, last = left.args
    scaled = [*(last.with_args((part, last.args[1])) for part in others), last]
    return len(scaled) == len(right.args) and not any(map(differs, scaled, right.args))


def _is_clock(node: Node) -> bool:
    """`7:50 + 30`, which reads as a ratio with a sum in it."""
    return node.op == "ratio" and any(part.op == "add" for part in node.args)


def _uses_e_as_letter(node: Node) -> bool:
    names = {part.text or part.op for part in walk(node)}
    return "e" in names and names.isdisjoint(("pow", "ln"))


def _as_quotient(side: Node, other: Node) -> Node:
    """`12 : 4` as a division, where the other side is a number."""
    return div(*side.args) if side.op == "ratio" and len(side.args) == 2 and not other.holds & STRUCTURE else side


def _inequality(book: Notebook, left: Node, right: Node, sign: str, cues: Cues) -> Finding:
    claim = relation(left, sign, right)
    if holds(without_units(claim), {}) or holds(claim, {}):
        return VALID
    if cues.supposed or not (book.formal or cues.alone):
        return unchecked("It is false, but may be a trial.", doubt=True)
    return _blamed(book, wrong(f"{to_text(claim)} is false", left, right), cues)


def _blamed(book: Notebook, finding: Finding, cues: Cues) -> Finding:
    if cues.denied:
        return unchecked("It is false, and the student may be saying so.", doubt=True)
    if book.task.key.lower() in ("no", "false") and not {finding.before, finding.after}.isdisjoint(book.task.numbers):
        return unchecked("It is false, and may be the very claim that is being tested.", doubt=True)
    if book.other_arithmetic:
        return unchecked("It may be in another base, or to a modulus.", doubt=True)
    return finding
