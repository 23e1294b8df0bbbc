"""The marks in a worked solution: `[2]`, `(1 mark)`, `[M1]`, or a running total such as `------4 points`."""

import re
from dataclasses import dataclass
from fractions import Fraction

_NUMBER = r"(?:\d{1,3}(?:\.\d{1,2})?|½)"
_UNIT = r"(?:marks?|points?|pts?|分)"
_CODE = r"(?:[MAB]\d\s*(?:ft)?[\s,]*){1,4}"
_BRACKETED = re.compile(
    rf"(?:(?<![\w\]])\[\s*(?P<square>{_NUMBER})\s*(?P<ft>ft)?\s*\]|[\[(]\s*(?P<worded>{_NUMBER})\s*{_UNIT}\s*[\])]"
    rf"|[\[(]\s*(?P<codes>{_CODE})[\])]|(?<=[\w\]])\[(?P<tight>{_NUMBER})\])[\s.$]*$",
    re.IGNORECASE,
)
_LED = re.compile(rf"(?<![-.…—–_·])[-.…—–_·]{{2,}}[\s(]*(?P<led>{_NUMBER})\s*{_UNIT}\b(?P<rest>.*)$", re.IGNORECASE)
_TOTAL = re.compile(
    rf"(?:total|worth|out of|full (?:score|marks?))[^\d\n]{{0,20}}({_NUMBER})\s*{_UNIT}"
    rf"|\A[^\n(]{{0,20}}\(({_NUMBER})\s*{_UNIT}\)\s*\n",
    re.IGNORECASE,
)
_HEADING = re.compile(r"\b(?:total|worth|out of|full (?:score|marks?))\b[^\d=]*$", re.IGNORECASE)
_TAIL = 200


@dataclass(frozen=True, slots=True)
class Mark:
    points: Fraction
    led: bool = False
    """It follows a row of dots or dashes, as a running total does."""
    follows_through: bool = False


def split_mark(line: str) -> tuple[str, Mark | None]:
    """A line without its marks, and the marks. A heading that gives the total has none, and no text either."""
    start = max(len(line) - _TAIL, 0)
    match = _LED.search(line, start) or _BRACKETED.search(line, start)
    if not match:
        return line, None
    text, found = line[: match.start()].rstrip(), match.groupdict()
    if _HEADING.search(text[-40:]) and len(re.findall(r"\w+", text)) < 7 and re.search(r"\(|^\W*total\W*$", text, re.I):
        return "", None
    if codes := found.get("codes"):
        points = Fraction(sum(map(int, re.findall(r"\d", codes))))
        return text, Mark(points, follows_through=bool(re.fullmatch(r"(?:(?:M\d|\w\d\s*ft)[\s,]*)+", codes, re.I)))
    number = next(filter(None, map(found.get, ("led", "square", "worded", "tight"))))
    return text, Mark(_fraction(number), "led" in found, bool(found.get("ft")))


def stated_total(text: str) -> Fraction | None:
    match = _TOTAL.search(text[:300])
    return _fraction(match[1] or match[2]) if match else None


def without_marks(solution: str) -> str:
    return "\n".join(split_mark(line)[0] for line in solution.splitlines())


def _fraction(number: str) -> Fraction:
    return Fraction(number.replace("½", "0.5"))
