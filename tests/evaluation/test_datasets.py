import pytest

from whywrong import InputError
from whywrong.evaluation.datasets import Data
from whywrong.evaluation.eedi import misconception_names
from whywrong.evaluation.word_problems import gsm8k


def saved(folder, name, content):
    (folder / name).parent.mkdir()
    (folder / name).write_bytes(content)
    return Data(folder)


@pytest.mark.parametrize(
    "content",
    [
        "MisconceptionId,MisconceptionName\n7,Doubles for x²\n".encode(),
        "Invented names;\r\n\r\nmisconception id;MISCONCEPTION NAME\r\n7.0;Doubles for x²\r\nEnd;\r\n".encode("cp1252"),
        "MisconceptionName\tMisconceptionId\nDoubles for x²\t7 \n".encode("utf-16"),
    ],
)
def test_a_table_that_went_through_a_spreadsheet(tmp_path, content):
    assert misconception_names(saved(tmp_path, "eedi/misconception_mapping.csv", content)) == {"7": "Doubles for x²"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b'{"question": "How many?"}', 'no "answer"'), (b"<html>", "not JSON"), (b"[1]", "can't be read")],
)
def test_another_file_is_refused_by_name(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"test.jsonl: .*{cause}"):
        gsm8k(saved(tmp_path, "gsm8k/test.jsonl", content))
