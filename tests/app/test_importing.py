import io
import zipfile

import pytest

from whywrong.app import drafting

BRACKET = "Solve 3(x + 4) = 27"
EXPORTS = (
    "google_forms google_sheet microsoft_forms moodle_quiz moodle_worksheet canvas_classic canvas_new 2_Chain_rule"
)


@pytest.mark.parametrize("name", EXPORTS.split())
def test_each_platforms_export_reaches_every_page(teacher, export, name):
    teacher.imports(export(f"{name}.csv"))
    rows = teacher.rows()
    assert teacher.sql("SELECT state FROM jobs") == [("done",)] and not teacher.sql("SELECT 1 FROM uploads")
    assert f"{name}.csv" in teacher.reads("/assignments/1")
    for page in ("questions", "export", "slips", "history", *(f"review/{row.id}" for row in rows[:3])):
        assert "Homework" in teacher.reads(f"/assignments/1/{page}")
    assert rows[0].response.student in teacher.reads(f"/students/{rows[0].student_id}")


def test_the_receipt_and_our_keys_are_shown_before_anything_is_stored(teacher, export):
    page = teacher.send(export("canvas_classic.csv"))
    assert "Canvas Classic Quizzes" in page.text and "1 attempt set aside" in page.text
    assert 'placeholder="x = 5"' in page.text and "Check this one." in page.text
    assert not teacher.sql("SELECT 1 FROM responses") and "is not finished" in teacher.reads("/")


def test_a_damaged_question_marks_nobody_wrong_until_it_is_mended(teacher, export):
    teacher.imports(export("canvas_classic.csv"))
    row = next(row for row in teacher.rows() if row.response.answer + row.response.working == "7")
    assert row.marking.verdict == "unsure" and row.asked.concern
    teacher.edits_questions(**{f"text_{row.asked.id}": "Work out 2^3 + 3"})
    assert next(one for one in teacher.rows() if one.id == row.id).marking.verdict == "incorrect"


def test_a_key_a_solution_and_a_rubric_typed_at_the_import_are_used_and_offered_again(teacher):
    rows = [("Student 01", *row) for row in (("1", "How many?", "7"), ("2", BRACKET, "x = 5"), ("3", "Your name", "S"))]
    rubric = "version: 1\nitems:\n  - {text: Right, points: 4, when: {answer: correct}}"
    fields = {"key-0": "7", "rubric-0": rubric, "solution-1": "3x = 15 [1]\nx = 5 [1]", "omit-2": "on"}
    teacher.imports(teacher.table(rows), **fields)
    assert [(marking.verdict, marking.grade.score) for marking in teacher.markings()] == [
        ("correct", 4),
        ("correct", 2),
    ]
    again = teacher.reads(teacher.send(teacher.table(rows)))
    assert "as you set it last time" in again and "3x = 15 [1]" in again and "You have imported this before" in again


def test_a_wrong_rubric_is_refused_with_its_question_and_line_and_leaves_no_half_import(teacher):
    draft = teacher.send(teacher.table([("Student 01", "7", BRACKET, "x = 5")]))
    refusal = teacher.client.post(draft.url.path, data={"title": "T", "class": "C", "rubric-0": "version: 1\nitems: 3"})
    assert refusal.status_code == 422 and "Q7: The rubric, line 2" in refusal.text
    assert teacher.sql("SELECT (SELECT count(*) FROM classes), (SELECT count(*) FROM drafts)") == [(0, 1)]


def test_a_key_file_dropped_beside_the_responses_is_the_key(teacher):
    teacher.imports(("answers.csv", b"student,Q1\nStudent 01,12\n"), ("key.csv", b"question_id,key\nQ1,12\n"))
    assert [marking.verdict for marking in teacher.markings()] == ["correct"]


def test_an_unknown_layout_is_mapped_by_the_teacher(teacher):
    page = teacher.send(("odd.csv", b"wer,was,wie\nStudent 01,Work out 2 + 2,5\n"))
    assert page.url.path == "/imports/1/columns" and "Work out 2 + 2" in page.text
    assert teacher.client.post(page.url, data={"role-0": "student", "header": "on"}).status_code == 422
    roles = {"role-0": "student", "role-1": "question", "role-2": "answer", "header": "on"}
    assert "1 response" in teacher.reads(teacher.client.post(page.url, data=roles))


def test_pasted_work_is_marked(teacher):
    draft = teacher.send(text=f"{BRACKET}\r\n3x + 4 = 27\r\nx = 23/3")
    teacher.client.post(draft.url.path, data={"title": "Pasted", "class": "9A"})
    teacher.wait()
    assert "Multiplies only the first term" in teacher.reads("/assignments/1")


def test_confirming_twice_imports_once(teacher):
    teacher.imports()
    assert teacher.client.post("/imports/1", data={"title": "Again", "class": "9A"}).status_code == 404
    assert len(teacher.sql("SELECT 1 FROM assignments")) == 1


def _zipped(name, data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"\0" * 64, "neither a workbook nor text"), (_zipped("a.csv", b"0" * 30_000_000), "times")],
    ids=["empty", "binary", "swollen"],
)
def test_what_cannot_be_read_is_refused_by_name_and_not_kept(teacher, data, cause):
    refusal = teacher.send(("class.csv", data))
    words = teacher.reads(refusal)
    assert refusal.status_code == 422 and cause in words and "class.csv" in words and "scratch" not in words
    assert not teacher.sql("SELECT 1 FROM uploads")


def test_too_many_responses_are_refused(teacher, monkeypatch):
    monkeypatch.setattr(drafting, "MOST_RESPONSES", 1)
    assert "takes 1 at a time" in teacher.send(teacher.table([("A", "1", BRACKET, "5"), ("B", "1", BRACKET, "5")])).text


def test_markup_in_any_cell_stays_text_on_every_page(teacher):
    tag = '"><img src=x>'
    rows = [(f"{tag}{n}", tag, f"{BRACKET} {tag}", f"3x + 4 = 27\n\\text{{{tag}}}</textarea>{tag}") for n in (1, 2)]
    assert "<img src=x>" not in teacher.send((f"{tag}.csv", teacher.table(rows)[1])).text
    teacher.imports(teacher.table(rows), title=tag, **{"class": tag})
    teacher.corrects(0, verdict="incorrect", new_name=tag, new_reteach=tag, hint=tag)
    pages = ["/", "/classes/1", "/students/1", "/learn", "/assignments/1"]
    for address in pages + [f"/assignments/1/{page}" for page in ("review", "questions", "export", "slips", "history")]:
        text = teacher.client.get(address).text
        assert "<img src=x>" not in text and "&lt;img" in text, address


def test_half_a_character_in_a_file_does_not_stop_the_import(teacher):
    teacher.imports(("class.jsonl", b'{"student": "A\\ud83d", "question": "Work out 2 + 2", "working": "4 \\ud83d"}\n'))
    assert teacher.sql("SELECT state FROM jobs") == [("done",)] and teacher.reads("/assignments/1/review")


def test_gradescopes_marks_arrive_as_corrections(teacher, export):
    teacher.imports(export("2_Chain_rule.csv"))
    full, partial, unmarked = teacher.markings()
    assert (full.grade.score, partial.grade.score, partial.hint) == (5, 2.5, "=see me")
    assert [one.needs_review for one in (full, partial, unmarked)] == [False, False, True]


RUBRICS = """version: 1
questions:
  Q1:
    items: &usual
      - {text: 'Gets 0.50, as \\frac{1}{2}', points: 2, when: {answer: correct}}
  2: {items: *usual}
"""


def test_a_key_and_a_rubric_file_are_dropped_with_the_work(teacher):
    work = teacher.table([("Student 01", "1", "", "1/2"), ("Student 01", "2", "", "3")])
    files = ("rubric.yaml", RUBRICS.encode()), ("key.csv", b"question_id,key\n1,0.5\n2,4"), work
    page = teacher.send(*files)
    words = teacher.reads(page)
    assert "rubric.yaml was read as the rubric. key.csv was read as the key." in words and "1 item, out of 2" in words
    assert "columns?file=2" in page.text and 'name="title" value="Class"' in page.text
    grades = [marking.grade for marking in teacher.markings(teacher.imports(*files))]
    assert [(grade.score, grade.items[0].text) for grade in grades] == [
        (s, "Gets 0.50, as \\frac{1}{2}") for s in (2, 0)
    ]


def test_a_rubric_file_that_cannot_be_used_is_refused(teacher):
    rubric, work = ("rubric.yml", RUBRICS.encode()), teacher.table([("Student 01", "1", "2 + 2", "4")])
    assert "together with the students" in teacher.reads(teacher.send(rubric))
    assert "a question '2', and the work has none" in teacher.reads(teacher.send(rubric, work))
    assert "rubric.yml, line 1" in teacher.reads(teacher.send(("rubric.yml", b"items: []"), work))


def test_a_table_far_past_the_limit_is_refused_unread(teacher):
    table = b"answer\n" + b"4\n" * 500_000
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", table)
    for file in ("a.csv", table), ("a.zip", packed.getvalue()):
        assert "over 500,000 lines" in teacher.reads(teacher.send(file))
