"""The marks in a worked solution: `[2]`, `(1 mark)`, `[M1]`, or a running total such as `------4 points`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

_NUMBER = r"(?:\d{1,3}(?:\.\d{1,2})?|½)"
_UNIT = r"(?:marks?|points?|(?<= )pts?|分)"
_CODES = r"(?:[MAB]\d ?(?:ft)?[ ,]{0,2}){1,4}"
_LEADER = r"(?:[-.…—–_·⋯]|\\[cl]?dots ?){2}"
_MARK = re.compile(
    rf"{_LEADER}[ $(]{{0,4}}(?P<led>{_NUMBER}) {{0,3}}{_UNIT}(?![a-z])\)?(?: ?\([^()]{{0,200}}\))?"
    rf"|(?:\[ ?(?P<square>{_NUMBER}) ?(?P<ft>ft)? ?\]|[\[(] ?(?P<worded>{_NUMBER}) ?{_UNIT} ?[\])]"
    rf"|[\[(](?P<codes>{_CODES})[\])])[\s.$]{{0,8}}$",
    re.IGNORECASE,
)
_IN_SQUARES = rf"\[{_NUMBER}(?: ?ft| marks?)?\]"
_INNER_MARK = re.compile(rf"(?<=[^\s=])( {_IN_SQUARES})[;,.]? (?=.{{0,400}}{_IN_SQUARES}\W{{0,8}}$)", re.MULTILINE)
"""A mark within a line that also ends in one, as where a whole solution is typed in one cell."""
_TOTAL_WORDS = r"\b(?:total|worth|out of|full (?:score|marks?))"
_NUMBERED = re.compile(r"[\s*#]{0,4}(?:(?:problem|question|q) ?\d{1,3}[.:]?|\d{1,3}[.:])?", re.IGNORECASE)
_OPENING = rf"\A{_NUMBERED.pattern} ?\([^()\d\n]{{0,40}}"
_TOTAL = re.compile(rf"(?:{_TOTAL_WORDS}[^\d\n]{{0,20}}|{_OPENING})({_NUMBER}) ?{_UNIT}", re.IGNORECASE)
_HEADING = re.compile(rf"(?:\((?:\w+ ){{0,4}}|^\W*){_TOTAL_WORDS}(?: of| marks)?\W*$", re.IGNORECASE)
_WANTS_A_VALUE = ("=", "\\", r"\sqrt", "^", "_")


@dataclass(frozen=True, slots=True)
class Mark:
    points: Fraction
    led: bool = False
    """It follows a row of dots or dashes, as a running total does."""
    follows_through: bool = False


def marked_lines(solution: str) -> Iterator[tuple[str, Mark | None]]:
    """Each line without its marks, and the marks. A heading that gives the total is left out."""
    for number, line in enumerate(_INNER_MARK.sub("\\1\n", solution).splitlines()):
        start = 0
        for match in _MARK.finditer(line):
            text = line[start : match.start()].rstrip()
            if match["square"] and text.endswith(_WANTS_A_VALUE):
                continue
            start = match.end()
            is_heading = _HEADING.search(text[-60:]) or (not number and match["worded"] and _NUMBERED.fullmatch(text))
            if not is_heading:
                yield (_without_leader(text) if match["led"] else text), _mark(match)
        if not start or re.search(r"\w", line[start:]):
            yield line[start:], None


def _without_leader(text: str) -> str:
    return re.sub(r"\\[cl]?dots", "…", text).rstrip("-.…—–_·⋯ ")


def _mark(match: re.Match[str]) -> Mark:
    if codes := match["codes"]:
        marks = re.findall(r"(\w)(\d) ?(ft)?", codes.lower())
        follows = all(letter == "m" or ft for letter, _, ft in marks)
        return Mark(Fraction(sum(int(count) for _, count, _ in marks)), follows_through=follows)
    return Mark(_fraction(match["led"] or match["square"] or match["worded"]), bool(match["led"]), bool(match["ft"]))


def stated_total(text: str) -> Fraction | None:
    """The full marks that a question or its solution opens with."""
    match = _TOTAL.search(text[:200])
    return _fraction(match[1]) if match else None


def without_marks(solution: str) -> str:
    return "\n".join(text for text, _ in marked_lines(solution))


def _fraction(number: str) -> Fraction:
    return Fraction(number.replace("½", "0.5"))
