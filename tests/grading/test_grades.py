"""Rubric files at work. Every question and working here is invented."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whywrong import mark
from whywrong.grading import Decision, Item, Rubric, graded, read_rubrics, rescored
from whywrong.grading.scoring import add_up
from whywrong.marking import mark_responses
from whywrong.records import Question, Response, Source

VERSION_1 = Path(__file__).with_name("version_1.yaml")
QUESTIONS = {
    "01": "Solve 3(x + 4) = 27",
    "deductions": "Solve 3(x + 4) = 27",
    "circle": "A circle has diameter 6 cm. (a) Find its radius. (b) Find its area.",
    "ratio": "Simplify 6:8",
}


def response_to(id, working, **fields):
    return Response(Question(id, QUESTIONS[id]), working, **fields)


def marked(id, working, **fields):
    return next(mark_responses([response_to(id, working, **fields)], rubrics=read_rubrics(VERSION_1)))


@pytest.mark.parametrize(
    ("id", "working", "expected", "low", "high"),
    [
        ("01", "3x+12=27\n3x=15\nx=5", "+++", 3, 3),
        ("01", "x+4=9\nx=5", "+++", 3, 3),
        ("01", "3x+4=27\n3x=23\nx=23/3", "-+-", 0.5, 0.5),
        ("01", "", "---", 0, 0),
        ("deductions", "3x+12=27\n3x=15\nx=5", "---", 5, 5),
        ("deductions", "3x+4=27\n3x=23\nx=23/3", "+-+", 1, 1),
        ("deductions", "3x+12=27\n3x=15\nx=6", "-++", 2, 2),
        ("deductions", "x = @#", "???", 1, 5),
        ("circle", "(a) r = 3\n(b) A = 28.3 cm^2", "+++", 4, 4),
        ("circle", "(a) r = 3\n(b) A = 28.3 cm", "++-", 4, 4),
        ("circle", "(a) r = 6\n(b) A = 36π", "-+-", 3, 3),
        ("circle", "(a) r = 6\n(b) A = 37.7 cm^2", "---", 1, 1),
        ("circle", "(a) r = 3\n(b) r^2 = 9\nA = 27.0 cm^2", "+??", 2, 4),
        ("ratio", "3:4", "+?", 1, 3),
        ("ratio", "6:8", "-?", 0, 2),
    ],
)
def test_version_1(id, working, expected, low, high, ticks):
    marking = marked(id, working)
    assert (ticks(marking), marking.grade.low, marking.grade.high) == (expected, low, high)
    assert marking.needs_review == ("?" in expected or not working or marking.grade.score == 0 != low)


def test_scalars_stay_text():
    rubrics = read_rubrics(VERSION_1)
    item = rubrics.of("ratio").items[0]
    assert (item.text, item.when[0].specification) == ("no", "3:4")
    assert rubrics.of("1") is None


def test_a_blank_does_not_keep_the_marks_that_it_never_lost():
    marking = marked("deductions", "")
    assert (marking.grade.score, marking.needs_review) == (1, True)


def test_a_file_that_may_have_changed_the_answer_costs_nothing(ticks):
    marking = marked("deductions", "x = 46145", doubt="A spreadsheet may have made it a date.")
    assert (ticks(marking), marking.grade.high) == ("???", 5)


def test_an_open_item_has_no_source_and_counts_for_part_of_its_points():
    grade = marked("ratio", "3:4").grade
    assert (grade.items[1].source, grade.settled) == (None, False)
    assert grade.low < grade.score < grade.high


def test_thirds_add_up_exactly(rubrics):
    items = "".join(
        f"- {{text: t, points: {points}, when: {{states: x = 5}}}}\n" for points in ("0.1", "0.2", *["1/3"] * 3)
    )
    assert mark(working="x = 5", rubric=rubrics(f"items:\n{items}")).grade.score == 1.3


def test_a_subject_check(rubrics, ticks):
    rubric = rubrics("out_of: 2\nitems:\n- {text: Wrong, points: -2, unless: {antiderivative: x cos(x)}}")
    assert ticks(mark(working="x sin(x) + cos(x) + C", rubric=rubric)) == "-"
    assert ticks(mark(working="x sin(x) - cos(x) + C", rubric=rubric)) == "+"


def test_a_judge_decides_only_what_is_open(ticks):
    referrals = []

    def judge(referral):
        referrals.append(referral)
        return {"1": Decision(True, "Full marks!"), "2": Decision(True, "It says so.", 1), "9": Decision(True, "")}

    response = response_to("ratio", "6:8")
    marking = graded(response, next(mark_responses([response])), read_rubrics(VERSION_1).of("ratio"), judge)
    assert [([i.id for i in r.open], [i.id for i in r.decided]) for r in referrals] == [(["2"], ["1"])]
    assert (ticks(marking), marking.grade.score) == ("-+", 2)
    assert [item.source for item in marking.grade.items] == [Source.RULE, Source.LLM]


def test_groups_and_needs_bind_a_judge(rubrics, ticks):
    rubric = rubrics("""
        items:
          - {id: full, text: A full proof, points: 3, group: proof}
          - {id: some, text: Part of a proof, points: 1, group: proof}
          - {id: neat, text: Clearly set out, points: 1, needs: some}
    """).of(None)
    response = Response(working="Because it is.")

    def judge(referral):
        return {item.id: Decision(True, "Yes.") for item in referral.open}

    marking = graded(response, next(mark_responses([response])), rubric, judge)
    assert (ticks(marking), marking.grade.score, marking.grade.out_of) == ("+--", 3, 4)


def test_new_points_need_no_new_decisions(ticks):
    rubric = read_rubrics(VERSION_1).of("ratio")
    marking = rescored(marked("ratio", "3:4"), rubric, {"2": True})
    assert (marking.grade.score, marking.grade.items[1].source) == (3, Source.TEACHER)
    halved = replace(rubric, items=tuple(replace(item, points=item.points / 2) for item in rubric.items))
    assert rescored(marking, halved).grade.score == 1.5
    reworded = replace(rubric, items=(rubric.items[0], replace(rubric.items[1], text="Draws a bar model")))
    assert ticks(rescored(marking, reworded)) == "+?"


@given(
    st.lists(
        st.tuples(
            st.fractions(-3, 3, max_denominator=4), st.sampled_from(["", "a", "b"]), st.booleans(), st.booleans()
        ),
        min_size=1,
        max_size=8,
    )
)
def test_the_range_holds_every_way_of_deciding_the_open_items(rows):
    items = tuple(Item(str(n), "", points, group=group) for n, (points, group, _, _) in enumerate(rows))
    rubric = Rubric(items, 10, 5, 0, 10)
    final = add_up(rubric, {str(n): Decision(applies, "") for n, (_, _, applies, _) in enumerate(rows)})
    early = add_up(rubric, {str(n): Decision(None if open else a, "") for n, (_, _, a, open) in enumerate(rows)})
    assert early.low <= final.score <= early.high
    assert early.low <= early.score <= early.high
    assert final.low == final.high


def test_correct_may_have_a_capital(rubrics):
    rubric = rubrics("items:\n- {text: Finds x, points: 2, when: {answer: Correct}}")
    assert mark("Solve 2x = 8", "x = 4", rubric=rubric).grade.low == 2
