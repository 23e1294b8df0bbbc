from whywrong.models.cache import note_student, recall, remember

BRACKET = "Solve 3(x + 4) = 27"
WITH_EMAIL = ("student", "email", "question", "working")


def test_a_misconception_has_gone_only_after_right_answers_that_it_would_have_spoilt(teacher):
    def after(day, question, working):
        teacher.imports(teacher.table([("Student 01", "1", question, working)]), day=f"2026-09-{day:02}")
        return teacher.reads("/students/1").partition("later work. ")[2].partition(" Multiplies only")[0]

    assert after(1, BRACKET, "3x + 4 = 27\nx = 23/3") == "Still there"
    assert after(2, "Work out 1/2 + 1/4", "3/4") == "Not tested since"
    assert after(3, "Expand 5(x + 2)", "5x + 10") == "Right once since"
    assert after(4, "Solve 2(x + 1) = 10", "x = 4") == "Gone"
    assert after(5, "Expand 4(x + 3)", "4x + 3") == "Still there"


def test_students_are_found_again_by_id_and_namesakes_stay_apart(teacher):
    for people in (("Sam Lee", "a"), ("Sam Lee", "b")), (("Samuel Lee", "b"), ("Sam Lee", "c")):
        teacher.imports(teacher.table([(name, f"{id}@example.org", BRACKET, "5") for name, id in people], WITH_EMAIL))
    assert [row.student_id for number in (1, 2) for row in teacher.rows(number)] == [1, 2, 2, 3]


def test_the_class_that_has_these_students_is_offered(teacher):
    teacher.imports()
    assert 'value="9A" list' in teacher.send(teacher.table([("Student 01", "1", BRACKET, "5")])).text
    assert 'value="Class 1" list' in teacher.send(teacher.table([("Pupil 77", "1", BRACKET, "5")])).text


def test_rows_without_names_are_never_taken_for_the_same_student(teacher):
    for _ in range(2):
        teacher.imports(("form.csv", b"Timestamp,Work out 2 + 2\n2026-09-01 09:00,4\n"))
    assert teacher.rows(1)[0].student_id != teacher.rows(2)[0].student_id


def test_giving_a_student_a_classmates_name_joins_them_unless_they_did_the_same_work(teacher):
    teacher.imports()
    teacher.imports(teacher.table([("IMG_0042", "1", BRACKET, "5")]))
    assert teacher.client.post("/students/2/rename", data={"name": "Student 01"}).status_code == 422
    assert "2 assignments" in teacher.reads(teacher.client.post("/students/6/rename", data={"name": "student 01"}))


def test_a_deleted_student_leaves_no_byte_in_the_stores_folder_or_the_cache(teacher):
    rows = [("Zygmunt Sample", "zs@example.org", BRACKET, "x = 987654"), ("Student 02", "b@example.org", BRACKET, "5")]
    teacher.imports(teacher.table(rows, WITH_EMAIL))
    teacher.corrects(0, hint="A private word")
    teacher.send(teacher.table(rows, WITH_EMAIL))
    remember("replies", "k", b"x = 987654")
    note_student("k", "Zygmunt Sample")

    def traces():
        held = b"".join(file.read_bytes() for file in teacher.desk.database.path.parent.rglob("*") if file.is_file())
        return [trace in held for trace in (b"Zygmunt", b"zs@example", b"987654", b"A private word")]

    assert all(traces())
    assert "Student 02" in teacher.reads(teacher.client.post("/students/1/delete"))
    assert not any(traces()) and recall("replies", "k") is None
    assert teacher.client.get("/students/1").status_code == 404 and "Student 02" in teacher.reads("/assignments/1")


def test_deleting_a_class_takes_all_of_it_and_nothing_else(teacher):
    teacher.imports()
    teacher.corrects(0, label="A slip")
    teacher.imports(teacher.table([("Pupil 1", "1", BRACKET, "5")]), **{"class": "9B"})
    teacher.client.post("/classes/1/delete")
    counts = [teacher.sql(f"SELECT count(*) FROM {table}")[0][0] for table in ("students", "responses", "corrections")]
    assert counts == [1, 1, 0]


def test_an_assignment_whose_last_student_is_deleted_still_has_its_pages(teacher):
    teacher.imports(teacher.table([("Student 01", "1", BRACKET, "5")]))
    teacher.client.post("/students/1/delete")
    assert "no marked work" in teacher.reads("/assignments/1/review") and "Homework" in teacher.reads("/")
