"""The reading is checked before the student is blamed."""

from dataclasses import replace

import pytest

from whywrong import Question, Verdict, mark_responses
from whywrong.grading import read_rubrics
from whywrong.scans import responses_of
from whywrong.transcripts import Ink, Line, Page

EQUATION = "Solve 3(x+4)=27"
SCHEME = "3x + 12 = 27 [1]\n3x = 15 [1]\nx = 5 [1]"


def marked(script, question=EQUATION, solution="", **options):
    return next(mark_responses(responses_of(script, [Question("1", question, solution=solution)]), **options))


@pytest.mark.parametrize(
    ("question", "lines", "mention"),
    [
        (EQUATION, ["3x+12=21", "3x=15", "x=5"], "3x+12=27"),
        ("Expand 2(q+3)", ["29+6"], "2q+6"),
        ("Work out 6 times 7", ["92"], "if it says 42"),
        (EQUATION, ["3x+12=27", "3x=15", "x=6"], "if it says x=5"),
        ("Solve x+9=4", ["x=4-9", "x=5"], "x=-5"),
        ("Work out 3^2+1", ["32+1=10"], "3^{2}+1=10"),
        ("Expand x(x+2)", ["x+2x"], "x^{2}+2x"),
        ("Solve 2x+3=20", ["2x=11", r"x=\frac{11}{2}"], r"2x=17"),
        ("Expand 3(x+4)", ["13(x+4)", "=3x+4"], "if it says 3(x+4)"),
        ("Expand 3(x+4)", ["113x+12"], "if it says 3x+12"),
        (EQUATION, ["1.3(x+4)=27", "3x+4=27", "3x=23"], "if it says 3(x+4)=27"),
        (EQUATION, ["3x+12=27", "3x=42", "x=5"], "does not carry on"),
        (EQUATION, ["3x+12=27", "3x=15", "x=4k"], ""),
        (EQUATION, [("3x+4=27", "3x+12=27"), "3x=23", r"x=\frac{23}{3}"], "it may say 3x+12=27"),
        (EQUATION, ["3x+12=27", "3x=15", ("x=5", "x=9")], "also as x=9"),
        (EQUATION, ["3x+12=27", Line("x=5", ink=Ink.CROSSED_OUT)], "crossed out"),
        (EQUATION, [Line("", ink=Ink.DRAWING)], "drawing"),
    ],
)
def test_a_possible_misreading_goes_to_review_unrepaired(script, question, lines, mention):
    paper = script(*lines)
    marking = marked(paper, question)
    assert (marking.verdict, marking.needs_review) == (Verdict.UNSURE, True)
    assert (marking.first_wrong_step, marking.diagnosis, marking.hint) == (None, None, None)
    assert mention in marking.reason and marking.transcript == paper.transcript.working


@pytest.mark.parametrize(
    ("lines", "step"),
    [
        (["3x+4=27", "3x=23", r"x=\frac{23}{3}"], 1),
        ([("3x+12=27", "3x+12=21"), "3x=39", "x=13"], 2),
        (["3x+12=27", Line("3x=15", ink=Ink.CROSSED_OUT), "3x=39", "x=13"], 2),
        (["3x+12=27", "3x=15", "x=12"], 3),
        (["3x+12=27", "3x=15", "x=25"], 3),
        (["23x+12=27", "23x=15"], 1),
    ],
)
def test_a_mistake_that_is_clearly_there_is_still_found(script, lines, step):
    marking = marked(script(*lines))
    assert (marking.verdict, marking.first_wrong_step, marking.needs_review) == (Verdict.INCORRECT, step, False)


def test_right_work_confirms_its_own_reading(script):
    marking = marked(script(("3x+12=27", "3x+12=21"), "3x=15", ("x=5", "x=S")), solution=SCHEME)
    assert (marking.verdict, marking.needs_review, marking.grade.score) == (Verdict.CORRECT, False, 3)


def test_a_person_ends_the_doubt_by_confirming_or_correcting(script):
    (response,) = responses_of(script("3x+12=27", "3x=15", "x=6"), [Question("1", EQUATION)])
    texts = response.working, "3x+12=27\nx+4=9\nx=5"
    edited = [replace(response, transcript=response.transcript.corrected(text)) for text in texts]
    verdicts = [next(mark_responses([one])).verdict for one in (response, *edited)]
    assert verdicts == [Verdict.UNSURE, Verdict.INCORRECT, Verdict.CORRECT]
    assert edited[1].transcript.line_at(len("3x+12=27\n")).box == response.transcript.lines[1].box


def test_no_mark_is_lost_on_an_uncertain_reading(script, tmp_path):
    (tmp_path / "rubric.yaml").write_text(
        "version: 1\nout_of: 3\nitems:\n- {text: Says six, points: -1, when: {states: x = 6}}\n"
        "- {text: Wrong answer, points: -2, unless: {answer: x = 5}}\n"
    )
    doubtful = script("3x+12=27", "3x=15", ("x=6", "x=5"))
    for options in ({"solution": SCHEME}, {"rubrics": read_rubrics(tmp_path / "rubric.yaml")}):
        marking = marked(doubtful, **options)
        assert (marking.grade.score, marking.grade.settled, marking.needs_review) == (3, False, True)
    assert marked(script("3x+12=27", "3x=15", "x=12"), solution=SCHEME).grade.score == 2


def test_blank_unreadable_and_missing_are_three_things(script):
    damaged = Page("sample.pdf", problem="It is encrypted.")
    papers = script(), script(pages=(damaged,)), script(doubt="Page 2 is missing.")
    markings = [marked(paper, solution=SCHEME) for paper in papers]
    assert [(m.verdict, m.grade.score) for m in markings] == [("blank", 0), ("unreadable", 3), ("unsure", 3)]
    assert markings[1].reason == "sample.pdf can't be read. It is encrypted." and markings[1].needs_review
