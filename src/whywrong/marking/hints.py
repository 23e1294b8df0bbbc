"""A hint for the student that points to the error and does not give the answer away."""

from whywrong.maths.comparing import stated_values
from whywrong.maths.limits import MathsError
from whywrong.maths.reading import read
from whywrong.maths.tree import Node, unsigned, walk
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.maths.writing import to_text
from whywrong.misconceptions import Catalogue
from whywrong.records import Diagnosis, Kind
from whywrong.steps import Checked

_SLIP = "Your method looks right. Check each number and sign against the line before."
_UNEXPLAINED_STEP = "Does it say the same as what came before it? Try checking it another way."
_UNEXPLAINED_ANSWER = "Read the question again, and check your answer another way."
_MISREAD = "Which part of the question does this line come from? Read that part again."
_UNFINISHED = "You are on the right track. Read the question again: what exactly does it ask you to give?"


def hint_for(checked: Checked, diagnosis: Diagnosis | None, catalogue: Catalogue, key: Node | None) -> str:
    step = checked.faults[0].step if checked.faults and len(checked.steps) > 1 else None
    # The line is quoted, since its number could be taken for the answer.
    where = "" if step is None else f'Look again at "{_quoted(checked, step)}". '
    unexplained = _UNEXPLAINED_STEP if where else _UNEXPLAINED_ANSWER
    if diagnosis is None and checked.faults and checked.faults[0].before is None:
        return where + _MISREAD
    if diagnosis is None:
        return where + unexplained
    if diagnosis.kind is Kind.MISCONCEPTION and diagnosis.id in catalogue:
        return where + next((hint for hint in catalogue[diagnosis.id].hints if not reveals(hint, key)), unexplained)
    return where + {Kind.SLIP: _SLIP, Kind.UNCLEAR: _UNFINISHED}.get(diagnosis.kind, _UNEXPLAINED_ANSWER)


def _quoted(checked: Checked, step: int) -> str:
    """The line as it was typed, or its maths where that would show markup."""
    line = checked.steps[step].text
    trees = checked.lines[step] if step < len(checked.lines) else ()
    if trees and ("\\" in line or "&" in line):
        line = ", ".join(map(to_text, trees))
    return line if len(line) <= 80 else line[:77] + "..."


def reveals(hint: str, key: Node | None) -> bool:
    """Whether a hint's own numbers happen to include the answer."""
    if key is None or not any(map(str.isdigit, hint)):
        return False
    try:
        answers = {rational(without_units(unsigned(value))) for value in stated_values(key)} - {None}
        return any(rational(part) in answers or part == key for piece in read(hint).pieces for part in walk(piece.tree))
    except MathsError:
        return True
