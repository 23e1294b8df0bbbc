"""The rewrite notation, one feature a row."""

import pytest

from whywrong.maths.limits import Unreadable
from whywrong.maths.patterns import read_rewrite
from whywrong.maths.reading import read_tree
from whywrong.maths.writing import to_text
from whywrong.misconceptions.procedures import rule

# A rewrite, a line, and all that it makes of the line.
REWRITES = [
    # What letters match.
    ("a + b -> a - b", "3 + 4", ["3 - 4"]),
    ("a + b -> a - b", "3 + y", []),
    ("x + B -> B", "t + 4", ["4"]),
    ("x + B -> B", "2t + 4", []),
    ("A + A -> A", "2t + 2t", ["2t"]),
    ("A + A -> A", "2t + 3t", []),
    # Signs.
    ("A ± b -> b", "t - 4", ["-4"]),
    ("A - b -> b", "t - 4", ["4"]),
    ("A + b -> b", "t - 4", []),
    ("A ± b -> A + b", "t - 4", ["t - 4"]),
    ("-a + b -> a + b", "30 - 8 + 5", []),
    # Terms.
    ("ax ± bx -> value(a + b) x", "5t + 2u - t", ["4t + 2u"]),
    ("ax^n ± b -> n", "t + 1", ["1"]),
    ("aX + b -> X", "3pq + 1", ["pq"]),
    ("a + b -> a × b", "1 + 2 + 3", ["1 × 2 + 3", "1 + 2 × 3"]),
    ("a(B ± C) -> C", "2(p + q - 1)", ["q - 1"]),
    # Products and quotients.
    ("a(B + C) -> a", "(t + 1) × 5", ["5"]),
    ("a × (B + C) -> a", "(t + 1) × 5", []),
    ("A/B -> B", "t ÷ 4", []),
    ("A ÷ B -> B", "t/4", ["4"]),
    ("a ÷ b -> b", "3/4", []),
    ("mixed(a, b/c) -> a", "2 1/3", ["2"]),
    ("partOf(A, B) -> B", "1/3 of 12", ["12"]),
    ("partOf(A, B) -> B", "1/3 × 12", []),
    # Relations.
    ("ax ± b = c -> ax = c + b", "9 = 4 + 2t", ["2t = 9 + 4"]),
    ("x + b = c -> x = c", "9 > t + 4", ["t < 9"]),
    ("x + b == c -> x = c", "9 > t + 4", []),
    ("x + b < c -> x < c", "t + 4 = 9", []),
    ("x + b < c -> x > c", "t + 4 ≤ 9", ["t ≥ 9"]),
    ("x + b < c -> x == c", "t + 4 ≤ 9", ["t = 9"]),
    ("A < x + b < C -> A < x < C", "1 ≤ t + 4 < 9", ["1 ≤ t < 9"]),
    ("A < x + b < C -> A < x < C", "1 = t + 4 = 9", []),
    # Calculus binds its variable.
    ("d/dx (F) -> x", "d/dt (t^3)", ["t"]),
    # Conditions, and procedures that do not apply.
    ("a + b -> a if 0 < a < b, isWhole(b)", "3 + 4", ["3"]),
    ("a + b -> a if 0 < a < b", "5 + 4", []),
    ("a + b -> a if a = 1 or b = 4", "3 + 4", ["3"]),
    ("a + b -> a if not isWhole(b)", "3 + 4", []),
    ("A + B -> A if A ≠ B", "t + u", ["t"]),
    ("A + B -> A if A > B", "t + 1", []),
    ("a + b -> a if sqrt(a) < b", "2 + 4", ["2"]),
    ("a + b -> value(a/b)", "3 + 0", []),
    ("A + B -> exactRoot(A)", "3t + 1", []),
]


@pytest.mark.parametrize(("rewrite", "line", "results"), REWRITES)
def test_what_a_rewrite_makes_of_a_line(rewrite, line, results):
    made = rule(rewrite).apply(read_tree(line))
    assert [to_text(result) for result in made] == results


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a + b", 'no "->"'), ("a + b -> c", "c is not in its pattern"), ("a + b -> a if d > 1", "d is not in")],
)
def test_a_broken_rewrite_names_its_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_rewrite(text)
