"""The way through a word problem, as a question for each quantity in its worked solution."""

import re
from collections.abc import Collection, Iterator

from flint import fmpq

from whywrong.hints.rungs import Hint, Move
from whywrong.hints.wording import phrase, sentences
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import read
from whywrong.questions import read_task
from whywrong.records import Question
from whywrong.steps.lines import split_lines
from whywrong.stories.givens import numbers_in
from whywrong.stories.quantities import Quantity
from whywrong.stories.solutions import Solution, read_solution

_GAP = "___"
_ANNOTATION = re.compile(r"<<[^<>]*>>")
_OPENING = re.compile(
    r"^(?:(?:so|then|thus|therefore|hence|finally|first|next|now|and|(?:this|that) means(?: that)?)\b[, ]*)+", re.I
)
_RESULT = re.compile(r"=[^=\d]*\d[\d,./]*(?<![.,])(?=[^=]*$)")
_STILL_A_SUM = re.compile(r"[=*×÷+]|\s[-x/]\s|\b(?:because|by|from|to get|equals?)\b")
_NAMES_NOTHING = re.compile(
    rf"{_GAP}|\b(?:we|you|it|this|that|is|s|the|a|of|get|gets|have|has|so|then|in|total|there|are|answer)\b", re.I
)
_LONGEST = 140


def is_story(question: Question) -> bool:
    """Whether it is worked informally, and not as lines that each follow from the question."""
    return read_task(question).subject is None or read_solution(question) is not None


def outstanding(question: Question, found: Collection[fmpq]) -> list[Quantity]:
    """The results in the solution that the student has still to find, in order. The last is the answer."""
    solution = read_solution(question)
    if solution is None or not solution.claims:
        return []
    needed, waiting = {solution.key}, []
    for quantity in reversed(solution.chain):
        if quantity in needed and (quantity is solution.key or quantity.value not in found):
            needed.update(quantity.parts)
            if quantity.operands and quantity in solution.graph.results:
                waiting.append(quantity)
    return waiting[::-1]


def sub_questions(question: Question, quantity: Quantity) -> Iterator[Hint]:
    """Ways to ask for one quantity, lightest first: what it stands for, what it is made from, and its calculation."""
    solution, values = read_solution(question), (quantity.value,)
    assert solution is not None
    start, end = split_lines(question.solution)[quantity.step]
    # Some solutions put a question before each step: "How many are left? ** 9 - 4 = 5 are left."
    own, marked, line = question.solution[start:end].rpartition("? **")
    if marked and sentences(own):
        yield Hint(Move.ASK, f"{sentences(own)[-1]}?", values=values)
    elif sentence := _with_gap(line, quantity, solution):
        yield Hint(Move.ASK, phrase("gap", sentence=sentence), values=values)
    *others, last = numbers = list(dict.fromkeys(map(str, _leaves(quantity, solution))))
    if len(numbers) > 1:
        yield Hint(Move.ASK, phrase("combine", numbers=f"{', '.join(others)} and {last}"), values=values)
    if quantity is not solution.key and not any(_is_inner(part, solution) for part in quantity.parts):
        calculation = quantity.calculation.rpartition(" = ")[0]
        yield Hint(Move.METHOD, phrase("calculate", calculation=calculation), values=values)


def _is_inner(quantity: Quantity, solution: Solution) -> bool:
    return bool(quantity.operands) and quantity not in solution.graph.results


def _leaves(quantity: Quantity, solution: Solution) -> Iterator[Quantity]:
    for part in quantity.parts:
        yield from _leaves(part, solution) if _is_inner(part, solution) else (part,)


def _with_gap(line: str, quantity: Quantity, solution: Solution) -> str | None:
    """The solution's own sentence with a gap for its calculation, where that still says what the quantity is."""
    worked = [sentence for sentence in sentences(_ANNOTATION.sub("", line)) if "=" in sentence]
    if len(worked) != 1 or sum(result.step == quantity.step for result in solution.graph.worked) != 1:
        return None
    sentence = worked[0]
    try:
        with budget():
            start = next(piece.start for piece in read(sentence).pieces if "=" in sentence[piece.start : piece.end])
            result = _RESULT.search(sentence, start)
            if result is None:
                return None
            currency = "".join(sign for sign in result[0] if sign in "$£€")
            text = f"{sentence[:start].rstrip('$£€(')}{currency}{_GAP}{sentence[result.end() :]}"
            left = {value for piece in read(text.replace(_GAP, "gap")).pieces for _, value in numbers_in(piece.tree)}
    except (MathsError, OutOfWork, StopIteration):
        return None
    text = _OPENING.sub("", " ".join(text.split())).rstrip(" .")
    names_it = len(re.findall(r"[^\W\d]{2,}", _NAMES_NOTHING.sub("", text))) >= 2
    if not names_it or quantity.value in left or _STILL_A_SUM.search(text) or len(text) > _LONGEST or '"' in text:
        return None
    return text[0].upper() + text[1:]
