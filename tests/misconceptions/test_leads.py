"""Wrong answers to questions whose key is not the value of anything that they state."""

import pytest

from whywrong import Kind, mark

NAMED = [
    ("Which is a rearrangement of a = bc - d?", "c = (a + d)/b", "c = (a - d)/b", "equation-same-operation"),
    ("Ben says 3(2a - 5) ≡ 6a - 5. Put him right.", "6a - 15", "6a + 15", "expand-drops-negative"),
    ("Lee adds 5x + y = 17 and 2x - y = 4. What does he get?", "7x = 21", "7x = 13", "elimination-wrong-operation"),
    ("Scale 2x - 3y = 5 up by 4.", "8x - 12y = 20", "8x - 12y = 5", "elimination-scales-one-side"),
    ("Pick a line perpendicular to y = 5x + 2", "y = -x/5", "y = x/5 + 1", "perpendicular-reciprocal-only"),
    ("Which fraction is equivalent to 4/6?", "10/15", "7/9", "fraction-equivalent-by-adding"),
    ("A school has 503 pupils and 167 go on a trip. How many stay?", "336", "464", "column-smaller-from-larger"),
    ("Which inequality says that t is at least 12?", "t ≥ 12", "t > 12", "inequality-strictness-changed"),
    ("Solve x^2 + 5 = 41, where x is positive", "x = 6", "x = sqrt(46)", "equation-same-operation"),
]


@pytest.mark.parametrize(("question", "key", "answer", "misconception"), NAMED)
def test_a_line_that_gives_the_key_explains_the_answer(question, key, answer, misconception):
    marking = mark(question, answer=answer, key=key)
    assert (marking.verdict, marking.candidates[0].id) == ("incorrect", misconception)


def test_a_rule_on_the_key_alone_is_only_suggested():
    marking = mark("Find the probability of picking an A from ALGEBRA.", answer="2/5", key="2/7")
    assert (marking.candidates[0].id, marking.diagnosis) == ("probability-part-to-part", None)


@pytest.mark.parametrize(
    ("question", "working"),
    [("Expand (x + 6)(x - 5)", "x^2 - 6x + 6x - 30"), ("Solve 10x - 4 = 7x + 20", "3x + 4 = 20")],
)
def test_a_rule_that_gives_only_the_same_value_is_not_asserted(question, working):
    marking = mark(question, working)
    assert marking.first_wrong_step == 1
    assert marking.diagnosis is None or marking.diagnosis.kind is Kind.SLIP


def test_a_slip_is_asserted_only_where_the_working_shows_it():
    assert mark("Solve 7x + 3 = 59", "7x = 56\nx = 9").diagnosis.kind is Kind.SLIP
    assert mark("Work out 2/7 + 1/3", "6/21 + 7/21\n= 12/21").diagnosis.kind is Kind.SLIP
    assert mark("Solve 7x + 3 = 59", answer="9").diagnosis is None
