"""Without the calculus extra, a result is the same or says how to install it. Nothing is scored on a guess."""

import json
import sys
from pathlib import Path

import pytest

import whywrong
from whywrong.extras import needing
from whywrong.grading import graded, read_rubrics
from whywrong.maths.limits import LACKS_EXTRA
from whywrong.records import InputError, Question, Response

SCRIPTS = Path(__file__).parents[2] / "benchmarks" / "scripts" / "calculus"
HARD = r"\lim_{x \to \infty} (1+1/x)^x"
SUM = r"\sum_{n=0}^{\infty} 1/n!"


def _forget():
    modules = [module for name, module in sys.modules.items() if name.startswith("whywrong")]
    for value in (value for module in modules for value in vars(module).values()):
        if hasattr(value, "cache_clear") and value.__module__.split(".")[1] in (
            "maths",
            "subjects",
            "grading",
            "questions",
        ):
            value.cache_clear()


@pytest.fixture
def uninstall(monkeypatch):
    def block():
        monkeypatch.setitem(sys.modules, "sympy", None)
        _forget()

    yield block
    _forget()


def _rows(name):
    return [json.loads(line) for line in (SCRIPTS / name).read_text(encoding="utf-8").splitlines()]


def _marked():
    rubrics = read_rubrics(SCRIPTS / "rubric.yaml")
    questions = {row["question_id"]: row["question"] for row in _rows("key.jsonl")}
    for script in _rows("scripts.jsonl"):
        text, working = questions[script["question_id"]], script["working"]
        rubric = rubrics.of(script["question_id"])
        yield graded(Response(Question(text=text), working), whywrong.mark(text, working), rubric)


def test_each_script_is_marked_the_same_or_left_open_with_the_remedy(uninstall):
    before = list(_marked())
    uninstall()
    changed = [now for then, now in zip(before, _marked(), strict=True) if now != then]
    assert 0 < len(changed) < len(before) / 2
    for marking in changed:
        assert (marking.verdict, marking.reason, marking.needs_review) == ("unsure", LACKS_EXTRA, True)
        assert {(item.applies, item.reason) for item in marking.grade.items} == {(None, LACKS_EXTRA)}


@pytest.mark.parametrize(
    ("question", "working", "key"),
    [
        ("", "2", HARD),
        ("", f"{HARD} = 2\nso the answer is 5", "5"),
        ("Find lim x->0 sin(x)/x", f"{HARD} = 2\nlimit = 1", ""),
        (f"Find {HARD}", "1", "e"),
        ("Find the Taylor polynomial of degree 2 for f(x) = e^x about x = 1", "e + e(x-1)", ""),
    ],
)
def test_work_that_needs_it_is_unsure(uninstall, question, working, key):
    uninstall()
    marking = whywrong.mark(question, working, key=key)
    assert (marking.verdict, marking.first_wrong_step, marking.diagnosis) == ("unsure", None, None)
    assert 'run pip install ".[calculus]"' in marking.reason


def test_a_result_that_it_might_match_is_not_called_missing(uninstall):
    uninstall()
    marking = whywrong.mark(
        "Given y = 2, find L.", "L = e + a\nk = 4", solution=f"y = {SUM} [1]\nL = a + {SUM} [1]\nk = 3 [1]"
    )
    assert {(item.applies, item.reason) for item in marking.grade.items} == {(None, LACKS_EXTRA)}


def test_compare_is_undecided_in_the_words_of_every_other_extra(uninstall):
    uninstall()
    with pytest.raises(InputError) as refusal, needing("calculus", "it"):
        import sympy  # noqa: F401
    comparison = whywrong.compare(HARD, "e")
    assert (comparison.verdict, comparison.reason) == ("undecided", f"It can't be checked: {refusal.value}")
