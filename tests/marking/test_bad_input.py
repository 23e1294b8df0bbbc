"""Input past a limit gets a verdict with its reason, and costs no other row anything."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whywrong import Question, Response, compare, mark, mark_responses
from whywrong.marking import first_pass
from whywrong.marking.first_pass import OUR_FAULT

TOO_MUCH = {
    "a tower of powers": "9^(9^11)",
    "a taller tower": "9^9^9^9^9",
    "an irrational tower": "e^e^e^e^e^e",
    "a huge factorial": "100000!",
    "a huge exponent": "1e999999999",
    "deep brackets": "(" * 1000 + "1" + ")" * 1000,
    "deep fractions": r"\frac{1}{" * 500 + "2" + "}" * 500,
    "deep roots": "√" * 1500 + "2",
    "many signs": "-" * 1500 + "1",
    "many open brackets": "x = 1 " + "(a " * 6000,
    "a long product": "2*" * 900 + "2",
    "a long number": "7" * 5000,
    "a huge cell": "1 + " * 2_500_000 + "1",
    "a huge sum": r"\sum_{a=1}^{4000} \sum_{b=1}^{4000} \sum_{c=1}^{4000} abc",
    "a huge expansion": "(a+b+c+d+f+g+h+j)^900 = 1",
    "a high degree": "x^99999 - x - 1 = 0",
    "a division by zero": "1/0",
}


@pytest.mark.parametrize("text", TOO_MUCH.values(), ids=TOO_MUCH)
def test_too_much_is_refused_wherever_it_stands(text):
    assert compare("12", text).verdict != "equal" != compare(text, "12").verdict
    questions = [Question(text="Work out 3 × 4"), Question(text="Solve 2x = 24")]
    responses = [Response(question, text) for question in questions]
    responses += [Response(Question(text=f"Work out {text}"), "12"), Response(Question(key=text), "12")]
    *refused, neighbour = mark_responses([*responses, Response(questions[0], "12", class_id="other")])
    assert all(marking.verdict != "correct" and OUR_FAULT not in marking.reason for marking in refused)
    assert neighbour.verdict == "correct"


def test_a_fault_of_ours_costs_one_row(monkeypatch):
    real = first_pass.check
    monkeypatch.setattr(
        first_pass, "check", lambda task, working, answer: real(task, working, answer) if working else [][0]
    )
    broken, fine = mark_responses([Response(Question(key="1"), answer="1"), Response(Question(key="1"), "1")])
    assert (broken.verdict, broken.needs_review, fine.verdict) == ("unsure", True, "correct")
    assert OUR_FAULT in broken.reason


def test_a_long_working_is_checked_to_its_last_line():
    lines = [f"x + {n} = {n + 5}" for n in range(1, 1000)]
    marking = mark("Solve 2x = 10", "\n".join([*lines, "x = 6"]))
    assert marking.first_wrong_step == 1000


NOTATION = r"""
0 1 2 7 12 0.5 3,5 1/2 ½ x y X e i π + - × ÷ / ^ ² = = = < ≤ ≈ ± ( ) [ ] { } | , : ; . % ! ° £ $ √ sin ln log_ f(
\frac \sqrt \int dx d/dx \begin{pmatrix} \end{pmatrix} & \\ cm m r or and of so not if check answer half ∞ ∪ ∈ □
"""
FRAGMENTS = st.sampled_from([*NOTATION.split(), " ", " ", "\n"])
TEXTS = st.lists(FRAGMENTS, max_size=12).map("".join)
QUESTIONS = st.sampled_from(
    ["", "Solve 2x + 1 = 7", "Simplify 2x + x", "Work out 1/2 + 2", "Solve x + y = 3 and x - y = 1"]
)


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(QUESTIONS | TEXTS, TEXTS, st.just("") | TEXTS)
def test_any_text_gets_a_marking(question, working, key):
    marking = mark(question, working, key=key)
    assert marking.verdict == "correct" or (marking.reason and OUR_FAULT not in marking.reason)
    assert all(working[step.start : step.end] == step.text for step in marking.steps)
    assert compare(key, working).verdict == "equal" or compare(key, working).reason
