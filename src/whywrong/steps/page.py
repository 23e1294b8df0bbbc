"""One text, judged line by line, each line in whichever plausible reading makes it right."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from whywrong.maths.choices import Choice
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import Reading, read, readings
from whywrong.maths.spelling import respelled
from whywrong.maths.statements import is_statement, relations
from whywrong.maths.tree import IMAGINARY, UNIT, VARIABLE, Node, substitute, sym
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.questions import Goal, Task
from whywrong.questions.quantities import is_story
from whywrong.records import Status
from whywrong.steps.claims import check_claim, cued_claims
from whywrong.steps.cues import cues_of, uses_other_arithmetic
from whywrong.steps.endings import note_endings
from whywrong.steps.expressions import identity, is_main, is_part
from whywrong.steps.layouts import is_two_columns, rough_work
from whywrong.steps.lines import split_lines
from whywrong.steps.notebook import VALID, Finding, Notebook, unchecked
from whywrong.steps.remarks import Claim
from whywrong.steps.typed import as_meant, as_point, conventions_of, note_names
from whywrong.steps.withdrawn import struck_out, takes_back

_STARTS_WITH_WORD = re.compile(r"[A-Za-z]{2}")
_ODD_SPACE = re.compile(r"[^\S ]")
_BULLET = re.compile(r"^ {0,8}[-−–] ", re.MULTILINE)
_NO_CLAIM = unchecked("It makes no claim that we can check.")
_ROUGH_WORK = unchecked("It is part of a written method, which we do not check digit by digit.")
_WITHDRAWN = unchecked("The student takes it back.")
_NO_MATHS = unchecked("It has no maths in it.")


class Line(NamedTuple):
    start: int
    end: int
    text: str
    """With plain spaces for any line breaks inside it, and any typed limit, sum or integral in LaTeX."""
    finding: Finding = _NO_MATHS
    trees: tuple[Node, ...] = ()
    """Its maths, in the reading that was judged."""
    doubtful: bool = False
    """Whether that is a reading which earns no credit."""


@dataclass(frozen=True, slots=True)
class Page:
    lines: list[Line]
    book: Notebook
    """As it stands after the last line."""
    problem: str | None = None
    """Why the last lines were not reached."""


def read_page(task: Task, text: str) -> Page:
    unread = [Line(a, b, respelled(as_meant(_ODD_SPACE.sub(" ", text[a:b])))) for a, b in split_lines(text)]
    book = sound = _notebook(task, text)
    lines: list[Line] = []
    texts = [line.text for line in unread]
    rough, struck = rough_work(texts), struck_out(text, texts)
    try:
        with budget():
            for index, line in enumerate(unread):
                introduced = bool(lines) and (not lines[-1].trees or lines[-1].text.endswith((":", ",")))
                following = unread[index + 1].text if index + 1 < len(unread) else ""
                around = (lines[-1].text if introduced else "", following if _STARTS_WITH_WORD.match(following) else "")
                book.step = index
                if index in rough or index in struck:
                    lines.append(line._replace(finding=_ROUGH_WORK if index in rough else _WITHDRAWN))
                    continue
                if not book.erred:
                    sound = book
                elif takes_back(line.text) and (following or "=" in line.text):
                    lines[sound.step :] = [old._replace(finding=_WITHDRAWN) for old in lines[sound.step :]]
                    book, sound.step = sound, index
                judged, book = _judged(book, line, around)
                book.erred |= judged.finding.status is Status.WRONG
                lines.append(judged)
    except OutOfWork as error:
        problem = f"It can't be checked: {error}."
        rest = [Line(line.start, line.end, line.text, unchecked(problem)) for line in unread[len(lines) :]]
        return Page(lines + rest, book, problem)
    return Page(lines, book)


def _notebook(task: Task, text: str) -> Notebook:
    formal = _is_worked_line_by_line(task)
    book = Notebook(task, formal, names=task.names, letters=task.letters)
    answers = (task.expected,) if task.expected else task.keys
    in_units = any(answer.holds & UNIT and not answer.holds & VARIABLE for answer in answers)
    book.conventions = task.reading | {Choice.UNIT} if in_units else task.reading
    note_names(book, text)
    book.bulleted = len(_BULLET.findall(text)) > 1
    book.other_arithmetic = not formal and uses_other_arithmetic(f"{task.text} {text}")
    book.amounts = tuple(value for node in task.numbers[:6] if (value := rational(without_units(node))) is not None)
    book.imaginary = any(piece.holds & IMAGINARY for piece in task.pieces)
    if task.goal is Goal.VALUE and formal:
        book.main = task.subject
    elif task.given:
        book.premises = book.facts = task.given
        book.fact_step = 0
    elif task.goal is Goal.SOLVE and task.expected is not None and task.unknowns:
        given = without_units(task.expected) if task.expected.op == "rel" else task.expected
        system = given.op == "and" and len(given.symbols) > 1
        book.premises = given.args if system else (given,)
        # An equation that comes with a range is also a fact by itself.
        parts = given.args if system else [rel for rel in relations(given)[:1] if given.op == "and" and rel.text == "="]
        book.given, book.facts, book.cases, book.fact_step = given, (given, *parts), (given,), 0
    return book


def _is_worked_line_by_line(task: Task) -> bool:
    """Whether each line should follow from the last. In a story, or in finding an equation, it need not."""
    if not task.understood or task.subject is None:
        return not task.text
    return not (is_story(task.subject) or task.given or (task.goal is Goal.SOLVE and not task.unknowns))


def _judged(book: Notebook, line: Line, around: tuple[str, str]) -> tuple[Line, Notebook]:
    """Judge a line in its usual reading or, if that leaves it in doubt, in any that makes it right."""
    usual = read(line.text, conventions_of(book, line.text) if book.numbered or book.sought else book.conventions)
    best = _attempt(book, line, usual, around)
    if best[0].finding.status is not Status.WRONG and not best[0].finding.doubt:
        return best
    for reading in other_readings(book, line.text, usual):
        judged, after = _attempt(book, line, reading, around)
        lists_some = reading.taken - usual.taken == {Choice.COMMA_LIST}  # x = 120,240, with more roots to come
        strays = (len(after.pending) > len(book.pending) and not lists_some) or (
            reading.doubtful and after.detour is not book.detour and after.detour
        )
        if judged.finding.status is Status.VALID and not strays:
            if not reading.doubtful:
                return judged, after
            excuse = unchecked(f"It is right only if {' and '.join(sorted(reading.taken - usual.taken))}.")
            return Line(line.start, line.end, line.text, excuse, judged.trees, doubtful=True), after
    return best


def _invents_letters(book: Notebook, usual: Reading, reading: Reading) -> bool:
    """Whether a line of arithmetic has become algebra, as when `20km` is taken for 20 × k × m."""
    if any(piece.tree.holds & VARIABLE for piece in usual.pieces) or Choice.LETTERS not in reading.taken or book.formal:
        return False
    known = set(book.names.meanings).union(*(fact.symbols for fact in book.facts))
    return any(not piece.tree.symbols <= known for piece in reading.pieces)


def other_readings(book: Notebook, text: str, usual: Reading) -> list[Reading]:
    """The readings that still read the whole line. One that merely skips the false part is no excuse."""
    has_claims = any(piece.tree.op == "rel" for piece in usual.pieces)
    minus_sign = not book.bulleted and text.startswith(("-", "−", "–"))
    return [
        reading
        for reading in list(readings(text, usual.taken) if usual.open - usual.taken else ())[1:]
        if reading.pieces and not any(piece.problem for piece in reading.pieces)
        if len(reading.pieces) >= len(usual.pieces) or not has_claims
        if not (minus_sign and Choice.BULLET in reading.taken) and not _invents_letters(book, usual, reading)
    ]


def _attempt(before: Notebook, line: Line, reading: Reading, around: tuple[str, str]) -> tuple[Line, Notebook]:
    book = before.copy()
    findings: list[Finding] = []
    claims: list[Claim] = []
    trees = []
    for piece, cues in zip(reading.pieces, cues_of(reading, *around), strict=True):
        trees.append(folded(book, piece.tree))
        book.imaginary |= bool(piece.tree.holds & IMAGINARY)
        if piece.problem and not cues.aside:
            findings.append(unchecked(f"It can't be read: {piece.problem}.", doubt=True))
        opens_with = piece.opens_with if cues.alone or not any(word.isalpha() for word in piece.lead) else ""
        for tree, own_cues in cued_claims(book, trees[-1], cues):
            findings += check_claim(book, piece, tree, own_cues, opens_with)
            claims.append(Claim(piece, tree, own_cues))
            opens_with = ""
    if len(trees) > 1:
        findings += _rewritten_with_names(before, book, trees[0])
    note_endings(book, line.text, claims)
    finding = _combined(findings) if findings else _NO_CLAIM if trees else _NO_MATHS
    if finding.before is not None and is_two_columns(line.text, has_letters=bool(finding.before.symbols)):
        finding = unchecked("It holds two pieces of work, side by side.")
    return Line(line.start, line.end, line.text, finding, tuple(trees)), book


def folded(book: Notebook, tree: Node) -> Node:
    """With each letter as the question has it: phones capitalise the start of a line, and roots get numbered."""
    if not tree.holds & VARIABLE or tree.symbols <= book.letters:
        return as_point(book.task, tree) if tree.op == "apply" else tree
    if not book.formal and not (book.task.keys and len(book.letters) < 3):
        return tree
    strays = {}
    for name in tree.symbols - book.letters:
        if name.swapcase() in book.letters and name not in book.names:
            strays[name] = sym(name.swapcase())
        elif name[1:] in ("_1", "_2", "_3") and book.task.unknowns == (name[0],):
            strays[name] = sym(name[0])
    if not book.task.text:
        book.letters |= tree.symbols - strays.keys()
    return substitute(tree, strays) if strays else tree


def _rewritten_with_names(before: Notebook, book: Notebook, tree: Node) -> list[Finding]:
    """Judge "this is A + B, where A = ... and B = ...", whose letters are defined only after they are used."""
    new = tree.symbols - before.letters - before.names.meanings.keys()
    if before.main is None or before.task.subject is None or is_statement(tree):
        return []
    if len(new) < 2 or not all(name in book.names for name in new):
        return []
    book.main, book.detour = before.main, None
    try:
        if is_main(book, tree) or is_part(book, tree):
            return [VALID]
        book.main = tree
        return [identity(book, before.main, tree)]
    except MathsError:
        return []


def _combined(findings: list[Finding]) -> Finding:
    """One judgement for a line: wrong if any claim is, and valid if one is and none is in doubt."""
    if len(findings) == 1:
        return findings[0]
    return max(
        findings, key=lambda finding: (finding.status is Status.WRONG, finding.doubt, finding.status is Status.VALID)
    )
