import socket

import pytest
from typer.testing import CliRunner

from whywrong.app import guard
from whywrong.cli import app
from whywrong.cli.serve import access_token
from whywrong.records import InputError

TOKEN = "an-invented-token-for-tests"


@pytest.mark.parametrize(
    ("host", "status"),
    [("127.0.0.1:8642", 200), ("[::1]:8642", 200), ("LOCALHOST", 200), ("localhost.example.org", 421), ("", 421)],
)
def test_only_requests_addressed_to_this_machine_are_served(client, host, status):
    assert client.get("/data", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://localhost", "sec-fetch-site": "same-origin"}, 200),
        ({"origin": "http://example.org"}, 403),
        ({"origin": "http://localhost:3000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 403),
    ],
)
def test_another_sites_page_cannot_send_a_form(client, headers, status):
    assert client.post("/learn/forget", headers=headers).status_code == status


def test_every_answer_has_the_policy(client):
    for address in ("/", "/static/app.js", "/api/openapi.json", "/missing", f"/students/{2**70}"):
        response = client.get(address)
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy and response.status_code in (200, 404)


def test_with_a_token_nothing_is_served_without_it(teacher_with):
    with teacher_with(token=TOKEN) as teacher:
        client = teacher.client
        for address in ("/", "/static/app.css", "/api/openapi.json", "/backup", "/missing", "/?token=wrong"):
            assert client.get(address).status_code == 401
        assert client.get("/data", headers={"authorization": f"Bearer {TOKEN}", "host": "school"}).status_code == 200
        signed_in = client.get(f"/?token={TOKEN}")
        assert signed_in.status_code == 200 and TOKEN not in str(signed_in.url)
        assert "HttpOnly" in signed_in.history[0].headers["set-cookie"]


def test_any_other_address_gets_a_token(monkeypatch):
    monkeypatch.delenv("WHYWRONG_TOKEN", raising=False)
    assert access_token("127.0.0.1") is None and len(access_token("0.0.0.0")) > 40
    monkeypatch.setenv("WHYWRONG_TOKEN", "short")
    with pytest.raises(InputError, match="16 or more"):
        access_token("127.0.0.1")


def test_a_request_past_the_limit_is_refused_whether_or_not_it_states_its_size(client, monkeypatch):
    monkeypatch.setattr(guard, "MOST_UPLOADED", 1_000)
    monkeypatch.setattr(guard, "MOST_SENT", 1_000)
    assert client.post("/imports", files={"files": ("a.csv", b"0" * 2_000)}).status_code == 413
    streamed = client.post("/api/mark", content=iter([b" " * 600] * 2), headers={"content-type": "application/json"})
    assert streamed.status_code == 413


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(app, ["serve", "--port", port, "--db", str(tmp_path / "a.db")])
    assert isinstance(result.exception, InputError) and port in str(result.exception)
