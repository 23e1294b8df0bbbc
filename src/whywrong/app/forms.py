"""What a form sent, and a row's id in an address."""

from dataclasses import dataclass
from datetime import date
from pathlib import PureWindowsPath
from typing import Annotated
from unicodedata import normalize

from fastapi import Depends, Path, Query, Request

from whywrong.app.guard import MOST_SENT
from whywrong.records import InputError

MOST_FILES = 1_000
LONGEST_BOX = 20_000
"""Characters in a question, a solution, a rubric or a transcript."""
_MOST_FIELDS = 5_000
_LARGEST_ID = 2**62

Id = Annotated[int, Path(ge=0, le=_LARGEST_ID)]
Number = Annotated[int, Query(ge=0, le=_LARGEST_ID)]


@dataclass(frozen=True, slots=True)
class Form:
    fields: dict[str, str]
    files: list[tuple[str, bytes]]
    """Each with its name, less any folder."""

    def text(self, name: str, default: str = "") -> str:
        return self.fields.get(name, default).strip()

    def whole(self, name: str, default: int = 0) -> int:
        text = self.text(name)
        if text and not (text.isdecimal() and len(text) < 10):
            raise InputError(f'"{text[:40]}" is not a whole number. Write it like 2.')
        return int(text) if text else default

    def day(self, name: str) -> str:
        try:
            return date.fromisoformat(self.text(name) or date.today().isoformat()).isoformat()
        except ValueError:
            raise InputError(f'"{self.text(name)[:40]}" is not a date. Write it like 2026-09-30.') from None


async def _form(request: Request) -> Form:
    fields, files = {}, []
    async with request.form(max_files=MOST_FILES, max_fields=_MOST_FIELDS, max_part_size=MOST_SENT) as sent:
        for name, value in sent.multi_items():
            if isinstance(value, str):
                fields[name] = value.replace("\r\n", "\n")
            elif value.filename:
                # macOS writes an accent apart from its letter.
                file = normalize("NFC", PureWindowsPath(value.filename).name)
                files.append((file or "file", await value.read()))
    return Form(fields, files)


Posted = Annotated[Form, Depends(_form)]
