from hypothesis import assume, given, settings
from hypothesis import strategies as st

from whywrong import compare, mark
from whywrong.maths.limits import MathsError
from whywrong.maths.polynomials import factorised, simplified
from whywrong.maths.tree import Node, add, div, minus, mul, neg, number, power, sym
from whywrong.maths.writing import to_latex, to_text

quickly = settings(derandomize=True, deadline=None, max_examples=150, database=None)
LEAVES = st.integers(1, 12).map(number) | st.sampled_from("xy").map(sym)
TREES = st.recursive(
    LEAVES,
    lambda trees: st.one_of(
        *(st.builds(build, trees, trees) for build in (add, minus, mul, div)),
        st.builds(lambda a, b: Node("div", (a, b), "÷"), trees, trees),
        st.builds(lambda a, b: Node("mul", (a, b), "×"), trees, trees),
        st.builds(neg, trees),
        st.builds(power, trees, st.integers(-2, 3).map(number)),
    ),
    max_leaves=7,
)


def tidied(tree):
    try:
        return simplified(tree)
    except MathsError:
        assume(False)


@quickly
@given(TREES)
def test_what_we_write_reads_back_to_the_same_value(tree):
    key = to_text(tidied(tree))
    assert compare(key, to_text(tree)).verdict == compare(key, f"${to_latex(tree)}$").verdict == "equal"


@quickly
@given(TREES)
def test_a_valid_rewrite_is_never_flagged_and_a_changed_value_always_is(tree):
    lines = [to_text(line) for line in (tree, tidied(tree), factorised(tree))]
    assert mark("", "\n= ".join(lines)).first_wrong_step is None
    assert mark("", "\n= ".join([*lines, to_text(add(sym("z"), tree))])).first_wrong_step == 4


@quickly
@given(st.integers(-9, 9).filter(bool), st.integers(-20, 20), st.integers(-20, 20), st.sampled_from(["=", "<", "≥"]))
def test_solving_by_the_book_is_sound(a, b, x, sign):
    last = sign if a > 0 else {"=": "=", "<": ">", "≥": "≤"}[sign]
    marking = mark(f"Solve {a}x + {b} {sign} {a * x + b}", f"{a}x {sign} {a * x}\nx {last} {x}")
    assert (marking.verdict, marking.first_wrong_step) == ("correct", None)
