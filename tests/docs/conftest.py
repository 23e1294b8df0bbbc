"""The manual's pages, and a copy of the folder that their examples run in."""

import csv
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest
import xlsxwriter
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
OTHER_NAMES = {"8a.csv": "class.csv", "8b.csv": "class.csv", "responses.csv": "class.csv", "test.csv": "labelled.csv"}
EMPTY_FOLDERS = ["data", "DATA", "DIR", "scripts", "runs", "other-runs", "logs"]
"""For commands that are only parsed."""


@dataclass(frozen=True)
class Page:
    path: Path

    @property
    def tokens(self):
        return MarkdownIt("commonmark").enable("table").parse(self.path.read_text("utf-8"))

    def blocks(self):
        """Each fenced block."""
        return [token for token in self.tokens if token.type == "fence"]

    def spans(self):
        """Each link, picture and piece of code in the running text."""
        return [child for token in self.tokens if token.type == "inline" for child in token.children]


@pytest.fixture(params=PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def page(request):
    return Page(request.param)


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """Works in a copy of docs/samples, with the same tables under the other names and formats that pages use."""
    monkeypatch.chdir(shutil.copytree(ROOT / "docs" / "samples", tmp_path / "samples"))
    # One example empties the cache.
    monkeypatch.setenv("WHYWRONG_CACHE", str(tmp_path / "cache"))
    for name, original in OTHER_NAMES.items():
        shutil.copy(original, name)
    for name in EMPTY_FOLDERS:
        Path(name).mkdir(exist_ok=True)
    for name in ("quiz.csv.zip", "Equations.csv.zip"):
        with zipfile.ZipFile(name, "w") as archive:
            archive.write("quiz.csv")
    with xlsxwriter.Workbook("class.xlsx") as workbook, Path("class.csv").open(encoding="utf-8", newline="") as table:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(csv.reader(table)):
            sheet.write_row(number, 0, row)
