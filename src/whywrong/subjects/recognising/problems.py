"""A university question as the checks that decide it, and the test that all of its words are known."""

import re
from dataclasses import dataclass, field

from whywrong.maths.limits import Undecided
from whywrong.maths.tree import Node
from whywrong.subjects.chains import Givens
from whywrong.subjects.notation import reading_of
from whywrong.subjects.outcomes import Check
from whywrong.subjects.pages import Page, Setting

_COMMON = (
    "find compute calculate determine evaluate give write down state obtain work out what is are the a an of for and "
    "its all to in with by using use let be given where consider following below show your working steps each then "
    "hence if it exists exist or that please answer exact value values method whether explain justify does not"
)


@dataclass(frozen=True, slots=True)
class Problem:
    checks: tuple[Check, ...] = ()
    """The answer is right if all are met. Empty where we know the subject but not the task."""
    setting: Setting | None = None
    """How to read its scripts; None where they are not algebra."""
    givens: Givens = field(default_factory=Givens)
    matrix: Node | None = None
    """What a row reduction starts from."""
    exclusive: bool = True
    """Whether school rules would misjudge its working, so that they must judge none of it."""


def understood(page: Page, vocabulary: str) -> set[str]:
    """The words of a question. Raises Undecided where one is outside the vocabulary."""
    words = {word for text, _ in page.lines for word in reading_of(text).words if word[:1].isalpha()}
    if not words <= {*_COMMON.split(), *vocabulary.split()}:
        raise Undecided("it has words that we don't know")
    return words


def question_lines(text: str) -> tuple[str, ...]:
    """Its lines, with a LaTeX environment on one, and without hyphens between words or a count of marks."""
    text = re.sub(r"(?<=[A-Za-z]{3})-(?=[A-Za-z]{3})|[(\[]\d+ marks?[)\]]", " ", text)
    return tuple(filter(str.strip, [text] if r"\begin" in text else text.splitlines()))
