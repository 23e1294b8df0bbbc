"""The model layer and the pipeline against a real model on a real server, which is started here, on loopback."""

from dataclasses import dataclass

import pytest

from whywrong import Question, Response, Source, mark_responses
from whywrong.models.llm import Cause, LanguageModel, Price, Prompt, Settings

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@dataclass(frozen=True)
class Sum:
    total: int


@pytest.fixture(scope="module")
def url(serve):
    with serve(MODEL) as address:
        yield address


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("WHYWRONG_CACHE", str(tmp_path))


def test_a_typed_reply_is_counted_priced_and_cached(url):
    settings = Settings(f"local:{MODEL}", url, max_tokens=60, price=Price(1, 2), cap=0.01)
    prompt = Prompt("Reply with JSON only.", 'Repeat this exactly: {"total": 5}')
    with LanguageModel(settings) as model:
        assert [model.ask(prompt, Sum).result() for _ in range(2)] == [[Sum(5)]] * 2
    usage = model.usage
    assert (usage.requests, usage.cached) == (1, 1)
    assert usage.input_tokens > 20 and usage.output_tokens > 3
    assert usage.cost == pytest.approx((usage.input_tokens + 2 * usage.output_tokens) / 1e6)


def test_a_reply_that_is_cut_off_is_known_to_be(url):
    with LanguageModel(Settings(f"local:{MODEL}", url, max_tokens=2)) as model:
        (reply,) = model.ask(Prompt("Reply with JSON only.", "What is 2 + 3?"), Sum).result()
    assert reply.cause is Cause.CUT_OFF


def test_a_model_too_small_for_the_job_loses_no_row_and_spoils_no_proof(url):
    equation = Question(text="Solve 3(x+4)=27")
    story = Question(text="A snail climbs 3 m by day and slips 2 m by night. On which day does it top a 10 m wall?")
    proof = Question(text="Explain why the sum of two odd numbers is even.")
    work = [
        (equation, "3x+4=27\nx=23/3"),
        (story, "10 - 3 = 7\n7 + 1 = 8"),
        (equation, "x+4=9\nx=5"),
        (proof, "Each has one left over, and those two make a pair."),
    ]
    responses = [Response(question, working, id=f"row-{n}") for n, (question, working) in enumerate(work)]
    with LanguageModel(Settings(f"local:{MODEL}", url, max_tokens=40, concurrency=2)) as model:
        markings = list(mark_responses(responses, llm=model))
    exact = list(mark_responses(responses))
    assert model.usage.requests >= 3 and model.usage.output_tokens > 0 and not model.stopped
    assert [marking.id for marking in markings] == [response.id for response in responses]
    assert (markings[0], markings[2]) == (exact[0], exact[2])
    for marking in markings[1::2]:
        assert marking.notes
        assert marking.needs_review or marking.source is Source.LLM
