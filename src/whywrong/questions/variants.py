"""A question with other numbers in it, as tidy as the original."""

import re
from collections.abc import Iterator
from contextlib import suppress
from math import gcd
from random import Random

from whywrong.maths.limits import OutOfWork, budget
from whywrong.maths.tree import Node, walk
from whywrong.maths.writing import to_text
from whywrong.questions.keys import written
from whywrong.questions.reading import read_task
from whywrong.questions.tasks import Task
from whywrong.records import Question

_NUMERAL = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+(?:\.[0-9]+)?|[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_RAISED = {plain: raised for raised, plain in _LOWERED.items()}
# Numbers that make a question what it is: a square, an accuracy, a power of ten, a turn.
_POWER = re.compile(r"\^[({]?$")
_NAMES_AN_ACCURACY = re.compile(r"\s*(?:decimal|d\.?p|sig|s\.?f)", re.IGNORECASE)
_LANDMARK = re.compile(r"0|10*|0\.0*1|180|360")
_WANTS_POWERS = re.compile(r"√|∛|sqrt|root|log|factori[sz]e|\^[({]|²|\^2", re.IGNORECASE)
_ORDINAL = re.compile(r"(?<![0-9])([0-9]+)(?:st|nd|rd|th)\b")
_LETTER = re.compile(r"(?:(?<![A-Za-z\\])|(?<=\bd))[xt](?![A-Za-z])")
_LONGEST = 400
_LONGEST_KEY = 60
_WORK = 10_000
_SLOW = 10
_MOST_DIGITS = 12


def variants(text: str, chance: Random, tries: int) -> Iterator[Task]:
    """Different questions like this one, each with a key that we can work out. The best tend to come first."""
    original = read_task(Question(text=text))
    tries = _affordable(original, tries)
    # A key that only repeats the question is one that we could not put in the form asked for.
    if not tries or original.answer is None or (original.answer.symbols and original.answer in original.pieces):
        return
    model = to_text(original.answer)
    same_key, short_key = [], []
    for task in _drawn(original, chance, tries):
        key = to_text(task.answer) if task.answer else ""
        if key == model:
            same_key.append(task)
        elif _looks_like(key, model):
            yield task
        elif 0 < len(key) <= len(model) + 1 and _signs(key) <= _signs(model) | {"/"}:
            short_key.append(task)
    # A student could remember the key, but some questions, such as a zeroth power, can have no other.
    yield from same_key
    yield from short_key
    letter = "t" if "y" in original.letters else "y"
    if letter not in original.letters and (relettered := _LETTER.sub(letter, text)) != text:
        yield read_task(Question(text=relettered))


def _affordable(task: Task, tries: int) -> int:
    """Each variant must be worked out, so a slow question gets fewer. So does an inexact key, which any will match."""
    if not task.understood or task.expected is None or len(task.text) > _LONGEST:
        return 0
    for cost in (1, _SLOW):
        with suppress(OutOfWork), budget(_WORK * cost):
            key = to_text(written(task, task.expected))
            return 0 if len(key) > _LONGEST_KEY else tries // (_SLOW if "≈" in key else cost)
    return 0


def _drawn(original: Task, chance: Random, tries: int) -> Iterator[Task]:
    """Questions whose own numbers are of the same kinds as the original's."""
    seen = {original.text}
    for attempt in range(tries):
        # Many numbers seldom all fall right at once, so later tries keep more of them as they were.
        text = _varied(original.text, chance, share=1 - 0.8 * attempt / tries)
        if text not in seen and _different_numbers(text) >= _different_numbers(original.text):
            seen.add(text)
            task = read_task(Question(text=text))
            if task.understood and _fractions(task.pieces) == _fractions(original.pieces):
                yield task


def _varied(text: str, chance: Random, share: float) -> str:
    """A number that comes twice changes alike, so that common denominators and bases stay common."""
    # Scaling every number keeps a right-angled triangle whole, which chance would hardly ever do.
    scale = chance.randint(2, 4) if share < 0.6 and chance.random() < 0.05 else 0
    degrees = (4, 3, 2) if _WANTS_POWERS.search(text) else ()
    chosen: dict[tuple[str, bool], str] = {}

    def replacement(match: re.Match[str]) -> str:
        numeral = match[0].translate(_LOWERED).replace(",", "")
        raised = not match[0].isascii()
        is_power = raised or bool(_POWER.search(text, 0, match.start()))
        if (is_power and numeral == "2") or _NAMES_AN_ACCURACY.match(text, match.end()) or len(numeral) > _MOST_DIGITS:
            return match[0]
        if scale:
            chosen[numeral, is_power] = str(int(numeral) * scale) if numeral.isdigit() and not is_power else numeral
        elif (numeral, is_power) not in chosen:
            kept = chance.random() > share or (_LANDMARK.fullmatch(numeral) and chance.random() < share + 0.2)
            chosen[numeral, is_power] = numeral if kept else _like(numeral, chance, () if is_power else degrees)
        new = chosen[numeral, is_power]
        return new.translate(_RAISED) if raised else f"{int(new):,}" if "," in match[0] else new

    return _ORDINAL.sub(_ordinal, _NUMERAL.sub(replacement, text))


def _ordinal(match: re.Match[str]) -> str:
    digits = match[1]
    ending = "th" if digits[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th")
    return digits + ending


def _like(numeral: str, chance: Random, degrees: tuple[int, ...]) -> str:
    """A number of about the same size, with its zeros in the same places. A power of these degrees often stays one."""
    if not numeral.isdigit() or len(numeral) > 3 or numeral[0] == "0":
        return re.sub("[1-9]", lambda _: str(chance.randint(1, 9)), numeral)
    value = int(numeral)
    for degree in degrees:
        root = round(value ** (1 / degree))
        if root > 1 and root**degree == value and chance.random() < 0.5:
            return str(chance.randint(2, root + 6 // degree) ** degree)
    if len(numeral) == 3 and chance.random() < 0.5:
        return re.sub("[1-9]", lambda _: str(chance.randint(1, 9)), numeral)
    if value < 10:
        return str(chance.randint(2, min(9, value + 4)))
    step = 10 if value % 10 == 0 and value > 20 else 5 if value % 5 == 0 and chance.random() < 0.7 else 1
    lowest, highest = max(value // 3, 10 if value > 15 else 6), min(value * 3 // 2 + 5, 10 ** len(numeral) - 1)
    return str(step * chance.randint(-(-lowest // step), highest // step))


def _looks_like(answer: str, model: str) -> bool:
    """Whether an answer has its model's signs, fractions, roots and decimal places, and no far larger number."""
    if _outline(answer) != _outline(model):
        return False
    largest, usual = (max(map(float, re.findall("[0-9]+", text)), default=0) for text in (answer, model))
    return largest <= max(3 * usual, 20)


def _outline(answer: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return "#" * (1 + len(match[0].partition(".")[2])) if match[0] != "0" else "0"

    return _NUMERAL.sub(blank, answer)


def _signs(answer: str) -> set[str]:
    return set(_NUMERAL.sub("", answer))


def _fractions(pieces: tuple[Node, ...]) -> list[tuple[bool, bool, bool]]:
    """For each fraction or ratio: whether it is proper, in its lowest terms, and a whole number in disguise."""
    kinds = []
    for node in (node for piece in pieces for node in walk(piece)):
        is_pair = (node.op, node.text) == ("div", "/") or (node.op == "ratio" and len(node.args) == 2)
        if is_pair and all(arg.op == "num" and arg.text.isdigit() for arg in node.args):
            top, bottom = (int(arg.text) for arg in node.args)
            kinds.append((top < bottom, gcd(top, bottom) == 1, gcd(top, bottom) == bottom))
    return kinds


def _different_numbers(text: str) -> int:
    return len(set(_NUMERAL.findall(text)))
