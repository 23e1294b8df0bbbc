import asyncio
import base64
import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from whywrong import InputError
from whywrong.models.cache import cache_folder
from whywrong.models.llm import Cause, Image, Price, Prompt, Settings, forget_student, sending
from whywrong.models.llm.settings import endpoint_of

HOSTED = ["openai:gpt-6.1-terra", "anthropic:claude-haiku-5-5", "gemini:gemini-3.8-flash"]
BAD_GOOGLE_KEY = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}


@dataclass(frozen=True)
class Sum:
    total: int


@pytest.fixture
def server(llm_server):
    llm_server.reply = lambda request: {"total": 5}
    return llm_server


def ask(model, text="2 + 3", **more):
    return model.ask(Prompt("Add.", text, **more), Sum).result()[0]


def ask_many(model, count):
    return [future.result()[0] for future in [model.ask(Prompt("Add.", str(n)), Sum) for n in range(count)]]


def stored():
    return b"".join(path.name.encode() + path.read_bytes() for path in cache_folder().rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("name", "header", "key"),
    [
        (HOSTED[0], "authorization", "Bearer invented-openai_api_key"),
        (HOSTED[1], "authorization", "Bearer invented-anthropic_api_key"),
        (HOSTED[2], "x-goog-api-key", "invented-gemini_api_key"),
    ],
)
def test_each_provider_takes_an_image_and_gives_a_typed_reply_at_its_price(server, open_llm, name, header, key):
    model = open_llm(name, url=None)
    assert ask(model, images=(Image(b"a picture", "image/png"),)) == Sum(5)
    (request,) = server.requests
    assert request.headers[header] == key
    assert base64.b64encode(b"a picture").decode() in json.dumps(request.body)
    assert not [name for name in request.headers if "stainless" in name or "trace" in name]
    assert (model.usage.input_tokens, model.usage.output_tokens) == (100, 20)
    assert 0 < model.usage.cost < 0.01
    assert b"invented" not in stored()
    assert "invented" not in repr(model.endpoint)


@pytest.mark.parametrize("name", HOSTED)
def test_each_provider_has_its_faults_told_apart_and_one_retry_loop(server, open_llm, name):
    model, fault = open_llm(name, url=None), server.Fault
    server.script = [fault(text='{"total": 5}', ending="length"), fault(text="No.", ending="refusal")]
    assert [ask(model).cause, ask(model).cause] == [Cause.CUT_OFF, Cause.REFUSED]
    server.reply = lambda request: fault(500)
    assert ask(model).cause is Cause.BUSY
    assert len(server.requests) == 2 + sending.ATTEMPTS


@pytest.mark.parametrize("name", HOSTED)
def test_a_named_server_gets_nothing_of_a_providers_account(server, open_llm, monkeypatch, name):
    monkeypatch.setenv("OPENAI_ORG_ID", "invented-organisation")
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(variable, "X-Secret: invented-secret\nAuthorization: Bearer invented-token")
    url = server.url if name.startswith("openai") else server.root
    assert ask(open_llm(name, url=url)) == Sum(5)
    monkeypatch.setenv("WHYWRONG_LLM_KEY", "its-own")
    assert ask(open_llm(name, url=url), "1 + 4") == Sum(5)
    assert "invented" not in str(server.requests)
    assert "its-own" in str(server.requests[1].headers)


def test_a_local_server_is_not_reached_through_a_proxy(server, open_llm, monkeypatch):
    monkeypatch.setenv("http_proxy", server.root)
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    ask(open_llm())
    assert server.requests[0].path == "/v1/chat/completions"  # A proxy is sent the whole address.


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"text": "I like turtles."}, Cause.MALFORMED),
        ({"text": ""}, Cause.MALFORMED),
        ({"text": '{"total": "five"}'}, Cause.MALFORMED),
        ({"text": '{"total": true}'}, Cause.MALFORMED),
        ({"text": '{"total": ' + "[" * 5_000 + "}"}, Cause.MALFORMED),
        ({"body": b"<html>\xff</html>"}, Cause.MALFORMED),
        ({"body": b"<html></html>", "headers": {"content-type": "text/html"}}, Cause.MALFORMED),
        ({"body": b'{"choices": []}'}, Cause.MALFORMED),
        ({"text": '{"total": 5}', "ending": "length"}, Cause.CUT_OFF),
        ({"ending": "refusal"}, Cause.REFUSED),
        ({"ending": "content_filter"}, Cause.REFUSED),
        ({"status": 400, "text": "The prompt is too long."}, Cause.REJECTED),
    ],
)
def test_a_bad_reply_gives_its_cause_and_is_not_cached(server, open_llm, fault, cause):
    server.script = [server.Fault(**fault)]
    model = open_llm()
    assert ask(model).cause is cause
    assert ask(model) == Sum(5)
    assert model.usage.undecided == {cause: 1}


def test_a_fenced_reply_is_read(server, open_llm):
    server.script = [server.Fault(text='<think>{2, 3}</think>Here:\n```json\n{"total": 7}\n```')]
    assert ask(open_llm()) == Sum(7)


def test_a_server_that_takes_no_schema_is_asked_in_words(server, open_llm):
    server.script = [server.Fault(400, text="response_format is not supported")]
    assert ask(open_llm()) == Sum(5)
    first, second = (request.body for request in server.requests)
    assert "response_format" in first and "response_format" not in second
    assert all("total" in json.dumps(body["messages"]) for body in (first, second))


def test_passing_faults_are_retried(server, open_llm):
    server.script = [server.Fault(500), server.Fault(drop=True), server.Fault(429)]
    assert ask(open_llm()) == Sum(5)


@pytest.mark.parametrize("name", HOSTED)
def test_retry_after_is_honoured(server, open_llm, name):
    server.script = [server.Fault(429, {"retry-after": "1"})]
    assert ask(open_llm(name, url=None)) == Sum(5)
    assert server.requests[1].time - server.requests[0].time >= 1


def test_retry_after_holds_back_other_requests_too(server, open_llm):
    server.script = [server.Fault(429, {"retry-after": "1"})]
    model = open_llm()
    first = model.ask(Prompt("Add.", "1"), Sum)
    while not model.usage.requests:
        time.sleep(0.01)
    assert [ask(model), *first.result()] == [Sum(5)] * 2
    assert all(request.time - server.requests[0].time >= 1 for request in server.requests[1:])


def test_a_wait_of_hours_stops_the_asking(server, open_llm):
    server.script = [server.Fault(429, {"retry-after": "7200"})]
    assert {reply.cause for reply in ask_many(open_llm(concurrency=1), 5)} == {Cause.BUSY}
    assert len(server.requests) == 1


def test_a_server_that_hangs_is_given_up_on(server, open_llm):
    server.reply = lambda request: server.Fault(hang=True)
    model = open_llm(timeout=0.3, price=Price(1, 1))
    assert {reply.cause for reply in ask_many(model, 100)} == {Cause.TIMED_OUT}
    assert model.usage.unmeasured == model.usage.requests < sending.PATIENCE + model.settings.concurrency
    assert model.usage.cost > 0


def test_closing_abandons_what_is_in_flight(server, open_llm):
    server.reply = lambda request: server.Fault(hang=True)
    model = open_llm()
    future = model.ask(Prompt("Add.", "1"), Sum)
    while not (server.requests or future.done()):
        time.sleep(0.01)
    model.close()
    assert future.cancelled()


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_bad_key_or_name_is_found_once_and_the_key_is_not_repeated(server, open_llm, monkeypatch, status):
    monkeypatch.setenv("WHYWRONG_LLM_KEY", "its-own")
    server.script = [server.Fault(400, text="Who is its-own?")]
    server.reply = lambda request: server.Fault(status, text="Who is its-own?")
    model = open_llm(concurrency=1)
    replies = ask_many(model, 50)
    assert len(server.requests) == 2
    assert {reply.cause for reply in replies[1:]} == {model.stopped.cause} == {Cause.UNUSABLE}
    assert "its-own" not in str(replies)


@pytest.mark.parametrize(
    ("name", "status", "error"),
    [
        (HOSTED[0], 429, {"message": "No credit.", "type": "insufficient_quota", "code": "insufficient_quota"}),
        (HOSTED[2], 400, {"code": 400, "message": "API key not valid.", "details": [BAD_GOOGLE_KEY]}),
    ],
)
def test_a_lasting_fault_under_an_ordinary_status_is_found_once(server, open_llm, name, status, error):
    server.reply = lambda request: server.Fault(status, body=json.dumps({"error": error}).encode())
    assert {reply.cause for reply in ask_many(open_llm(name, url=None, concurrency=1), 5)} == {Cause.UNUSABLE}
    assert len(server.requests) == 1


def test_an_unreachable_server_is_found_once(server, open_llm):
    server.stop()
    model = open_llm()
    assert {reply.cause for reply in ask_many(model, 50)} == {Cause.UNUSABLE}
    assert model.usage.requests <= model.settings.concurrency


def test_requests_overlap_up_to_the_limit(server, open_llm):
    def slowly(request):
        time.sleep(0.2)
        return {"total": int(request.body["messages"][-1]["content"])}

    server.reply = slowly
    assert ask_many(open_llm(concurrency=3), 12) == [Sum(n) for n in range(12)]
    assert server.most_active == 3


def test_it_can_be_asked_from_threads_and_from_a_running_loop(server, open_llm):
    model = open_llm()

    async def in_a_loop():
        return [ask(model), *await asyncio.wrap_future(model.ask(Prompt("Add.", "4 + 1"), Sum))]

    assert asyncio.run(in_a_loop()) == [Sum(5)] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: ask(model, str(n)), range(8))) == [Sum(5)] * 8


def test_a_rerun_costs_nothing_and_more_samples_cost_only_the_new_ones(server, open_llm):
    ask(open_llm())
    again = open_llm(price=Price(1, 1))
    assert ask(again) == Sum(5)
    assert (len(server.requests), again.usage.cached, again.usage.cost) == (1, 1, 0)
    ask(open_llm(samples=3))
    assert [request.body["temperature"] > 0 for request in server.requests] == [False, True, True]
    ask(open_llm("local:another"))
    assert len(server.requests) == 4


def test_a_damaged_entry_is_asked_for_again(server, open_llm):
    ask(open_llm())
    for entry in (cache_folder() / "replies").iterdir():
        entry.write_bytes(b"\xff{")
    assert ask(open_llm()) == Sum(5)
    assert len(server.requests) == 2


def test_forgetting_a_student_deletes_their_replies_alone(server, open_llm):
    model = open_llm()
    for text, student in [
        ("a", "Sample Pupil"),
        ("shared", "Dummy Learner"),
        ("shared", "Sample Pupil"),
        ("b", "Dummy Learner"),
    ]:
        ask(model, text, student=student)
    assert len(server.requests) == 3
    assert "Sample" not in str(server.requests) and b"sample" not in stored().lower()
    assert [forget_student("sample  pupil"), forget_student("Sample Pupil"), forget_student("*")] == [2, 0, 0]
    ask(model, "b")
    assert len(server.requests) == 3
    ask(model, "a")
    assert len(server.requests) == 4


def test_the_cap_holds_with_many_requests_in_flight_and_is_nearly_used(server, open_llm):
    model = open_llm(price=Price(0, 1_000), max_tokens=50, cap=0.31, concurrency=16)
    replies = ask_many(model, 40)
    # Each costs $0.02, and $0.05 must be free before one is sent.
    assert replies.count(Sum(5)) == len(server.requests) == 14
    assert model.usage.cost == pytest.approx(0.28)
    assert model.usage.undecided == {Cause.CAPPED: 26}


@pytest.mark.parametrize("settings", [{"name": "openai:gpt-6.1-terra"}, {"name": "openai:not-listed", "url": None}])
def test_an_unknown_price_is_not_taken_for_nothing(open_llm, settings):
    assert open_llm(**settings).usage.cost is None
    with pytest.raises(InputError, match="--llm-price"):
        open_llm(**settings, cap=1)


def test_a_dry_run_needs_no_key_sends_nothing_and_counts_what_is_not_cached(server, open_llm, monkeypatch):
    ask(open_llm(HOSTED[0], url=None), "0")
    monkeypatch.delenv("OPENAI_API_KEY")
    model = open_llm(HOSTED[0], url=None, dry_run=True)
    for _ in range(2):
        ask_many(model, 4)
    assert (len(server.requests), model.usage.requests, model.usage.output_tokens) == (1, 3, 3 * 4_096)
    assert model.usage.cost > 0


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"name": "gpt-6.1-terra"}, "provider:model"),
        ({"name": "openai:"}, "provider:model"),
        ({"name": "vllm:m"}, "--llm-url"),
        ({"name": "openai:m"}, "Set OPENAI_API_KEY"),
        ({"name": "local:m", "url": "models.invalid:8000"}, "not a web address"),
        ({"name": "local:m", "url": "http://models.invalid:port"}, "not a web address"),
        ({"name": "local:m", "url": "http://me:secret@models.invalid"}, "WHYWRONG_LLM_KEY"),
        ({"name": "local:m", "samples": 0}, "more than 0"),
        ({"name": "local:m", "cap": float("nan")}, "dollars"),
    ],
)
def test_bad_settings_say_what_to_do(monkeypatch, settings, remedy):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(InputError, match=remedy) as error:
        endpoint_of(Settings(**settings))
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("name", ["ollama:qwen3:8b", "openai:qwen3:8b", "qwen3:8b"])
def test_a_models_name_may_hold_a_colon(name):
    assert endpoint_of(Settings(name, url="http://models.invalid/v1")).model == "qwen3:8b"
