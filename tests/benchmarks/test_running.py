"""Requests: how they are sent, what a failure does, and what is never asked twice."""

import json
import socket
import subprocess
import sys
import threading

import pytest

SOLVING = "mathtutorbench", "--only", "problem_solving", "--entrants", "model"


def test_requests_overlap_by_default(bench, server):
    together = threading.Barrier(8, timeout=30)
    server.says = lambda _: str(together.wait())
    assert bench("mathtutorbench", "--only", "mistake_location", "--entrants", "model", llm="m")["complete"]
    assert server.most_active == 8 and (
        server.requests[0].body["temperature"],
        server.requests[0].body["max_tokens"],
    ) == (0, 2_048)


def test_a_killed_run_resumes_without_repeating_a_request(bench, server, data):
    halfway = threading.Event()
    server.script = [server.Fault(text="Answer: 1,200")] * 2
    plain, server.reply = server.reply, lambda _: halfway.set() or server.Fault(hang=True)
    options = ["--data", data, "--llm", "m", "--llm-url", server.url, "--llm-concurrency", "1"]
    with subprocess.Popen([sys.executable, "-m", "whywrong", "bench", *SOLVING, *options]) as run:
        assert halfway.wait(120)
        run.kill()
    finished, server.reply = [request.body for request in server.requests[:2]], plain
    row = bench(*SOLVING, "--llm-price", "1,1", llm="m")["by"]["problem_solving", "m"]
    assert len(server.requests) == 5 and not any(request.body in finished for request in server.requests[3:])
    assert (row["complete"], row["requests"], row["cost_usd"]) == (True, 4, pytest.approx(4 * 120e-6))


def test_a_rerun_asks_nothing_even_where_replies_were_bad_and_a_sample_grows(bench, server):
    options = "mathtutorbench", "--only", "problem_solving"
    first = bench(*options, "--limit", 2, llm="m")
    assert len(server.requests) == 4 and first["by"]["problem_solving", "whywrong + m"]["unparsed"] == 2
    assert bench(*options, "--limit", 2, llm="m") == first and len(server.requests) == 4
    assert bench(*options, "--limit", 3, llm="m")["complete"] and len(server.requests) == 6


def test_failed_items_are_counted_and_never_shown_as_complete(bench, server, tmp_path):
    plain = server.reply
    server.reply = lambda request: (
        server.Fault(400, text="Too long") if "3 jars" in str(request.body) else plain(request)
    )
    found = bench("mathtutorbench", "--only", "problem_solving", "--out", tmp_path, llm="m")
    for name in ("m", "whywrong + m"):
        assert [found["by"]["problem_solving", name][field] for field in ("failed", "complete", "rank")] == [
            1,
            False,
            None,
        ]
    assert not found["complete"] and "incomplete: 2 failed" in found["error"] and "Too long" in found["error"]
    assert "Incomplete." in (tmp_path / "leaderboard.html").read_text("utf-8")
    assert "INCOMPLETE" in bench(*SOLVING, "--format", "table", llm="m")["printed"]
    server.reply = plain
    assert bench("mathtutorbench", "--only", "problem_solving", "--out", tmp_path, llm="m")["complete"]
    assert "Incomplete." not in (tmp_path / "leaderboard.html").read_text("utf-8")


@pytest.mark.parametrize("mode", [[], ["--completion"]])
def test_a_bad_key_address_or_setting_stops_the_run_with_its_cause(bench, server, mode):
    for status, cause in ((401, "WHYWRONG_LLM_KEY"), (400, "no such setting")):
        server.reply = lambda _, status=status: server.Fault(status, text="no such setting")
        found = bench("mathtutorbench", *mode, llm="m")
        assert cause in found["error"] and not found["tasks"]
    assert len(server.requests) <= 8
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        assert "can't be reached" in bench("mathtutorbench", *mode, llm="m")["error"]


def test_temperature_and_reasoning_are_sent_and_make_another_entrant(bench, server):
    bench(*SOLVING, llm="m")
    found = bench(*SOLVING, "--temperature", 1, "--reasoning", "high", llm="m")
    assert ("problem_solving", "m (temperature 1, reasoning high)") in found["by"] and len(server.requests) == 8
    assert (server.requests[-1].body["temperature"], server.requests[-1].body["reasoning_effort"]) == (1, "high")
    assert "not known to reason" in bench(*SOLVING, "--reasoning", "high", llm="gemini:gemini-1.5-flash")["error"]


def test_completion_mode(bench, server):
    reply = {"choices": [{"text": " 2 * 600 = 1,200\nAnswer: 1,200\nThen 5", "finish_reason": "length"}]}
    server.reply = lambda _: server.Fault(body=json.dumps(reply).encode())
    row = bench(*SOLVING, "--completion", llm="m")["by"]["problem_solving", "m (completion)"]
    assert (row["scores"]["accuracy"]["value"], row["cut_off"], row["cost_usd"]) == (0.25, 4, None)
    request = server.requests[0]
    assert (
        request.path == "/v1/completions"
        and request.body["prompt"].endswith("Solution:")
        and "\nProblem:" in request.body["stop"]
    )
    assert "no completion mode" in bench(*SOLVING, "--completion", llm="anthropic:m")["error"]


def test_a_dry_run_and_a_cap(bench, server, tmp_path):
    assert "4 requests to send" in bench(*SOLVING, "--dry-run", "--out", tmp_path / "out", llm="m")["printed"]
    assert not server.requests and not list((tmp_path / "out").iterdir())
    assert "spending cap" in bench(*SOLVING, "--llm-price", "1,1", "--max-cost", 0, llm="m")["error"]
