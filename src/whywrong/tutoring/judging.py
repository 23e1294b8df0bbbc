"""A student's message checked exactly, and what it changes."""

from dataclasses import replace

from flint import fmpq

from whywrong.hints import Hint
from whywrong.hints.pointing import reached
from whywrong.hints.secrets import maths_in, parts_of
from whywrong.hints.sub_questions import is_story, outstanding
from whywrong.marking import mark_responses
from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.statements import is_equality
from whywrong.maths.tree import Node, bare
from whywrong.misconceptions import Catalogue
from whywrong.questions import Task, read_task
from whywrong.records import Kind, Marking, Question, Response, Status, Verdict
from whywrong.steps import Checked, Fault, check
from whywrong.steps.lines import split_lines
from whywrong.stories.givens import numbers_in
from whywrong.stories.solutions import read_solution, value_of
from whywrong.tutoring.listening import agrees, intent_of, is_attempt
from whywrong.tutoring.state import Heard, Progress

_WORDS_IN_A_GUESS = 3


def judged(progress: Progress, message: str, catalogue: Catalogue) -> tuple[Heard, Progress]:
    """What the message is, and the progress after it."""
    task, trees, asked = read_task(progress.question), _maths(message), progress.asked
    is_old = _is_among(message, progress.tried)
    if asked and asked.conflict and not is_old and (heard := _on_the_conflict(message, trees, asked, task.answer)):
        left = tuple(value for value in asked.values if value not in _numbers(trees))
        return heard, replace(progress, asked=replace(asked, values=left))
    if not is_attempt(message, task):
        return _in_words(message, task), progress
    if trees and not any(map(str.isdigit, message)):
        message = maths_in(message)[0]
    if is_story(progress.question):
        return _in_a_story(progress, message, trees, catalogue)
    return _in_a_calculation(progress, message, trees, catalogue)


def as_marked(question: Question, working: str, marking: Marking | None) -> Checked:
    """The working checked, with the step that the marking blames as its first fault."""
    checked = check(read_task(question), working)
    step = marking and marking.first_wrong_step
    if not step or (checked.faults and checked.faults[0].step == step - 1):
        return checked
    return replace(checked, faults=(Fault(step - 1, None, None), *checked.faults))


def _marked(question: Question, working: str, catalogue: Catalogue) -> Marking:
    return next(mark_responses([Response(question, working)], catalogue=catalogue))


def _maths(message: str) -> list[Node]:
    try:
        return [bare(piece.tree) for piece in maths_in(message)[1]]
    except (MathsError, OutOfWork):
        return []


def _numbers(trees: list[Node]) -> list[fmpq]:
    return [value for tree in trees for _, value in numbers_in(tree)]


def _in_words(message: str, task: Task) -> Heard:
    """It may be the answer, as "no solution" and "isosceles" can be."""
    heard = intent_of(message, task)
    if not _maths(message) and check(task, message).ruling.verdict is Verdict.CORRECT:
        return Heard.SOLVED
    is_a_guess = task.answer is None and heard is Heard.CHATTER and len(message.split()) <= _WORDS_IN_A_GUESS
    return Heard.UNMATCHED if is_a_guess else heard


def _on_the_conflict(message: str, trees: list[Node], asked: Hint, answer: Node | None) -> Heard | None:
    """Numbers that come from trying a value are no answer to the question, and must not be marked as one."""
    numbers, tried, agreed = _numbers(trees), parts_of(asked.text), agrees(message)
    if any(tree.symbols and (tree not in tried or (tree.op == "rel" and not trees[1:])) for tree in trees):
        return None
    if asked.values and {*asked.values} <= {*numbers}:
        return Heard.NOTICED
    if numbers and numbers[-1] in asked.values and agreed is None:
        return Heard.FACT
    if numbers and numbers == [value_of(answer)]:
        return None
    if agreed is not None:
        return Heard.UNNOTICED if agreed else Heard.NOTICED
    is_only_numbers = numbers and not any(tree.symbols for tree in trees) and not any(map(str.isalpha, message[:2]))
    return Heard.MISCOUNTED if asked.values and is_only_numbers else None


def _in_a_calculation(
    progress: Progress, message: str, trees: list[Node], catalogue: Catalogue
) -> tuple[Heard, Progress]:
    lines = tuple(message[start:end] for start, end in split_lines(message))
    kept = () if lines[1:] and _is_among(lines[0], progress.kept[:1]) else progress.kept
    working = "\n".join((*kept, *lines))
    marking = _marked(progress.question, working, catalogue)
    if marking.verdict is Verdict.CORRECT and not marking.first_wrong_step:
        return Heard.SOLVED, progress.mended()
    new = marking.steps[len(kept) :]
    is_unfinished = marking.diagnosis is not None and marking.diagnosis.kind is Kind.UNCLEAR
    if not marking.first_wrong_step and is_unfinished and new and new[-1].status is Status.VALID:
        if _is_among(lines[-1], (*kept, progress.question.text)):
            return Heard.STANDING_STILL, progress
        if check(read_task(progress.question), working).ruling.right_value:
            return Heard.MENDED if progress.error else Heard.STEP, replace(progress.mended(), kept=(*kept, *lines))
    # True arithmetic that carries out a misconception is no aside, when it is all that the student offers.
    is_the_error = _is_among(message, progress.tried) or (marking.misconception and not progress.given)
    if not lines[1:] and not is_the_error and _is_a_side_step(progress, trees):
        # A true sum may still be the wrong one to do, so it earns no more than a word on its arithmetic.
        was_asked_for = progress.asked is not None and value_of(trees[0]) in progress.asked.values
        return Heard.FACT if trees[0].symbols or was_asked_for else Heard.ADDS_UP, progress
    if not marking.first_wrong_step and marking.verdict is not Verdict.INCORRECT:
        return Heard.UNREADABLE, progress
    return _erring(progress, working, marking)


def _in_a_story(progress: Progress, message: str, trees: list[Node], catalogue: Catalogue) -> tuple[Heard, Progress]:
    """A story's steps come in any order, so a line is judged by the quantity that it gives."""
    question, marking = progress.question, _marked(progress.question, message, catalogue)
    if marking.verdict is Verdict.CORRECT and not marking.first_wrong_step:
        return Heard.SOLVED, progress.mended()
    checked, solution = check(read_task(question), message), read_solution(question)
    is_one_true_line = not checked.faults and not checked.steps[1:]
    if is_one_true_line and trees and (value := value_of(trees[-1])) is not None:
        if any(quantity.value == value for quantity in outstanding(question, progress.found)[:-1]):
            found, kept = progress.found | {value}, (*progress.kept, message)
            return Heard.FOUND, replace(progress.mended(), found=found, kept=kept)
        if value in progress.found:
            return Heard.STANDING_STILL, progress
        is_a_sum, is_under_way = trees[-1].op == "rel", bool(progress.given or progress.since)
        if is_a_sum and solution and value in solution.values:
            return Heard.FACT, progress
        may_be_on_a_route = not (solution and solution.claims) or value in solution.waypoints
        if is_a_sum and is_under_way and may_be_on_a_route and not marking.misconception:
            return Heard.ADDS_UP, progress
    if not marking.first_wrong_step and marking.verdict is not Verdict.INCORRECT:
        return Heard.UNREADABLE, progress
    if progress.asked and progress.asked.values and is_one_true_line:
        # It is a wrong reply to our own small question, and says nothing new about the whole problem.
        return Heard.AGAIN if _is_among(message, progress.tried) else Heard.WRONG, _tried(progress, message)
    heard, progress = _erring(progress, message, marking)
    return heard, replace(progress, found=progress.found | reached(question, as_marked(question, message, marking)))


def _erring(progress: Progress, working: str, marking: Marking) -> tuple[Heard, Progress]:
    wrong = (marking.first_wrong_step or len(marking.steps)) - 1
    line = marking.steps[wrong].text if marking.steps else working
    if _is_among(line, progress.tried) and progress.error:
        return Heard.AGAIN, progress
    progress = _tried(progress, line)
    # A guess that nothing explains must not cost us the error that we understand.
    if progress.marking and progress.marking.misconception and not marking.diagnosis and not marking.steps[wrong + 1 :]:
        return Heard.WRONG, progress
    right = tuple(step.text for step in marking.steps[:wrong])
    kept = progress.kept if is_story(progress.question) else right
    if len(kept) > len(progress.kept):  # They got past the old error, and made a new one.
        progress = progress.mended()
    return Heard.WRONG, replace(progress, kept=kept, error=working, marking=marking)


def _tried(progress: Progress, line: str) -> Progress:
    return progress if _is_among(line, progress.tried) else replace(progress, tried=(*progress.tried, line))


def _is_among(line: str, others: tuple[str, ...]) -> bool:
    """Whether it is the maths of another line, whatever the spacing and the words."""
    return any(line == other or (_maths(line) and _maths(line) == _maths(other)) for other in others)


def _is_a_side_step(progress: Progress, trees: list[Node]) -> bool:
    """Whether it is true by itself, or one side of the last line written another way, or what we asked for."""
    if len(trees) != 1:
        return False
    tree, last = trees[0], _maths(progress.kept[-1] if progress.kept else progress.question.text)
    sides = [side for line in last if line.op == "rel" for side in line.args if side.symbols]
    try:
        with budget():
            if is_equality(tree):
                return tree.args[0] != tree.args[-1] and all(equal(tree.args[0], side) for side in tree.args[1:])
            was_asked_for = progress.asked is not None and value_of(tree) in progress.asked.values
            return was_asked_for or any(tree != side and equal(tree, side) for side in sides)
    except OutOfWork:
        return False
