"""Row reductions: each matrix judged from the student's matrix before it, and from the operations named."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from unicodedata import digit

from whywrong.maths.limits import MathsError
from whywrong.maths.rounding import decimals
from whywrong.maths.tree import Node
from whywrong.maths.values import evaluate
from whywrong.records import Status
from whywrong.subjects.grids import GRID
from whywrong.subjects.outcomes import Judgement
from whywrong.subjects.pages import Page, Setting, maths_in
from whywrong.subjects.spaces import (
    Rows,
    are_same,
    generic,
    is_zero,
    leading,
    lies_in,
    rank,
    rows_of,
    shown,
    span_alike,
    transposed,
)

_ROW_NAME = re.compile(r"(?<![A-Za-z])(?:[Rr]ow ?|[Rr]|L)_?\{?([1-9₁-₉])\}?'?(?!\d)|(?<=[\da-z)])R_?\{?(\d)\}?")
_FACTOR = r"(?:\(-?[\d/. ]{1,12}\)|\\[dt]?frac\{-?\d+\}\{\d+\}|\d[\d/.]{0,24}|[½⅓¼]|(?<![a-z])[a-z])"
_TERM = rf"(?:{_FACTOR} ?(?:[*×·]|\\cdot)? ?)?R\d(?: ?[/÷*×] ?-?{_FACTOR}(?![a-zR]))?"
_SUM = rf"(?:[-−] ?)?{_TERM}(?: ?[-−+] ?{_TERM}){{0,4}}"
_BECOMES = r" ?(?:-?->|<-|:?=>?|→|←|\\to|\\(?:right|left)arrow|\\gets|\\mapsto|becomes) ?"
_OPERATION = re.compile(
    rf"R(?P<a>\d) ?(?:<-*>|<=>|↔|⟷|⇄|\\[Ll]eftrightarrow) ?R(?P<b>\d)|(?i:swap) R(?P<c>\d)(?:,| and| with) R(?P<d>\d)"
    rf"|R(?P<target>\d){_BECOMES}(?P<sum>{_SUM})|(?P<first>{_SUM})(?:{_BECOMES}R(?P<into>\d))?"
)
_ARROW = re.compile(r"[~∼→⟶]|->|\\(?:sim|to|x?rightarrow|longrightarrow)(?![a-z])")
_SAYS_SO = re.compile(r"\b(?:rref|ref|rows?|reduc\w+|echelon|swap\w*|eliminat\w+)\b", re.I)
_SOMETHING_ELSE = re.compile(r"λ|\bcol|transpos|\^|(?<![A-Za-z])C_?\{?\d|\bmod|\bI\b|\dI|invers|adj|cofactor", re.I)
_NAMING = re.compile(r"[\w)\]}][\s$]*=[\s$]*$")
_MAX_ORDERS = 4


@dataclass(frozen=True, slots=True)
class Operation:
    text: str
    target: int
    """The row that it changes, from 0."""
    sum: Node | None
    """What that row becomes, in the letters R_1, R_2, ...; None for a swap."""
    other: int = 0
    """The row that it is swapped with."""


@dataclass(frozen=True, slots=True)
class Stage:
    """One matrix in a script."""

    tree: Node
    rows: Rows
    steps: tuple[int, ...]
    """The line of each row."""
    before: str
    """The text since the matrix before it."""
    beside: str
    """The text after it on its own line."""


def stages(page: Page) -> list[Stage]:
    """The matrices that stand by themselves, and are not vectors or parts of a calculation."""
    found, before = [], ""
    for step, (text, row_steps) in enumerate(page.lines):
        matches = list(GRID.finditer(text))
        position = 0
        for match, following in zip(matches, [*matches[1:], None], strict=False):
            before += " " + text[position : match.start()]
            position = match.end()
            calculated = re.search(r"(?:[\d)*·×+(|]|\\cdot|(?<!>)-)$", text[: match.start()])
            try:
                tree = maths_in(match[0], Setting())
                rows = rows_of(tree)
            except MathsError:
                before += " λ"  # What follows can't be judged from what came before.
                continue
            if len(rows) > 1 < len(rows[0]) and not (calculated and not _ROW_NAME.search(before)):
                steps = row_steps if len(row_steps) == len(rows) else (step,) * len(rows)
                found.append(Stage(tree, rows, steps, before, "" if following else text[position:]))
                before = ""
        before += " " + text[position:] + " ;"
    return found


def without_operations(text: str) -> str:
    return _OPERATION.sub(" ", _with_plain_rows(text))


def _with_plain_rows(text: str) -> str:
    return _ROW_NAME.sub(lambda match: f"R{digit(match[1] or match[2])}", text)


def _operations(text: str) -> tuple[list[Operation], str]:
    """The row operations in a text, and what is left of it."""
    text = _with_plain_rows(text)
    found = []
    for match in _OPERATION.finditer(text):
        if one := match["a"] or match["c"]:
            found.append(Operation(match[0], int(one) - 1, None, int(match["b"] or match["d"]) - 1))
            continue
        written = match["sum"] or match["first"]
        unscaled = re.findall(r"(?:^|[-+] ?)R(\d)", written) or re.findall(r"R(\d)", written)
        target = int(match["target"] or match["into"] or unscaled[0]) - 1
        if re.fullmatch(r"R\d", match[0]):
            return [], text  # A row that is only mentioned: the operation is in words.
        found.append(Operation(written, target, maths_in(re.sub(r"R(\d)", r"(R_{\1})", written), Setting())))
    return found, _OPERATION.sub("", text)


def _applied(operations: tuple[Operation, ...], rows: Rows, at_once: bool) -> Rows:
    result = list(rows)
    for operation in operations:
        if operation.sum is None:
            result[operation.target], result[operation.other] = result[operation.other], result[operation.target]
            continue
        letters = {name: value for name, value in generic(operation.sum).items() if not name.startswith("R_")}
        result[operation.target] = [
            evaluate(operation.sum, letters | {f"R_{i}": entry for i, entry in enumerate(column, 1)})
            for column in transposed(rows if at_once else result)
        ]
    return result


def _misfit(operations: list[Operation], old: Rows, new: Rows) -> tuple[int, str] | None:
    """The row that is not what the operations give, and why. Rows may be scaled or moved without saying so."""

    def is_present(row: list[object]) -> bool:
        return is_zero(row) or any(not is_zero(other) and lies_in(row, [other]) for other in new)

    orders = permutations(operations) if len(operations) <= _MAX_ORDERS else [tuple(operations)]
    results = [_applied(order, old, at_once) for order in orders for at_once in (False, True)]
    if any(all(map(is_present, result)) for result in results):
        return None
    row = next(i for i, expected in enumerate(results[0]) if not is_present(expected))
    named = [operation.text for operation in operations if operation.target == row and operation.sum]
    if row >= len(new):
        return len(new) - 1, f"Row {row + 1} has been lost."
    cause = f"{named[-1].strip()} is" if named else f"Row {row + 1} should still be"
    return row, f"{cause} {shown(results[0][row])}, not {shown(new[row])}."


def _transition(old: Stage, new: Stage, before: str) -> tuple[int, Judgement] | None:
    """The judgement on a matrix that may come from the last one, and the row that it falls on."""
    operations, rest = _operations(before)
    beside, _ = _operations(new.beside)
    if len(old.rows[0]) != len(new.rows[0]) or _SOMETHING_ELSE.search(rest) or old.tree.symbols != new.tree.symbols:
        return None
    named_anew = bool(_NAMING.search(rest)) and not _ARROW.search(rest[-12:]) and not operations
    joined_by_sign = bool(_ARROW.search(rest) or rest.strip(" ;$&") == "=") and not re.search(r"\d", rest)
    linked = operations or beside or _SAYS_SO.search(rest) or joined_by_sign
    equivalent = span_alike(old.rows, new.rows)
    if named_anew or not linked:
        return (0, Judgement(Status.VALID)) if equivalent and not named_anew else None
    readings = [operations, _operations(before.removeprefix(f" {old.beside}"))[0], beside]
    fitting = [some for some in readings if some and all(max(op.target, op.other) < len(old.rows) for op in some)]
    misfits = [_misfit(some, old.rows, new.rows) for some in fitting]
    if equivalent and (not operations or not fitting or None in misfits):
        return 0, Judgement(Status.VALID)
    if decimals(new.tree):
        return 0, Judgement(Status.UNCHECKED, "Its entries may have been rounded.")
    misfit = misfits[-1 if beside and not equivalent else 0] if misfits and None not in misfits else None
    if equivalent and misfit and (re.search(r"\d", rest) or _went_further(operations, old.rows, new.rows, misfit[0])):
        return 0, Judgement(Status.UNCHECKED, "It is row-equivalent, but not by the operations named alone.")
    row, reason = misfit or _stray(old.rows, new.rows)
    return row, Judgement(Status.WRONG, reason)


def _went_further(operations: list[Operation], old: Rows, new: Rows, row: int) -> bool:
    """Whether a row has more zeros than the named operations give it, as after another that went unsaid."""
    expected = _applied(tuple(operations), old, at_once=False)[row]
    zeros = [sum(is_zero([entry]) for entry in entries) for entries in (new[row], expected)]
    return zeros[0] > zeros[1] and leading(new[row]) >= leading(expected)


def _stray(old: Rows, new: Rows) -> tuple[int, str]:
    for index, row in enumerate(new):
        if not lies_in(row, old):
            return index, f"Row {index + 1}, {shown(row)}, is not a combination of the rows of the matrix before it."
    return len(new) - 1, f"Row operations keep the rank, but it has gone from {rank(old)} to {rank(new)}."


def _miscopied(given: Rows, stage: Stage) -> tuple[int, Judgement] | None:
    """A first matrix that is the question's in all but one entry."""
    if (len(given), len(given[0])) != (len(stage.rows), len(stage.rows[0])) or _SOMETHING_ELSE.search(stage.before):
        return None
    cells = [(i, j) for i, row in enumerate(given) for j, a in enumerate(row) if not are_same([a], [stage.rows[i][j]])]
    if len(cells) != 1 or span_alike(given, stage.rows):
        return None
    row = cells[0][0]
    return row, Judgement(Status.WRONG, f"Row {row + 1} is {shown(given[row])} in the question.")


def judge_reduction(page: Page, given: Node | None) -> Iterator[tuple[int, Judgement]]:
    """A judgement for the line of each matrix that comes from another. `given` is the question's matrix."""
    previous = None if given is None else Stage(given, rows_of(given), (), "", "")
    for index, stage in enumerate(stages(page)):
        try:
            found = _transition(previous, stage, stage.before) if previous else None
            if previous and not index and not (found and _operations(stage.before)[0]):
                copied = found if found and found[1].status is Status.VALID else None
                found = copied or _miscopied(previous.rows, stage)
        except MathsError:
            found = None
        if found:
            row, judgement = found
            for step in stage.steps if judgement.status is Status.VALID else stage.steps[row : row + 1]:
                yield step, judgement
        previous = stage
