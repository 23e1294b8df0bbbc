import os
import re
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import pytest

from whywrong.app import marker
from whywrong.app.store import database
from whywrong.app.store.database import Database, claimed
from whywrong.records import InputError

BRACKET = "Solve 3(x + 4) = 27"
VERSION_1 = Path(__file__).with_name("version_1.db")
# A server that kills itself, with no chance to tidy up, at the second call of one function.
DYING = """
import importlib, os, signal, sys
from whywrong.cli import main
module, name = importlib.import_module(sys.argv.pop(1)), sys.argv.pop(1)
real, calls = getattr(module, name), []
def dying(*arguments):
    calls.append(real(*arguments))
    if len(calls) == 2:
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    return calls[-1]
setattr(module, name, dying)
main()
"""


@contextmanager
def dying_at(store, module, name):
    command = [sys.executable, "-c", DYING, module, name, "serve", "--port", "0", "--db", str(store)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127.0.0.1:\d+", server.stderr.readline())[0]
            with httpx2.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.kill()


def test_a_kill_leaves_no_half_import_and_loses_no_acknowledged_correction(desk, teacher_with):
    with teacher_with() as teacher:
        teacher.imports()
        teacher.send(teacher.table([(f"Pupil {n}", "1", BRACKET, "x = 5") for n in range(5)]))
    store = desk.database.path
    with dying_at(store, "whywrong.app.importing", "add_response") as client, pytest.raises(httpx2.TransportError):
        client.post("/imports/2", data={"title": "Half", "class": "9B"})
    with dying_at(store, "whywrong.app.correcting", "add_edit") as client:
        assert client.post("/assignments/1/review/1", data={"seen": 99, "label": "slip"}).status_code == 303
        with pytest.raises(httpx2.TransportError):
            client.post("/assignments/1/review/1", data={"seen": 99, "label": "unclear"})
    with teacher_with() as teacher:
        assert [marking.diagnosis.id for marking in teacher.markings()[:3]] == ["slip"] * 3
        assert teacher.sql("SELECT (SELECT count(*) FROM classes), (SELECT count(*) FROM edits)") == [(1, 1)]
        assert teacher.client.post("/imports/2", data={"title": "Whole", "class": "9B"}).status_code == 200


@pytest.mark.parametrize(("starts", "said"), [(1, "What to reteach"), (3, "was stopped 3 times")])
def test_a_job_that_was_running_resumes_unless_it_keeps_stopping_the_app(teacher_with, starts, said):
    with teacher_with() as teacher:
        teacher.imports()
        with teacher.desk.database.writing() as db:
            db.execute("UPDATE jobs SET state = 'running', starts = ?", (starts,))
            db.execute("UPDATE responses SET ours = NULL, marking = NULL, verdict = NULL")
    with teacher_with() as teacher:
        teacher.wait()
        assert said in teacher.reads("/assignments/1")


def test_a_running_job_shows_progress_holds_off_deletion_and_can_be_stopped(teacher, monkeypatch):
    begun, freed, real = threading.Event(), threading.Event(), marker.mark_responses

    def held(responses, **options):
        next(responses)
        begun.set()
        freed.wait(60)
        return real(responses, **options)

    monkeypatch.setattr(marker, "mark_responses", held)
    teacher.send(teacher.table([(f"Pupil {n}", "1", BRACKET, "x = 5") for n in range(5)]))
    teacher.client.post("/imports/1", data={"title": "T", "class": "C"})
    begun.wait(60)
    assert "Marking: 0 of 5" in teacher.reads("/jobs/1")
    assert teacher.client.post("/students/1/delete").status_code == 409
    teacher.client.post("/jobs/1/stop")
    freed.set()
    teacher.wait()
    assert "You stopped it" in teacher.reads("/assignments/1")


def test_a_store_of_version_1_opens_whole(desk, teacher_with):
    desk.close()
    shutil.copy(VERSION_1, desk.database.path)
    with teacher_with() as teacher:
        for again in (False, True):
            if again:
                teacher.edits_questions()
            marking = teacher.markings()[0]
            assert (marking.diagnosis.name, marking.grade.score, marking.hint) == (
                "An invented habit",
                1,
                "Look again.",
            )
        assert teacher.rows(2)[0].response.transcript.lines[0].box.top == 0.3
        assert "Undone" in teacher.reads("/assignments/1/history") and "not finished" in teacher.reads("/")
        assert "Remembered" in teacher.reads("/assignments/3/history") and "007" in teacher.reads("/students/1")
        assert "Work out 2 + 2" in teacher.reads("/imports/4")
        assert teacher.client.get("/pages/1").content.startswith(b"\xff\xd8")


def test_migrations_run_in_order_and_one_that_fails_changes_nothing(tmp_path, monkeypatch):
    Database(path := tmp_path / "a.db").close()
    ours = database.migrations()
    later = ["CREATE TABLE notes (text);", "ALTER TABLE notes ADD colour; SELECT nonsense();"]
    monkeypatch.setattr(database, "migrations", lambda: ours + later)
    with pytest.raises(InputError, match="nonsense"):
        Database(path)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(ours) + 1,)
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert [column[0] for column in db.execute("SELECT * FROM notes").description] == ["text"]
    monkeypatch.undo()
    with pytest.raises(InputError, match="a newer whywrong"):
        Database(path)


def test_a_file_that_is_not_ours_is_refused_and_left_alone(tmp_path):
    (text := tmp_path / "notes.txt").write_text("my notes " * 50)
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE theirs (x)")
    for path in (text, other):
        before = path.read_bytes()
        with pytest.raises(InputError, match="cannot be opened"):
            Database(path)
        assert path.read_bytes() == before


def test_a_store_has_one_server_at_a_time(tmp_path):
    with claimed(tmp_path / "a.db"), pytest.raises(InputError, match="another whywrong"), claimed(tmp_path / "a.db"):
        pass
    with claimed(tmp_path / "a.db"):
        pass


def test_a_full_disk_is_named_and_nothing_is_half_saved(teacher, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    teacher.imports()
    monkeypatch.setattr("whywrong.app.correcting.settle", full)
    assert "disk is full), so nothing was saved" in teacher.corrects(0, label="A slip").text
    assert not teacher.sql("SELECT 1 FROM edits")


def test_a_backup_is_a_whole_store(teacher, tmp_path):
    teacher.imports()
    teacher.corrects(0, label="A slip")
    (copy := tmp_path / "copy.db").write_bytes(teacher.client.get("/backup").content)
    with closing(Database(copy)) as opened, opened.reading() as db:
        assert db.execute("SELECT count(*) FROM standing").fetchone()[0] == 3


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's folders private by other means")
def test_nobody_else_can_read_the_store(teacher):
    teacher.imports()
    assert {path.stat().st_mode & 0o077 for path in teacher.desk.database.path.parent.iterdir()} == {0}
