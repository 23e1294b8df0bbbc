"""A question like the student's, in other numbers, with its working."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from random import Random

from whywrong.hints.retelling import own_story, retold
from whywrong.maths.comparing import stated_values
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.tree import CALCULUS, STRUCTURE, Node, bare, walk
from whywrong.maths.units import without_units
from whywrong.maths.writing import to_text
from whywrong.misconceptions import Catalogue, Misconception
from whywrong.misconceptions.explaining import search_from
from whywrong.misconceptions.search import ROUNDS, methods
from whywrong.questions import Task, read_task
from whywrong.questions.variants import variants
from whywrong.records import Question, Verdict
from whywrong.steps import check

_SEEDS = 4
"""Questions in one draw, since one may happen to hold the answer."""
_TRIES = 16
_MOST_SEARCHED = 3
_MOST_STEPS = 6
_WORK = 20_000
_IN_BRACKETS = re.compile(r"(?<![\w).√])\((\d+)\)")
_NOT_AT_SCHOOL = re.compile(r"[-+] -|[a-z]{2}\(\S+,|[a-z][A-Z]")
"""`+ -4x`, `lcm(4, 6)`, and the names in our own rules."""


def like_it(own: Question, entry: Misconception | None, catalogue: Catalogue, draw: int) -> Iterator[Question]:
    """Other questions with the same trap: the student's own in other numbers, and then the catalogue's example."""
    id, story = entry.id if entry and entry.rules else None, own_story(entry)
    examples = [story or Question(text=entry.example[0])] if entry and entry.example else []
    for model in (own, *examples):
        for seed in range(draw * _SEEDS, (draw + 1) * _SEEDS):
            if model.solution and not read_task(model).understood:
                question = retold(model, seed, is_ours=model is story)
            else:
                question = _similar(model.text, id, catalogue, seed)
            if question is None:
                break
            yield question
        if model.text != own.text:
            yield model


def _similar(model: str, misconception: str | None, catalogue: Catalogue, seed: int) -> Question | None:
    """A question like `model` with a different answer, on which the misconception would show."""
    known = _values(read_task(Question(text=model)))
    tasks = (task for task in variants(model, Random(f"similar {seed}"), _TRIES) if _values(task) != known)
    possible = (task for task in islice(tasks, _MOST_SEARCHED) if task.answer not in task.pieces)
    showing = (task for task in possible if not misconception or _shows(task, misconception, catalogue))
    return next((Question(text=task.text) for task in showing), None)


@lru_cache(maxsize=256)
def worked(question: str) -> tuple[str, ...]:
    """The lines from a question to its answer, which the step checker has passed. Empty if there are none."""
    task = read_task(Question(text=question))
    if task.expected is None or task.answer is None:
        return ()
    try:
        with budget(_WORK):
            lines = list(islice(_right_steps(without_units(task.expected)), _MOST_STEPS))
    except (MathsError, OutOfWork):
        lines = []
    answer = to_text(task.answer)
    known = {*map(to_text, task.pieces), answer, to_text(without_units(task.answer))}
    texts = dict.fromkeys(_IN_BRACKETS.sub(r"\1", to_text(line)) for line in lines if not line.holds & CALCULUS)
    steps = [text for text in texts if text not in known and not _NOT_AT_SCHOOL.search(text)]
    for working in ([*steps[:2], *steps[2:][-1:], answer], [answer]):
        if task.answer.op not in ("rel", "or", "and", "list", "ratio"):
            working[1:] = [f"= {line}" for line in working[1:]]
        checked = check(task, "\n".join(working))
        if checked.ruling.verdict is Verdict.CORRECT and not checked.faults:
            return tuple(working)
    return ()


def _values(task: Task) -> list[Node]:
    return stated_values(task.answer) if task.answer else []


def _shows(task: Task, misconception: str, catalogue: Catalogue) -> bool:
    if task.subject is None:
        return False
    try:
        search = search_from(task, task.subject, catalogue)
        return any(outcome.ids == (misconception,) for steps in range(ROUNDS + 1) for outcome in search.round(steps))
    except (MathsError, OutOfWork):
        return False


def _right_steps(line: Node | None) -> Iterator[Node]:
    """The line and those that follow from it, each by the smallest step."""
    seen = set()
    while line is not None:
        yield line
        seen.add(line)
        if _is_factorised(line) or (line.holds & STRUCTURE and len(line.symbols) > 1):
            return
        steps = (step for step in methods().changes(line) if step[1] not in seen)
        line = min(steps, key=lambda step: (step[0].before.size, -step[1].size), default=(None, None))[1]


def _is_factorised(line: Node) -> bool:
    """Whether it is ready to be cancelled or solved, so that expanding it would be a step back."""
    is_ready = line.op == "div" or (line.op == "rel" and line.args[-1].text == "0")
    products = (part for part in walk(line) if part.op == "mul" and all(arg.symbols for arg in part.args))
    return is_ready and any(bare(arg).op == "add" for product in products for arg in product.args)
