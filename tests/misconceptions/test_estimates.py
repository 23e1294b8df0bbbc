"""The quick test in floats must pass every line whose signature matches, and is of use only if it refuses others."""

import pytest

from whywrong.maths.reading import read_tree
from whywrong.misconceptions.estimates import might_match
from whywrong.misconceptions.signatures import bounded_signature, tolerance_of

# What the student wrote, a line that means the same, and one that does not.
LINES = [
    ("x = 4", "3x + 1 = 13", "3x + 1 = 14"),
    ("x = 2.33", "3x = 7", "3x = 8"),
    ("x = 0.33", "(3x - 1)^2 = 0", "(3x - 2)^2 = 0"),
    ("x = 2 or x = -3", "x - 2 = 0 or x + 3 = 0", "x + 2 = 0 or x - 3 = 0"),
    ("x > 4", "2x - 1 > 7", "2x + 1 > 7"),
    ("x = 3 and y = 1", "x + y = 4 and x - y = 2", "x + y = 4 and x - y = 3"),
    ("x = 28", "log(4x - 12) = 2", "log(4x + 12) = 2"),
    ("x = 1 or x = 4", "sqrt(x) = x - 2", "x^2 = 9"),
    ("6.28", "2π", "π^2"),
    ("12", "15% × 80", "sqrt(80)"),
]


@pytest.mark.parametrize(("written", "same", "other"), LINES)
def test_it_passes_a_match_and_refuses_another_line(written, same, other):
    trees = written, same, other = [read_tree(text) for text in (written, same, other)]
    target, match, _ = (bounded_signature(tree, "x") for tree in trees)
    assert match.matches(target, tolerance_of(written))
    test = might_match(target, "x", tolerance_of(written))
    assert test(same)
    assert not test(other)
