"""What was typed into an XLSX cell, where calamine gives only the value: its formula and its number format."""

import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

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
_REFERENCE = re.compile(r"([A-Z]+)(\d+)")


@dataclass(frozen=True, slots=True)
class Entry:
    """How one cell was filled in."""

    formula: str
    """With its equals sign; empty where there is none."""
    number_format: str
    """Such as ``0.00``; empty for the general format."""


Entries = dict[tuple[int, int], Entry]
"""By row and column, both from 0."""


def read_entries(data: bytes, sheets: Collection[str]) -> dict[str, Entries]:
    """By sheet name, the cells that have a formula or a number format. Other kinds of workbook give nothing."""
    if not data.startswith(b"PK"):
        return {}
    with ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        formats = _formats(fromstring(archive.read("xl/styles.xml"))) if "xl/styles.xml" in archive.namelist() else {}
        parts = {
            link.attrib["Id"]: "xl/" + link.attrib["Target"].removeprefix("/xl/")
            for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        }
        return {
            sheet.attrib["name"]: _entries(archive.read(parts[value]), formats)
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


def _entries(sheet: bytes, formats: dict[str, str]) -> Entries:
    entries = {}
    formula = ""
    for _, element in iterparse(io.BytesIO(sheet)):
        if element.tag.endswith("}f"):
            formula = element.text or ""
        elif element.tag.endswith("}c"):
            # A formula that gives text fetches what was typed elsewhere, so its value is what we want.
            typed = f"={formula}" if formula and element.get("t") != "str" else ""
            number_format = formats.get(element.get("s", ""), "")
            if (typed or number_format) and (reference := _REFERENCE.fullmatch(element.get("r", ""))):
                entries[int(reference[2]) - 1, _column(reference[1])] = Entry(typed, number_format)
            formula = ""
        elif element.tag.endswith("}row"):
            element.clear()
    return entries


def _column(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1
