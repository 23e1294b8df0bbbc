"""What must hold of any text at all. Each target takes its fields parted by `§`, and raises where something fails."""

import logging
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import whywrong
from whywrong.grading import graded
from whywrong.grading.drafting import draft
from whywrong.grading.files import read_file
from whywrong.maths import latex_spans
from whywrong.maths.comparing import difference
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import read, read_tree, readings
from whywrong.maths.tree import CALLS, STRUCTURE, UNIT, VARIABLE, walk
from whywrong.maths.writing import to_text
from whywrong.records import InputError, Question, Response


class _Reraise(logging.Handler):
    """The pipeline logs a fault of its own and goes on. Here it must surface."""

    def emit(self, record):
        if record.exc_info:
            raise record.exc_info[1]


def surface_faults():
    log = logging.getLogger("whywrong.marking")
    log.setLevel(logging.DEBUG)
    log.addHandler(_Reraise())


def _fields(text, count):
    return [*text.split("§", count - 1), *[""] * count][:count]


def maths(text):
    key, answer = _fields(text, 2)
    whywrong.compare(key, answer)
    assert whywrong.compare(key, key).verdict != "different", "it differs from itself"
    with suppress(MathsError, OutOfWork), budget():
        for reading in readings(key):
            assert all(0 <= piece.start <= piece.end <= len(key) for piece in reading.pieces), "a piece is out of range"
    spans = latex_spans(key)
    assert all(0 <= start <= end <= len(key) for start, end, _ in spans), "a span is out of range"
    with suppress(MathsError, OutOfWork), budget():
        tree = read_tree(key)
        # Only what the reader takes in one way: `2 m` is rightly written as it was, and means two things.
        if _is_plain(tree) and not read(written := to_text(tree)).open:
            assert difference(tree, read_tree(written)) is None, "it reads back as another value"


def _is_plain(tree):
    """A value or a statement about values; but not a unit on a formula, which could be more letters."""
    misplaced = any(part.holds & STRUCTURE and part.op not in ("rel", "and", "or") for part in walk(tree))
    return not misplaced and not (tree.holds & UNIT and tree.holds & (VARIABLE | CALLS))


def steps(text):
    question, working, key, solution, answer = _fields(text, 5)
    marking = whywrong.mark(question, working, key=key, solution=solution, answer=answer)
    assert "A fault in whywrong" not in (marking.reason or ""), "the pipeline hid an exception"
    assert all(step.text and working[step.start : step.end] == step.text for step in marking.steps), "a step moved"
    assert all(one.end <= other.start for one, other in pairwise(marking.steps)), "steps overlap"
    wrong = [number for number, step in enumerate(marking.steps, 1) if step.status == "wrong"]
    assert marking.first_wrong_step == min(wrong, default=None), "the first wrong step is another"
    _check_grade(marking)


def rubrics(text):
    rubric_text, question, working = _fields(text, 3)
    try:
        found = read_file(Path("rubric.yaml"), None, rubric_text)
    except InputError as error:
        assert len(str(error).splitlines()) == 1, "a refusal is not one line"
        return
    again = read_file(Path("draft.yaml"), None, draft(found.by_question))
    assert again.by_question == found.by_question, "its draft reads back as another rubric"
    marking = whywrong.mark(question, working)
    for rubric in found.by_question.values():
        _check_grade(graded(Response(Question(text=question), working), marking, rubric))


def _check_grade(marking):
    if grade := marking.grade:
        assert grade.low <= grade.score <= grade.high, "the score is out of its bounds"
        assert grade.settled or marking.needs_review, "an open item is not flagged"
        assert all(0 < (item.step or 1) <= max(len(marking.steps), 1) for item in grade.items), "no such step"


TARGETS = {"maths": maths, "steps": steps, "rubrics": rubrics}
