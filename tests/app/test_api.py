import json

import pytest
from typer.testing import CliRunner

from whywrong.app.routes.api import MOST_IN_A_BATCH
from whywrong.cli import app

ROW = {"id": "007", "student": "Student 01", "question": "Solve 3(x+4)=27", "working": "3x+4=27\nx=23/3"}


def test_one_response_and_a_batch_get_what_the_command_line_gives(client, tmp_path):
    rows = [ROW, {"id": 8, "question": "Work out 2 + 2", "answer": 4, "key": None, "other": []}, {"working": ""}]
    rows[2] |= {"id": "9", "question": "Work out 1 + 1"}
    rows += [{"id": "10", "question": "Expand x(x + 1)", "working": "<p>x<sup>2</sup> + x</p>"}]
    rows += [{"id": "11", "question": "Work out 1/4 + 1/2", "answer": "4-Mar"}]
    (table := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    printed = CliRunner().invoke(app, ["mark", str(table), "--format", "jsonl", "--top", "2"]).stdout
    expected = [json.loads(line) for line in printed.splitlines()]
    assert client.post("/api/mark/batch?top=2", json={"responses": rows}).json() == {"markings": expected}
    assert client.post("/api/mark?top=2", json=ROW).json() == expected[0]


def test_a_number_keeps_its_spelling(client):
    body = b'{"id": 1.10, "question": "Round 0.499 to 2 decimal places", "answer": 0.50, "key": NaN}'
    marking = client.post("/api/mark", content=body, headers={"content-type": "application/json"}).json()
    assert (marking["id"], marking["answer"], marking["verdict"]) == ("1.10", "0.50", "correct")


def test_two_answers_are_compared(client):
    assert client.post("/api/compare", json={"key": "5/2", "answer": "2 1/2"}).json()["verdict"] == "equal"
    different = client.post("/api/compare", json={"key": "2x", "answer": "x^2"}).json()
    assert different["verdict"] == "different" and "x" in different["counter_example"]


def test_a_wrong_method_or_kind_of_body_is_told_the_right_one(client):
    assert [client.get(f"/api/{path}").headers["allow"] for path in ("mark", "tutor/a")] == ["POST", "POST, DELETE"]
    assert "application/json" in client.post("/api/mark", data=ROW).json()["detail"]


def test_a_rubric_is_sent_as_text(client):
    rubric = "version: 1\nitems:\n  - {text: Shows it, points: 2, when: {misconception: expand-first-term-only}}"
    assert client.post("/api/mark", json=ROW | {"rubric": rubric}).json()["grade"]["score"] == 2


def test_the_schema_has_every_field_and_no_page(client):
    schema = client.get("/api/openapi.json").json()
    assert all(path.startswith("/api/") for path in schema["paths"])
    assert list(schema["components"]["schemas"]["Marking"]["properties"]) == list(
        client.post("/api/mark", json=ROW).json()
    )


@pytest.mark.parametrize(
    ("address", "body", "cause"),
    [
        ("/api/mark", {"question": "Work out 2 + 2", "workings": "4"}, '"working" or "answer"'),
        ("/api/mark", {"working": ["4"]}, "working"),
        ("/api/mark", ROW | {"rubric": "items: 3"}, "The rubric, line 1"),
        ("/api/mark?top=0", ROW, "top"),
        ("/api/mark?llm=true", ROW, "No language model"),
        ("/api/mark/batch", {"responses": [ROW, {"id": "2"}]}, "responses.1"),
        ("/api/mark/batch", {"responses": [{"answer": ""}] * (MOST_IN_A_BATCH + 1)}, "at most 5000"),
    ],
)
def test_a_bad_request_gets_its_cause_in_a_line(client, address, body, cause):
    response = client.post(address, json=body)
    assert response.status_code == 422 and cause in response.json()["detail"]


def test_what_is_not_json_is_refused_and_half_a_character_is_not(client):
    as_json = {"content-type": "application/json"}
    assert client.post("/api/mark", content=b"{", headers=as_json).status_code == 422
    assert client.post("/api/mark", content=b'{"working": "\\ud83d"}', headers=as_json).status_code == 200
