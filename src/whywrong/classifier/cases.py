"""What a trained model sees of a response: its words, and what the exact checker found.

Stored models were fitted to this spelling of the words, so a change here needs a new format version.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from math import log2

from whywrong.records import Marking, Response, Status, Verdict

_LONGEST = 2_000
"""Characters read of a working. Of a longer one, the two ends are."""
_LONGEST_QUESTION = 300
_FRACTION = re.compile(r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_MARKUP = re.compile(r"\\(?:left|right|text|mathrm)\b|\\[()\[\],;! ]|[{}$\\]")
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|\S")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SIGNS = str.maketrans({"'": "", "’": "", "−": "-", "–": "-", "\n": " ; ", "²": "^2", "³": "^3"})
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()
_PARTS = "third quarter fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_USUAL = {
    **{word: str(value) for value, word in enumerate(_COUNTING)},
    **{word + ending: f"/ {value}" for value, word in enumerate(_PARTS, 3) for ending in ("", "s")},
    **dict.fromkeys(("x", "×", "*", "multiply", "multiplied", "timesed"), "times"),
    **dict.fromkeys(("÷", "div", "divided"), "divide"),
    "half": "1 / 2",
    "over": "/",
    "plus": "+",
    "add": "+",
    "minus": "-",
    "equals": "=",
}


@dataclass(frozen=True, slots=True)
class Case:
    words: str
    """The working, with one spelling for each number and sign, and a space between every two tokens."""
    answer: str
    """The final answer, spelt in the same way."""
    text: str
    """What an encoder reads."""
    finding: str
    """The verdict, and the diagnosis that the rules assert."""
    outcome: str
    """The answer, and whether the rules explain a wrong step on the way to it."""
    facts: tuple[str, ...]
    """What the checker found, in terms that mean the same on every question."""
    particulars: tuple[str, ...]
    """What it found, in terms that belong to this question."""


def case_of(response: Response, marking: Marking) -> Case:
    """`marking` is that of the rules, for the response taken by itself."""
    working, given = _clipped(response.working), _clipped(response.answer or marking.answer or "")
    words, answer = spelt(working), _spelt_often(given)
    statuses = {step.status for step in marking.steps}
    sums = "true " * (Status.VALID in statuses) + "false " * (Status.WRONG in statuses)
    found, verdict = marking.diagnosis, marking.verdict
    used, asked, answered = numbers(words), _numbers_in(response.question.text), _numbers_in(given)
    length = min(int(2 * log2(len(words) + 1)), 15)
    about_numbers = (
        f"{verdict} uses {min(len(asked.intersection(used)), 4)}",
        f"{verdict} brings {min(len(set(used) - asked - answered), 4)}",
        f"{verdict} reaches {answered.issubset(used)}",
        f"{verdict} writes {min(len(used), 8)}",
    )
    rule = f"rule {found and found.id}"
    return Case(
        words,
        answer,
        text=f"{typed(given)} {'right' if verdict is Verdict.CORRECT else 'wrong'} {sums}: {typed(working)}",
        finding=f"{verdict} {rule}",
        outcome=f"{answer} {bool(found and marking.first_wrong_step)}",
        facts=(
            verdict,
            f"{verdict} {length}",
            f"{verdict} {sums}.",
            f"{verdict} {found and found.kind}",
            *about_numbers,
        ),
        particulars=(f"= {answer}", f"= {answer} long {length}", f"= {answer} sums {sums}", rule, *about_numbers),
    )


def encoder_text(response: Response, case: Case, shows_question: bool) -> str:
    return f"{typed(response.question.text)[:_LONGEST_QUESTION]} | {case.text}" if shows_question else case.text


def typed(text: str) -> str:
    """LaTeX as a student would type it, on one line."""
    return " ".join(_MARKUP.sub(" ", _FRACTION.sub(r" \1/\2 ", text)).replace("\n", " ; ").split()).strip("; ")


def spelt(text: str) -> str:
    return " ".join([_USUAL.get(token, token) for token in _TOKEN.findall(typed(text).lower().translate(_SIGNS))])


def numbers(text: str) -> list[str]:
    return _NUMBER.findall(text)


def without_numbers(text: str) -> str:
    return _NUMBER.sub("0", text)


_spelt_often = lru_cache(maxsize=4_096)(spelt)


@lru_cache(maxsize=4_096)
def _numbers_in(text: str) -> frozenset[str]:
    return frozenset(numbers(text))


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]} {text[-_LONGEST // 2 :]}"
