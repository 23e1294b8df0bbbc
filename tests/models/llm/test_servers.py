"""The ways in which particular servers, networks and models differ from the protocol."""

import json
from dataclasses import dataclass

import pytest

from whywrong.models.llm import Cause, Image, Prompt, Written
from whywrong.models.llm.shapes import shape_of

PAGE = (Image(b"a picture", "image/png"),)


@dataclass(frozen=True)
class Said:
    text: str


@pytest.fixture
def server(llm_server):
    llm_server.reply = lambda request: {"text": "5"}
    return llm_server


def ask(model, text="2 + 3", **more):
    return model.ask(Prompt("Add.", text, **more), Said).result()[0]


def completion(tokens, ending="stop", details=None, **more):
    choice = {"index": 0, "message": {"role": "assistant", "content": '{"text": "5"}'}, "finish_reason": ending}
    usage = {"prompt_tokens": tokens, "completion_tokens": 20, "total_tokens": tokens + 20}
    whole = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], **more}
    return json.dumps(whole | {"usage": usage | {"prompt_tokens_details": details}}, separators=(",", ":")).encode()


def as_ollama(server, monkeypatch, capabilities):
    """Its reply uses as many tokens as the prompt's text says."""

    def reply(request):
        if request.path == "/api/show":
            return server.Fault(body=json.dumps({"capabilities": capabilities}).encode())
        content = request.body["messages"][-1]["content"]
        tokens = int(content if isinstance(content, str) else content[0]["text"])
        return server.Fault(body=completion(tokens, system_fingerprint="fp_ollama"))

    loaded = [{"name": "other:latest", "context_length": 10}, {"name": "m:latest", "context_length": 4_096}]
    running = server.Fault(body=json.dumps({"models": loaded}).encode())
    monkeypatch.setattr(server.RequestHandlerClass, "do_GET", lambda handler: handler.send(running), raising=False)
    server.reply = reply


def test_there_is_one_system_message(server, open_llm):
    ask(open_llm())
    assert [message["role"] for message in server.requests[0].body["messages"]] == ["system", "user"]


def test_a_reply_to_a_prompt_that_ollama_cut_is_not_taken(server, open_llm, monkeypatch):
    as_ollama(server, monkeypatch, ["completion"])
    model = open_llm()
    assert ask(model, "4000") == Said("5")
    assert (cut := ask(model, "4096")).cause is Cause.TOO_LONG and "OLLAMA_CONTEXT_LENGTH" in cut.detail


def test_a_reply_about_a_page_that_ollama_dropped_is_not_taken(server, open_llm, monkeypatch):
    as_ollama(server, monkeypatch, ["completion"])
    model = open_llm()
    assert [ask(model, text, images=PAGE).cause for text in ("1", "2")] == [Cause.REJECTED] * 2
    assert [request.path for request in server.requests] == ["/v1/chat/completions", "/api/show"]
    assert ask(model, "3") == Said("5")
    as_ollama(server, monkeypatch, ["completion", "vision"])
    assert ask(open_llm(), "1", images=PAGE) == Said("5")


def test_ollama_behind_a_gateway_that_hides_its_own_api_still_answers(server, open_llm):
    server.script = [server.Fault(body=completion(100, system_fingerprint="fp_ollama")), server.Fault(404)]
    assert ask(open_llm(), images=PAGE) == Said("5")


def test_a_context_with_no_room_for_the_longest_reply_sets_the_limit(server, open_llm):
    crowded = server.Fault(400, text="This model's maximum context length is 4096 tokens.")
    server.reply = lambda request: crowded if "max_tokens" in request.body else {"text": "5"}
    model = open_llm()
    assert ask(model) == Said("5")
    server.reply = lambda request: crowded
    assert ask(model, "a long one").cause is Cause.TOO_LONG
    assert ["max_tokens" in request.body for request in server.requests] == [True, False] * 2


@pytest.mark.parametrize(("limit", "remedy"), [(20, "--llm-max-tokens"), (4_096, "context")])
def test_a_reply_that_is_cut_off_names_the_limit_that_cut_it(server, open_llm, limit, remedy):
    server.script = [server.Fault(body=completion(100, "length"))]
    assert remedy in ask(open_llm(max_tokens=limit)).detail


def test_a_server_that_takes_no_images_is_not_asked_five_times(server, open_llm):
    server.reply = lambda request: server.Fault(500, text="image input is not supported - hint: ...")
    assert ask(open_llm(), images=PAGE).cause is Cause.REJECTED
    assert len(server.requests) == 1


def test_tokens_that_a_provider_caches_are_charged_at_their_own_prices(server, open_llm):
    costs = []
    for details in ({"cached_tokens": 2_000}, None, {"cache_write_tokens": 2_000}):
        server.script = [server.Fault(body=completion(2_000, details=details))]
        ask(model := open_llm("openai:gpt-6.1-terra", url=None), str(details))
        costs.append(model.usage.cost)
    assert 0 < costs[0] < costs[1] < costs[2]


def test_completion_mode_sends_the_hosted_key(server, open_llm):
    server.script = [server.Fault(body=b'{"choices": [{"text": "5"}]}')]
    model = open_llm("openai:m", url=None, completion=True)
    assert model.ask(Prompt("", "2 + 3 ="), Written).result() == [Written("5")]
    assert server.requests[0].headers["authorization"] == "Bearer invented-openai_api_key"


@pytest.mark.parametrize(("scheme", "remedy"), [("ftp", "http:// address"), ("http", "the proxy refused")])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(server, open_llm, monkeypatch, scheme, remedy):
    # The fake server is the proxy. It refuses to open a tunnel, so the address is never looked up.
    monkeypatch.setenv("https_proxy", f"{scheme}://me:secret@127.0.0.1:{server.server_port}")
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    reply = ask(open_llm(url="https://models.invalid/v1"))
    assert reply.cause is Cause.UNUSABLE and remedy in reply.detail and "secret" not in reply.detail


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        (r"\frac{1}{2} \times \sqrt{x} \neq \beta", r"\frac{1}{2} \times \sqrt{x} \neq \beta"),
        (r"\left( \tan \theta \right) \underline{2} \%", r"\left( \tan \theta \right) \underline{2} \%"),
        (r"\\frac{1}{2} \\\\ \\times", r"\frac{1}{2} \\ \times"),
        (r"one\nnext\tthen \"\u00d7\"", 'one\nnext\tthen "×"'),
    ],
)
def test_latex_whose_backslashes_were_not_doubled_is_read_as_latex(sent, meant):
    shape = shape_of(Said)
    assert shape.read(f'{{"text": "{sent}"}}') == Said(meant) == shape.read(shape.write(Said(meant)).decode())


def test_free_text_is_left_as_it_was_written():
    assert shape_of(Written).read(json.dumps({"text": "a\ntext\tand"})) == Written("a\ntext\tand")
