import pytest

from whywrong.maths import latex_spans
from whywrong.maths.limits import Unreadable
from whywrong.maths.reading import read, read_tree, readings
from whywrong.maths.writing import to_text


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("3(x+4)", "(mul 3 (paren (add x 4)))"),
        ("a - b + c", "(add a (sub b) c)"),
        ("-3²", "(neg (pow 3 2))"),
        ("2^3^2", "(pow 2 (pow 3 2))"),
        ("2 1/2", "(mixed 2 (div / 1 2))"),
        ("2½", "(mixed 2 (div / 1 2))"),
        (r"2\frac12", "(mixed 2 (div / 1 2))"),
        ("3/4 ÷ 2/5", "(div ÷ (div / 3 4) (div / 2 5))"),
        ("3/4 / 2/5", "(div ÷ (div / 3 4) (div / 2 5))"),
        ("1/2x", "(mul (div / 1 2) x)"),
        ("6x/2y", "(div / (mul 6 x) (mul 2 y))"),
        ("3,5", "3.5"),
        ("1,200.5", "1200.5"),
        ("1 000 000", "1000000"),
        ("1.000.000,5", "1000000.5"),
        ("(3,5)", "(tuple 3 5)"),
        (r"0.1\dot{6}", "0.1(6)"),
        ("15% of 80", "(mul of (percent 15) 80)"),
        ("2:3:4", "(ratio 2 3 4)"),
        ("£3.50", "(qty 3.50 £)"),
        ("5 m/s²", "(qty 5 (div / m (pow s 2)))"),
        ("2 h 30 min", "(add compound (qty 2 h) (qty 30 min))"),
        ("3 hours 20", "(add compound (qty 3 h) (qty 20 min))"),
        ("9 r 2", "(rem 9 2)"),
        ("3 x 4", "(mul × 3 4)"),
        ("3x + 4", "(add (mul 3 x) 4)"),
        ("3 times 4", "(mul × 3 4)"),
        ("√2x", "(mul (call sqrt 2) x)"),
        (r"\sqrt[3]{x}", "(call root x 3)"),
        ("1 ± √5", "(add 1 (pm (call sqrt 5)))"),
        ("log_2 8", "(call log 8 2)"),
        ("sin 2x cos x", "(mul (call sin (mul 2 x)) (call cos x))"),
        ("sin 30", "(call sin° 30)"),
        ("sin^-1(x)", "(call asin x)"),
        ("|x-1||y|", "(mul (call abs (add x (sub 1))) (call abs y))"),
        ("1 < x <= 4", "(rel < ≤ 1 x 4)"),
        ("x=1 or x=2", "(or (rel = x 1) (rel = x 2))"),
        (r"\begin{cases} x=1 \\ y=2 \end{cases}", "(and (rel = x 1) (rel = y 2))"),
        ("{1, 2}", "(set 1 2)"),
        ("[0, 1) U (2, 3]", "(union (interval [) 0 1) (interval (] 2 3))"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "(matrix (tuple 1 2) (tuple 3 4))"),
        ("[[1], [2]]", "(matrix (tuple 1) (tuple 2))"),
        (r"\frac{d}{dx}(x^2)", "(deriv x (paren (pow x 2)))"),
        ("2(sin 3x)'", "(mul 2 (deriv x (paren (call sin (mul 3 x)))))"),
        ("'2(x+1)'", "(mul 2 (paren (add x 1)))"),
        (r"\int_0^1 x \, dx", "(integral x x 0 1)"),
        (r"\sum_{i=1}^{n} i", "(sum i i 1 n)"),
        (r"\left( \text{27} \right)", "(paren 27)"),
    ],
)
def test_maths_is_read_as_written(text, tree):
    assert repr(read_tree(text)) == tree


@pytest.mark.parametrize(
    "text", ["3 +", "2(3 + 4", "3 4", r"3 \oplus 4", "1 + 2 + ... + 9", "half of 10", "10_2", "__import__('os')", ""]
)
def test_all_of_a_piece_is_read_or_none(text):
    with pytest.raises(Unreadable):
        read_tree(text)


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("She has 3 bags x 4 red sweets = 12 sweets in all.", ["3 × 4 = 12"]),
        ("It costs $5 + $3 = $8. Then $x^2$ is $9$.", ["$5 + $3 = $8", "x²", "9"]),
        ("The 15-year-old ran 5 km/h", ["15", "5 km/h"]),
        ("2) 3x = 12 (divide by 3)", ["3x = 12", "3"]),
        ("3 = 5x - 12   /+12", ["3 = 5x - 12", "12"]),
        ("15 = 5x /:5", ["15 = 5x", "5"]),
        ("x = 12 /-3", ["x = 12/(-3)"]),
        ("y_{u}=4u³ u_{x}=6x", ["y_u = 4u³", "u_x = 6x"]),
        ("so 6x=24 and x is 4", ["6x = 24", "x", "4"]),
        ("the total - 5 = 3", ["total - 5 = 3"]),
    ],
)
def test_maths_is_found_in_prose(text, pieces):
    assert [to_text(piece.tree) for piece in read(text).pieces] == pieces


@pytest.mark.parametrize("ending", ["(x=-2 not valid)", "or x=-2 N/A", "or x=-2 (n/a)", "or x=-2 (NA)"])
def test_words_that_rule_a_value_out_are_kept(ending):
    assert read(f"x=4 {ending}").tail[-2:] in (("not", "valid"), ("not", "applicable"))


def test_each_node_knows_its_place():
    text = "so 3(x + 4) = 27"
    left, right = read(text).pieces[0].tree.args
    assert (text[left.start : left.end], text[right.start : right.end]) == ("3(x + 4)", "27")


def test_ambiguous_text_has_each_plausible_reading_with_the_doubtful_last():
    found = [(to_text(reading.pieces[0].tree), reading.doubtful) for reading in readings("x2")]
    assert found == [("x²", False), ("x_2", False), ("x × 2", True)]


def test_latex_spans_cover_the_maths_and_its_markup():
    text = r"So \( x = 1/2 \) is <b>it</b>"
    start, end, latex = latex_spans(text)[0]
    assert (text[start:end], latex) == (r"\( x = 1/2 \)", r"x = \frac{1}{2}")
