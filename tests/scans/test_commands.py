import json
import sys

import pytest
from PIL import Image

from whywrong.cli import main
from whywrong.scans import gather_scripts, transcribe, transcribing


@pytest.fixture
def whywrong(monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key.csv").write_text("question_id,question\nQ1,Solve 3(x+4)=27\nQ2,Work out 2 + 3\n")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["whywrong", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        rows = [json.loads(line) for line in out.splitlines() if line.startswith("{")]
        return ended.value.code, [(row["student"], row["question_id"], row["verdict"]) for row in rows], err

    return run


def test_a_folder_is_marked_whatever_is_in_it(whywrong, pdf, tmp_path):
    pdf("scans/typed.pdf", ["1. 3x + 4 = 27", "x = 23/3"], ["2. 5"])
    Image.new("RGB", (60, 80), "white").save(tmp_path / "scans/blank.png")
    (tmp_path / "scans/cut.jpg").write_bytes(b"\xff\xd8\xff\xe0")
    code, rows, notes = whywrong("mark", "scans", "--key", "key.csv", "--format", "jsonl", "--out", "marked")
    assert not code and (tmp_path / "marked/report.html").exists()
    assert [verdict for _, _, verdict in rows] == ["blank", "blank", "unreadable", "unreadable", "incorrect", "correct"]
    assert "3 scripts on 4 pages." in notes and "cut.jpg can't be read. It is damaged" in notes
    assert "Reading pages: 0 of 4" in notes


def test_rows_of_a_table_share_a_scan_by_its_numbers(whywrong, pdf, tmp_path):
    pdf("a.pdf", ["Q1 x = 5", "Q2 6"])
    (tmp_path / "rows.csv").write_text("student,question_id,scan\nA,Q2,a.pdf\nA,Q1,a.pdf\nB,Q1,lost.pdf\n")
    _, rows, _ = whywrong("mark", "rows.csv", "--key", "key.csv", "--format", "jsonl")
    assert rows == [("A", "Q2", "incorrect"), ("A", "Q1", "correct"), ("B", "Q1", "unreadable")]


def test_a_transcript_is_edited_and_marked_without_its_scans(whywrong, pdf, tmp_path):
    scan = pdf("class.pdf", ["1) x = 8", "2) 5"], ["1) x = 5", "2) 5"])
    (tmp_path / "class.txt").write_text("Student 01\nStudent 02\n")
    command = "transcribe", "class.pdf", "--pages-each", "1", "--students", "class.txt", "--out", "class.yaml"
    assert not whywrong(*command)[0]
    saved = tmp_path / "class.yaml"
    saved.write_text(saved.read_text().replace("2) 5", "2) 7", 1))
    assert "may hold your edits" in whywrong(*command)[0]
    scan.unlink()
    _, rows, _ = whywrong("mark", "class.yaml", "--key", "key.csv", "--format", "jsonl")
    assert rows[1:3] == [("Student 01", "Q2", "incorrect"), ("Student 02", "Q1", "correct")]


def test_a_run_that_is_stopped_reads_only_the_rest(pdf, monkeypatch):
    seen = []

    class Counting:
        identity, ahead = "counting", 1

        def start(self, image, student):
            seen.append(student)
            return list

    monkeypatch.setattr(transcribing, "reader_for", lambda *_: Counting())
    scripts = gather_scripts([pdf("class.pdf", "", "", "")], 1).scripts
    next(transcribe(scripts))
    assert len(list(transcribe(scripts))) == 3 and seen == [script.student for script in scripts]
