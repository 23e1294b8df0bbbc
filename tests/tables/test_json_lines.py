import pytest

from whywrong.records import InputError, Question, Response
from whywrong.tables import read_responses

FIRST = '{"id": 7, "question": "Halve 1", "answer": 0.50, "working": null}'
SECOND = '{"Working": ["2x = 4", "x = 2"], "id": "007", "gold": {"line": 1}, "key": NaN}'


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (f"{FIRST}\n{SECOND}\n", "class.jsonl"),
        (f"\ufeff{FIRST}\r\n\r\n{SECOND}", "class.jsonl"),
        (f"[\n{FIRST},\n{SECOND}\n]\n", "class.json"),
        (f"{FIRST}\n{SECOND}\n".replace(", ", ",\n  "), "class.txt"),
    ],
)
def test_objects_become_responses_with_their_numbers_as_written(saved, content, name):
    assert read_responses(saved(content, name)).responses == [
        Response(Question(text="Halve 1"), answer="0.50", id="7"),
        Response(working="2x = 4\nx = 2", id="007"),
    ]


def test_every_object_gives_one_response_with_its_working_untouched(saved):
    content = '{"working": ""}\n{}\n{"working": "working"}\n{"working": "absent"}\n{"working": " 1\\r\\n\\ud800"}\n'
    responses = read_responses(saved(content, "class.jsonl")).responses
    assert [response.working for response in responses] == ["", "", "working", "absent", " 1\r\n?"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"answer": "1', "line 2: this is not valid JSON"),
        ("[1, 2]", "line 2: this is not a JSON object"),
        pytest.param('{"answer": ' + "[" * 100_000, "line 2: the JSON is nested too deeply", id="deep"),
    ],
)
def test_a_broken_line_is_named(saved, line, message):
    with pytest.raises(InputError, match=message):
        read_responses(saved(f"{FIRST}\n{line}\n", "class.jsonl"))
