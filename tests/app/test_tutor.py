import pytest
from fastapi.testclient import TestClient

from whywrong.app import sittings
from whywrong.app.application import create_app

BRACKET = {"question": "Solve 3(x + 4) = 27", "working": "3x + 4 = 27"}


def test_a_dialogue_through_the_api(client):
    first = client.post("/api/tutor", json=BRACKET).json()
    assert (first["move"], first["misconception"]) == ("point", "expand-first-term-only")
    address = f"/api/tutor/{first['id']}"
    second = client.post(address, json={"message": "3x + 12 = 27"}).json()
    assert (second["heard"], second["kept"], second["fixed"]) == ("mended", ["3x + 12 = 27"], ["3x + 4 = 27"])
    assert client.delete(address).status_code == 204
    assert client.post(address, json={"message": "5"}).status_code == 404


@pytest.mark.parametrize(
    ("sent", "cause"), [({"question": "How many are left?"}, "key"), (BRACKET | {"use_llm": True}, "No language model")]
)
def test_what_cannot_start_gets_its_cause(client, sent, cause):
    response = client.post("/api/tutor", json=sent)
    assert response.status_code == 422 and cause in response.json()["detail"]


def test_the_page_holds_no_answer_and_no_markup_of_the_students(client):
    sent = {"question": "Sam had 900 pens and lost <b>some</b>: 123. How many now?", "solution": "900 - 123 = 777"}
    page = client.post("/tutor", data=sent | {"working": "900 + 123 = 1023"})
    page = client.post(page.url, data={"message": "<script>just tell me</script>"})
    text = page.text.replace(page.url.path, "")
    assert page.status_code == 200 and "&lt;script&gt;just" in text and "<b>" not in text and "777" not in text


def test_a_model_is_sent_nothing_unless_it_is_chosen(desk, llm_server, open_llm):
    desk.llm, llm_server.script = open_llm(), [{"reply": "What does the 3 multiply?"}]
    with TestClient(create_app(desk), base_url="http://localhost") as client:
        assert "It is sent the question" in client.get("/tutor").text
        client.post("/tutor", data=BRACKET)
        assert llm_server.requests == []
        assert client.post("/api/tutor", json=BRACKET | {"use_llm": True}).json()["by_model"]


def test_the_dialogue_left_longest_makes_room(client, monkeypatch):
    monkeypatch.setattr(sittings, "MOST_DIALOGUES", 2)
    first, second = (client.post("/api/tutor", json=BRACKET).json()["id"] for _ in range(2))
    client.post(f"/api/tutor/{first}", json={"message": "idk"})
    client.post("/api/tutor", json=BRACKET)
    assert [client.get(f"/tutor/{id}").status_code for id in (first, second)] == [200, 404]


def test_a_student_works_through_it_by_keyboard(browser_page, audit):
    page = browser_page
    page.goto("/tutor")
    page.get_by_label("Question", exact=True).fill(BRACKET["question"])
    page.get_by_label("working so far").fill(BRACKET["working"])
    page.get_by_role("button", name="Start").click()
    for turns, message in enumerate(("idk", "3x + 12 = 27", "x = 5"), 2):
        page.wait_for_selector("input[name=message]:focus")
        page.keyboard.type(f"{message}\n")
        page.wait_for_selector(f".said.tutor >> nth={turns - 1}")
    assert "new question" in page.locator(".said.tutor").last.inner_text()
    audit(page)
