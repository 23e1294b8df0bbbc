import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name, and give the path."""

    def save(content, name="class.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    """Save sheets of rows as XLSX. A cell is a value, or a value and its number format."""

    def save(**sheets):
        path = tmp_path / "class.xlsx"
        with xlsxwriter.Workbook(path) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for y, row in enumerate(rows):
                    for x, cell in enumerate(row):
                        value, code = cell if isinstance(cell, tuple) else (cell, "General")
                        sheet.write(y, x, value, book.add_format({"num_format": code}))
        return path

    return save


@pytest.fixture
def export():
    """The path of an invented export."""
    return lambda name: Path(__file__).with_name("exports") / f"{name}.csv"


@pytest.fixture
def zipped():
    """The bytes of an archive of these files."""

    def pack(files, method=zipfile.ZIP_DEFLATED):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return data.getvalue()

    return pack
