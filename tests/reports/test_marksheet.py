import io
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from whywrong.records import Verdict
from whywrong.reports.marksheet import render_marksheet


def sheet(data, name):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python()


def test_only_a_wrong_answer_is_a_zero(marked, overview):
    answers = [marked("007", verdict.name, verdict) for verdict in Verdict]
    assert sheet(render_marksheet(overview(*answers, marked("Ben", "CORRECT"))), "Marks") == [
        ["Student", *(verdict.name for verdict in Verdict), "Correct", "Incorrect", "Blank", "Undecided"],
        ["007", 1, 0, "unsure", "unreadable", "blank", 1, 1, 1, 2],
        ["Ben", 1, "", "", "", "", 1, 0, 0, 0],
    ]


def test_text_stays_text(marked, overview):
    link = '=HYPERLINK("https://example.org","x")'
    workings = [link, "<r>x</r>", "https://example.org", "1" * 40_000]
    data = render_marksheet(overview(*(marked(link, link, working=working) for working in workings)))
    header, *rows = sheet(data, "Responses")
    assert [row[header.index("Working")] for row in rows] == [*workings[:3], "1" * 32_766 + "…"]
    with ZipFile(io.BytesIO(data)) as archive:
        sheets = b"".join(archive.read(name) for name in archive.namelist() if "worksheets" in name)
    assert b"<f>" not in sheets
    assert b"hyperlink" not in sheets


def test_an_undecided_item_makes_a_range_and_never_a_zero(marked, overview, grade):
    data = render_marksheet(
        overview(
            marked("Ana", grade=grade(True, True, False)),
            marked("Ana", "Q2"),
            marked("Ben", grade=grade(False, None, None)),
            marked("Ben", "Q2", Verdict.UNSURE),
        )
    )
    assert [row[:5] for row in sheet(data, "Marks")] == [
        ["Student", "Q1", "Q2", "Score", "Out of"],
        ["Ana", 2, 1, 3, 4],
        ["Ben", "0 to 2", "unsure", "0 to 3", 4],
    ]
    score, out_of, items = sheet(data, "Responses")[3][-3:]
    assert (score, out_of, items.splitlines()[1]) == ("0 to 2", 3, "Undecided [1] Stage 2: Because 2.")


def test_a_column_says_when_its_key_is_in_doubt(marked, overview):
    assert sheet(render_marksheet(overview(marked(key_doubt="Why."))), "Marks")[0][1] == "Q1 (check the key)"


def test_nothing_is_dropped_past_excels_limits(marked, overview, monkeypatch):
    monkeypatch.setattr("whywrong.reports.marksheet._MOST_ROWS", 2)
    data = render_marksheet(overview(*map(marked, ("Ana", "Ben", "Cy"))))
    assert CalamineWorkbook.from_filelike(io.BytesIO(data)).sheet_names == ["Responses", "Responses 2"]
    assert [row[2] for row in sheet(data, "Responses 2")] == ["Student", "Cy"]
