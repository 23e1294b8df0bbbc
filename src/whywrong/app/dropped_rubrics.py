"""A rubric file that was dropped with the work -> the text of each question's own rubric."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from whywrong.grading.entries import MAX_BYTES
from whywrong.grading.files import read_file
from whywrong.misconceptions import Catalogue
from whywrong.records import InputError
from whywrong.tables.files import decoded

_UNWRAPPED = 10_000


def is_rubric(name: str) -> bool:
    """Gradescope's list of who handed in what is YAML too."""
    return name.lower().endswith((".yaml", ".yml")) and "submission_metadata" not in name


def rubrics_in(name: str, data: bytes, catalogue: Catalogue) -> dict[str | None, str]:
    """By question id; under None, one that is for every question."""
    if len(data) > MAX_BYTES or (text := decoded(data)) is None:
        raise InputError(f"{name}: a rubric is plain text of up to {MAX_BYTES:,} bytes. Is it the rubric?")
    ids = read_file(Path(name), catalogue, text).by_question
    return dict(zip(ids, list(_parted(text)) or [text], strict=True))


def _parted(text: str) -> Iterator[str]:
    """Each rubric under `questions`. No value is given a type, so 0.50 stays as it was written."""
    root = yaml.compose(text.replace("\N{NO-BREAK SPACE}", " "), yaml.BaseLoader)
    assert root
    version = [pair for pair in root.value if pair[0].value != "questions"]
    for _, rubric in (pair for key, questions in root.value if key.value == "questions" for pair in questions.value):
        own = yaml.MappingNode(root.tag, [*version, *rubric.value])
        yield yaml.serialize(own, Dumper=yaml.BaseDumper, allow_unicode=True, width=_UNWRAPPED)
