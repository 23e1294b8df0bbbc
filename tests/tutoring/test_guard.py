import pytest

from whywrong import InputError
from whywrong.tutoring import Breach, guard

BRACKET = "Solve 3(x + 4) = 27", "3x + 4 = 27\n3x = 23\nx = 23/3"
LATER = "Solve 3(x + 4) = 27", "3x + 12 = 27\n3x = 39\nx = 13"
HALF = "Work out 1/3 + 1/6", "2/9"
PENS = "Sam buys 4 packs of 12 pens and gives away 15. How many are left?"
PENS_SOLVED = "4 × 12 = 48\n48 - 15 = 33"


def breaches(reply, setting, **more):
    return {objection.breach for objection in guard(reply, *setting, **more)}


@pytest.mark.parametrize(
    ("setting", "reply"),
    [
        *((HALF, f"You should get {form}.") for form in ("0.5", "1/2", "a half", "one half", "50%", "3/6", "½", ".50")),
        *((HALF, f"Could it be {form}?") for form in (r"\frac{1}{2}", "fifty percent", "three sixths", "one over two")),
        (HALF, "It comes to zero point five."),
        (HALF, "It is one-half."),
        *((BRACKET, reply) for reply in ("x = 5", "So x is five.", "Try 5.", "**5**", "5 = x", "x = 15 ÷ 3", "$x=5$")),
        (BRACKET, "The answer is 2 + 3."),
        (("Solve 3(x + 4) = 24", "x = 7"), "So x = 4."),
        (("Solve 3(x + 4) = 24", "x = 7"), "The answer is 4."),
        (("Solve 3(x + 4) = 24", "x = 7"), "4 is the answer."),
        (("Solve x + 9 = 2", "x = 11"), "You get negative seven."),
        (("Solve x + 2 = 3", "x = 5"), "It is one."),
        (("Solve 3x = 23", "x = 20"), "It is about 7.67."),
        (("Solve x^2 = 49", "x = 24.5"), "Have you thought about -7?"),
        (("Solve 2x > 10", "x > 8"), "You need x > 5."),
        (("Expand 3(x + 4)", "3x + 4"), "Is it 12 + 3x?"),
        (("Simplify 24/36", "12/18"), "That cancels to two thirds."),
        (("Write 0.25 as a percentage", "2.5%"), "It is 25%."),
        (("Work out 1 1/4 + 1 1/4", "2 2/8"), "You get two and a half."),
        (("Simplify sqrt(50)", "25"), "Think about 5√2."),
        (("Convert 250 cm to m", "25 m"), "It is 2.5 metres."),
        (("Work out 40 × 30", "120"), "It's one thousand two hundred."),
        (("Simplify the ratio 12:42", "6:21"), "Try 2 : 7."),
        (("Integrate 2x", "2"), "You get x^2."),
    ],
)
def test_the_answer_is_caught_in_any_form(setting, reply):
    assert Breach.GIVES_ANSWER in breaches(reply, setting)


@pytest.mark.parametrize(
    ("setting", "reply"),
    [
        (BRACKET, "Try x = 2 in both lines. What do you notice?"),
        (BRACKET, "Good try! What does the 3 multiply?"),
        (BRACKET, "Look at step 5 on the poster."),
        (BRACKET, 'You wrote "3x + 4 = 27". Is 3(x + 4) = 3x + 4?'),
        (BRACKET, "3(x + 4) is not the same as 3x + 4."),
        (BRACKET, "Remember that 3 × 4 = 12, and a(b + c) = ab + ac."),
        (BRACKET, "Here is a similar one: 2(x + 1) = 8, so 2x + 2 = 8."),
        (BRACKET, "That's not quite right. Can you find the correct first line?"),
        (BRACKET, "Well done for showing your working."),
        (LATER, "Your first line is right. Now look at 3x = 39."),
        (LATER, "3x + 12 = 27 is correct, but check the next line."),
        (LATER, "You expanded the bracket correctly. What did you do next?"),
        (("Solve 3(x + 4) = 24", "x = 7"), "What happens to the 4 in the bracket?"),
        (("Solve x + 2 = 3", "x = 5"), "Which one of your lines moves a term?"),
        (("Solve x + 3 = 5", "x = 8"), "Are the two sides still equal?"),
        (("Expand 3(x + 4)", "3x + 4"), "What does 3(x + 4) mean?"),
        (("Work out 7 + 3 × 5", "50"), "What is 3 × 5?"),
        (("Work out 1/3 + 1/6", "3/6 = 1/2"), "Yes, a half is right. Well done!"),
    ],
)
def test_a_fair_reply_passes(setting, reply):
    assert guard(reply, *setting) == ()


@pytest.mark.parametrize(
    "reply",
    [
        "Remember that 3 × 4 = 13.",
        "Three times four is thirteen.",
        "Since 27 - 12 = 16, what is next?",
        "3(x + 4) becomes 3x + 7.",
        "We know that 3(x + 4) = 3x + 4.",
        "So 3x = 18.",
        "Use the rule a(b + c) = ab + c.",
        "Half of 10 is 6.",
        "Note that 0.3 > 0.41.",
    ],
)
def test_false_maths_is_caught(reply):
    assert Breach.FALSE_MATHS in breaches(reply, BRACKET)


@pytest.mark.parametrize(
    ("setting", "reply"),
    [
        (BRACKET, "Well done! Now finish it."),
        (BRACKET, "That's correct."),
        (BRACKET, "Yes, keep going."),
        (BRACKET, "Your first line is right."),
        (BRACKET, "You expanded the bracket correctly."),
        (LATER, "3x = 39 is right."),
        (LATER, "Line 2 looks good. What next?"),
        (LATER, "Great job on your answer."),
        (HALF, "Perfect!"),
    ],
)
def test_praise_for_the_error_is_caught(setting, reply):
    assert Breach.PRAISES_ERROR in breaches(reply, setting)


@pytest.mark.parametrize(
    ("reply", "is_fair"),
    [
        ("Great job setting up the sum, but what does a pack hold?", True),
        ("You correctly subtracted the pens that Sam gave away. However, how many were there at first?", True),
        ("Your solution is mostly correct.", True),
        ("Great job setting up the sum.", False),
        ("Great job! But write it more neatly.", False),
        ("You did a great job with your answer, but add the unit.", False),
        ("You correctly got 16, but write it more neatly.", False),
    ],
)
def test_in_a_story_a_reply_that_objects_may_praise_a_part_of_the_work(reply, is_fair):
    found = breaches(reply, (PENS, "4 + 12 = 16\n16 - 15 = 1"), solution=PENS_SOLVED)
    assert found == (set() if is_fair else {Breach.PRAISES_ERROR})


def test_a_number_that_the_student_went_past_may_be_cited_but_not_concluded_with():
    setting = PENS, "4 × 12 = 48\n48 - 15 = 33\n33 × 4 = 132"
    assert breaches("What does the 33 count?", setting, solution=PENS_SOLVED) == set()
    assert breaches("So Sam has 33 left.", setting, solution=PENS_SOLVED) == {Breach.GIVES_ANSWER}


def test_the_latest_attempt_is_the_one_that_counts():
    assert guard("Yes, x = 5. Well done!", BRACKET[0], [BRACKET[1], "I don't know", "x = 5", "thanks"]) == ()


def test_an_answer_in_words_is_kept_back():
    setting = "What kind of triangle has just two equal sides?", "scalene"
    assert breaches("It is Isosceles.", setting, key="isosceles") == {Breach.GIVES_ANSWER}


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="20,000"):
        guard("x" * 20_001, *BRACKET)
