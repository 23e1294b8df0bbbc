"""Seeded properties: no request, however odd, gets a server error or an answer that the schema does not describe."""

import json
import random
import re

import pytest
from jsonschema import Draft202012Validator

from whywrong.app.routes import assignments, exports, home, imports, learn, review, scans, students, tutor

TEXTS = [
    *("", " ", "5", "0", "1", "-1", "0.5", "٣", "²", "1e999", "nan", "9" * 30, "2026-02-30", "0001-01-01", "on", "one"),
    *("\0", "a\0b", "\r", "\u2028", "\U0001f600", "<b>", "{{x}}", "%s", "'", "../..", "x" * 300, "\\frac{", "(" * 200),
    *("Solve 2x = 6", "2x = 6\nx = 3", "x = 3 [1]", "version: 1\nitems: [{text: a, points: 1}]", "a: &a [*a]"),
    *("correct", "incorrect", "slip", "yes", "blank", "answer", "responses"),
]
VALUES = [*TEXTS, "\ud83d", "x = \udc00", None, True, 7, 0.5, float("nan"), float("inf"), 10**40, [], ["a"], {}]
FIELDS = (
    "title class day name text example seen verdict line label score hint scope stay new-name new-reteach item-0 "
    "role-0 role-1 role-3 text-0 key-0 solution-0 rubric-0 omit-0 text-1 key-1 solution-1 rubric-1 column transcript "
    "header names top consent pages_each students like question working key solution use_llm style message"
).split()
FILES = [
    b"",
    b"\0" * 9,
    b"PK\x03\x04",
    b"%PDF-1.4",
    b"\xff\xd8\xff",
    b"PAR1",
    b'{"answer": "\\ud83d"}',
    b'answer\n"4',
    b"a,b\n1,2",
]
NAMES = [
    "a.csv",
    "key.csv",
    "a.xlsx",
    "a.zip",
    "a.jpg",
    ".",
    "..",
    "CON.pdf",
    "c:\\a\\b.pdf",
    "é" * 300,
    "a." + "é" * 99,
]
ROUNDS = 12


def test_the_api_answers_as_its_schema_says(client):
    chance, schema = random.Random(1), client.get("/api/openapi.json").json()
    seen = set()

    def made(shape):
        if "$ref" in shape:
            fields = schema["components"]["schemas"][shape["$ref"].rpartition("/")[2]]["properties"]
            return {name: made(field) for name, field in fields.items() if "examples" in field or chance.random() < 0.4}
        if shape.get("type") == "array":
            return [made(shape["items"]) for _ in range(chance.randrange(3))]
        return chance.choice(shape["examples"] if "examples" in shape and chance.random() < 0.6 else VALUES)

    for path, methods in schema["paths"].items():
        for method, operation in list(methods.items()) * ROUNDS * 2:
            started = "{id}" in path and client.post("/api/tutor", json={"question": "Solve 2x = 6"}).json()["id"]
            shape = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            body = chance.choice([*[json.dumps(made(shape)).encode()] * 12, b"\xff\xfe{", b"[" * 5_000, b"{"])
            host = chance.choice([*["localhost"] * 20, "elsewhere"])
            address = path.replace("{id}", chance.choice([*[started or ""] * 4, "%00"]))
            answer = client.request(
                method, address, content=body, headers={"content-type": "application/json", "host": host}
            )
            if content := operation["responses"][str(answer.status_code)].get("content"):
                described = content[answer.headers["content-type"]]["schema"] | {"components": schema["components"]}
                Draft202012Validator(described).validate(answer.json())
            seen.add(answer.status_code)
    assert seen >= {200, 201, 204, 400, 404, 421, 422}


def test_no_form_breaks_a_page_or_a_job(teacher):
    chance, client = random.Random(1), teacher.client
    teacher.imports()
    pages = home, imports, scans, assignments, review, exports, students, learn, tutor
    routes = [route for page in pages for route in page.router.routes]
    for route in sorted(routes, key=lambda route: route.path.endswith(("delete", "discard"))):
        for _ in range(ROUNDS // (2 if "POST" in route.methods else 6)):
            id = (
                teacher.send(teacher.table([("A", "1", "2 + 2", "4")])).url.path.rpartition("/")[2]
                if route.path.startswith("/imports/")
                else "1"
            )
            address = re.sub(
                r"{\w+}",
                lambda _, id=id: chance.choice([*[id] * 9, "99", "-1"]),
                route.path.replace("{platform}", "canvas"),
            )
            fields = {"title": "T", "class": "C", "name": "N", "seen": "999"} | {
                name: chance.choice(TEXTS) for name in chance.sample(FIELDS, 6)
            }
            files = [("files", (chance.choice(NAMES), chance.choice(FILES))) for _ in range(chance.randrange(3))]
            query = (
                {chance.choice(["start", "file", "done", "one", "before"]): chance.choice(TEXTS[:6])}
                if chance.random() < 0.3
                else {}
            )
            answer = client.request(min(route.methods), address, params=query, data=fields, files=files or None)
            assert answer.status_code < 500, (address, fields, files)
        teacher.wait()
        assert not teacher.sql("SELECT outcome FROM jobs WHERE outcome LIKE 'A fault%'")


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("multipart/form-data", b"--b\r\n"),
        ("multipart/form-data; boundary=b", b"not a part"),
        ("multipart/form-data; boundary=b", b"--b\r\nContent-Disposition: form-data\r\n\r\nx\r\n--b--"),
        (
            "multipart/form-data; boundary=b",
            b'--b\r\nContent-Disposition: form-data; name="f"; filename="a"\r\n\r\nanswer\n4\n5',
        ),
        ("multipart/form-data; boundary=" + "b" * 5_000, b""),
        ("application/x-www-form-urlencoded", b"%=%%&&=\xff"),
        ("application/json", b'{"text": "4"}'),
    ],
    ids=range(7),
)
def test_a_broken_upload_is_refused_and_not_kept(teacher, kind, body):
    answer = teacher.client.post("/imports", content=body, headers={"content-type": kind})
    assert answer.status_code in (400, 422) and "That did not work" in answer.text
    assert not teacher.sql("SELECT 1 FROM drafts")
