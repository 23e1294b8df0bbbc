import io
from random import Random

import pytest
from PIL import Image, ImageDraw

from whywrong.benchmarks.scans.handwriting_pages import is_found
from whywrong.evaluation.paper import photographed
from whywrong.evaluation.rendering import handwritten
from whywrong.scans.layout import find_regions
from whywrong.scans.sources import BadPage
from whywrong.transcripts import Ink

WORKING = ("3/4 + 1/6", "= (9 + 2)/12", "x^2 - 5x = 14", "x = -2")


@pytest.mark.parametrize("seed", [0, 1, 5], ids=["squared", "ruled", "plain"])
def test_lines_are_found_in_a_skewed_and_shadowed_photo(seed):
    lines = [handwritten(line, Random(seed)) for line in WORKING]
    photo, boxes = photographed(lines, Random(seed))
    regions = find_regions(Image.open(io.BytesIO(photo)))
    assert [is_found(box, [region.box]) for box, region in zip(boxes, regions, strict=True)] == [True] * 4


def test_ruled_paper_with_nothing_on_it_is_blank():
    assert find_regions(Image.open(io.BytesIO(photographed([], Random(1))[0]))) == []


def test_a_black_photo_is_not_called_blank():
    with pytest.raises(BadPage, match="too dark"):
        find_regions(Image.new("RGB", (90, 90), (12, 12, 12)))


def test_a_minus_between_close_lines_is_no_fraction(page):
    assert len(find_regions(page(("38 + 52", 50, 50), ("38 - 52", 50, 102), ("38 + 52", 50, 154)))) == 3


def test_columns_are_read_one_after_the_other(page):
    image = page(*(("2x + 3 = 7", left, top) for top in (50, 130, 210) for left in (40, 520)))
    assert [region.box.left > 0.5 for region in find_regions(image)] == [False] * 3 + [True] * 3


def test_a_number_is_cut_from_its_line_and_a_decimal_is_not(page):
    regions = find_regions(page(("1.  3x = 15", 30, 50), ("1)  3x = 15", 30, 150), ("1.3x = 15", 30, 250)))
    assert [len(region.cuttings) for region in regions] == [2, 2, 1]


@pytest.mark.parametrize("stroke", [[(45, 152), (300, 140)], [(50 + 6 * n, 128 + 40 * (n % 2)) for n in range(42)]])
def test_a_line_that_is_struck_or_scribbled_out_is_set_apart(page, stroke):
    image = page(("3x + 12 = 27", 50, 50), ("3x = 27 + 12", 50, 130), ("3x = 15", 50, 210))
    ImageDraw.Draw(image).line(stroke, "black", 3)
    assert [region.ink for region in find_regions(image)] == [Ink.WRITING, Ink.CROSSED_OUT, Ink.WRITING]


def test_a_ring_is_passed_over_and_a_graph_is_a_drawing(page):
    image = page(("y = 2x + 1", 50, 50), ("x = 5", 70, 150), ("3", 200, 400))
    pen = ImageDraw.Draw(image)
    pen.ellipse((40, 125, 220, 205), outline="black", width=3)
    pen.line([(100, 300), (100, 560), (420, 560), (100, 560), (380, 320)], "black", 3)
    first, ringed, graph = find_regions(image)
    assert (first.ink, ringed.ink, graph.ink) == (Ink.WRITING, Ink.WRITING, Ink.DRAWING)
    assert ringed.cuttings[0].image.height < 50
