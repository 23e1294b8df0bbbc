"""The first wrong line is found, and a slip is charged once. Lines are separated by " | "."""

import pytest

from whywrong import mark


def marked(question, working, **given):
    return mark(question, working.replace(" | ", "\n"), **given)


@pytest.mark.parametrize(
    ("question", "working", "line"),
    [
        ("Solve 3(x+4)=27", "3x+4=27 | 3x=23 | x=23/3", 1),
        ("Solve 3x+4=19", "3x=23 | x=7.67", 1),
        ("Work out 85 x 3", "85x3=2.55", 1),
        ("Solve x+3=8", "- x = 5", 1),
        ("Solve x²-3x-10=0", "(x-5)(x+2)=0 | x-5=0 | x+2=0 | x=5 | x=2", 5),
        ("Solve x²-3x-10=0", "(x-5)(x+2)=0 | x-5=0 | x=5 | x+2=0 | x=2", 5),
        ("Solve x²-3x-10=0", "(x-5)(x+2)=0 | x=5 | x=2", 3),
        ("Work out 20 - 8 ÷ 2", "20 - 8 = 12 | 12 ÷ 2 = 6", 2),
        ("Work out 15% of 80", "10% = 8 | 5% = 3 | 15% = 11", 2),
        ("Solve 3x+4=19", "3x=15 | x=15-3 | x=12", 2),
        ("Solve 3x+4=19", "3x=19-4=14 | x=14/3", 1),
        ("Solve 3x+4=19", "3x = 19 - 4 | = 14 | x = 14/3", 2),
        ("Solve 3x+4=19", "3x=15 so x=6", 1),
        ("Solve 3x+4=19", "3x=23, x=23/3", 1),
        ("Solve 3x+4=19", "19-4=14 | 14÷3=4.67", 1),
        ("Solve 3x+4=19", "19+4=23 | 23÷3=7.67 | x=7.67", 3),
        ("Solve 3x+4=19", "7", 1),
        ("Solve 3x+4=19", "add 4 to both sides | 3x = 23 | x = 23/3", 2),
        ("Solve 3x+4=19", "I moved the 4 over to get 3x = 23 | x = 23/3", 1),
        ("Solve 3x+4=19", "7x = 19 | x = 19/7", 1),
        ("Solve 2x = 5", "x = 2", 1),
        ("Solve x² = 49", "x = 7", 1),
        ("Solve x² = 7x", "x = 7", 1),
        ("Solve x²-5x+6=0", "(x-2)(x-3)=0 | x=-2 | x=-3", 2),
        ("Solve x²-5x+6=0", "(x+2)(x+3)=0 | x+2=0 | x=-2 | x+3=0 | x=-3", 1),
        ("Solve x²-5x+6=0", "(x-2)(x-3)=0 | x=2", 2),
        ("Solve (x-2)(x-3)=6", "x-2=6 or x-3=6 | x=8 or x=9", 1),
        ("Solve √(x + 2) = x", "x + 2 = x² | x² - x - 2 = 0 | x = 2 or x = -1", 1),
        ("Solve -2x > 6", "x > -3", 1),
        ("Solve 2x + 1 < 7", "2x < 6 | x ≤ 3", 2),
        ("Solve 2x + 1 < 7", "2x < 6 | x = 3", 2),
        ("Solve x² < 9", "x < 3", 1),
        ("Solve 2x + y = 11 and x - y = 1", "3x = 10 | x = 10/3 | 10/3 - y = 1 | y = 7/3", 1),
        ("Solve 2x + 3y = 13 and 5x - y = 7", "15x - 3y = 7 | 17x = 20 | x = 20/17", 1),
        ("Solve 2x + y = 11 and x - y = 1", "3x = 12 | x = 4 | 4 - y = 1 | y = 5", 4),
        ("Make r the subject of A = 2r + b", "A + b = 2r | r = (A + b)/2", 1),
        ("Work out 23 × 14", "23 x 10 = 230 | 23 x 4 = 82 | 230 + 82 = 312", 2),
        ("Work out 23 × 14", "20 x 10 = 200 | 3 x 4 = 12 | 200 + 12 = 212", 3),
        ("Work out 2 + 3 × 4", "= 5 × 4 | = 20", 1),
        ("Work out 2 + 3 × 4", "2 + 3 × 4 = 20", 1),
        ("Work out (12 + 8) ÷ 4", "12+8=20÷4=6", 1),
        ("Work out 1/2 + 1/3", "1/2 = 3/6 | 1/3 = 1/6 | 3/6 + 1/6 = 4/6", 2),
        ("Work out 1/2 + 1/2", "1/2 + 1/2 = 1/4", 1),
        ("Work out 1 + 1/2", "1 + 1/2 = 2/2", 1),
        ("Find 35% of 60", "10% = 6 | 30% = 18 | 5% = 2 | 18 + 2 = 20", 3),
        ("Write 0.5 as a percentage", "0.5 = 5%", 1),
        ("Write 1/4 as a decimal", "1/4 = 1.4", 1),
        ("Work out 3.52 + 2.75", "3.52 + 2.75 = 6.26", 1),
        ("Work out 0.3 × 0.2", "0.3 × 0.2 = 0.6", 1),
        ("Round 3.146 to 2 decimal places", "3.14", 1),
        ("Convert 3 m to cm", "3 m = 30 cm", 1),
        ("Work out 47 ÷ 5", "47 ÷ 5 = 9 r 3", 1),
        ("Work out 47 ÷ 5", "47 ÷ 5 = 9.2", 1),
        ("Work out -3²", "-3 × -3 = 9", 1),
        ("Expand (x+5)²", "(x+5)² = x² + 25", 1),
        ("Expand and simplify 3(x+2) - 2(x-1)", "3x + 6 - 2x - 2 | x + 4", 1),
        ("Expand and simplify 3(x+2) + 2(x-1)", "3(x+2) = 3x+2 | 2(x-1) = 2x-2 | 5x", 1),
        ("Simplify 3a + 4b + 2a", "= 5a + 4b | = 9ab", 2),
        ("Simplify x + x", "x + x = x²", 1),
        ("Simplify 2x + 3", "2x + 3 = 5x", 1),
        ("Factorise x² + 5x + 6", "1 x 6 = 6 | (x+1)(x+6)", 2),
        ("Evaluate 2a + b when a = 3 and b = 4", "23 + 4 = 27", 1),
        ("Differentiate y = x³ + 2x", "y = x³ + 2x | dy/dx = 3x² + 2x", 2),
        ("Integrate 6x²", "12x + C", 1),
    ],
)
def test_one_line_is_blamed(question, working, line):
    marking = marked(question, working)
    assert marking.verdict == "incorrect", marking.reason
    assert [n for n, step in enumerate(marking.steps, 1) if step.status == "wrong"] == [line], marking.steps
    assert marking.first_wrong_step == line and marking.steps[line - 1].reason


@pytest.mark.parametrize(
    ("question", "working", "line"),
    [
        ("Solve 8x - 4 = 20", "8x = 16 | x = 3", 1),
        ("Simplify 3(x+2) + x", "3x + 2 + x | 4x + 6", 1),
        ("Work out 6 × 7", "6 x 5 = 35 | 42", 1),
    ],
)
def test_a_right_answer_can_have_a_wrong_step(question, working, line):
    marking = marked(question, working)
    assert (marking.verdict, marking.first_wrong_step) == ("correct", line)


@pytest.mark.parametrize(
    ("question", "working", "reason"),
    [
        ("Solve 3x+4=19", "3x+4=19", "unsolved"),
        ("Solve 3x+4=19", "3x=15", "unsolved"),
        ("Solve 3x+4=19", "x=15÷3", "single number"),
        ("Solve 2x + y = 11 and x - y = 1", "2x + y = 11 | x - y = 1", "unsolved"),
        ("Solve 2x + y = 11 and x - y = 1", "3x = 12 | x = 4", "y"),
        ("Factorise x² + 5x + 6", "x² + 5x + 6", "factorised"),
        ("Factorise 4x + 8", "2(2x + 4)", "factorised"),
        ("Expand 3(x + 2)", "3(x + 2)", "expanded"),
        ("Simplify 3a + 2a", "3a + 2a", "simplest"),
        ("Simplify 12/18", "6/9", "simplest"),
        ("Simplify √50", "√50", "simplest"),
        ("Simplify 1/x + 1/y", "1/x + 1/y", "copies"),
        ("Work out 3 × 4", "3 × 4", "single number"),
        ("Work out 12/4", "12/4", "copies"),
        ("Work out 2^5", "2^5", "single number"),
        ("Write 3/8 as a decimal", "3/8", "decimal"),
        ("Write 45000 in standard form", "45 x 10^3", "standard form"),
        ("Round 3.14159 to 2 decimal places", "3.14159", "rounded"),
        ("Round 2.996 to 2 decimal places", "3", "2 decimal places"),
        ("Convert 2.5 km to m", "2.5 km", "in m"),
        ("Integrate 2x", "x²", "constant"),
    ],
)
def test_the_right_value_left_unfinished_is_incorrect_with_no_wrong_step(question, working, reason):
    marking = marked(question, working)
    assert (marking.verdict, marking.first_wrong_step) == ("incorrect", None), marking
    assert reason in marking.reason
    assert marking.diagnosis is None or marking.diagnosis.kind != "slip"


@pytest.mark.parametrize(
    ("question", "working", "key", "verdict"),
    [
        ("Ann has 3 bags of 4 sweets. How many sweets?", "3 x 4 = 12", "", "unsure"),
        ("", "3x = 15 | x = 5", "", "unsure"),
        ("Work out 3 × 4", "", "", "blank"),
        ("Work out 3 × 4", " I don't know ", "", "blank"),
        ("Work out 3 × 4", "?", "", "blank"),
        ("Work out 3 × 4", "you times them", "", "unreadable"),
        ("Work out 3 × 4", "12 +* (", "", "unreadable"),
        ("Work out 3 × 4", "12 or 13", "", "incorrect"),
        ("Work out 3 × 4", "not 12", "", "unreadable"),
        ("Work out 3 × 4", "half of 12", "", "incorrect"),
        ("Work out 3 × 4", "12 thousand", "", "incorrect"),
        ("Work out 3 × 4", "12", "13", "unsure"),
        ("Work out 10 ÷ 3", "3.3", "", "unsure"),
        ("Find x/2 when x = 2.4", "1,200", "", "unsure"),
        ("An invented story.", "12 cm", "12 cm²", "incorrect"),
        ("An invented story.", "2x = 10", "10", "unsure"),
        ("An invented story.", "scalene", "isosceles", "unsure"),
    ],
)
def test_what_we_cannot_tell_is_never_called_right_or_wrong(question, working, key, verdict):
    marking = marked(question, working, key=key)
    assert marking.verdict == verdict, marking
    assert marking.reason and marking.needs_review == (verdict in ("unsure", "unreadable"))


@pytest.mark.parametrize(
    ("working", "line"),
    [
        ("She has 3 bags x 4 sweets = 13 sweets. | Then 13 - 2 = 11.", 1),
        ("Let n be the number. | 2n + 3 = 17 | 2n = 20 | n = 10", 3),
        ("3 times 4 is 13", 1),
        ("Half of 10 + 2 = 6", None),
        ("If 7 + 8 = 16 were true, which it is not, we would be done.", None),
        ("In base 8, 7 + 1 = 10.", None),
        ("Day 2: 50 x 2 = 100", None),
    ],
)
def test_sentences_are_checked_without_a_key(working, line):
    assert marked("An invented story.", working).first_wrong_step == line


def test_steps_point_into_the_working():
    working = "  3x + 12 = 27\r\n\r\n$$\\begin{aligned} 3x &= 15 \\\\ x &= 5 \\end{aligned}$$\n"
    steps = mark("Solve 3(x+4)=27", working).steps
    assert [step.status for step in steps] == ["valid"] * 3
    assert all(working[step.start : step.end] == step.text for step in steps)


def test_an_answer_given_apart_is_the_one_that_counts():
    assert mark("Solve 2x = 10", "x = 10 ÷ 2\nx = 5", answer="6").verdict == "incorrect"
    assert mark("Work out 6 × 7", "6 x 5 = 30", answer="42").first_wrong_step is None


@pytest.mark.parametrize(
    ("working", "line"),
    [
        ("x*y = x*z | y = z", 2),
        ("2x = x | 2 = 1", 2),
        ("x!=1 | x-1!=0", None),
        ("x + y = 5 and x*y = 6 | y = 5 - x and x(5 - x) = 6 | x = 2 and y = 3", 3),
        ("a = b | a² = a*b | (a - b)(a + b) = b(a - b) | a + b = b | 2b = b | 2 = 1", 4),
        ("x/(x - 1) = 1/(x - 1) | x = 1 | no solutions", None),
    ],
)
def test_an_argument_with_no_question_must_keep_its_solutions(working, line):
    assert marked("", working).first_wrong_step == line


def test_a_list_must_be_in_the_order_asked_for():
    question = "Put in order, smallest first: 0.6, 0.45, 0.123"
    assert marked(question, "0.6, 0.45, 0.123", key="0.123, 0.45, 0.6").verdict == "incorrect"


@pytest.mark.parametrize(
    ("working", "key"),
    [
        ("40×3/5=24 | 40×2/5=16", "24"),
        ("4/2000=1/500", "1:500"),
        ("6!", "6"),
        ("15×4=60 | (2)", "60"),
    ],
)
def test_an_ending_that_may_mean_the_key_is_left_to_the_teacher(working, key):
    assert marked("An invented story.", working, key=key).verdict == "unsure"


@pytest.mark.parametrize(("answer", "key"), [("9:35am", "9:35 pm"), ("12 and a half", "12"), ("[0,1]", "(0,1)")])
def test_what_stands_beside_the_numbers_counts(answer, key):
    assert marked("An invented story.", answer, key=key).verdict != "correct"


def test_a_hint_quotes_a_line_without_its_markup():
    marking = marked("Solve 2x + 1 = 9", r"\begin{aligned} 2 x & =8 \\ x & =\frac{8}{4} \end{aligned}")
    assert marking.hint.startswith('Look again at "x = 8/4".')
