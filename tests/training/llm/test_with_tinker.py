"""The real Tinker client, against the stand-in."""

import json
import os
from dataclasses import dataclass, replace

import pytest
from transformers import AutoTokenizer

from whywrong import Question, Response, Source, mark_responses
from whywrong.misconceptions import load_catalogue
from whywrong.models.llm import Cause, LanguageModel, Price, Prompt, Settings, at_tinker
from whywrong.records import InputError
from whywrong.tables import read_labelled
from whywrong.training.llm import Recipe, fine_tune, prepare, with_tinker

ADDED = Response(Question(text="1/2 + 1/3"), "Sample: I added tops and bottoms so checked", "2/5", student="Sample")


class Killed(BaseException):
    pass


@dataclass(frozen=True)
class Sum:
    total: int


@pytest.fixture(scope="module")
def lessons(labelled):
    return prepare(read_labelled(labelled)[0], load_catalogue())


@pytest.fixture
def brief(lessons):
    """With little to measure, since each label of each row is a request."""
    return replace(lessons, calibration=lessons.calibration[:1], test=lessons.test[:1])


def kill(stage, done, total):
    if (stage, done) == ("Training", 2):
        raise Killed


def test_it_learns_and_marks_with_no_name_or_telemetry_sent(tinker_server, lessons, base, tmp_path, monkeypatch):
    monkeypatch.delenv("TINKER_TELEMETRY")
    monkeypatch.setenv("CLOUDFLARE_ACCESS_CLIENT_SECRET", "invented-secret")
    out = tmp_path / "out"
    lessons = replace(lessons, calibration=lessons.calibration[:1])
    report = fine_tune(lessons, Recipe(str(base), tinker=True, epochs=8, rate=0.005, batch=8), out)
    before, after = ({one.name: one.value for one in report.figures[when]} for when in ("before", "after"))
    assert before["accuracy"] < after["accuracy"] == after["named"] == 1
    with LanguageModel(Settings(str(out))) as model:
        (marking,) = mark_responses([replace(ADDED, working=ADDED.working + "!")], llm=model)
    assert (marking.diagnosis.id, marking.diagnosis.source, model.usage.requests) == ("adds-across", Source.LLM, 1)
    sent = "".join(AutoTokenizer.from_pretrained(base).batch_decode(tinker_server.seen))
    assert "[name]: I guessed" in sent and not any(word in sent for word in ("Sample", "Pupil", "row-"))
    assert os.environ["TINKER_TELEMETRY"] == "0" and "telemetry" not in tinker_server.calls
    assert "invented-secret" not in json.dumps(tinker_server.headers)
    assert tinker_server.lifetimes == {report.trained.tinker_path: None}
    assert not any(word in file.read_text() for word in ("tml-", "127.0.0.1") for file in out.iterdir())
    with pytest.raises(InputError, match="weights are at Tinker"):
        LanguageModel(Settings(f"hf:{out}"))


def test_it_has_the_losses_of_this_computer_and_resumes_to_them(tinker_server, brief, base, tmp_path, monkeypatch):
    monkeypatch.setattr(with_tinker, "SAVE_EVERY", 0)
    recipe = Recipe(str(base), tinker=True, epochs=1, rate=0.005, batch=12)
    with pytest.raises(Killed):
        fine_tune(brief, recipe, tmp_path / "hosted", kill)
    assert all(tinker_server.lifetimes.values())
    hosted = fine_tune(brief, recipe, tmp_path / "hosted").trained.losses
    local = fine_tune(brief, replace(recipe, tinker=False), tmp_path / "local").trained.losses
    assert tinker_server.calls.count("optim_step") == len(hosted) == 5
    # The two differ in precision, in Adam's constants, and in how they fill a last step that is short of rows.
    assert hosted[:-1] == pytest.approx(local[:-1], abs=0.25) and hosted[-1] < hosted[0] - 10
    assert hosted == fine_tune(brief, recipe, tmp_path / "unbroken").trained.losses


def test_a_checkpoint_that_has_lapsed_is_not_paid_for_again_unasked(tinker_server, brief, base, tmp_path, monkeypatch):
    monkeypatch.setattr(with_tinker, "SAVE_EVERY", 0)
    recipe = Recipe(str(base), tinker=True, batch=2)
    with pytest.raises(Killed):
        fine_tune(brief, recipe, tmp_path / "out", kill)
    tinker_server.saved.clear()
    with pytest.raises(InputError, match="To start again, delete"):
        fine_tune(brief, recipe, tmp_path / "out")


def test_a_failure_while_measuring_gives_no_figures_and_keeps_the_training(tinker_server, brief, base, tmp_path):
    recipe = Recipe(str(base), tinker=True, epochs=0.2)
    tinker_server.create_sampling_session = lambda _: {}["anything"]
    with pytest.raises(InputError, match="run the same command again"):
        fine_tune(brief, recipe, tmp_path / "out")
    assert not (tmp_path / "out" / "model.json").exists()
    del tinker_server.create_sampling_session
    fine_tune(brief, recipe, tmp_path / "out")
    assert tinker_server.calls.count("create_model") == 1


@pytest.mark.parametrize(
    ("key", "name", "message"),
    [("", None, "Set TINKER_API_KEY"), ("tml-wrong", None, "refused the key"), (None, "no/such", "could not use no/")],
)
def test_a_failure_is_one_line(tinker_server, brief, base, tmp_path, monkeypatch, key, name, message):
    if key is not None:
        monkeypatch.setenv("TINKER_API_KEY", key)
    with pytest.raises(InputError, match=message) as raised:
        fine_tune(brief, Recipe(name or str(base), tinker=True), tmp_path / "out")
    assert "tml-" not in str(raised.value) and "\n" not in str(raised.value)


def test_a_server_that_never_answers_is_given_up_on(tinker_server, base, monkeypatch):
    monkeypatch.setattr(at_tinker, "CONNECT_SECONDS", 0.2)
    with tinker_server.lock, LanguageModel(Settings(f"tinker:{base}")) as model:
        model.ask(Prompt("Add.", "2 + 3"), Sum).result()
    assert "can't be reached" in model.stopped.detail


def test_a_base_model_gives_typed_replies_within_the_cap(tinker_server, base):
    tinker_server.says = AutoTokenizer.from_pretrained(base).encode('{"total": 5}<|end|>')
    with LanguageModel(Settings(f"tinker:{base}", price=Price(1, 1), cap=0.006)) as model:
        assert model.ask(Prompt("Add.", "2 + 3"), Sum).result() == [Sum(5)]
        many = Prompt("Add.", "2 + 3", options=tuple("0123456789"))
        assert model.ask(many, Sum).result()[0].cause is Cause.CAPPED
    assert tinker_server.calls.count("asample") == 1
