"""Learn, and asking a language model."""

from itertools import product

from whywrong.app.store.trials import Score, Trial
from whywrong.tables import read_labelled

COMPARE = "Which is larger, 0.25 or 0.3? Explain."
STORY = "Sam has some pens and gives a few away. How many are left?"
ENDINGS = ("", " I think", " so it wins", " you can see", " for sure", " that is why")
REASONS = {
    "Thinks that a longer decimal is larger": ("it has more digits", "more digits is more", "of having more digits"),
    "Sound work": ("three tenths beats two tenths", "the tenths are bigger", "it has the bigger tenths"),
}


def explained(teacher, endings=ENDINGS, **fields):
    work = [(cause, f"Because {why}{end}") for cause, some in REASONS.items() for why, end in product(some, endings)]
    rows = [(f"Student {n:02}", "1", COMPARE, working) for n, (_, working) in enumerate(work)]
    return teacher.imports(teacher.table(rows), **fields), [cause for cause, _ in work]


def test_a_model_that_does_better_on_unseen_corrections_is_used_until_its_student_is_deleted(teacher, tmp_path):
    _, causes = explained(teacher)
    for place, cause in enumerate(causes):
        teacher.corrects(place, verdict="correct" if cause == "Sound work" else "incorrect", new_name=cause)
    (sheet := tmp_path / "labels.xlsx").write_bytes(teacher.client.get("/learn/labels").content)
    labelled, _ = read_labelled(sheet)
    assert len(labelled) == len(causes) and not any(row.response.student for row in labelled)

    teacher.client.post("/learn")
    teacher.wait()
    assert "Better, and in use" in teacher.reads("/learn")
    found = teacher.markings(explained(teacher, [" obviously"], **{"class": "9B"})[0])[0].diagnosis
    assert (found.name, found.source) == (causes[0], "model")

    teacher.client.post("/students/1/delete")
    assert "no longer in use" in teacher.reads("/learn")
    assert not list(teacher.desk.database.path.parent.glob("*scratch/**/*"))


def test_too_few_corrections_are_said_to_be_so(teacher):
    teacher.imports()
    teacher.corrects(0)
    teacher.client.post("/learn")
    teacher.wait()
    assert "Too few corrections" in teacher.reads("/learn") and not teacher.sql("SELECT 1 FROM trials")


def test_better_means_a_net_gain_and_no_more_false_alarms():
    after = Score(6, 1, 20), Score(5, 0, 20), Score(9, 2, 20), Score(7, 1, 18)
    assert [Trial(20, 10, 20, Score(5, 1, 20), one).is_better for one in after] == [True, False, False, False]


def test_nothing_goes_to_a_model_until_the_teacher_has_seen_what_to_whom_and_the_cost(
    teacher_with, llm_server, open_llm
):
    llm_server.reply = lambda _: {"applies": True}
    with teacher_with(llm=open_llm("openai:gpt-4o-mini", url=None)) as teacher:
        teacher.imports(
            teacher.table(
                [("Zygmunt Sample", "1", STORY, "Zygmunt Sample\n9 - 2 = 7"), ("B", "1", STORY, "4321 - 1 = 4320")]
            )
        )
        teacher.corrects(1, verdict="incorrect")
        page = teacher.reads("/assignments/1/ask")
        consent = f"openai:gpt-4o-mini at 127.0.0.1:{llm_server.server_port}"
        assert consent in page and "leaves this computer" in page and " request" in page and "Up to about $" in page
        assert teacher.client.post("/assignments/1/ask", data={"consent": "another"}).status_code == 409
        teacher.edits_questions()
        assert llm_server.requests == []
        teacher.client.post("/assignments/1/ask", data={"consent": consent})
        teacher.wait()
        sent = str([request.body for request in llm_server.requests])
        assert "9 - 2" in sent and "Zygmunt" not in sent and "4321" not in sent
        assert "gpt-4o-mini was sent" in teacher.reads("/assignments/1")


def test_consent_for_one_model_is_not_used_for_another_after_a_restart(teacher_with, llm_server, open_llm):
    with teacher_with() as teacher:
        teacher.imports(teacher.table([("Student 01", "1", STORY, "9 - 2 = 7")]))
        with teacher.desk.database.writing() as db:
            db.execute("UPDATE jobs SET state = 'running', consent = 'local:old at localhost'")
    with teacher_with(llm=open_llm()) as teacher:
        teacher.wait()
        assert "started again without it" in teacher.reads("/assignments/1") and llm_server.requests == []
