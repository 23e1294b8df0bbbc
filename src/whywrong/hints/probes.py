"""Questions that let a student see the conflict for themselves: a number to try in their own lines."""

from collections.abc import Iterator

from flint import fmpq

from whywrong.hints.rungs import Hint, Move
from whywrong.hints.secrets import Secret
from whywrong.hints.wording import phrase
from whywrong.maths.comparing import show_point
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import holds, is_equality
from whywrong.maths.tree import CALCULUS, CALLS, OPAQUE, PLUS_MINUS, STRUCTURE, UNIT, UNKNOWN_FUNCTION, Node, bare
from whywrong.maths.values import rational
from whywrong.maths.writing import to_text

_NOT_FOR_TRYING = CALCULUS | CALLS | OPAQUE | PLUS_MINUS | UNIT | UNKNOWN_FUNCTION
_EASY = (2, 3, 5, 10, 4, 6)
_EITHER_SIDE = (0, 10, -10, 1, -1, 2, -2, 3, -3, 5, -5, 20, -20, 4, -4, 6, -6, 7, -7, 8, -8, 9, -9, 100, -100)
_MOST_LETTERS = 2
_LONGEST = 25
"""Nodes in a line that a child would put a number into."""
_LARGEST = 1_000
_WORK = 10_000


def comparisons(before: Node, after: Node, secret: Secret) -> Iterator[Hint]:
    """Numbers to try in two expressions that should be equal: the lines, or the only side of them that changed."""
    before, after = bare(before), bare(after)
    if before.op == after.op == "rel" and before.text == after.text:
        changed = [(old, new) for old, new in zip(before.args, after.args, strict=True) if old != new]
        # Where the letter is left alone, the student meant to change both sides.
        if len(changed) != 1 or changed[0][1].op == "sym" or not changed[0][1].symbols:
            return
        before, after = changed[0]
    letters = sorted(before.symbols)
    if not _is_easy(before, after) or (before.holds | after.holds) & STRUCTURE or not letters:
        return
    for start in range(len(_EASY) - 1):
        point = dict(zip(letters, map(fmpq, _EASY[start:]), strict=False))
        first, second = _value(before, point), _value(after, point)
        if first is not None and second is not None and first != second and not _tells(point, secret):
            text = phrase("try_in_both", point=show_point(point), first=to_text(before), second=to_text(after))
            yield Hint(Move.ASK, text, values=(first, second), conflict=True)


def trials(before: Node, after: Node) -> list[Hint]:
    """Numbers that fit one of two statements and not the other, or a calculation to do again."""
    before, after = bare(before), bare(after)
    if not _is_easy(before, after):
        return []
    try:
        with budget(_WORK):
            return list(_in_statements(before, after) if before.symbols else _again(before, after))
    except (MathsError, OutOfWork):
        return []


def _in_statements(before: Node, after: Node) -> Iterator[Hint]:
    if before.op != "rel" or len(before.symbols) > 1:
        return
    (letter,), first = before.symbols, to_text(before)
    if is_equality(before):
        own = solutions(after).shared if after.symbols else [{letter: rational(after)}]
        for value in (point[letter] for point in own):
            if isinstance(value, fmpq) and value.q == 1 and not holds(before, {letter: value}):
                yield Hint(Move.ASK, phrase("try_in_line", point=f"{letter} = {value}", first=first), conflict=True)
    elif after.symbols and after.holds & STRUCTURE:
        for value in map(fmpq, _EITHER_SIDE):
            if holds(before, {letter: value}) != holds(after, {letter: value}):
                text = phrase("try_in_statements", point=f"{letter} = {value}", first=first, second=to_text(after))
                yield Hint(Move.ASK, text, conflict=True)


def _again(before: Node, after: Node) -> Iterator[Hint]:
    is_number_fact = before.args and all(not arg.args or arg.op == "sub" for arg in before.args)
    if is_number_fact and before.text != "/" and not after.args and (value := rational(before)) is not None:
        yield Hint(Move.ASK, phrase("work_again", first=to_text(before)), values=(value,))


def _tells(point: dict[str, fmpq], secret: Secret) -> bool:
    """All else in the question is the student's own, so only the numbers to try can give the answer away."""
    return any(secret.is_in(str(value)) for value in point.values())


def _is_easy(before: Node, after: Node) -> bool:
    fits = after.symbols <= before.symbols and len(before.symbols) <= _MOST_LETTERS
    return fits and max(before.size, after.size) <= _LONGEST and not (before.holds | after.holds) & _NOT_FOR_TRYING


def _value(node: Node, point: dict[str, fmpq]) -> fmpq | None:
    """Where it is one that a child could work out."""
    try:
        with budget(_WORK):
            value = rational(node, point)
    except OutOfWork:
        return None
    return value if value is not None and abs(value.p) <= _LARGEST and value.q <= 20 else None
