"""The command, from a labelled file to markings, on this computer."""

import json
import shutil
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from io import StringIO
from pathlib import Path
from typing import Literal

import pytest
from huggingface_hub import constants
from typer.testing import CliRunner

from whywrong import Question, Response, Source, mark_responses
from whywrong.cli import app
from whywrong.cli.formats import FiguresFormat
from whywrong.cli.train_llm import train_llm
from whywrong.misconceptions import load_catalogue
from whywrong.models.llm import Cause, Image, LanguageModel, Prompt, Settings, Written
from whywrong.models.llm.settings import Reasoning
from whywrong.models.llm.tuned import Thresholds
from whywrong.records import InputError
from whywrong.tables import read_labelled
from whywrong.training import loop
from whywrong.training.llm import Recipe, fine_tune, prepare
from whywrong.training.llm.measuring import measured
from whywrong.training.progress import silently

SUM = Question(text="1/2 + 1/3")
ADDED = Response(SUM, "[name]: I added tops and bottoms so checked", "2/5")


class Killed(BaseException):
    pass


@dataclass(frozen=True)
class Verdict:
    follows: bool
    sort: Literal["slip", "sound"]


@pytest.fixture(scope="module")
def trained(labelled, base, tmp_path_factory):
    out = tmp_path_factory.mktemp("tuned")
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(StringIO()) as printed:
        patch.setenv("WHYWRONG_CACHE", str(tmp_path_factory.mktemp("cache")))
        train_llm(labelled, str(base), out, epochs=8, rate=0.005, batch=8, output_format=FiguresFormat.JSON)
    return out, json.loads(printed.getvalue())


@pytest.fixture(scope="module")
def lessons(labelled):
    return prepare(read_labelled(labelled)[0], load_catalogue())


def marked(folder, *responses):
    with LanguageModel(Settings(str(folder))) as model:
        return list(mark_responses(responses, llm=model)), model


def test_it_learns_what_the_answer_alone_does_not_tell(trained):
    figures = {column: {one["name"]: one["value"] for one in its} for column, its in trained[1]["figures"].items()}
    assert (figures["after"]["named"], figures["after"]["false alarms"], figures["after"]["accuracy"]) == (1, 0, 1)
    assert max(figures[column]["accuracy"] for column in ("lookup", "rules", "before")) < 1


def test_the_threshold_comes_from_the_calibration_rows_alone(trained, lessons):
    def relabelled(part):
        return [replace(row, labelled=replace(row.labelled, label="unclear")) for row in part]

    def run(**parts):
        thresholds, figures = measured(str(trained[0]), replace(lessons, **parts), 0.05, "", silently)
        return thresholds, {figure.name: figure.value for figure in figures}

    (usual, _), (strict, _) = run(), run(calibration=relabelled(lessons.training[:12]))
    same, figures = run(test=relabelled(lessons.test))
    assert usual == same == Thresholds(0.5, None) and strict.known > 0.9
    assert figures["false alarms"] > 0


def test_the_folder_holds_no_pickle_no_name_and_no_work(trained):
    files = {file.name: file.read_bytes() for file in trained[0].iterdir()}
    assert set(files) == {"README.md", "adapter_config.json", "adapter_model.safetensors", "model.json"}
    assert not any(word in held for word in (b"Pupil", b"guessed", b"row-") for held in files.values())
    assert b"| named " in files["README.md"]


def test_the_folder_is_all_that_marking_needs(trained, tmp_path):
    moved = shutil.copytree(trained[0], tmp_path / "moved")
    guess = replace(ADDED, working="[name]: I guessed so checked")
    other = Response(Question(text="Solve 3(x+4)=27"), "3x+4=27\nx=23/3")
    (added, guessed, unknown), model = marked(moved, ADDED, guess, other)
    assert (added.diagnosis.id, added.diagnosis.source, guessed.diagnosis.id) == ("adds-across", Source.LLM, "unclear")
    assert unknown == next(mark_responses([other]))
    assert (model.usage.requests, model.usage.cost) == (2, 0)
    assert marked(moved, ADDED)[1].usage.requests == 0


def test_a_working_that_is_too_long_keeps_its_exact_marking(trained):
    long = replace(ADDED, working="why " * 400)
    (marking,), _ = marked(trained[0], long)
    assert "too long" in marking.notes[-1]
    assert replace(marking, notes=()) == next(mark_responses([long]))


def test_a_killed_run_spares_the_earlier_model_and_resumes_to_the_same_weights(
    trained, lessons, base, tmp_path, monkeypatch
):
    monkeypatch.setattr(loop, "SAVE_EVERY", 0)
    out, recipe, steps = shutil.copytree(trained[0], tmp_path / "out"), Recipe(str(base), epochs=1, batch=8), []
    earlier = marked(out, ADDED)[0]

    def kill(stage, done, total):
        if (stage, done) == ("Training", 3):
            raise Killed

    with pytest.raises(Killed):
        fine_tune(lessons, recipe, out, kill)
    monkeypatch.setenv("WHYWRONG_CACHE", str(tmp_path / "another cache"))
    assert marked(out, ADDED)[0] == earlier
    fine_tune(lessons, recipe, out, lambda stage, done, _: steps.append((stage, done)))
    fine_tune(lessons, recipe, tmp_path / "whole")
    assert steps[0] == ("Training", 3)
    assert (out / "model.json").read_bytes() == (tmp_path / "whole" / "model.json").read_bytes()
    assert marked(out, ADDED)[0] != earlier


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("adapter_model.safetensors", b"cut short", "damaged"),
        ("adapter_config.json", None, "damaged"),
        ("model.json", None, "no model.json"),
        ("model.json", b'{"format": 1, "kind": "language model", "files": {}, "settings": {}}', "damaged"),
    ],
)
def test_a_damaged_folder_is_refused(trained, tmp_path, name, content, message):
    file = shutil.copytree(trained[0], tmp_path / "copy") / name
    file.write_bytes(content) if content else file.unlink()
    with pytest.raises(InputError, match=message):
        LanguageModel(Settings(str(file.parent)))


def test_a_base_that_cannot_be_used_is_refused(trained, lessons, base, tmp_path):
    pickled = shutil.copytree(base, tmp_path / "pickled")
    (pickled / "model.safetensors").rename(pickled / "pytorch_model.bin")
    for name, out, message in (
        (trained[0], tmp_path / "out", "Name its base model"),
        (base, base, "holds the base model"),
        (pickled, tmp_path / "out", "safetensors"),
    ):
        with pytest.raises(InputError, match=message):
            fine_tune(lessons, Recipe(str(name)), out)


def test_an_adapter_keeps_to_the_revision_that_it_was_trained_on(lessons, base, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    repository, first = tmp_path / "models--invented--tiny", "a" * 40
    shutil.copytree(base, repository / "snapshots" / first)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(first)
    fine_tune(lessons, Recipe("invented/tiny", epochs=0.1), tmp_path / "out")
    (repository / "refs" / "main").write_text("b" * 40)
    _, model = marked(tmp_path / "out", replace(ADDED, working="not in the cache"))
    assert (model.usage.requests, model.stopped) == (1, None)


def test_a_dry_run_shows_an_example_and_writes_nothing(labelled, tmp_path, capsys):
    train_llm(labelled, "any/model", tmp_path / "out", tinker=True, dry_run=True)
    printed = capsys.readouterr().out
    assert "8 steps" in printed and '"working": ["[name]: I ' in printed
    assert not (tmp_path / "out").exists()


def test_a_model_in_this_process_keeps_to_the_schema_even_with_random_weights(base):
    with LanguageModel(Settings(f"hf:{base}", samples=2)) as model:
        replies = model.ask(Prompt("Judge.", "2 + 2 = 5"), Verdict).result()
        (picture, _) = model.ask(Prompt("Read.", "", (Image(b"", "image/png"),)), Verdict).result()
    assert [type(reply) for reply in replies] == [Verdict, Verdict]
    assert picture.cause is Cause.REJECTED
    for limit, cause in (({"max_tokens": 2}, Cause.CUT_OFF), ({"timeout": 1e-9}, Cause.TIMED_OUT)):
        with LanguageModel(Settings(str(base), **limit)) as model:
            assert model.ask(Prompt("Judge.", "2 + 2 = 4"), Verdict).result()[0].cause is cause


def test_a_model_that_cannot_be_loaded_loses_no_row(tmp_path):
    story = Response(Question(text="Explain why two odd numbers add to an even one."), "Each has one left over.")
    (marking,), model = marked(f"hf:{tmp_path}", story)
    assert model.stopped.cause is Cause.UNUSABLE and "can't be loaded" in marking.notes[0]


def test_a_folder_of_the_first_format_still_opens(tinker_server):
    with LanguageModel(Settings(str(Path(__file__).with_name("format_1")), dry_run=True)) as model:
        list(mark_responses([ADDED], llm=model))
    tuned = model.endpoint.tuned
    assert (tuned.tinker_path, tuned.thresholds.known) == ("tinker://invented/sampler_weights/whywrong", 0.62)
    assert model.usage.requests == 1 and not tinker_server.calls


def test_the_benchmark_sets_before_and_after_side_by_side(trained, labelled):
    options = ["--labelled", labelled, "--llm", trained[0], "--limit", 8, "--llm-max-tokens", 4, "--embedder", "none"]
    result = CliRunner().invoke(
        app, ["bench", "misconceptions", *map(str, options), "--format", "json"], catch_exceptions=False
    )
    (task,) = json.loads(result.stdout)["tasks"]
    found = {(row["kind"], "before tuning" in row["entrant"]): row for row in task["results"]}
    before, after = (found["both", is_before]["scores"]["accuracy"]["value"] for is_before in (True, False))
    assert task["comparisons"][0]["second"] == found["both", True]["entrant"]
    assert before < after and found["model", True]["unparsed"] == found["model", False]["unparsed"] == 8


def test_free_text_in_either_mode_and_at_a_temperature(base):
    def written(**settings):
        with LanguageModel(Settings(f"hf:{base}", max_tokens=6, **settings)) as model:
            return model.ask(Prompt("Carry on.", "I added tops"), Written).result()[0]

    replies = [written(), written(completion=True), written(temperature=2)]
    assert len({reply.text for reply in replies}) == 3 and replies[0].is_cut_off
    assert written(reasoning=Reasoning.HIGH).cause is Cause.UNUSABLE
