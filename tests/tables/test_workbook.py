from datetime import date, time

import pytest
import xlsxwriter

from whywrong.records import InputError
from whywrong.tables import read_responses


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (12, "12"),
        ("007", "007"),
        ((7, "000"), "007"),
        ((0.5, "0.00"), "0.50"),
        ((0.125, "0.00"), "0.125"),
        (0.1 + 0.2, "0.3"),
        (0.0000001, "0.0000001"),
        (1200, "1200"),
        ((1200.5, "#,##0.00"), "1200.50"),
        ((0.5, "0%"), "50%"),
        ((-0.125, "0.0%"), "-12.5%"),
        ((1.5, "# ?/?"), "1 1/2"),
        ((-1 / 3, "# ?/?"), "-1/3"),
        ((1.5, "?/?"), "3/2"),
        ((2.5, '"£"#,##0.00'), "£2.50"),
        ((2.5, "[$€-407]#,##0.00"), "€2.50"),
        ((0.00045, "0.00E+00"), "4.5 × 10^-4"),
        (True, "TRUE"),
    ],
)
def test_a_number_is_read_as_it_was_typed(workbook, cell, text):
    (response,) = read_responses(workbook(Sheet=[["answer"], [cell]])).responses
    assert (response.answer, response.doubt) == (text, "")


@pytest.mark.parametrize(
    ("cell", "text", "cause"),
    [
        ((date(2025, 3, 4), "d-mmm"), "2025-03-04", "a fraction into a date"),
        ((time(3, 4), "h:mm"), "03:04:00", "a ratio into a time"),
        ((1.0625, "[h]:mm:ss"), "25:30:00", "a ratio into a time"),
        ("=2*x+6", "=2*x+6", "formula"),
    ],
)
def test_a_cell_that_the_spreadsheet_changed_is_in_doubt(workbook, cell, text, cause):
    (response,) = read_responses(workbook(Sheet=[[], ["", "answer"], ["", cell]])).responses
    assert response.answer == text
    assert cause in response.doubt


def test_the_teachers_formulas_and_merged_cells_give_their_values(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "class.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["student", "key", "answer"])
        sheet.merge_range(1, 0, 2, 0, "Ana")
        sheet.write_formula(1, 1, "=3*4", None, 12)
        sheet.write_formula(1, 2, "=Form!C2", None, "x = 12")
        sheet.write(2, 2, 5)
        hidden = book.add_worksheet()
        hidden.write_column(0, 0, ["answer", "old"])
        hidden.hide()
    responses = read_responses(tmp_path / "class.xlsx").responses
    assert [(r.student, r.question.key, r.answer, r.doubt) for r in responses] == [
        ("Ana", "12", "x = 12", ""),
        ("Ana", "", "5", ""),
    ]


def test_sheets_are_classes_a_key_or_passed_over(workbook):
    reading = read_responses(
        workbook(
            Notes=[["Homework for Friday"]],
            North=[["Name", "Q1"], ["Sam", 4]],
            South=[["Name", "Q1"], ["Sam", 5]],
            Key=[["Question", "Answer"], [1, 4]],
        )
    )
    assert [(r.class_id, r.working, r.question.key) for r in reading.responses] == [
        ("North", "4", "4"),
        ("South", "5", "4"),
    ]
    assert str(reading.receipts[0]).endswith("sheet 'Notes': no responses here, so it was passed over.")


def test_a_workbook_is_known_by_its_content(workbook, saved):
    misnamed = saved(workbook(Sheet=[["answer"], [4]]).read_bytes(), "class.csv")
    assert read_responses(misnamed).responses[0].answer == "4"


def test_a_damaged_workbook_is_named(workbook, saved):
    cut_short = saved(workbook(Sheet=[["answer"], [4]]).read_bytes()[:900], "cut.xlsx")
    with pytest.raises(InputError, match=r"cut\.xlsx: this is not a workbook, or it is damaged"):
        read_responses(cut_short)


def test_no_damaged_byte_gives_a_traceback(workbook, saved):
    whole = workbook(Sheet=[["answer"], [4]]).read_bytes()
    outcomes = set()
    for at in range(0, len(whole), 23):
        try:
            outcomes.add(len(read_responses(saved(whole[:at] + b"\xff" + whole[at + 1 :], "hit.xlsx")).responses))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {1, "refused"}


@pytest.mark.parametrize("options", [{}, {"constant_memory": True}], ids=["shared strings", "inline strings"])
def test_what_was_raised_or_lowered_in_a_cell_stays_so(tmp_path, options):
    with xlsxwriter.Workbook(tmp_path / "class.xlsx", options) as book:
        sheet, up, down = book.add_worksheet(), *(book.add_format({"font_script": n}) for n in (1, 2))
        sheet.write_row(0, 0, ["question", "answer"])
        sheet.write_rich_string(1, 0, "Work out 3", up, "2", " + 4", up, "1/2 ", "for the 1", up, "st", " part")
        sheet.write_rich_string(1, 1, "u", down, "2", " = 10", up, "-", up, "3")
    (response,) = read_responses(tmp_path / "class.xlsx").responses
    assert (response.question.text, response.answer) == ("Work out 3² + 4^(1/2) for the 1st part", "u_{2} = 10⁻³")


def test_a_stray_cell_far_from_the_table_is_named_and_a_format_there_is_not(tmp_path):
    for name, stray in {"formatted": None, "stray": "x"}.items():
        with xlsxwriter.Workbook(tmp_path / f"{name}.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["answer", 4])
            sheet.write(1_048_575, 30, stray, book.add_format({"num_format": "0.00"}))
    assert len(read_responses(tmp_path / "formatted.xlsx").responses) == 1
    with pytest.raises(InputError, match="far below or beside its table"):
        read_responses(tmp_path / "stray.xlsx")
