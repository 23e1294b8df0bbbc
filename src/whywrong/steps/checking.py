"""A working read from top to bottom: each line judged, the final answer found, and the verdict given."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass

from whywrong.maths.limits import MAX_TEXT, MathsError, OutOfWork, budget
from whywrong.maths.reading import Reading, alternatives, read
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import as_statement, is_statement, relations
from whywrong.maths.tree import IMAGINARY, OPAQUE, VARIABLE, Node, joined, substitute, sym
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.questions import Goal, Task
from whywrong.records import Status, Step, Verdict
from whywrong.steps.claims import check_piece
from whywrong.steps.cues import cues_of, uses_other_arithmetic
from whywrong.steps.endings import final_answer, note_endings
from whywrong.steps.equations import came_true
from whywrong.steps.expressions import identity, is_main, is_part
from whywrong.steps.lines import split_lines
from whywrong.steps.notebook import Finding, Notebook, Risk, unchecked
from whywrong.steps.verdicts import CORRECT, Ruling, rule_on

_NO_ATTEMPT = re.compile(
    r"[\W_]*(?:n/?a|idk|dunno|pass|skip(?:ped)?|no idea|not sure|i ?(?:do ?n.?t|do not) know)?[\W_]*", re.I
)
_NO_SOLUTION = re.compile(r"\bno (?:real )?(?:solution|root|answer|value)s?\b", re.I)
_ANY_NUMBER = re.compile(
    r"\b(?:infinite(?:ly)?(?: many)? solutions|all (?:real|values)|any (?:real|value|number)|always true)", re.I
)
_ASIDE = re.compile(r"[A-Za-z]{2}")


@dataclass(frozen=True, slots=True)
class Fault:
    """A wrong step."""

    step: int
    """0-based."""
    before: Node | None
    after: Node | None


@dataclass(frozen=True, slots=True)
class Checked:
    ruling: Ruling
    steps: tuple[Step, ...] = ()
    faults: tuple[Fault, ...] = ()
    """In order of their steps."""
    answer: Node | None = None
    """The final answer."""
    ending: Node | None = None
    """What the working itself ends with."""
    lines: tuple[tuple[Node, ...], ...] = ()
    """The maths in each step, in the reading that was judged."""


def check(task: Task, working: str, answer: str = "") -> Checked:
    """Judge each line of `working`, and the final answer: `answer` if there is one, else where the working ends."""
    for name, text in (("working", working), ("answer", answer)):
        if len(text) > MAX_TEXT:
            return Checked(Ruling(Verdict.UNREADABLE, f"The {name} is longer than {MAX_TEXT:,} characters."))
    answer = (
        ""
        if _NO_ATTEMPT.fullmatch(answer[:40]) and len(answer) < 40 and not re.search(r"[½-¾π∞∅√{]", answer)
        else answer
    )
    if not answer and len(working) < 40 and _NO_ATTEMPT.fullmatch(working) and not re.search(r"[π∞∅{]", working):
        return Checked(Ruling(Verdict.BLANK, "Nothing was attempted."))
    page = _Page(task, working)
    sheet = _Page(task, answer) if answer else page
    with budget():
        try:
            ruling, final = sheet.ruling()
            page.settle(ruling, final, apart=sheet is not page)
        except OutOfWork as error:
            ruling, final = Ruling(Verdict.UNSURE, f"It can't be checked: {error}."), None
    steps = tuple(
        Step(working[a:b], a, b, f.status, f.reason) for (a, b), f in zip(page.spans, page.findings, strict=True)
    )
    faults = tuple(Fault(i, f.before, f.after) for i, f in enumerate(page.findings) if f.status is Status.WRONG)
    return Checked(ruling, steps, faults, final, page.book.final, tuple(page.trees))


def _notebook(task: Task, text: str) -> Notebook:
    formal = task.understood or not task.text
    book = Notebook(
        task,
        formal,
        names=task.names,
        letters=task.letters,
        other_arithmetic=not formal and uses_other_arithmetic(f"{task.text} {text}"),
    )
    book.amounts = tuple(value for node in task.numbers[:6] if (value := rational(without_units(node))) is not None)
    book.imaginary = any(piece.holds & IMAGINARY for piece in task.pieces)
    if task.goal is Goal.VALUE and task.understood:
        book.main = task.subject
    elif task.goal is Goal.SOLVE and task.expected is not None:
        given = without_units(task.expected) if task.expected.op == "rel" else task.expected
        several = given.op == "and" and len(given.symbols) > 1
        book.premises = given.args if several else (given,)
        book.facts = (
            (given, *book.premises)
            if several
            else (given, *relations(given)[:1])
            if given.op == "and" and relations(given)[0].text == "="
            else (given,)
        )
        book.cases, book.fact_step = (given,), 0
    return book


class _Page:
    """One text, judged line by line as it is made."""

    def __init__(self, task: Task, text: str) -> None:
        self.task, self.text = task, text
        self.spans = split_lines(text)
        self.lines = [re.sub(r"\s", " ", text[start:end]) for start, end in self.spans]
        self.book = _notebook(task, text)
        self.findings: list[Finding] = []
        self.trees: list[tuple[Node, ...]] = []
        self.problem: str | None = None
        try:
            with budget():
                for index in range(len(self.lines)):
                    self.judge(index)
        except OutOfWork as error:
            self.problem = f"It can't be checked: {error}."
            left = len(self.lines) - len(self.findings)
            self.findings += [unchecked(self.problem)] * left
            self.trees += [()] * left

    def judge(self, index: int) -> None:
        """Judge one line in its usual reading or, if that leaves it in doubt, in any that makes it right."""
        line = self.lines[index]
        usual = read(line, self.task.reading)
        best = self.attempt(index, usual)
        if best[0].status is Status.WRONG or best[0].doubt:
            seen = [[piece.tree for piece in usual.pieces]]
            for more in alternatives(usual.open - usual.taken):
                reading = read(line, usual.taken | more)
                if (trees := [piece.tree for piece in reading.pieces]) in seen or any(
                    p.problem for p in reading.pieces
                ):
                    continue
                seen.append(trees)
                finding, book, found = self.attempt(index, reading)
                if (
                    finding.status is Status.VALID
                    and len(book.pending) == len(self.book.pending)
                    and _loses_nothing(usual, reading)
                ):
                    excuse = unchecked(f"It is right only if {' and '.join(sorted(more))}.")
                    best = (excuse if reading.doubtful else finding), book, found
                    break
        finding, self.book, found = best
        self.book.erred |= finding.status is Status.WRONG
        self.findings.append(finding)
        self.trees.append(found)

    def attempt(self, index: int, reading: Reading) -> tuple[Finding, Notebook, tuple[Node, ...]]:
        book = copy(self.book)
        book.step = index
        before = (
            self.lines[index - 1]
            if (index and not self.trees[-1]) or (index and self.lines[index - 1].endswith((":", ",")))
            else ""
        )
        after = self.lines[index + 1] if index + 1 < len(self.lines) and _ASIDE.match(self.lines[index + 1]) else ""
        pieces = [
            (piece, _folded(book, piece.tree), cues)
            for piece, cues in zip(reading.pieces, cues_of(reading, before, after), strict=True)
        ]
        findings: list[Finding] = []
        for piece, tree, cues in pieces:
            book.imaginary |= bool(tree.holds & IMAGINARY)
            findings += check_piece(book, piece, tree, cues)
        findings += _rewritten_with_names(self.book, book, [tree for _, tree, _ in pieces])
        note_endings(book, self.lines[index], pieces)
        return _combined(findings, bool(pieces)), book, tuple(tree for _, tree, _ in pieces)

    def ruling(self) -> tuple[Ruling, Node | None]:
        task, book = self.task, self.book
        final = final_answer(book)
        if task.problem or self.problem:
            return Ruling(Verdict.UNSURE, task.problem or self.problem), final
        if in_words := self.in_words():
            return in_words, None
        first: Ruling | None = None
        for candidate, doubtful in self.candidates(final):
            try:
                ruling = rule_on(task, candidate)
            except MathsError as error:
                ruling = Ruling(Verdict.UNSURE, f"The answer can't be checked: {error}.")
            if ruling is CORRECT and doubtful:
                return Ruling(Verdict.UNSURE, "It is right in one reading, but wrong in the usual one."), final
            if ruling is CORRECT:
                return ruling, candidate
            first, final = first or ruling, final or candidate
        if first is None or (first.verdict is Verdict.INCORRECT and self.ends_unread()):
            problem = next((f.reason for f in reversed(self.findings) if f.doubt), None)
            return Ruling(Verdict.UNREADABLE, problem or "No answer was found in it."), None
        return first, final

    def ends_unread(self) -> bool:
        """Whether maths that we can't read comes after what we took for the answer."""
        return any(
            tree.holds & OPAQUE and f.doubt
            for f, line in list(zip(self.findings, self.trees, strict=True))[self.book.final_step + 1 :]
            for tree in line
        )

    def candidates(self, final: Node | None) -> Iterator[tuple[Node, bool]]:
        """The final answer in each of its readings, and whether that reading is a doubtful one."""
        step = self.book.final_step
        if final is not None:
            yield final, (self.findings[step].reason or "").startswith("It is right only if")
        if not self.lines:
            return
        line = self.lines[step]
        usual = read(line, self.task.reading)
        for more in alternatives(usual.open - usual.taken):
            reading = read(line, usual.taken | more)
            if reading.pieces and _loses_nothing(usual, reading) and not reading.pieces[-1].problem:
                yield _folded(self.book, reading.pieces[-1].tree), reading.doubtful
        yield from ((rival, True) for rival in self.book.rivals)

    def in_words(self) -> Ruling | None:
        """The ruling on an answer that is words: "no solution", or a key such as "isosceles"."""
        task, ending = self.task, self.lines[-1] if self.lines else ""
        none, every = _NO_SOLUTION.search(ending), _ANY_NUMBER.search(ending)
        if task.goal is Goal.SOLVE and task.expected is not None and (none or every) and not self.trees[-1][1:]:
            found = solutions(task.expected if none else Node("not", (task.expected,)))
            if not found.shared:
                return CORRECT
            return (
                Ruling(Verdict.INCORRECT, "It does have a solution." if none else "Not every number is a solution.")
                if not self.trees[-1]
                else None
            )
        if not task.key or task.keys:
            return None
        key, said = (re.findall(r"[\w/.<>=+-]*\w", text.casefold()) for text in (task.key, ending))
        if key == said:
            return CORRECT
        if {*key, *said} in ({"yes", "no"}, {"true", "false"}):
            return Ruling(Verdict.INCORRECT, f"The answer should be {task.key}.")
        return Ruling(
            Verdict.UNSURE, f'The key, "{task.key[:80]}", is not maths, and the answer is not word for word the same.'
        )

    def settle(self, ruling: Ruling, final: Node | None, apart: bool) -> None:
        """Blame the steps whose risks the rest of the working did not make good."""
        book = self.book
        if ruling is CORRECT:
            return
        due = []
        if book.pending and book.cases:
            ending = joined("or", book.cases)
            if final is not None and is_statement(final) and not final.holds & OPAQUE:
                with suppress(MathsError):
                    ending = as_statement(without_units(final))
            first_error = next((i for i, f in enumerate(self.findings) if f.status is Status.WRONG), len(self.findings))
            due = [
                p for p in book.pending if (p.step < first_error or p.risk is Risk.ADDS) and came_true(book, p, ending)
            ][:1]
        wrong_value = ruling.verdict is Verdict.INCORRECT and not ruling.right_value
        if (
            book.detour
            and wrong_value
            and not book.erred
            and book.detour.finding.after is not None
            and self.leads_to(final, apart)
        ):
            due.append(book.detour)
        for pending in due:
            self.findings[pending.step] = pending.finding

    def leads_to(self, final: Node | None, apart: bool) -> bool:
        """Whether the last detour ends in the final answer, and is more than a true part of the calculation."""
        book = self.book
        assert book.detour is not None and book.detour.finding.after is not None
        if final is None or book.last is None:
            return False
        try:
            if (
                apart
                and identity(book, book.last, final.args[-1] if final.op == "rel" else final).status is not Status.VALID
            ):
                return False
        except MathsError:
            return False
        calculated = any(tree.op == "rel" and tree.args[0].op != "sym" for tree in self.trees[book.detour.step])
        start = book.detour.finding.after
        return not (calculated and (is_part(book, start) or start.op == "percent"))


def _loses_nothing(usual: Reading, other: Reading) -> bool:
    """Whether another reading still reads the whole line: one that merely skips the false part is no excuse."""
    return len(other.pieces) >= len(usual.pieces) or not any(piece.tree.op == "rel" for piece in usual.pieces)


def _folded(book: Notebook, tree: Node) -> Node:
    """With a letter in the case that the question uses, since phones capitalise the start of a line."""
    if not tree.holds & VARIABLE or tree.symbols <= book.letters or not (book.formal or book.task.keys):
        return tree
    strays = {
        name: sym(name.swapcase())
        for name in tree.symbols - book.letters
        if name.swapcase() in book.letters and name not in book.names
    }
    if not book.task.text:
        book.letters |= tree.symbols - strays.keys()
    return substitute(tree, strays) if strays and (book.formal or len(book.letters) < 3) else tree


def _rewritten_with_names(before: Notebook, book: Notebook, trees: list[Node]) -> list[Finding]:
    """Judge "this is A + B, where A = ... and B = ...", whose letters are defined only after they are used."""
    if before.main is None or before.task.subject is None or len(trees) < 2:
        return []
    tree = trees[0]
    new = tree.symbols - before.letters - before.names.meanings.keys()
    if is_statement(tree) or len(new) < 2 or not all(name in book.names for name in new):
        return []
    book.main = before.main
    try:
        if is_main(book, tree) or is_part(book, tree):
            book.detour = None
            return [Finding(Status.VALID)]
        finding = identity(book, before.main, tree)
    except MathsError:
        return []
    book.main, book.detour = tree, None
    return [finding]


def _combined(findings: list[Finding], has_maths: bool) -> Finding:
    """One judgement for a line: wrong if any claim is, and valid if one is and none is in doubt."""
    for finding in findings:
        if finding.status is Status.WRONG:
            return finding
    doubts = [finding for finding in findings if finding.doubt]
    valid = [finding for finding in findings if finding.status is Status.VALID]
    return (
        doubts
        or valid
        or findings
        or [unchecked("It makes no claim that we can check." if has_maths else "It has no maths in it.")]
    )[0]
