"""The tasks, their entrants and their scores."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest
from sklearn.metrics import accuracy_score, f1_score, label_ranking_average_precision_score

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests import CONTESTS, judges, tasks_of
from whywrong.benchmarks.contests.misconceptions import Diagnosed
from whywrong.benchmarks.contests.results import tallied
from whywrong.benchmarks.contests.tasks import Options
from whywrong.evaluation.clustered import value_of
from whywrong.evaluation.datasets import Data
from whywrong.records import InputError
from whywrong.tutoring.rater import Rating

SCRIPTS = Path(__file__).parents[2] / "benchmarks/scripts"


def value(row, metric=None):
    return row["scores"][metric or next(iter(row["scores"]))]["value"]


def task_named(benchmark, name, data):
    (task,) = tasks_of(benchmark, [name], Run(Data(data)), Options(embedder="none"))
    return task


def scores(task, items, answers):
    tallies, _ = tallied(("", task.judge(*pair)) for pair in zip(items, answers, strict=True))
    return {name: value_of(its) for name, its in tallies.items()}


def test_without_a_model_there_are_the_baselines_and_whywrong(bench, server):
    found = bench("mathtutorbench")
    assert [task["items"] for task in found["tasks"][1:]] == [4, 4, 8, 8, 4, 5, 5, 2, 2]
    assert value(found["by"]["solution_correctness", 'always "incorrect"']) == pytest.approx(2 / 3)
    assert value(found["by"]["mistake_location", 'always "no error"']) == 0.5
    copied = found["by"]["socratic_questioning", "copy the problem's last sentence"]
    assert (value(copied, "BLEU"), value(copied, "steps covered")) == (1, 0.5)
    alone, helped = (
        found["by"]["mistake_location", f"whywrong{more}"] for more in ("", ", given the reference solution")
    )
    assert (value(alone), alone["uses_reference"], value(helped), helped["uses_reference"], helped["rank"]) == (
        0.5,
        False,
        1,
        True,
        None,
    )
    assert found["complete"] and not server.requests
    assert "Mistake location, whywrong: micro-F1" in {figure["name"] for figure in found["figures"]}


def test_three_entrants_and_replies_that_cannot_be_parsed(bench, server):
    solution = {"facts": ["2 jars", "600 shelves"], "lines": ["2 * 600 = 1200"], "answer": "1200"}
    plain = server.reply
    server.reply = lambda request: solution if "response_format" in request.body else plain(request)
    found = bench("mathtutorbench", "--only", "problem_solving,solution_correctness", llm="m")["by"]
    assert [value(found["problem_solving", name]) for name in ("m", "whywrong", "whywrong + m")] == [0.25, 0, 0.25]
    assert (found["solution_correctness", "m"]["unparsed"], value(found["solution_correctness", "m"], "accuracy")) == (
        8,
        0,
    )
    assert found["problem_solving", "whywrong + m"]["undecided"] == 3


def test_whywrong_tutors_from_a_models_checked_solution(bench, server):
    solution = {"facts": ["2 jars"], "lines": ["The shelves hold 2 * 600 = 1200 jars in all"], "answer": "1200"}
    server.reply = lambda request: {"reply": "What do the shelves hold?"} if "move" in request.document else solution
    found = bench("mathtutorbench", "--only", "socratic_questioning,scaffolding", "--entrants", "both", llm="m")["by"]
    assert [found[task, "whywrong + m"]["undecided"] for task in ("socratic_questioning", "scaffolding")] == [3, 4]
    assert any("move" in request.document for request in server.requests)


@pytest.mark.parametrize("benchmark", ["mathtutorbench", "misconceptions", "steps"])
def test_no_entrant_sees_what_is_withheld(bench, server, invented, tmp_path, monkeypatch, benchmark):
    """With every gold field changed, the same requests are sent, and the same answers are given without a model."""
    seen = []
    for secret, shift in (("alpaca", 0), ("bison", 7)):
        folder = invented(tmp_path / secret, secret, shift)
        monkeypatch.setenv("WHYWRONG_CACHE", str(folder / "cache"))
        assert bench(benchmark, "--entrants", "model,both", llm="m", folder=folder)["complete"]
        sent = sorted(json.dumps(request.body) for request in server.requests)
        run = Run(Data(folder), model="none" if benchmark == "mathtutorbench" else None)
        tasks = list(tasks_of(benchmark, CONTESTS[benchmark], run, Options(embedder="none")))
        shown = [[item.shown for item in task.items] for task in tasks]
        assert sent and secret not in repr((sent, shown))
        seen.append((sent, shown, [[item.gold for item in task.items] for task in tasks]))
        server.requests.clear()
    assert seen[0][:2] == seen[1][:2] and seen[0][2] != seen[1][2]


def test_a_grader_never_sees_the_markers_decisions():
    for task in tasks_of("rubric", ["rubric"], Run(Data(SCRIPTS / "calculus")), Options(limit=3)):
        assert all(item.shown.response == item.gold.response and not item.reference for item in task.items)
        assert "applying" not in repr([item.shown for item in task.items]) and len(task.items) == 3


def test_scores_agree_with_scikit_learn(data):
    chance = Random(0)
    task = task_named("mathtutorbench", "solution_correctness", data)
    items = chance.choices(task.items, k=200)
    gold, said = [item.gold for item in items], chance.choices([True, False, None], k=200)
    wrong_where_unread = [not truth if one is None else one for truth, one in zip(gold, said, strict=True)]
    assert scores(task, items, said) == pytest.approx(
        {"F1": f1_score(gold, wrong_where_unread), "accuracy": accuracy_score(gold, wrong_where_unread)}
    )

    task = task_named("mathtutorbench", "mistake_location", data)
    items, said = chance.choices(task.items, k=200), chance.choices([0, 1, 2, None], k=200)
    expected = f1_score([item.gold for item in items], [-1 if one is None else one for one in said], average="micro")
    assert scores(task, items, said)["micro-F1"] == pytest.approx(expected)

    task, labels = task_named("misconceptions", "map", data), ["sound", "unclear", "Adds_across", "Multiplies", "Other"]
    items, rankings = chance.choices(task.items, k=200), [tuple(chance.sample(labels, 5)) for _ in range(200)]
    gold, ours = (
        [item.gold.label for item in items],
        scores(task, items, [Diagnosed(one, one[0], True) for one in rankings]),
    )
    among_three = [truth if truth in one[:3] else one[0] for truth, one in zip(gold, rankings, strict=True)]
    truths, ranks = (
        [[label == truth for label in labels] for truth in gold],
        [[-one.index(label) for label in labels] for one in rankings],
    )
    assert ours["MAP@10"] == pytest.approx(label_ranking_average_precision_score(truths, ranks))
    assert ours["F1@3"] == pytest.approx(f1_score(gold, among_three, average="macro"))
    assert ours["macro-F1"] == pytest.approx(f1_score(gold, [one[0] for one in rankings], average="macro"))
    assert ours["accuracy"] == pytest.approx(accuracy_score(gold, [one[0] for one in rankings]))


class Longer:
    """A rater that likes length, and was trained on one problem."""

    saw_bridge = True

    def rate(self, replies):
        return [Rating(len(reply.text)) for reply in replies]

    def has_seen(self, group):
        return "2 jars" in group


def test_win_rate_is_strict_and_broken_down(bench, server, rater, monkeypatch):
    monkeypatch.setattr(judges, "load_rater", lambda *_, **__: Longer())
    server.says = lambda text: (
        "A long reply, that wins." if "2 jars" in text or "3 jars" in text else "Why add? withheld"
    )
    found = bench("mathtutorbench", "--only", "scaffolding", "--entrants", "model", "--model", rater, llm="m")
    rates = {name: (one["value"], one["items"]) for name, one in found["by"]["scaffolding", "m"]["scores"].items()}
    assert rates["win rate"] == (0.6, 5)  # Two are ties.
    assert rates["win rate, on problems new to the rater"] == (pytest.approx(1 / 3), 3)
    assert [rates[f"win rate, after {n} turns"][1] for n in (1, 2, 4)] == [1, 2, 2]
    (task,) = found["tasks"]
    assert "trained rater" in task["rater"] and "1 of these 5 items, and can't be cleared of 1 more" in task["notes"][0]


def test_the_published_rater_is_the_default_and_its_absence_is_said(data, monkeypatch):
    def missing(name, instruction):
        raise InputError(f"{name}: it does not load.")

    monkeypatch.setattr(judges, "load_rater", missing)
    heading = task_named("mathtutorbench", "scaffolding", data).heading
    assert judges.PUBLISHED in heading.notes[0] and not heading.counts and "win rate" not in repr(heading.metrics)
    monkeypatch.setattr(Longer, "has_seen", None)
    monkeypatch.setattr(judges, "load_rater", lambda *_, **__: Longer())
    assert task_named("mathtutorbench", "scaffolding", data).heading.rater.startswith(judges.PUBLISHED)


def test_misconceptions_on_the_public_layouts(bench, server):
    server.says = lambda _: "Right: no\nLabels: 3, 1"
    found = bench("misconceptions", "--entrants", "model,whywrong", llm="m")
    row = found["by"]["map", "m"]
    assert [value(row, name) for name in ("named", "false alarms", "answer checking", "MAP@3")] == pytest.approx(
        [2 / 3, 1, 0.8, 0.5]
    )
    assert value(found["by"]["map", "commonest labels for the answer"], "named") == 1
    # The right option is a control: it counts in false alarms, and in no ranking.
    assert [found["by"]["eedi", "m"]["scores"][name]["items"] for name in ("MAP@3", "false alarms")] == [2, 1]
    assert (
        "60 of 72 names" in found["tasks"][2]["notes"][-1]
        and value(found["by"]["mae", "whywrong (no embedder)"], "answer checking") == 1
    )


def test_a_users_file_with_a_classifier_and_no_names(bench, server, tmp_path):
    (table := tmp_path / "mine.csv").write_text(
        "id;student;question;answer;working;label;correct\n"
        "1;Sample Pupil;Work out 1/2 + 1/3;2/5;Sample Pupil added the tops and the bottoms;across;no\n"
        "2;Student 02;Work out 1/2 + 1/3;5/6;I made sixths;Sound;yes\n"
    )
    classifier = Path(__file__).parents[1] / "training/classifier/format_1"
    server.says = lambda _: "Right: yes\nLabels: 1"
    found = bench("misconceptions", "--labelled", table, "--model", classifier, "--out", tmp_path / "out", llm="m")
    (task,) = found["tasks"]
    trained = next(row for row in task["results"] if "classifier" in row["entrant"] and row["kind"] == "whywrong")
    assert (
        value(trained, "named"),
        value(trained, "answer checking"),
        value(found["by"]["labelled", "m"], "accuracy"),
    ) == (1, 1, 0.5)
    kept = "".join(path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.*"))
    assert "Pupil" not in repr([request.body for request in server.requests]) + kept and "sixths" not in kept


def test_rubric_subjects_are_tasks_and_one_can_be_kept_apart(bench, server, tmp_path):
    for name, items in (("a", ""), ("b", "wrong"), ("c", "wrong")):
        (folder := tmp_path / name).mkdir()
        (folder / "rubric.yaml").write_text(
            "version: 1\nout_of: 4\nitems:\n  - {id: wrong, text: Wrong, points: -2, unless: {answer: correct}}\n"
        )
        (folder / "scripts.csv").write_text(f"id,question,working,items\n1,Solve 2x = 10,x=5,{items}\n")
    server.reply = lambda _: {
        "judgements": [{"item": 1, "applies": True, "line": 1, "quote": "x=5", "reason": "So.", "claims": []}]
    }
    found = bench("rubric", "--only", "rubric", "--apart", "c", llm="m", folder=tmp_path)
    by, model = found["by"], "m"
    assert (value(by["overall", "whywrong"]), value(by["overall", model]), value(by["c", model])) == (0.5, 0.5, 1)
    assert (value(by["a", model], "harshness"), value(by["b", "whywrong"], "harshness"), len(server.requests)) == (
        2,
        -2,
        1,
    )
    assert {one["name"]: one["value"] for one in found["figures"]}[
        "exact checks: all items right, mean over subjects"
    ] == 0.5
    assert 'no subject or task "d"' in bench("rubric", "--apart", "d", folder=tmp_path)["error"]


def test_a_users_prompt_is_used_named_and_checked(bench, server, tmp_path):
    (prompt := tmp_path / "problem_solving.md").write_text("Be brief.\n---\nQ: {{ problem }} $x \\boxed{}")
    options = "--only", "problem_solving", "--entrants", "model", "--prompts", tmp_path
    assert any(name.startswith("m (prompts ") for _, name in bench("mathtutorbench", *options, llm="m")["by"])
    assert server.requests[0].body["messages"][-1]["content"].endswith("are there? $x \\boxed{}")
    prompt.write_text("Be brief.\n---\n{{ problem }} {{ solution }}")
    assert "with no other gap" in bench("mathtutorbench", *options, llm="m")["error"]
    prompt.rename(tmp_path / "solving.md")
    assert "must be named one of" in bench("mathtutorbench", *options, llm="m")["error"] and len(server.requests) == 4


def test_missing_and_damaged_data(bench, data, tmp_path):
    assert "whywrong data" in bench("mathtutorbench", folder=tmp_path)["error"]
    shutil.copytree(data / "gsm8k", tmp_path / "gsm8k")
    found = bench("mathtutorbench", folder=tmp_path)
    assert not found["complete"] and len(found["tasks_without_data"]) == 7
    (tmp_path / "gsm8k/test.jsonl").write_text('{"question": "How many?"}')
    assert "test.jsonl: a record can't be read" in bench("mathtutorbench", folder=tmp_path)["error"]
    assert "takes no --limit" in bench("answers", "--limit", 2)["error"]
