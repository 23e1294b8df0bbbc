"""Each stage of solving a quadratic has its own causes."""

import pytest

from whywrong import mark


@pytest.mark.parametrize("between", [" or ", "\n", " "])
def test_roots_are_explained_together_however_they_are_laid_out(between):
    marking = mark("Solve x² - 3x - 10 = 0", f"(x-5)(x+2)=0\nx=-5{between}x=2")
    assert marking.diagnosis.id == "roots-read-from-brackets"


@pytest.mark.parametrize(
    ("equation", "id"),
    [("x² + 5x + 6 = 0", "factorise-signs-reversed"), ("x² - 5x - 6 = 0", "factorise-ignores-sign-of-constant")],
)
def test_wrong_brackets_are_put_down_to_the_factorising(equation, id):
    assert mark(f"Solve {equation}", "(x-2)(x-3)=0").diagnosis.id == id


@pytest.mark.parametrize(
    ("equation", "line"), [("x²-5x=6", "x²-5x+6=0"), ("x²=5x-6", "x²+5x-6=0"), ("x²+7x+1=5", "x²+7x+6=0")]
)
def test_a_quadratic_is_set_to_zero_with_no_change_of_sign(equation, line):
    assert mark(f"Solve {equation}", line).diagnosis.id == "equation-same-operation"
