"""Our own limits, Taylor polynomials and geometric sums."""

import pytest
from flint import ctx

from whywrong.maths import by_sympy
from whywrong.maths.equality import equal
from whywrong.maths.infinity import Divergent
from whywrong.maths.limits import Undefined
from whywrong.maths.reading import read_tree
from whywrong.maths.spelling import respelled
from whywrong.maths.symbolic import taylor_polynomial, with_limits_done
from whywrong.maths.writing import to_text


@pytest.fixture(autouse=True)
def _without_sympy(monkeypatch):
    monkeypatch.setattr(by_sympy, "_remembered", lambda *_: read_tree("s"))


def value(text):
    return to_text(with_limits_done(read_tree(respelled(text))))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lim x->2 (x^2-4)/(x-2)", "4"),
        ("lim x->3 x^2 + x - 2", "10"),
        ("lim x->inf (3x^40+1)/(2x^40-x)", "3/2"),
        ("lim x->-inf x^3/(x^2+1)", "-∞"),
        ("lim x->-inf sqrt(4x^2+1)/x", "-2"),
        ("lim x->inf sqrt(x^2+x) - x", "1/2"),
        ("lim x->0 (tan(x) - sin(x))/x^3", "1/2"),
        ("lim x->0 (e^(2x) - 1)/ln(1+x)", "2"),
        ("lim x->0 x cot(x)", "1"),
        ("lim x->-8 (cbrt(x) + 2)/(x + 8)", "1/12"),
        ("lim x->0- |x|/x", "-1"),
        ("lim x->0 1/x^2", "∞"),
        ("sum n=1 to inf of 3(-1)^n/2^(2n+1)", "-3/10"),
        ("sum n=0 to inf of -(1.5^n)", "-∞"),
    ],
)
def test_our_own_series_settle_it(text, expected):
    assert value(text) == expected
    assert ctx.cap == 10


@pytest.mark.parametrize(
    "text",
    [
        "lim x->0 sqrt(x)",
        "lim x->0 sin(1/x)",
        "lim x->inf (1+1/x)^x",
        "lim x->0 (sin(x)^2 + cos(x)^2 - 1)/x^40",
        "lim x->1 floor(x)",
        "lim x->0 sin(a x)/x",
        "sum n=1 to inf of n/2^n",
        "sum n=1 to inf of 1/2^(n^2)",
    ],
)
def test_what_they_cannot_prove_is_left_to_sympy(text):
    assert value(text) == "s"


@pytest.mark.parametrize("text", ["lim x->0 1/x", "lim x->1 |x-1|/(x-1)", "sum n=0 to inf of (-1)^n"])
def test_no_value(text):
    with pytest.raises(Divergent):
        value(text)


@pytest.mark.parametrize(
    ("function", "centre", "polynomial"),
    [
        ("ln(x)", "1", "(x-1) - (x-1)^2/2 + (x-1)^3/3"),
        ("sqrt(x)", "4", "2 + (x-4)/4 - (x-4)^2/64 + (x-4)^3/512"),
        ("sin(x)/x", "0", "1 - x^2/6"),
        ("1/x", "-1", "-1 - (x+1) - (x+1)^2 - (x+1)^3"),
    ],
)
def test_taylor_polynomial(function, centre, polynomial):
    assert equal(taylor_polynomial(read_tree(function), "x", read_tree(centre), 3), read_tree(polynomial))


def test_a_pole_has_no_taylor_series():
    with pytest.raises(Undefined, match="no Taylor series"):
        taylor_polynomial(read_tree("cot(x)"), "x", read_tree("0"), 3)
