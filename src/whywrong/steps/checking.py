"""A response checked in full: each line of the working, and the verdict on its final answer."""

import re
from collections.abc import Iterator

from whywrong.maths.comparing import members
from whywrong.maths.limits import MAX_TEXT, MathsError, OutOfWork, budget
from whywrong.maths.reading import read
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import subject
from whywrong.maths.tree import OPAQUE, Node
from whywrong.questions import Goal, Task
from whywrong.records import Status, Step, Verdict
from whywrong.steps.checked import Checked, Fault
from whywrong.steps.clocks import other_half_of_day
from whywrong.steps.endings import before_its_decimal, final_answer, unused_results
from whywrong.steps.lines import split_lines
from whywrong.steps.notebook import Risk
from whywrong.steps.page import Page, folded, other_readings, read_page
from whywrong.steps.parts import by_parts, rule_on_parts
from whywrong.steps.remarks import before_a_remark, looks_back
from whywrong.steps.rulings import CORRECT, Ruling
from whywrong.steps.settling import blamed
from whywrong.steps.university import overlaid, overruled
from whywrong.steps.verdicts import rule_on
from whywrong.steps.worded import rule_on_words

_NO_ATTEMPT = re.compile(
    r"[-–—?.!/\s]*(?:n/a|idk|dunno|pass|skip(?:ped)?|no idea|not sure|(?:i )?(?:do ?n.?t|do not) know)?[-?.!\s]*", re.I
)
_SPACED_NUMBERS = re.compile(r"[-−]?\d{1,9}(?:[./]\d{1,9})?%?(?: +[-−]?\d{1,9}(?:[./]\d{1,9})?%?){1,40}")
_ASKS_FOR_A_LETTER = re.compile(r"\b(?:[Ff]ind|[Cc]alculate|out|is|value of) ([a-z])[.?]?$")
_NO_SOLUTION = re.compile(r"\bno (?:real )?(?:solution|root|answer|value)s?\b", re.I)
_ANY_NUMBER = re.compile(
    r"\b(?:infinite(?:ly)?(?: many)? solutions|all (?:real|values)|any (?:real|value|number))", re.I
)


def check(task: Task, working: str, answer: str = "") -> Checked:
    """Judge each line of `working`, and the final answer: `answer` if there is one, else where the working ends."""
    for name, text in (("working", working), ("answer", answer)):
        if len(text) > MAX_TEXT:
            return Checked(Ruling(Verdict.UNREADABLE, f"The {name} is longer than {MAX_TEXT:,} characters."))
    apart = not _is_blank(answer)
    if not apart and _is_blank(working):
        return Checked(Ruling(Verdict.BLANK, "Nothing was attempted."))
    if task.parts and (checked := by_parts(task, working, answer, check)):
        return checked
    page = read_page(task, working)
    findings = [line.finding for line in page.lines]
    first_error = next((i for i, finding in enumerate(findings) if finding.status is Status.WRONG), None)
    try:
        with budget():
            ruling, final = _ruling(task, read_page(task, answer) if apart else page)
            if page.book.pending and _NO_SOLUTION.search(page.lines[-1].text):  # Any extra roots were thrown out.
                page.book.pending = tuple(held for held in page.book.pending if held.risk is not Risk.ADDS)
            if pending := blamed(page.book, ruling, final, first_error, apart):
                findings[pending.step] = pending.finding
    except OutOfWork as error:
        ruling, final = Ruling(Verdict.UNSURE, f"It can't be checked: {error}."), None
    if task.parts:
        ruling = rule_on_parts(task, answer if apart else working, check)
    texts = [working[line.start : line.end] for line in page.lines]
    findings = overlaid(task, texts, findings)
    ruling = overruled(task, [answer[a:b] for a, b in split_lines(answer)] if apart else texts, ruling, findings)
    steps = tuple(
        Step(working[line.start : line.end], line.start, line.end, finding.status, finding.reason)
        for line, finding in zip(page.lines, findings, strict=True)
    )
    faults = tuple(Fault(i, f.before, f.after) for i, f in enumerate(findings) if f.status is Status.WRONG)
    return Checked(ruling, steps, faults, final, page.book.final, tuple(line.trees for line in page.lines))


def _is_blank(text: str) -> bool:
    text = text.strip()
    return len(text) < 40 and bool(_NO_ATTEMPT.fullmatch(text))


def _ruling(task: Task, page: Page) -> tuple[Ruling, Node | None]:
    """The verdict, and the answer that it is about."""
    final = final_answer(page.book)
    if task.problem or page.problem:
        return Ruling(Verdict.UNSURE, task.problem or page.problem), final
    if page.lines and (in_words := _in_words(task, page)):
        return in_words, None
    usual: Ruling | None = None
    for candidate, doubtful in _candidates(page, final):
        try:
            ruling = rule_on(task, candidate)
        except MathsError as error:
            ruling = Ruling(Verdict.UNSURE, f"The answer can't be checked: {error}.")
        if ruling is CORRECT and doubtful:
            return Ruling(
                Verdict.UNSURE, "It is right on one reading of the last lines, but not on the usual one."
            ), final
        if ruling is CORRECT:
            return ruling, candidate
        usual, final = usual or ruling, final or candidate
    unread = [line for line in page.lines[page.book.final_step + 1 :] if line.finding.doubt and _has_gaps(line.trees)]
    if usual is None or (unread and usual.verdict is Verdict.INCORRECT):
        return Ruling(Verdict.UNREADABLE, unread[-1].finding.reason if unread else "No answer was found in it."), None
    return usual, final


def _has_gaps(trees: tuple[Node, ...]) -> bool:
    return any(tree.holds & OPAQUE for tree in trees)


def _candidates(page: Page, final: Node | None) -> Iterator[tuple[Node, bool]]:
    """What the final answer may be, likeliest first, and whether each is a doubtful reading of it."""
    book = page.book
    if not page.lines:
        return
    line = page.lines[book.final_step]
    if final is not None:
        yield final, line.doubtful
    right = book.task.answer
    wanted = len(members(right)) if right else 1
    if 1 < wanted <= len(book.results):  # Each share, or each root, on a line of its own.
        yield Node("list", book.results[-wanted:]), False
    if wanted > 1 and _SPACED_NUMBERS.fullmatch(page.lines[-1].text):
        yield read(", ".join(page.lines[-1].text.split())).pieces[0].tree, False
    if not book.formal and not book.declared and right in book.task.numbers and page.lines[-1].trees == (right,):
        yield right, False  # It picks one of the question's own amounts: "the 750 g one".
    usual = read(line.text, book.conventions)
    for reading in other_readings(book, line.text, usual):
        piece = reading.pieces[-1]
        if not piece.governed and not {"not", "no"} & {*piece.lead}:
            yield folded(book, piece.tree), reading.doubtful
    if len(book.results) > 1 and looks_back(book.results[-1], book.results[-2]):
        yield book.results[-2], False
    yield from ((exact, False) for exact in before_its_decimal(book))
    yield from ((result, False) for result in before_a_remark(book, usual, wanted))
    yield from ((rival, True) for rival in book.rivals)
    if not book.formal and not book.declared:
        yield from ((result, True) for result in unused_results(book.results))
    # After x = 8, a bare calculation or a sentence may be a check, or more than was asked for.
    goes_on = final is not None and len(line.trees) == 1 and (final.op == "rel" or bool(usual.words))
    if goes_on and not book.declared and not book.formal:
        asked = _ASKS_FOR_A_LETTER.search(book.task.text)
        for result in book.results[-2:-1]:
            if name := subject(result):
                yield result, not asked or asked[1] != name or name in line.trees[0].symbols


def _in_words(task: Task, page: Page) -> Ruling | None:
    """The ruling on an answer that is words: "no solution", or a key such as "isosceles"."""
    ending = page.lines[-1]
    if task.goal is Goal.SOLVE and task.expected is not None and "s" in ending.text.lower():
        none, every = _NO_SOLUTION.search(ending.text), _ANY_NUMBER.search(ending.text)
        try:
            if (none or every) and not solutions(task.expected if none else Node("not", (task.expected,))).shared:
                return CORRECT
        except MathsError:
            return None
        if (none or every) and not ending.trees:
            return Ruling(Verdict.INCORRECT, "It does have a solution." if none else "Not every number is a solution.")
    if task.key and other_half_of_day(task.key, ending.text):
        return Ruling(Verdict.INCORRECT, f"The answer should be {task.key}.")
    if not task.key or task.keys:
        return None
    return rule_on_words(task.key, task.words, [line.text for line in page.lines])
