"""The whole method, with real models of one layer."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from whywrong import InputError, load_catalogue, load_model, mark_responses
from whywrong.marking.first_pass import first_look
from whywrong.training import Method, Recipe, loop, train_classifier
from whywrong.training.classifier.course import Row, course_of
from whywrong.training.classifier.distilling import School
from whywrong.training.classifier.linear import Linear
from whywrong.training.classifier.teachers import out_of_fold, read_chances
from whywrong.training.progress import silently

SMALL = Recipe(folds=2, epochs=8, rate=5e-3, batch=16, word_dropout=0.05, method=Method.ONE_STAGE)


@pytest.fixture(scope="module")
def course(rows, ways):
    def checked(row, label):
        return Row(*first_look(row.response, load_catalogue()), label)

    unlabelled = [replace(row, response=replace(row.response, id=f"new-{n}")) for n, row in enumerate(ways)]
    return course_of([checked(row, row.label) for row in rows], [checked(row, None) for row in unlabelled])


def best_labels(course, rows, scores):
    return [
        course.layout.questions[course.questions[row]].labels[at]
        for row, at in zip(rows, scores.argmax(1), strict=True)
    ]


@pytest.mark.parametrize(("base", "rank"), [("encoder", 0), ("causal", 8)])
def test_the_exported_student_alone_names_the_labels(rows, ways, bases, tmp_path, base, rank):
    teachers = ("linear", bases[base]) if rank == 0 else ("linear",)
    recipe = replace(
        SMALL,
        students=(bases[base], bases["encoder"])[: 1 + bool(rank)],
        teachers=teachers,
        method=Method.TWO_STAGE,
        lora_rank=rank,
    )
    results = train_classifier(rows, tmp_path, recipe, test=ways)
    assert all(one.asserted == one.label for one in results.tested)
    assert {file.suffix for file in tmp_path.iterdir()} == {".json", ".npz", ".onnx", ".md", ".html"}
    model = load_model(tmp_path)
    model.calibration = replace(model.calibration, blend=(0.0, 1.0, 0.0)[: 1 + len(recipe.students)], sure=2.0)
    together = list(mark_responses([row.response for row in rows], model=model))
    # The answer alone would give 4 in 7.
    assert np.mean([m.candidates[0].id == row.label for row, m in zip(rows, together, strict=True)]) > 0.8
    assert next(mark_responses([rows[30].response], model=model)) == together[30]


def test_a_teacher_never_sees_the_row_that_it_scores(course):
    seen, rows = [], course.labelled[::2]

    def learner(learned, scored, fold):
        assert not {*learned} & {*scored} and {*learned} <= {*rows}
        seen.extend(scored)
        return np.tile(np.float32([fold, 0, 0]), (len(scored), 1))

    chances = out_of_fold(learner, course, rows, 3, 0)
    assert sorted(seen) == sorted([*rows, *course.unlabelled.tolist() * 3])
    assert chances.sum(axis=1) == pytest.approx(1)


def test_unlabelled_rows_are_learned_from_the_teachers_chances(course, bases, tmp_path):
    teacher = np.eye(3, dtype=np.float32)[np.arange(len(course.rows)) % 3]
    recipe = replace(SMALL, epochs=60, word_dropout=0)
    student = School(Linear(course), recipe, tmp_path, silently).student(bases["encoder"])
    student.first_stage(course.labelled[:0], teacher, "only unlabelled")
    assert (student.scores(course.unlabelled).argmax(1) == course.unlabelled % 3).all()


def test_a_killed_run_resumes_to_the_same_weights(course, bases, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY", 0)
    recipe, linear, steps = replace(SMALL, students=(bases["encoder"],), epochs=2), Linear(course), []

    def scores(folder, kill_at=None):
        def progress(stage, done, total):
            if stage == "run":
                steps.append(done)
                if done == kill_at:
                    raise KeyboardInterrupt

        (tmp_path / folder).mkdir(exist_ok=True)
        (student,) = School(linear, recipe, tmp_path / folder, progress).students(course.labelled, "run")
        return student.scores(course.labelled)

    with pytest.raises(KeyboardInterrupt):
        scores("killed", kill_at=7)
    steps.clear()
    resumed = scores("killed")
    assert steps[0] == 7
    assert np.array_equal(resumed, scores("whole"))


def test_a_table_of_probabilities_is_a_teacher(course, tmp_path):
    lines = [
        f"{row.response.id};{label};{chance}"
        for row in course.rows
        for label, chance in (("sound", "0,75"), ("unclear", "25%"), ("other", "0.1"))
    ]
    (path := tmp_path / "teacher.csv").write_text("\n".join(["ID;Label;Probability", *lines]))
    assert read_chances(path, course) == pytest.approx(np.tile([0, 0.75, 0.25], (len(course.rows), 1)), abs=1e-3)
    for rest, message in (
        (lines[3:], "such as id 'row-0'"),
        ([*lines, "row-1;sound;7"], "not a probability"),
        ([*lines, "row-1;sond;1"], "the label 'sond'"),
    ):
        path.write_text("\n".join(["id;label;probability", *rest]))
        with pytest.raises(InputError, match=message):
            read_chances(path, course)


def test_a_wrong_name_is_refused_before_any_work(rows, tmp_path):
    with pytest.raises(InputError, match="can't be loaded"):
        train_classifier(rows, tmp_path / "model", Recipe(students=(str(tmp_path),)))
    assert not (tmp_path / "model").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="The loopback interface is named for Linux.")
def test_two_processes_train_one_model(rows, ways, table, bases, tmp_path):
    # They meet through a file, since torch's own meeting place listens on every address.
    script = "import os, torch.distributed as d; from whywrong.cli import main; "
    script += "d.init_process_group('gloo', os.environ['MEET'], world_size=2, rank=int(os.environ['RANK'])); main()"
    shared = {"WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2", "MEET": (tmp_path / "meet").as_uri()}
    shared |= {"GLOO_SOCKET_IFNAME": "lo", "ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-c", script, "train", "classifier", table(rows), "--out", tmp_path / "model"]
    command += ["--student", bases["encoder"], "--folds", "2", "--epochs", "4", "--batch", "12"]
    runs = [
        subprocess.Popen(command, env=os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank}, stderr=subprocess.PIPE)
        for rank in "01"
    ]
    said = [run.communicate(timeout=200)[1].decode() for run in runs]
    assert [run.returncode for run in runs] == [0, 0], said
    # Seven batches an epoch, shared between two.
    assert "Final model: 0 of 14" in said[0] and "Wrote" not in said[1]
    assert next(mark_responses([ways[0].response], model=load_model(tmp_path / "model"))).diagnosis.id == "across"
