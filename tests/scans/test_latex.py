import pytest

from whywrong.scans.latex import count_symbols, spaced_like, spelling, tidied


@pytest.mark.parametrize(
    ("raw", "tidy"),
    [
        (r"3 x + 1 2 = 2 7", "3x+12=27"),
        (r"\left ( \frac { 1 } { 2 } \right ) \times x ^ { 2 }", r"(\frac{1}{2})\times x^{2}"),
        (r"\begin{array} { r l } & { x = 5 } \end{array}", "x=5"),
        (r"x = 2 \text { o r } x = 3", "x=2 or x=3"),
        (r"x = 2 o r x = - 3", "x=2 or x=-3"),
        (r"\mathrm { x } = 1 \, 5", "x=15"),
        (r"\sum \lim i t s _ { i } \sqrt { 2", r"\sum_{i}\sqrt{2}"),
        (r"\begin{matrix} 1 & 2 \\ 3 & 4 \end{matrix}", r"\begin{matrix}1&2\\3&4\end{matrix}"),
    ],
)
def test_a_models_latex_is_tidied(raw, tidy):
    assert tidied(raw) == tidy


def test_spelling_ignores_layout_and_nothing_else():
    assert spelling(r"x^2 \leq \left(3\right).") == spelling(r"x ^ { 2 } \le ( 3 )")
    assert len({spelling(text) for text in ("x^{23}", "x^{2}3", "x23", "X^{23}", "x_{23}")}) == 5


def test_words_get_their_spaces_back_and_maths_does_not():
    assert spaced_like("so the area is 1 2 cm2", "sotheareais12cm^{2}") == "so the area is 12 cm^{2}"


def test_symbols_are_counted_as_they_are_written():
    assert count_symbols(r"\sin x^{2}\times\dots") == 9
