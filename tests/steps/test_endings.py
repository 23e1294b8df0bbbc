"""What stands after or beside the answer is not taken for it. Lines are separated by " | "."""

import pytest

from whywrong import mark

SQUARE = "Write x² + 6x + 2 in the form (x + p)² + q"
CANCEL = "Simplify (x² - 9)/(x² + x - 12)"


def marked(question, working):
    return mark(question, working.replace(" | ", "\n"))


@pytest.mark.parametrize(
    ("question", "working"),
    [
        ("Solve 3x+4=19", "3x=15 | x=5, 3×5=15+4=19"),
        ("Solve 3x+4=19", "x=15/3=5 5×3=15+4=19"),
        ("Solve 3x+4=x+14", "x=5 so 3×5=15+4=19, 5+14=19"),
        ("Solve 3x=15", "x=15/3, 15÷3=5"),
        ("Work out 96 ÷ 4 - 3", "21 check 21+3=24×4=96"),
        (SQUARE, "(x+3)²-9+2 | (x+3)²-7 | p=3 q=-7"),
        (SQUARE, "p=3 | q=-7"),
        ("Write (1+√2)² in the form a + b√2", "a=3, b=2"),
        (CANCEL, r"\frac{(x-3)(x+3)}{(x-3)(x+4)} = \frac{x+3}{x+4}, x \neq 3"),
        (CANCEL, "(x+3)/(x+4) for x ≠ 3"),
        (CANCEL, "(x+3)/(x+4), x≠3, -4"),
        (CANCEL, "(x+3)/(x+4) | x > 3"),
        ("Simplify 24/36", "24/36 = 2/3 = 0.667"),
        ("Simplify √50", "5√2 | = 7.07"),
        ("Simplify 6 ÷ 4 + 1", "2.5"),
        ("Work out the cube root of 27", "3√27 = 3"),
        (r"Evaluate $\int_0^2 x\sqrt{x^2+5}\,dx$", "= 1/2 * 2/3 * (27 - 11.18) | = 5.273"),
        ("Evaluate the integral from 0 to 2 of 3x^2 dx", "8"),
    ],
)
def test_right_work_is_not_flagged(question, working):
    marking = marked(question, working)
    assert (marking.verdict, marking.first_wrong_step) == ("correct", None), (marking.reason, marking.steps)


@pytest.mark.parametrize(
    ("question", "working", "reason"),
    [
        ("Solve 3x+4=19", "x=6, 3×6=18+1=19", "The answer is x = 6"),
        (SQUARE, "p=3 | q=7", "The answer is (x + 3)² + 7"),
        (CANCEL, "(x+3)/(x-4), x ≠ 4", "The answer is (x + 3)/(x - 4),"),
        ("Simplify 24/36", "0.667", "It is a decimal"),
        ("Simplify 24/36", "12/18 = 0.667", "It is a decimal"),
        ("Simplify 12/16", "0.75", "It is a decimal"),
        ("Simplify √50", "7.07", "It is a decimal"),
        ("Integrate x cos x", "x sin x - cos x + C", "but its derivative is not x cos(x)"),
        ("Make r the subject of V = πr²h", "r = √(V - πh)", "but that is not equivalent to V = πr²h"),
    ],
)
def test_wrong_work_is_still_wrong_and_says_why(question, working, reason):
    marking = marked(question, working)
    assert marking.verdict == "incorrect"
    assert reason in marking.reason


def test_a_decimal_of_the_right_value_is_put_down_to_no_misconception():
    assert marked("Simplify 24/36", "0.667").misconception is None


def test_the_first_term_only_is_named_where_it_has_a_coefficient():
    assert marked("Solve 5(2x - 3) = 4x + 9", "10x-3=4x+9 | 6x=12 | x=2").diagnosis.id == "expand-first-term-only"


@pytest.mark.parametrize(
    "ending",
    [
        "x=4 or -2 (extraneous)",
        "x=4 (reject x=-2)",
        "x=4 or x=-2 | reject -2",
        "x=4 (can't be -2)",
        "x=-2 (reject), x=4",
        "x=4 or x=-2 (outside the domain)",
    ],
)
def test_a_root_that_is_thrown_out_is_no_part_of_the_answer(ending):
    marking = marked("Solve log_2(x) + log_2(x-2) = 3", f"x^2-2x = 8 | (x-4)(x+2)=0 | {ending}")
    assert (marking.verdict, marking.first_wrong_step) == ("correct", None), (marking.reason, marking.steps)


def test_to_be_unsure_of_a_line_is_not_to_deny_it():
    assert marked("Work out 12 × 36 - 360", "= 432 - 360 | = 78 | Not sure about this one").first_wrong_step == 2


def test_a_share_of_things_needs_no_key():
    assert marked("Share 84 sweets in the ratio 3:4", "36 and 48").verdict == "correct"
