import io
import zipfile

import pytest
from PIL import Image

BRACKET = {"text-0": "Solve 3(x + 4) = 27"}
LINES = [{"text": "3x + 4 = 27", "box": [100, 300, 600, 380]}, {"text": "x = 23/3", "box": [100, 420, 500, 500]}]


def photo(shade=0, kind="JPEG", **options):
    image = Image.new("RGB", (300, 400), "white")
    for top in (10, 120, 170):
        image.paste((shade, 0, 0), (30, top, 200, top + 12))
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


@pytest.fixture
def reader(teacher_with, llm_server, open_llm):
    """A teacher whose app has a vision model that counts as remote."""
    llm_server.reply = lambda _: {"lines": LINES}
    with teacher_with(llm=open_llm("openai:gpt-4o-mini", url=None)) as teacher:
        teacher.terms = {"consent": f"openai:gpt-4o-mini at 127.0.0.1:{llm_server.server_port}", "names": "send"}
        yield teacher


def test_no_page_is_sent_until_names_are_blanked_or_the_teacher_agrees(reader, llm_server):
    page = reader.send(("Student 01.jpg", photo()))
    assert "leaves this computer. It costs up to about $" in reader.reads(page)
    assert reader.client.get(f"{page.url.path}/first").headers["content-type"] == "image/jpeg"
    fields = {"title": "T", "class": "C"} | reader.terms
    for terms in ({"names": ""}, {"names": "blank", "top": "0"}):
        assert reader.client.post(page.url.path, data=fields | terms).status_code == 422
    assert llm_server.requests == [] and not reader.sql("SELECT 1 FROM jobs")
    reader.client.post(page.url.path, data=fields | {"names": "blank", "top": "12"})
    reader.wait()
    assert llm_server.requests and "Student 01" not in str(llm_server.requests[0].body)


def test_the_wrong_line_is_boxed_and_an_edit_is_marked_at_once(reader, llm_server):
    reader.imports(("Student 01.jpg", photo()), **BRACKET, **reader.terms)
    reader.corrects(0, page="/transcript", transcript="3x + 4 = 27\r\nx = 23/3")
    page = reader.client.get("/assignments/1/review/1").text
    assert '<rect class="wrong" x="9.20%" y="29.20%"' in page and 'src="/pages/1"' in page
    assert Image.open(io.BytesIO(reader.client.get("/pages/1").content)).format == "JPEG"
    sent, seen = len(llm_server.requests), reader.seen()
    reader.corrects(0, page="/transcript", transcript="3x + 12 = 27\nx = 5")
    assert reader.markings()[0].verdict == "correct" and len(llm_server.requests) == sent
    assert reader.corrects(0, page="/transcript", transcript="x = 1", seen=seen).status_code == 409


def test_a_bundle_keeps_its_ids_and_a_damaged_file_gets_a_row(reader):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("pupilsample_101_7_work.jpg", photo())
        archive.writestr("pupilother_102_8_work.jpg", b"not a picture")
    reader.imports(("../submissions.zip", packed.getvalue()), **BRACKET, **reader.terms)
    damaged = next(row for row in reader.rows() if row.response.student == "pupilother")
    assert damaged.marking.verdict == "unreadable" and reader.reads(f"/assignments/1/review/{damaged.id}")
    assert "Left out" in reader.client.post("/assignments/1/export/canvas/check").text
    assert "scratch" not in reader.reads("/assignments/1") and not reader.sql("SELECT 1 FROM uploads")
    assert {
        path.name for path in reader.desk.database.path.parent.rglob("*") if "whywrong.db" not in path.name
    } == set()


def test_a_copiers_stack_is_dealt_to_the_class_list_and_one_students_pages_can_be_deleted(reader, tmp_path):
    stack = photo(kind="PDF", save_all=True, append_images=[Image.open(io.BytesIO(photo(90)))])
    address = reader.send(("stack.pdf", stack)).url.path
    dealt = reader.client.post(f"{address}/options", data={"pages_each": "1", "students": "Pupil A\nPupil B"})
    assert "2 scripts on 2 pages" in dealt.text
    reader.client.post(address, data={"title": "T", "class": "C"} | BRACKET | reader.terms)
    reader.wait()
    assert [row.response.student for row in reader.rows()] == ["Pupil A", "Pupil B"]
    cached = len(list(tmp_path.glob("cache/pages/*")))
    reader.client.post("/students/1/delete")
    assert [reader.client.get(f"/pages/{id}").status_code for id in (1, 2)] == [404, 200]
    assert len(list(tmp_path.glob("cache/pages/*"))) == cached - 1


def test_gradescopes_marks_meet_its_scripts(reader, export):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("9002.jpg", photo())
        archive.writestr(
            "submission_metadata.yml", "9002.jpg:\n  :submitters:\n  - {':name': Student 02, ':sid': '008'}"
        )
    reader.imports(("submissions.zip", packed.getvalue()), export("2_Chain_rule.csv"), **reader.terms)
    (row,) = (row for row in reader.rows() if row.response.student == "Student 02")
    assert row.response.working and row.marking.grade.score == 2.5 and len(reader.rows()) == 3


def test_a_name_that_was_read_into_a_transcript_stays_here_when_its_strip_is_blanked(reader, llm_server):
    llm_server.script = [{"lines": [{"text": "Zygmunt", "box": [100, 20, 600, 60]}, *LINES]}]
    reader.imports(("a.jpg", photo()), **{"text-0": "Sam has some pens. How many are left?"}, **reader.terms)
    llm_server.requests.clear()
    assert "Zygmunt" in reader.rows()[0].response.working and "Blank out" in reader.reads("/assignments/1/ask")
    for names, status, is_sent in (("", 422, False), ("blank", 200, False), ("send", 200, True)):
        asked = reader.client.post("/assignments/1/ask", data=reader.terms | {"names": names, "top": "12"})
        reader.wait()
        assert (asked.status_code, bool(llm_server.requests)) == (status, is_sent)


def test_a_reader_that_fails_keeps_the_scans_for_another_try(reader, llm_server):
    llm_server.reply = lambda _: llm_server.Fault(status=500)
    reader.imports(("Student 01.jpg", photo()), **BRACKET, **reader.terms)
    assert "Try again" in reader.reads("/assignments/1") and reader.rows() == []
    llm_server.reply = lambda _: {"lines": LINES}
    reader.client.post("/assignments/1/retry")
    reader.wait()
    assert reader.rows()[0].response.working == "3x + 4 = 27\nx = 23/3"


@pytest.mark.parametrize(("sent", "kept"), [("Zoe\u0308 O’Sample", "Zoë O’Sample"), ("नमूना", "नमूना"), ("Con", "Con")])
def test_a_script_keeps_its_writers_name_on_any_system(teacher, sent, kept):
    Image.new("RGB", (300, 400), "white").save(photo := io.BytesIO(), "JPEG")
    assert kept in teacher.reads(teacher.send((f"{sent}.jpg", photo.getvalue())))
