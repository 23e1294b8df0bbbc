"""However the rows are divided, stopped or killed, the markings are those of one process."""

from dataclasses import replace

import psutil
import pytest

from whywrong import InputError, Question, Response, Verdict, load_catalogue, mark_responses, read_rubrics
from whywrong.batches import Run, Setup, mark_many, running
from whywrong.reports import json_line


@pytest.mark.parametrize(("jobs", "rows"), [(1, 256), (3, 7)])
def test_the_division_makes_no_difference(jobs, rows, responses, expected, monkeypatch, workers_started):
    monkeypatch.setattr(running, "_BATCH_ROWS", rows)
    assert [*map(json_line, mark_many(iter(responses), jobs=jobs))] == [*map(json_line, expected)]
    assert len(workers_started()) == jobs
    assert not any(psutil.pid_exists(pid) for pid, _ in workers_started())


def test_no_rows_need_no_workers(workers_started):
    assert list(mark_many([])) == workers_started() == []


def test_workers_open_the_rubric_and_the_catalogue(tmp_path):
    (rubric := tmp_path / "rubric.yaml").write_text(
        "version: 1\nitems:\n- {text: Right, points: 2, when: {answer: x = 5}}\n", "utf-8"
    )
    (own := tmp_path / "own.csv").write_text("id,name\nm1,Multiplies only the first term in a bracket\n", "utf-8")
    rows = [Response(Question(text="Solve 3(x+4)=27"), working) for working in ("3x+4=27\nx=23/3", "x=5")]
    catalogue = load_catalogue(own, embedder="none")
    markings = list(mark_many(rows, Setup(top=1, catalogue=own, embedder="none", rubric=rubric)))
    assert (markings[0].candidates[0].id, markings[1].grade.score) == ("m1", 2)
    here = mark_responses(rows, top=1, catalogue=catalogue, rubrics=read_rubrics(rubric, catalogue))
    assert [*map(json_line, markings)] == [*map(json_line, here)]


@pytest.mark.parametrize("working", ["deadly", "later"])
def test_a_row_that_kills_its_worker_costs_only_itself(working, responses, workers_started):
    rows = responses[:40]
    markings = list(mark_many([*rows[:20], Response(working=working, id="lost", class_id="apart"), *rows[20:]], jobs=2))
    lost = markings.pop(20)
    assert (lost.id, lost.verdict, lost.needs_review) == ("lost", Verdict.UNSURE, True)
    assert "worker process died" in lost.reason
    assert markings == list(mark_responses(rows))


def test_a_worker_killed_from_outside_costs_nothing(responses, expected, monkeypatch, workers_started):
    monkeypatch.setattr(running, "_BATCH_ROWS", 20)

    def kill_one(done):
        if done == 100:
            psutil.Process(workers_started()[0][0]).kill()

    with Run(Setup(), jobs=2) as run:
        assert list(run.mark(responses, Setup().opened(), on_rows=kill_one)) == expected
    assert len(workers_started()) == 3


class TestResuming:
    @pytest.fixture
    def journal(self, responses, tmp_path, monkeypatch):
        monkeypatch.setattr(running, "_BATCH_ROWS", 20)

        def stop(done):
            if done == 60:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt), Run(Setup(), jobs=1) as run:
            list(run.mark(responses, Setup().opened(), tmp_path / "journal", stop))
        return tmp_path / "journal"

    def resumed(self, journal, rows, setup=Setup()):
        with Run(setup, jobs=1) as run:
            assert list(run.mark(rows, setup.opened(), journal)) == list(mark_responses(rows, top=setup.top))
        assert [path.name for path in journal.parent.glob("journal*")] == []
        return run.resumed

    def test_what_was_done_is_not_done_again(self, journal, responses):
        assert self.resumed(journal, responses[:100]) == 60

    def test_a_changed_row_is_marked_again(self, journal, responses):
        assert self.resumed(journal, [replace(responses[0], working="x = 1234"), *responses[1:100]]) == 40

    def test_other_options_find_nothing(self, journal, responses):
        assert self.resumed(journal, responses[:100], Setup(top=1)) == 0


def test_a_second_run_cannot_share_a_journal(responses, tmp_path):
    with Run(Setup()) as first:
        first.mark(responses, Setup().opened(), tmp_path / "journal")
        with pytest.raises(InputError, match="another run"):
            list(mark_many(responses, journal=tmp_path / "journal"))
        assert (tmp_path / "journal").exists()


def test_a_file_that_is_no_journal_is_left_alone(responses, tmp_path):
    (tmp_path / "notes").write_text("Something else. " * 20, "utf-8")
    with pytest.raises(InputError, match="can't resume"):
        list(mark_many(responses, journal=tmp_path / "notes"))
    assert (tmp_path / "notes").read_text("utf-8").startswith("Something else.")


def test_a_rubric_that_changes_during_a_run_stops_it(responses, tmp_path):
    (rubric := tmp_path / "rubric.yaml").write_text(
        "version: 1\nitems:\n- {text: Right, points: 2, when: {answer: x = 5}}\n", "utf-8"
    )
    setup = Setup(rubric=rubric)
    with pytest.raises(InputError, match="than this run began with"), Run(setup) as run:
        rubric.write_text(rubric.read_text("utf-8").replace("2", "3"), "utf-8")
        list(run.mark(responses, setup.opened()))


def test_workers_that_cannot_start_stop_the_run(responses, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import os; os._exit(1)", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="could not start"):
        list(mark_many(responses))


def test_a_language_model_is_asked_from_this_process(llm_server, open_llm):
    rows = [Response(Question(text="Ana has some sweets and eats a few. How many are left?"), answer="5")]
    llm = open_llm()
    assert list(mark_many(rows, llm=llm)) == list(mark_responses(rows, llm=open_llm()))
    assert llm.usage.requests > 0


def test_a_cache_folder_that_cannot_be_made_stops_nothing(responses, cache):
    cache.write_text("A file is in the way.", "utf-8")
    assert len(list(mark_many(responses[:3]))) == 3
