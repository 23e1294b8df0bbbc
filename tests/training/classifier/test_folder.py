"""The model folder: it opens whole or not at all, and nothing damages the one that is there."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import FileLock

from whywrong import InputError, load_model, mark, mark_responses
from whywrong.training import QUICK, output, train_classifier

FIRST_FORMAT = Path(__file__).with_name("format_1")


@pytest.fixture
def folder(quick_folder, tmp_path):
    return shutil.copytree(quick_folder, tmp_path / "model")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def test_the_first_format_still_gives_the_same_chances():
    """This folder is kept as it was written, and has every part. It was trained on invented rows."""
    model = load_model(FIRST_FORMAT)
    for case in json.loads(FIRST_FORMAT.with_suffix(".json").read_text("utf-8")):
        found = {one.id: one.confidence for one in mark(**case["given"], model=model).candidates}
        assert found == pytest.approx(case["chances"], abs=0.02)


def test_marking_with_it_loads_no_torch():
    script = "import sys, whywrong as w; m = w.load_model(sys.argv[1]); "
    script += "w.mark('Work out 1/2 + 1/3', 'hm', answer='2/5', model=m); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, FIRST_FORMAT], text=True).split()
    assert "onnxruntime" in loaded and "torch" not in loaded


def test_only_the_report_quotes_students_and_the_model_opens_without_it(rows, tmp_path):
    odd = replace(rows[0], label="sound", response=replace(rows[0].response, working=f"{rows[0].response.working} <b>"))
    train_classifier([odd, *rows[1:]], tmp_path / "model", QUICK)
    files = contents(tmp_path / "model")
    assert [name for name, data in files.items() if b"the bottoms" in data] == ["report.html"]
    assert b"&lt;b&gt;" in files["report.html"] and b"Sample Pupil" not in b"".join(files.values())
    (tmp_path / "model" / "report.html").unlink()
    assert load_model(tmp_path / "model").layout.questions


def edit_manifest(**changes):
    return lambda folder: (path := folder / "model.json").write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "words.npz").write_bytes(b"PK"), "words.npz has changed"),
        (lambda folder: (folder / "questions.json").unlink(), "questions.json is missing"),
        (lambda folder: (folder / "model.json").write_text("{"), "model.json can't be read"),
        (lambda folder: (folder / "model.json").write_text("[]"), "model.json can't be read"),
        (shutil.rmtree, "no model.json"),
        (edit_manifest(format=2), "a newer whywrong"),
        (edit_manifest(kind="rater"), "is a rater"),
        (edit_manifest(settings={}), "damaged"),
        (edit_manifest(files={"../secret": "0"}), "damaged"),
    ],
)
def test_a_damaged_folder_gets_a_message(folder, damage, message):
    damage(folder)
    with pytest.raises(InputError, match=message):
        load_model(folder)


def test_the_same_seed_gives_the_same_model(rows, quick_folder, tmp_path):
    train_classifier(rows, tmp_path / "again", QUICK)
    assert contents(tmp_path / "again")["model.json"] == contents(quick_folder)["model.json"]


def test_a_failed_run_leaves_the_earlier_model_as_it_was(rows, folder):
    before = contents(folder)

    def stop(stage, done, total):
        if stage == "Linear model" and done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_classifier(rows[:48], folder, QUICK, progress=stop)
    assert contents(folder) == before


@pytest.mark.parametrize("moves", range(6))
def test_a_kill_while_the_files_move_in_leaves_the_new_model_whole(rows, ways, folder, monkeypatch, moves):
    real, allowed = Path.replace, iter(range(moves))

    def replace_some(path, target):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return real(path, target)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(output.Path, "replace", replace_some)
        train_classifier([replace(row, label=row.label.replace("across", "new")) for row in rows], folder, QUICK)
    assert next(mark_responses([ways[0].response], model=load_model(folder))).diagnosis.id == "new"
    train_classifier(rows, folder, QUICK)
    assert all(file.is_file() for file in folder.iterdir())


def test_the_users_own_files_are_kept(rows, folder, tmp_path):
    (folder / "notes.txt").write_text("mine")
    train_classifier(rows[:48], folder, QUICK)
    assert (folder / "notes.txt").read_text() == "mine"
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="would replace this file"):
        train_classifier(rows, tmp_path, QUICK)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_two_runs_cannot_share_a_folder(rows, folder):
    with FileLock(folder / ".training.lock"), pytest.raises(InputError, match="another run"):
        train_classifier(rows, folder, QUICK)
