import textwrap

import pytest

from whywrong.grading import read_rubrics


@pytest.fixture
def rubric_file(tmp_path):
    """Writes a rubric, which is of version 1 unless it says otherwise."""

    def write(text):
        path = tmp_path / "rubric.yaml"
        text = textwrap.dedent(text).lstrip("\n")
        path.write_text(text if "version" in text else f"version: 1\n{text}", encoding="utf-8")
        return path

    return write


@pytest.fixture
def rubrics(rubric_file):
    return lambda text: read_rubrics(rubric_file(text))


@pytest.fixture
def ticks():
    """A grade's items at a glance: + applies, - does not, ? is open."""
    return lambda marking: "".join({True: "+", False: "-", None: "?"}[item.applies] for item in marking.grade.items)
