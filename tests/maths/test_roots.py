"""A lone logarithm or exponential is undone, and must give the roots that the equation has."""

import pytest

from whywrong import compare


@pytest.mark.parametrize(
    ("equation", "solved", "wrong"),
    [
        ("log(4x - 12) = 2", "x = 28", "x = 8"),
        ("3 log_2(x^2 - 1) - 4 = 5", "x = 3 or x = -3", "x = 3"),
        ("ln(2x) = 3", "x = e^3/2", "x = e^3"),
        ("log(x) = 1/2", "x = √10", "x = 5"),
        ("log(x) = 20", "x = 10^20", "x = 200"),
        ("2^(x + 1) = 32", "x = 4", "x = 15"),
        ("5 × 3^x = 35", "x = ln(7)/ln(3)", "x = 7/3"),
        ("0.5^x = 8", "x = -3", "x = 3"),
        ("e^(2x) = 5", "x = ln(5)/2", "x = ln(5/2)"),
        ("2^x = -8", "x^2 = -1", "x = -3"),
    ],
)
def test_its_roots(equation, solved, wrong):
    assert compare(equation, solved).verdict == "equal"
    assert compare(equation, wrong).verdict == "different"


def test_a_root_that_falls_on_a_scanned_point_is_found():
    assert compare("4^x + 2x = 11", "x = 3/2").verdict == "equal"
