import pytest

from whywrong import mark_responses
from whywrong.tables import read_responses
from whywrong.tables.markup import as_typed


@pytest.mark.parametrize(
    ("cell", "typed"),
    [
        ('<p dir="ltr">3x = 15</p>\n<p><b>x = 5</b><br></p>', "3x = 15\nx = 5"),
        ("x<sup>2</sup> + a<sub>1</sub>", "x^{2} + a_{1}"),
        ("2x &lt; 8<br />x &lt;&nbsp;4", "2x < 8\nx <\N{NO-BREAK SPACE}4"),
        ("<p>a<b and b>c</p>", "a<b and b>c"),
    ],
)
def test_rich_text(cell, typed):
    assert as_typed(cell) == typed


@pytest.mark.parametrize("cell", [" 0<p<1 \n", "a<b>c", "<script>alert(1)</script>", "x = 2 & y = 3"])
def test_anything_else_is_untouched(cell):
    assert as_typed(cell) == cell


def test_a_platforms_export_is_graded(saved):
    row = "<p>Solve 2x &lt; 8</p>,<p>x &lt; 4 [2]</p>,<p>2x &lt; 8</p><p>x &lt; 4</p>"
    (marking,) = mark_responses(read_responses(saved(f"question,solution,working\n{row}\n")).responses)
    assert (marking.verdict, marking.grade.score, len(marking.steps)) == ("correct", 2, 2)
