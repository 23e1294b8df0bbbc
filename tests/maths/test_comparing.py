from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx

from whywrong import Form, Shape, compare
from whywrong.maths.reading import read_tree

EQUAL = [
    ("5/2", "2 1/2"),
    ("0.1 + 0.7", "4/5"),
    ("1/6", "0.1666..."),
    ("2.5", "2,5"),
    ("1200", "1,200"),
    ("45%", "0.45"),
    ("£1.20", "120p"),
    ("2.5 km", "2500m"),
    ("36 km/h", "10 m/s"),
    ("1 cm³", "1 ml"),
    ("30°", "π/6"),
    ("sin 30", "1/2"),
    ("47 ÷ 5", "9 r 2"),
    ("4:6", "2:3"),
    ("(x²-1)/(x-1)", "x+1"),
    ("√18", "3√2"),
    ("√(3 + 2√2)", "1 + √2"),
    ("ln(x²)", "2ln(x)"),
    ("sin(2t)", "2 sin t cos t"),
    ("(-8)^(1/3)", "-2"),
    ("(1+i)²", "2i"),
    ("√(x - 5000)²", "x - 5000"),
    ("x² + C", "x² + 7 + C"),
    ("d/dx(x sin x)", "sin x + x cos x"),
    (r"\int_0^\pi \sin x \, dx", "2"),
    (r"\int_0^4 \sqrt{x} dx", "16/3"),
    (r"\sum_{k=1}^{n} (2k-1)", "n^2"),
    ("x² = 9", "x = ±3"),
    ("(ln(x) - 3)² = 0", "x = e³"),
    ("s² e^(st) = 0", "s = 0"),
    ("x = 4 or x = -1", "-1, 4"),
    ("|x - 2| < 3", "-1 < x < 5"),
    ("1/x > 1", "(0, 1)"),
    ("x ≠ 2", "(-∞, 2) ∪ (2, ∞)"),
    ("{x : x ≥ 3}", "[3, ∞)"),
    ("√(x + 6) = x", "x = 3"),
    ("3^x = 81", "x = 4"),
    ("y = 3x - 1", "6x - 2y = 2"),
    ("x + y = 5 and x - y = 1", "x = 3, y = 2"),
    ("x = 3, y = 2", "(3, 2)"),
    ("[[1, 2], [3, 4]] [[0, 1], [1, 0]]", "[[2, 1], [4, 3]]"),
    ("x = ±3", "x₁ = 3, x₂ = -3"),
    ("x ≠ 1", r"\mathbb{R} \setminus \{1\}"),
    ("[x + y = 3, x - y = 1]", "x = 2, y = 1"),
    (r"{1 \over 2}", "１／２"),
    ("(1, 2)", r"\langle 1, 2 \rangle"),
    ("₹500", "Rs. 500/-"),
    ("1 kg*m^2/s^2", "1 J"),
    ("5 ug", "0.005 mg"),
    ("{x = 1, x = 2}", "{2x = 4, x - 1 = 0}"),
    ("arcsec(2)", "π/3"),
    ("root(x, 3)", "x^(1/3)"),
    ("3", "2 × (1,5)"),
    ("1 keV", "1000 eV"),
    ("[[2, 1], [1, 1]]^-1", "[[1, -1], [-1, 2]]"),
]
DIFFERENT = [
    ("(x - 1)(ln(x)² - 6ln(x)) = 9 - 9x", "x = 1"),
    ("(e^x - 5)²(x - 1) = 0", "x = 1"),
    ("f(2x)", "2f(x)"),
    ("f(x + y)", "f(x) + f(y)"),
    ("floor(x/1000)", "floor(x/1001)"),
    ("6", "6!"),
    ("(0,1)", "[0,1]"),
    ("(-1,2)", "[-1,2]"),
    ("1,000", "0,1"),
    ("- x + 1", "x + 1"),
    ("1 mm", "1 m²"),
    ("x ∈ (1,200)", "x ∈ [1,200]"),
    ("[1,2]", "{1,2}"),
    ("1:2", "(1 - 1):(2 - 2)"),
    ("1 Mg", "1 mg"),
    ("x + 100", "abs(x + 100)"),
    ("x + y + 1000000", "|x + y + 1000000|"),
    ("e^x - 1000", "|e^x - 1000|"),
    ("sin x", "|sin x|"),
    ("x", "asin(sin x)"),
    ("x", "floor(x)"),
    ("1", "1 + 10^-70"),
    ("√2", "√2 + 10^-700"),
    ("sin x", "sin x + e^-900"),
    ("1", "tanh(100)"),
    ("1", "cos(10^-100)"),
    ("x = √2", "x = √2 + 10^-200"),
    ("x² = 2", "x = ±(√2 + 10^-200)"),
    ("π", "3.14159265358979"),
    ("1/3", "0.333"),
    ("1.2", "1,200"),
    ("x", "X"),
    ("1/(2x)", "1/2x"),
    ("(x+1)/2", "x+1/2"),
    ("5 m", "5 m²"),
    ("13:00", "14:00"),
    ("2:3", "3:2"),
    ("47 ÷ 5", "8 r 7"),
    ("5", "1/0"),
    ("x² + C", "x²"),
    ("x > 3", "x ≥ 3"),
    ("x² = 9", "x = 3"),
    ("x = 3", "y = 3"),
    ("(x² - 4)/(x - 2) = 0", "x = ±2"),
    ("y = √x", "y² = x"),
    ("(1, 2)", "(2, 1)"),
    ("[1, 2]", "(1, 2]"),
    ("x = 3, y = 2", "x = 2, y = 3"),
    ("[[1, 2], [3, 4]]", "[[1, 3], [2, 4]]"),
    ("4", "4 or 5"),
    ("4", "2 + 3 = 4"),
]


@pytest.mark.parametrize(("a", "b"), EQUAL)
def test_equal_either_way_round(a, b):
    assert (compare(a, b).verdict, compare(b, a).verdict) == ("equal", "equal"), compare(a, b)


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_different_either_way_round(a, b):
    for result in (compare(a, b), compare(b, a)):
        assert result.verdict == "different", result
        assert result.reason and result.counter_example is not None


def test_a_difference_carries_a_counter_example():
    result = compare("(x+5)^2", "x^2+25")
    assert result.counter_example == {"x": "2"}
    assert result.reason == "When x = 2, the key is 49 but the answer is 29."
    assert compare("x <= 7", "x < 7").counter_example == {"x": "7"}


@pytest.mark.parametrize(
    ("key", "answer", "verdict"),
    [
        ("3", "three-ish", "unreadable"),
        ("3", "", "unreadable"),
        ("√x", "√(-x - 1)", "undecided"),
        ("1/0", "1/0", "undecided"),
    ],
)
def test_not_knowing_is_its_own_verdict(key, answer, verdict):
    assert compare(key, answer).verdict == verdict


@pytest.mark.parametrize(
    ("form", "has", "lacks"),
    [
        (Form(Shape.SIMPLEST), "2/3", "4/6"),
        (Form(Shape.SIMPLEST), "5x + 1", "2x + 3x + 1"),
        (Form(Shape.SIMPLEST), "x^5", "x^2 x^3"),
        (Form(Shape.SIMPLEST), "x + 1", "(x^2 - 1)/(x - 1)"),
        (Form(Shape.SIMPLEST), "2√3", "√12"),
        (Form(Shape.SIMPLEST), "2:3", "4:6"),
        (Form(Shape.FACTORISED), "2(x-1)(x+1)", "(2x-2)(x+1)"),
        (Form(Shape.FACTORISED), "x(x-1)(x+1)", "x(x²-1)"),
        (Form(Shape.EXPANDED), "x² + 2x + 1", "x(x + 2) + 1"),
        (Form(Shape.COMPLETED_SQUARE), "(x+1)² - 1", "x(x+2)"),
        (Form(Shape.RATIONALISED), "√2/2", "1/√2"),
        (Form(Shape.PRIME_FACTORS), "2² × 3", "4 × 3"),
        (Form(Shape.PLACES, 2), "3.10", "3.1"),
        (Form(Shape.FIGURES, 3), "0.0120", "0.012"),
        (Form(Shape.STANDARD), "4.5 × 10^3", "45 × 10^2"),
        (Form(Shape.MIXED), "2 1/3", "7/3"),
        (Form(Shape.PERCENTAGE), "25%", "1/4"),
        (Form(Shape.UNIT, unit=read_tree("1 cm").args[1]), "250 cm", "2.5 m"),
    ],
)
def test_the_form_is_checked_apart_from_the_value(form, has, lacks):
    assert compare(has, lacks).verdict == compare(lacks, has, [form]).verdict == "equal"
    result = compare(has, lacks, [form])
    assert (result.verdict, result.reason) == ("different", f"The value is right, but it is not {form}.")


def test_threads_agree_and_leave_the_precision_as_it_was():
    before = ctx.prec
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(compare, *zip(*DIFFERENT * 2, strict=True))) == [compare(*p) for p in DIFFERENT * 2]
    assert ctx.prec == before
