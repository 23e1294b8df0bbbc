import pytest

from whywrong.tables.doubts import doubt_about


@pytest.mark.parametrize(
    ("cause", "cells"),
    [
        ("date", ["4-Mar", "04. Mrz", "Mar-45", "3-avr.", "4-Mar-25", "04/03/2025", "2025-03-04 00:00:00"]),
        ("time", ["3:04", "03:04", "25:30:00", "3:04:00 AM"]),
        ("error", ["#NAME?", "#DIV/0!", "#N/A", "#WERT!", "#¿NOMBRE?", "#####", "Err:509"]),
    ],
)
def test_what_spreadsheets_make_of_maths_is_in_doubt(cause, cells):
    assert [cell for cell in cells if cause not in doubt_about(cell)] == []


@pytest.mark.parametrize(
    "cell", ["3/4", "3:4", "2:3:10", "10-3-2", "24/4/2", "=2x+6", "4 marbles", "3 marks", "2 decimals", "#1", "1.5"]
)
def test_ordinary_answers_are_not(cell):
    assert doubt_about(cell) == ""
