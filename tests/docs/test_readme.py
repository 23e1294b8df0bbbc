"""The README summarises other files, and must keep up with them."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text("utf-8")


def section(heading):
    return README.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def test_it_links_to_every_page():
    pages = [path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").rglob("*.md")]
    assert [page for page in pages if f"]({page})" not in README] == []


def test_it_lists_every_extra():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert set(re.findall(r"`(\w+)`", section("Extras"))) == set(extras) - {"dev"}


def test_its_figures_are_those_of_the_benchmarks_page():
    figure = re.compile(r"[\d.]+%|[\d,]+ of [\d,]+")
    quoted = set(figure.findall(section("Figures")))
    assert quoted
    assert quoted <= set(figure.findall((ROOT / "docs" / "benchmarks.md").read_text("utf-8")))
