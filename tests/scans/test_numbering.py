import pytest

from whywrong import Question
from whywrong.scans import responses_of


def workings(script, *ids):
    return {r.question.id: r.working for r in responses_of(script, [Question(id) for id in ids])}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1.", "2."),
        ("1)", "2)"),
        ("Q1", "Q2"),
        ("(1)", "(2)"),
        ("Question 1:", "question 2"),
        ("1", "2"),
        ("Q.1", "2)"),
    ],
)
def test_any_usual_way_of_numbering(script, first, second):
    inline = script("Sample Pupil", f"{first} 2x=6", "  x=3", f"{second} 5y=5", "  y=1")
    apart = script(first, "  2x=6", "  x=3", second, "  5y=5", "  y=1")
    assert workings(inline, "Q1", "Q2") == workings(apart, "Q1", "Q2") == {"Q1": "2x=6\nx=3", "Q2": "5y=5\ny=1"}
    assert workings(inline) == {"1": "2x=6\nx=3", "2": "5y=5\ny=1"}


@pytest.mark.parametrize(
    "line", ["2.5x=5", "2 x=5", "2(a+1)=5", "(2) x+y=5", "2", "2.", "2:3", "2 + 3 = 5", "(2)(3)=6", "2a=4", "2(a)=4"]
)
def test_maths_is_not_taken_for_a_number(script, line):
    assert workings(script("1) y=1", f" {line}", "2) z=2"), "1", "2") == {"1": f"y=1\n{line}", "2": "z=2"}


def test_parts_are_questions_only_where_the_key_has_them(script):
    paper = script("1(a) x=1", "b) x=2", "2.", "(a) y=1", "(b) y=2", "3a) z=1", "3b) z=2")
    assert workings(paper, "1a", "1b", "2(a)", "2(b)", "3") == {
        "1a": "x=1",
        "1b": "x=2",
        "2(a)": "y=1",
        "2(b)": "y=2",
        "3": "a) z=1\nb) z=2",
    }


def test_work_that_no_number_claims_is_kept_and_never_guessed(script):
    responses = responses_of(script("x=3", "2) y=1", "7) z=4"), [Question("1"), Question("2"), Question("3")])
    assert [(r.question.id, r.working) for r in responses] == [
        ("1", ""),
        ("2", "y=1"),
        ("3", ""),
        ("7", "z=4"),
        (None, "x=3"),
    ]
    assert all(response.transcript.doubt for response in responses)


def test_a_number_used_twice_is_in_doubt(script):
    first, second = responses_of(script("1) x=3", "2) y=1", "1) x=4"), [Question("1"), Question("2")])
    assert "More than one" in first.transcript.doubt and not second.transcript.doubt


@pytest.mark.parametrize(
    ("lines", "working"),
    [
        (["Name: Sample Pupil", "1. Solve 3(x+4)=27", "3x+4=27"], "3x+4=27"),
        (["Solve 3(x + 4) = 27"], ""),
        (["3(x+4)=27", "x=5"], "3(x+4)=27\nx=5"),
        (["Solve 3(x+4)=27 x=5"], "Solve 3(x+4)=27 x=5"),
        (["1) x+4=9", "2) x=5"], "x+4=9\n2) x=5"),
    ],
)
def test_one_question_takes_the_whole_page_but_not_its_own_words(script, lines, working):
    assert responses_of(script(*lines), [Question("1", "Solve 3(x+4)=27")])[0].working == working
