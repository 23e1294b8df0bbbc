import pytest

from whywrong.scans import parse_name_area
from whywrong.scans.text_layer import typed_lines
from whywrong.transcripts import Page


def typed(text, left, bottom, size=12):
    return f"BT /F {size} Tf {left} {bottom} Td ({text}) Tj ET "


def texts(path, area=None):
    lines = typed_lines(Page(str(path)), area)
    return lines and [line.text for line in lines]


def test_typed_lines_are_read_as_text_with_their_places(pdf):
    path = pdf("typed.pdf", ["Sample Pupil", "1. Solve 3(x + 4) = 27, or say why not", "x = -5"])
    assert texts(path) == ["Sample Pupil", "1. Solve 3(x + 4) = 27, or say why not", "x = -5"]
    assert texts(path, parse_name_area("top:9")) == ["1. Solve 3(x + 4) = 27, or say why not", "x = -5"]
    last = typed_lines(Page(str(path)), None)[-1]
    assert last.box.top < (842 - 724) / 842 < last.box.bottom and not last.is_as_read


def test_powers_and_fractions_keep_their_shape(pdf):
    power = typed("3", 50, 700) + typed("2", 57, 705, 8) + typed("=", 66, 700)
    fraction = typed("18", 80, 707) + "79 703.5 15 0.5 re f " + typed("2", 83, 691)
    assert texts(pdf("typed.pdf", power + fraction))[0].replace(" ", "") == r"3^{2}=\frac{18}{2}"


@pytest.mark.parametrize(
    "content",
    [
        "BT 3 Tr /F 12 Tf 50 700 Td (3x t l2 = Z7) Tj ET",
        typed("1. Solve 2x = 6", 50, 700) + "60 650 m 75 670 l 60 670 m 75 650 l S",
    ],
    ids=["a copier's hidden text", "a worksheet written on with a stylus"],
)
def test_text_that_is_not_all_of_the_page_is_not_trusted(pdf, content):
    assert texts(pdf("mixed.pdf", content)) is None
