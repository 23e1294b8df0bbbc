"""Invented pages: drawn in a shaky hand, or typed into a PDF."""

import io
from random import Random

import pytest
from PIL import Image

from whywrong.evaluation.rendering import handwritten
from whywrong.transcripts import Box, Line, Page, Script, Transcript

PAGES = (Page("sample.jpg"),)


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("WHYWRONG_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def page():
    """A white page with each text written at its place."""

    def drawn(*placed, size=(900, 700)):
        image, chance = Image.new("RGB", size, "white"), Random(1)
        for text, left, top in placed:
            image.paste(handwritten(text, chance), (left, top))
        return image

    return drawn


@pytest.fixture
def photo(tmp_path):
    """Saves a small picture, whose shade depends on its name so that no two are cached as one."""

    def saved(name, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (60, 80), (255, 255, 200 + sum(name.encode()) % 55)).save(path, **options)
        return path

    return saved


@pytest.fixture
def pdf(tmp_path):
    """Saves a PDF. A page is a list of lines to type, or the raw content of the page."""

    def saved(name, *pages, trailer=""):
        contents = [
            lines
            if isinstance(lines, str)
            else "".join(
                f"BT /F 12 Tf 50 {780 - 30 * n} Td <{line.encode().hex()}> Tj ET " for n, line in enumerate(lines)
            )
            for lines in pages
        ]
        kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>>>",
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        ]
        for n, content in enumerate(contents):
            objects.append(f"<</Type/Page/Parent 2 0 R/Contents {5 + 2 * n} 0 R>>")
            objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
        file = io.StringIO()
        file.write("%PDF-1.4\n")
        file.writelines(f"{n} 0 obj\n{body}\nendobj\n" for n, body in enumerate(objects, 1))
        file.write(f"trailer<</Root 1 0 R{trailer}>>\n%%EOF")
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.getvalue().encode())
        return path

    return saved


@pytest.fixture
def script():
    """As a reader gives it. A line is its text, its several readings, or a Line. Leading spaces indent it."""

    def line(number, given):
        if isinstance(given, Line):
            return given
        readings = (given,) if isinstance(given, str) else given
        left = 0.1 + 0.02 * (len(readings[0]) - len(readings[0].lstrip()))
        box = Box(left, number / 20, 0.6, (number + 0.8) / 20)
        return Line(readings[0].strip(), 1, box, tuple(map(str.strip, readings)))

    def read(*lines, doubt="", pages=PAGES):
        return Script("Student 01", Transcript(pages, tuple(line(*numbered) for numbered in enumerate(lines)), doubt))

    return read
