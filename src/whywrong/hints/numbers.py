"""A tutor's prose, made ready for the reader: its numbers in digits, and nothing in it that only looks like one."""

import re
from functools import lru_cache

from flint import fmpq

from whywrong.maths.numerals import spelled, value_of
from whywrong.maths.vocabulary import NUMBER_WORDS, PART_WORDS, SCALE_WORDS

_PARTS = "|".join(f"{word}s?" for word in PART_WORDS)
_COUNTS = "|".join((*NUMBER_WORDS, *SCALE_WORDS))
_SPELLED = re.compile(
    rf"\b(?:a[ -](?=(?:{_PARTS}|{_COUNTS})\b))?(?:{_COUNTS}|{_PARTS})\b(?:[ -](?:and )?(?:{_COUNTS}|{_PARTS})\b)*", re.I
)
_DIGIT = "|".join(word for word, value in NUMBER_WORDS.items() if value < 10)
_DECIMAL_PLACES = re.compile(rf"(?:\b(?:zero|nought|oh) |(?<=[a-z]) )?point((?: (?:{_DIGIT}))+)\b", re.I)
_LABEL = re.compile(
    r"\b(?:line|step|row|question|part|hint) (?:number )?(?:\d\d?|one|two|three|four|five)\b(?![.,/]\d| ?[-+×*/=^(])"
    r"|\b\d+(?:st|nd|rd|th)\b|<<[^<>]*>>|[*_]{2}",
    re.I,
)
_RESULT = re.compile(
    r"(?:=|\b(?:is|be|it's|equals?|to|gets?|gives?|makes?|leaves?|just|exactly|only|negative|minus))\W*$", re.I
)
_CLOSES = re.compile(r"\s*(?:$|[.,;!?])")
_IN_A_SUM = re.compile(r" ?(?:[-+×÷=]|(?:plus|minus|times|divided|percent|per cent|and a|over|out of|point)\b|\.\d)")
_TIDIED = (
    (re.compile(r"(?<=\d) and (?=\d+/\d)"), " "),
    (re.compile(r"(?<=\d) (?:over|out of) (?=\d)"), "/"),
    (re.compile(r"(?<=\d) ?per ?cent\b"), "%"),
    (re.compile(r"\bnegative (?=\d)", re.I), "-"),
    (re.compile(r"(?<=\d) \.(?=\d)"), "."),
)
_NUMERAL = re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
_EVERYDAY = 2
"""Up to here a number word is mostly not a value: "this one", "the two sides"."""


def in_digits(text: str) -> str:
    """`2 1/2` for "two and a half", and nothing for the 2 in "line 2" or the one in "this one"."""
    text = _DECIMAL_PLACES.sub(_decimal_places, _LABEL.sub(" ", text))
    text = _SPELLED.sub(_digits, text)
    for pattern, replacement in _TIDIED:
        text = pattern.sub(replacement, text)
    return text


@lru_cache(maxsize=512)
def every_number(text: str) -> frozenset[fmpq]:
    """Whatever could be taken for a number, whether or not it stands for one."""
    words = (NUMBER_WORDS.get(word) or SCALE_WORDS.get(word) for word in re.findall("[a-z]+", text.lower()))
    numerals = (value_of(numeral.replace(",", "")) for numeral in _NUMERAL.findall(text))
    return frozenset((*map(fmpq, filter(None, words)), *numerals))


def _decimal_places(match: re.Match[str]) -> str:
    digits = "".join(str(NUMBER_WORDS[word]) for word in match[1].lower().split())
    return f" .{digits}" if match[0][0] == " " else f"0.{digits}"


def _digits(match: re.Match[str]) -> str:
    words, said = re.split("[ -]", match[0].lower()), []
    before, after = match.string[max(match.start() - 20, 0) : match.start()], match.string[match.end() :][:20]
    if len(words) == 1 and NUMBER_WORDS.get(words[0], _EVERYDAY + 1) <= _EVERYDAY:
        is_result = (not before.strip() or _RESULT.search(before)) and _CLOSES.match(after)
        if not is_result and not _IN_A_SUM.match(after) and not re.search(r"(?:times|plus|by|over) $", before):
            return match[0]
    while words:
        top, bottom, used = spelled(words)
        said.append(words[0] if not used else f"{top}/{bottom}" if bottom > 1 else str(top))
        words = words[max(used, 1) :]
    return " ".join(said)
