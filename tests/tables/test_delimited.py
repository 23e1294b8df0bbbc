import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from whywrong.records import InputError, Question, Response
from whywrong.tables import read_responses

PLAIN = 'student,question,working\nZoë,Expand (x+1)²,"x² + 1\n= 6 ÷ 2"\n007,"Halve 1,5",0.50\n'
SEMICOLONS = 'student;question;working\nZoë;Expand (x+1)²;"x² + 1\n= 6 ÷ 2"\n007;Halve 1,5;0.50\n'
EXPECTED = [
    Response(Question(text="Expand (x+1)²"), "x² + 1\n= 6 ÷ 2", student="Zoë"),
    Response(Question(text="Halve 1,5"), "0.50", student="007"),
]
SAVED_AS = {
    "utf-8": PLAIN,
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16 with tabs": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "cp1252": PLAIN.encode("cp1252"),
    "decomposed accents": PLAIN.replace("ë", "e\u0308"),
    "semicolons": SEMICOLONS,
    "bars": SEMICOLONS.replace(";", "|"),
    "sep line": "sep=;\r\n" + SEMICOLONS,
    "spaces after separators": SEMICOLONS.replace(";", "; "),
    "title rows": "Year 8, set 2\n\nAnswers\n" + SEMICOLONS,
    "empty rows": "\n,,\n" + PLAIN.replace("\n007", "\n  \n007") + ",,\n\n",
    "empty columns": SEMICOLONS.replace(";", ";;"),
    "trailing separators": PLAIN.replace('2"\n', '2",\n').replace("0.50", "0.50,"),
    "a stray separator": PLAIN.replace("0.50", "0.50,"),
    "header again": PLAIN.replace("\n007", "\nstudent,question,working\n007"),
    "other headers": PLAIN.replace("student,question,working", "Pupil Name ,QUESTION_TEXT,Working out (optional):"),
    "code fence": f"```csv\n{PLAIN}```\n",
    "no-break spaces": PLAIN.replace("Halve ", "Halve\xa0"),
    "totals": PLAIN + "Total,,2\n",
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_the_way_a_file_was_saved_changes_nothing(saved, content):
    assert read_responses(saved(content)).responses == EXPECTED


@pytest.mark.parametrize(
    ("content", "question", "answer"),
    [
        ("question,answer\nSolve 2x=3,1,5\n", "Solve 2x=3", "1,5"),
        ("question,answer\nSolve 2x=3,x = 1,5\n", "Solve 2x=3", "x = 1,5"),
        ("question_id,answer,question\n2,1,5,Halve 3\n", "Halve 3", "1,5"),
        ("question,answer\nDouble 1,25 kg,2,5 kg\n", "Double 1,25 kg", "2,5 kg"),
        ("answer\n1,5\n", "", "1,5"),
        ("answer\nx=1;y=2\n", "", "x=1;y=2"),
        ("question,answer,topic\nHalve 3\n", "Halve 3", ""),
    ],
)
def test_ragged_rows_with_one_reading_are_mended(saved, content, question, answer):
    (response,) = read_responses(saved(content)).responses
    assert (response.question.text, response.answer, response.doubt) == (question, answer, "")


@pytest.mark.parametrize("row", ["Solve it, please,x=1,", "Halve 3,1,5,", "Add,1,5,2"])
def test_a_row_whose_columns_may_have_slipped_is_in_doubt(saved, row):
    first, second = read_responses(saved(f"question,answer,working\nHalve 4,2,\n{row}\n")).responses
    assert not first.doubt
    assert "Row 3 has 4 cells under 3 headers" in second.doubt


@pytest.mark.parametrize(("text", "encoding"), [("−2", "utf-8"), ("≤2=÷", "utf-8"), ("½’ ÷²°’’£½", "cp1252")])
def test_maths_does_not_confuse_the_encoding(saved, text, encoding):
    assert read_responses(saved(f"answer\n{text}\n".encode(encoding))).responses[0].answer == text


def test_a_huge_cell_arrives_whole(saved):
    cell = "1+" * 5_000_000
    responses = read_responses(saved(f"id,working\n1,{cell}\n2,4\n")).responses
    assert [len(response.working) for response in responses] == [len(cell), 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,working\n1,x=1\n2,"x=2\n3,x=3\n', r"class\.csv, row 3: a cell opens with a quote mark"),
        ('id,working\n1,"x=1\n2,"x=2"\n', "row 2: a cell opens with a quote mark"),
        ("student,question,key\nAna,2+2,4\n", r"no column is headed 'working' or 'answer' \(found 'student', "),
        ("student,notes\nAna,fine\n", "no column is headed"),
        ("student,working\n", "no responses under the headers"),
        ("", "the file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "neither a workbook nor text"),
        (b"%PDF-1.7\n", "neither a workbook nor text"),
    ],
)
def test_a_broken_file_gets_one_line(saved, content, message):
    with pytest.raises(InputError, match=message) as raised:
        read_responses(saved(content))
    assert "\n" not in str(raised.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"lost\.csv: No such file"):
        read_responses(tmp_path / "lost.csv")


cells = st.text('x12+=²÷£−√ ,;|\t"\n', min_size=1).filter(lambda text: text == text.strip())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None, derandomize=True)
@given(st.lists(cells, min_size=1), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_what_a_csv_writer_saves_is_read_back(saved, workings, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "working"), *enumerate(workings)])
    responses = read_responses(saved(text.getvalue().encode(encoding))).responses
    assert [response.working for response in responses] == workings
