"""The checks that a model's quotes and mathematical claims must pass before they count."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from whywrong.maths import Equality, compare
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import read
from whywrong.models.llm import Cause, Undecided
from whywrong.questions import Task
from whywrong.steps import check

_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|\S")
_SAME_SIGNS = str.maketrans("−–×·’“”", '--**\'""')
_SHORTEST_QUOTE = 3
"""Tokens. A lone `=` or `2` is in most lines, and shows nothing."""
_MOST_CLAIMS = 12
_LONGEST_REASON = 400


@dataclass(frozen=True, slots=True)
class Claim:
    left: str
    right: str
    equal: bool


@dataclass(frozen=True, slots=True)
class Evidence:
    line: int
    quote: str
    reason: str
    claims: tuple[Claim, ...]


def objection_to(evidence: Evidence, lines: Sequence[str]) -> Undecided | None:
    """Why the evidence does not stand, or None where it does."""
    if not 1 <= evidence.line <= len(lines) or not is_quoted(evidence.quote, lines[evidence.line - 1]):
        return unverified("its quote is not in the line that it cites")
    if len(evidence.claims) > _MOST_CLAIMS:
        return unverified("it makes too many claims to check")
    for claim in evidence.claims:
        verdict = compare(claim.left, claim.right).verdict
        if verdict is not (Equality.EQUAL if claim.equal else Equality.DIFFERENT):
            fault = "is false" if verdict in (Equality.EQUAL, Equality.DIFFERENT) else "can't be checked"
            return unverified(f"its claim {claim.left} {'=' if claim.equal else '≠'} {claim.right} {fault}")
    if false := _false_arithmetic(sentence(evidence.reason), lines):
        return unverified(f"its reason says {false}")
    return None


def unverified(detail: str) -> Undecided:
    return Undecided(Cause.UNVERIFIED, sentence(detail))


def sentence(text: str) -> str:
    """A model's words as one short line that is safe to print."""
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= _LONGEST_REASON else line[:_LONGEST_REASON].rpartition(" ")[0] + "..."


def is_quoted(quote: str, text: str, shortest: int = _SHORTEST_QUOTE) -> bool:
    """Whether the text holds the quote, spacing and case apart. `x = 4` is not in `x = 45`."""
    part, whole = _tokens(quote), _tokens(text)
    long_enough = bool(part) and (part == whole or len(part) >= shortest)
    return long_enough and f" {' '.join(part)} " in f" {' '.join(whole)} "


def _tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).translate(_SAME_SIGNS).casefold()
    return _TOKEN.findall(text.strip().rstrip("."))


def _false_arithmetic(reason: str, lines: Sequence[str]) -> str | None:
    """A false statement about numbers that the model makes itself, and does not merely repeat from the student."""
    try:
        with budget():
            statements = [piece for piece in read(reason).pieces if piece.tree.op == "rel" and not piece.tree.symbols]
    except (MathsError, OutOfWork):
        return None
    for piece in statements:
        text = reason[piece.start : piece.end]
        if not any(is_quoted(text, line) for line in lines) and check(Task(), text).faults:
            return text
    return None
