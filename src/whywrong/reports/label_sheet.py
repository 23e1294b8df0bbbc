"""Responses and their labels, as a sheet that a person can fill in and `whywrong train` reads."""

from collections.abc import Mapping, Sequence
from io import BytesIO

from xlsxwriter import Workbook

from whywrong.records import Response

_WIDTHS = {"question": 40, "working": 60, "label": 24, "why": 30}


def label_row(response: Response, label: str) -> dict[str, str]:
    """With no student's name."""
    question = response.question
    return {
        "id": response.id or "",
        "question_id": question.id or "",
        "question": question.text,
        "key": question.key,
        "solution": question.solution,
        "topic": question.topic,
        "answer": response.answer,
        "working": response.working,
        "label": label,
    }


def render_label_sheet(rows: Sequence[Mapping[str, str]]) -> bytes:
    """Every cell is text, so that `3/4` stays a fraction and `=2x` is no formula. Empty columns are left out."""
    columns = [name for name in rows[0] if name in ("working", "label") or any(row[name] for row in rows)]
    output = BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        sheet, text = book.add_worksheet("Labels"), book.add_format({"num_format": "@", "text_wrap": True})
        text.set_align("top")
        sheet.freeze_panes(1, 0)
        for x, name in enumerate(columns):
            sheet.set_column(x, x, _WIDTHS.get(name, 12), text)
            sheet.write_string(0, x, name, book.add_format({"bold": True}))
            for y, row in enumerate(rows, 1):
                sheet.write_string(y, x, row[name].encode(errors="replace").decode(), text)
    return output.getvalue()
