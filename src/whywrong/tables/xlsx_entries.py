"""What was typed into an XLSX cell, where calamine gives only the value: its formula, number format and powers."""

import io
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from whywrong.tables.superscripts import superscript

# The formats that a workbook uses by number alone (ECMA-376, 18.8.30), less those that change nothing a student typed.
_BUILT_IN = {
    "2": "0.00",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "11": "0.00E+00",
    "12": "# ?/?",
    "13": "# ??/??",
}
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_STRINGS = "xl/sharedStrings.xml"
_NO_POWER = re.compile(r"st|nd|rd|th|[o°º]|\s*")


@dataclass(frozen=True, slots=True)
class Entry:
    """How one cell was filled in."""

    formula: str
    """With its equals sign; empty where there is none."""
    number_format: str
    """Such as ``0.00``; empty for the general format."""
    text: str = ""
    """Where some of it is raised or lowered, its text with that written out."""


Entries = dict[tuple[int, int], Entry]
"""By row and column, both from 0."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """What a sheet's own XML tells."""

    entries: Entries
    """The cells that have any of those."""
    area: int
    """How many cells the rectangle from A1 to its last filled row and column has."""


def read_entries(data: bytes, sheets: Collection[str]) -> dict[str, Sheet]:
    """By sheet name. Other kinds of workbook give nothing."""
    if not data.startswith(b"PK"):
        return {}
    with ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        formats = _formats(fromstring(archive.read("xl/styles.xml"))) if "xl/styles.xml" in archive.namelist() else {}
        strings = dict(_shifted_strings(archive))
        parts = {
            link.attrib["Id"]: "xl/" + link.attrib["Target"].removeprefix("/xl/")
            for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        }
        return {
            sheet.attrib["name"]: _sheet(archive.open(parts[value]), formats, strings)
            for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
            for attribute, value in sheet.items()
            if attribute.endswith("}id") and sheet.attrib["name"] in sheets
        }


def _formats(styles: Element) -> dict[str, str]:
    """The number format of each cell style."""
    codes = _BUILT_IN | {
        custom.attrib["numFmtId"]: custom.attrib["formatCode"] for custom in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        str(index): codes.get(style.get("numFmtId", ""), "")
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def _shifted_strings(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """Each shared string that has a superscript or a subscript, after its number."""
    shared = archive.read(_STRINGS) if _STRINGS in archive.namelist() else b""
    if b"vertAlign" in shared:
        items = (element for _, element in iterparse(io.BytesIO(shared)) if element.tag.endswith("}si"))
        for number, item in enumerate(items):
            if text := _shifted(item):
                yield str(number), text
            item.clear()


def _shifted(string: Element) -> str:
    """calamine joins a string's runs, and so makes 32 of 3²."""
    runs = [(_level(run), run.findtext("{*}t", "")) for run in string.iterfind("{*}r")]
    pieces = [(level, "".join(text for _, text in same)) for level, same in groupby(runs, key=lambda run: run[0])]
    written = [_written(level, text) for level, text in pieces]
    return "".join(written) if written != [text for _, text in pieces] else ""


def _written(level: str, text: str) -> str:
    if level == "baseline" or _NO_POWER.fullmatch(text):
        return text
    return text.replace(core := text.strip(), superscript(core) if level == "superscript" else f"_{{{core}}}")


def _level(run: Element) -> str:
    shift = run.find("{*}rPr/{*}vertAlign")
    return "baseline" if shift is None else shift.get("val", "baseline")


def _sheet(xml: IO[bytes], formats: Mapping[str, str], strings: Mapping[str, str]) -> Sheet:
    entries = {}
    formula = text = value = ""
    height = width = 0
    for _, element in iterparse(xml):
        match element.tag.rpartition("}")[2]:
            case "v":
                value = element.text or ""
            case "f":
                formula = element.text or ""
            case "is":
                text, value = _shifted(element), "inline"
            case "c":
                kind, reference = element.get("t"), _REFERENCE.fullmatch(element.get("r", ""))
                if reference and (value or formula):
                    y, x = int(reference[2]) - 1, _column(reference[1])
                    height, width = max(height, y + 1), max(width, x + 1)
                    # A formula that gives text fetches what was typed elsewhere, so its value is what we want.
                    typed = f"={formula}" if formula and kind != "str" else ""
                    text = strings.get(value, "") if kind == "s" else text
                    if (number_format := formats.get(element.get("s", ""), "")) or typed or text:
                        entries[y, x] = Entry(typed, number_format, text)
                formula = text = value = ""
            case "row":
                element.clear()
    return Sheet(entries, height * width)


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1
