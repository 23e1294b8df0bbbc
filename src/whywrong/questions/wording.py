"""A question's text, with the devices of the printed page put into the plain words that the grammar reads."""

import re
from collections.abc import Sequence

from whywrong.questions.machines import with_machine

_MARKS = re.compile(r"[(\[]\s*(?:total:? )?\d+ ?(?:marks?|points?|pts)\s*[)\]]|(?<=\s)\[\d+\]\s*$", re.IGNORECASE)
_RAISED_ORDINAL = re.compile(r"((?<!\d)\d+|n)\s*\^\s*\{?\s*(?:\\(?:text|mathrm)\s*\{\s*)?(st|nd|rd|th)\b(?:\s*\}){0,2}")
_ORDINAL_IN_MATHS = re.compile(
    r"(?:\\\(|\$)\s*(\d+|n)\s*(?:(st|nd|rd|th)\s*(?:\\\)|\$)|(?:\\\)|\$)\s*-?(st|nd|rd|th)\b)"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_SPELLED_POSITION = re.compile(rf"\b({'|'.join(_ORDINALS)})(?= term\b)", re.IGNORECASE)
_TERMS_LISTED = re.compile(r"(?:^|\b(?:here|these|below) are )the first \W*\w+\W* terms\b", re.IGNORECASE)
_NEAREST_UNIT = re.compile(r"\bnearest (?=(?:[ckm]?m|k?g|ml|(?:centi|kilo|milli)?(?:metre|gram|litre)|degree)\b)")
_INVERSE_OF = re.compile(
    r"^(?:[Ff]ind|[Ww]hat is|[Ww]ork out|[Dd]etermine) the inverse(?: function)? of(?: the function)? "
    r"([fgh])\(([a-z])\) ?= ?([^=,]{1,200}?)[.?]?$"
)
_TERM_TO_TERM = re.compile(r"\bterm[- ]to[- ]term\b", re.IGNORECASE)
_POLYGONS = {"pentagon": 5, "hexagon": 6, "heptagon": 7, "octagon": 8, "nonagon": 9, "decagon": 10, "dodecagon": 12}
_POLYGON = re.compile(rf"\b(?:{'|'.join(_POLYGONS)})\b")
_POINT_LABEL = re.compile(r"(?<![\w\\^])[A-EM-Z] ?(?:= ?)?(?=\( ?-? ?[\d.]+ ?, ?-? ?[\d.]+ ?\))")
_LETTER_IN_A_NAME = re.compile(r"(?:(?:\\\(|\$)\s*([xy])\s*(?:\\\)|\$)|(?<=the )([xy]))[\s-]*(?=axis|intercept)")
_GRID = re.compile(r"\\begin\{(tabular|array)\}\{[^{}]*\}(.*?)\\end\{\1\}", re.DOTALL)
_DECORATION = re.compile(r"\\hline|\\[()]|\$|\\color\{\w+\}")
_BOX = re.compile(r"\\(?:bigstar|star|square|Box)|[□★?]")
_COUNTED = re.compile(r"frequency|number of|^f$", re.IGNORECASE)
_NUMERAL = re.compile(r"\d+(?:\.\d+)?")
_DOTS = re.compile(r"\\[lc]?dots|…|\.\.\.")


def plain(text: str) -> str:
    """Without its marks, with `3^{rd}` and "third term" as "3rd", and with a table of values as a substitution."""
    lowered = text.lower()  # Looking for a word is far quicker than running a pattern that needs it.
    if "]" in text or "mark" in lowered or "point" in lowered or "pts" in lowered:
        text = _MARKS.sub("", text)
    if "th" in text or "st" in text or "nd" in text or "rd" in text:
        text = _RAISED_ORDINAL.sub(r"\1\2", text) if "^" in text else text
        text = _ORDINAL_IN_MATHS.sub(r"\1\2\3", text)
    if "term" in lowered:
        text = _SPELLED_POSITION.sub(lambda match: f"{_ORDINALS.index(match[1].lower()) + 1}th", text)
        text = _TERM_TO_TERM.sub("termwise", _TERMS_LISTED.sub("", text))
    if "inverse" in lowered:
        text = _INVERSE_OF.sub(r"\1(\2) = \3. Find \1^-1(\2)", text)
    if "nearest" in text:
        text = _NEAREST_UNIT.sub("nearest 1 ", text)
    if "interior" in text or "exterior" in text:
        text = _POLYGON.sub(lambda match: f"{_POLYGONS[match[0]]}-sided polygon", text)
    if "axis" in text or "intercept" in text:
        text = _LETTER_IN_A_NAME.sub(r"\1\2-", text)
    if "," in text and "(" in text:
        text = _POINT_LABEL.sub("", text)
    return with_machine(_GRID.sub(_grid_in_words, text)).strip()


def _grid_in_words(grid: re.Match[str]) -> str:
    rows = [row for row in _DECORATION.sub("", grid[2]).split("\\\\") if row.strip()]
    cells = [[cell.strip() for cell in row.split("&")] for row in rows]
    if len(cells) == 1 and (_DOTS.fullmatch(cells[0][-1]) or all(map(_NUMERAL.fullmatch, cells[0]))):
        return ", ".join(cells[0])
    if len(cells) == 2 and all(len(row[0]) == 1 and row[0].isalpha() for row in cells):
        return _gap_in_table(*cells) or grid[0]
    return _frequencies(cells) or _frequencies(list(zip(*cells, strict=False))) or grid[0]


def _frequencies(rows: Sequence[Sequence[str]]) -> str | None:
    """A table whose two rows are values, or classes, and their frequencies. The word "tabled" keeps it a story."""
    if len(rows) != 2 or len(rows[0]) != len(rows[1]) or not _COUNTED.search(rows[1][0]):
        return None
    end = -1 if "total" in rows[0][-1].lower() else None
    values, counts = rows[0][1:end], rows[1][1:end]
    if len(counts) < 2 or not all(map(str.isdigit, counts)):
        return None
    numbers = [_NUMERAL.findall(value) for value in values]
    if all(map(_NUMERAL.fullmatch, values)):
        listed = ", ".join(values)
    elif all(len(ends) == 2 for ends in numbers):
        listed = "from {} to {}".format(*map(", ".join, zip(*numbers, strict=True)))
    else:
        return None
    return f" tabled {listed} with frequencies {', '.join(counts)}. "


def _gap_in_table(top: list[str], bottom: list[str]) -> str | None:
    gaps = [
        rf" when \( {known[0]} = {value} \) find \( {asked[0]} \). "
        for known, asked in ((top, bottom), (bottom, top))
        for value, cell in zip(known, asked, strict=False)
        if value and _BOX.fullmatch(cell)
    ]
    return gaps[0] if len(gaps) == 1 else None
