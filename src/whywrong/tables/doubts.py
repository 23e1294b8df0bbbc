"""Cells that a spreadsheet has changed, so that they no longer hold what was typed."""

import re

from whywrong.tables.moments import MONTHS

_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?"
_DATE = re.compile(
    rf"""
    \d\d?(?:[-/]|\.[ ]?|[ ](?=\w{{3}}\b)){_MONTH}(?:[-./ ]\d{{2,4}})?  # 4-Mar, but not 4 marbles
    | {_MONTH}[-./ ]\d{{1,4}}  # Mar-45
    | (?:\d\d?([-./])\d\d?\1(?:19|20)\d\d  # 04/03/2025
       | \d\d/\d\d/\d\d
       | \d{{4}}([-/])[01]\d\2[0-3]\d  # 2025-03-04
      )(?:[ T]\d\d?:\d\d(?::\d\d)?)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TIME = re.compile(r"\d+:\d\d:00(?: [AP]M)?|0\d:\d\d(?::\d\d)?|\d\d?:0\d(?::\d\d)?")
_ERROR = re.compile(r"#(?:[A-ZÜ¡¿/0_]{3,12}[!?]|N/A|NV|#+)|Err:5\d\d")
_SERIAL_DATE = re.compile(r"4[2-9]\d{3}")
_LONGEST = 30


def doubt_about(text: str, what: str = "cell") -> str:
    """Say why a cell may not be what was typed, or nothing where there is no sign of that."""
    text = text.strip()
    if len(text) > _LONGEST:
        return ""
    if _DATE.fullmatch(text):
        return f"The {what} holds {text}: a spreadsheet may have turned a fraction into a date."
    if _TIME.fullmatch(text):
        return f"The {what} holds {text}: a spreadsheet may have turned a ratio into a time."
    if _ERROR.fullmatch(text):
        return f"The {what} holds the spreadsheet error {text}, so what was typed is lost."
    return ""


def serial_date(text: str, question: str) -> str:
    """Say why a number may be a date that has lost its format: it is a recent one, where fractions were expected."""
    if "/" in question and _SERIAL_DATE.fullmatch(text.strip()):
        return (
            f"The cell holds {text.strip()}: a spreadsheet may have turned a fraction into a date, and then a number."
        )
    return ""
