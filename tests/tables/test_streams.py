"""A file that is streamed gives what it gives when read whole, wherever its pieces end."""

import csv
import io
import json
import tracemalloc
from pathlib import Path
from random import Random

import pyarrow
import pyarrow.parquet
import pytest

from whywrong import InputError
from whywrong.tables import files, merged, open_stream, read_key, read_responses


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_BYTES", 400)
    monkeypatch.setattr(files, "_PIECE_ROWS", 7)


def records(seed, count=60):
    chance = Random(seed)
    return [
        {
            "id": f"{number:03}",
            "student": chance.choice(["Sample Pupil", "Student 07", "Mean", "Élève 1", ""]),
            "student id": chance.choice(["", "1", "2", "3"]),
            "class": chance.choice(["8A", "8B"]),
            "question id": chance.choice(["Q1", "Q2", "Q9"]),
            "working": chance.choice(["x² = 4\nx = 2", "absent", "4-Mar", 'a "b", c', "6 ÷ 2", "0.50", ""]),
            "note": "seen" if number != 3 else "",
        }
        for number in range(count)
    ]


def delimited(rows, separator=",", above="", below=""):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([rows[0], *(row.values() for row in rows)])
    return above + text.getvalue() + below


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def parquet(rows):
    data = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), data, row_group_size=25)
    return data.getvalue()


SAVED = {
    "plain.csv": lambda rows: delimited(rows).encode(),
    "titled.csv": lambda rows: delimited(rows, ";", "Year 8;;;;;;\r\n\r\n", ";Total;;;;;\r\n").encode("utf-8-sig"),
    "windows.csv": lambda rows: delimited(rows).encode("cp1252"),
    "pasted.tsv": lambda rows: (delimited(rows[:30], "\t") + "\n\n" + delimited(rows[30:], "\t")).encode(),
    "overflowing.csv": lambda rows: delimited(rows, below="9,A,,8A,Q1,1;2,x,\r\n9,A,,8A,Q1,2,5,x\r\n").encode(),
    "plain.jsonl": lambda rows: lines(rows).encode(),
    "late keys.jsonl": lambda rows: lines([{"answer": "5"}] * 30 + rows + [{"student answer": "4"}]).encode(),
    "array.json": lambda rows: json.dumps([row | {"working": ["1", "2"]} for row in rows], indent=1).encode(),
    "raw newlines.jsonl": lambda rows: lines(rows).replace("\\n", "\n" * 300).encode(),
    "plain.parquet": parquet,
}


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("seed", range(3))
def test_a_stream_equals_the_whole_reading(name, seed, tmp_path, small_pieces):
    (path := tmp_path / name).write_bytes(SAVED[name](records(seed)))
    (tmp_path / "key.csv").write_text("question_id,key\nQ1,2\nQ2,3\n", "utf-8")
    key = read_key(tmp_path / "key.csv")
    whole, stream = read_responses(path, key), open_stream([path], key)
    assert len(whole.responses) > 30
    assert list(stream) == whole.responses
    for field in ("responses", "in_doubt", "absent", "ignored", "not_in_key"):
        assert getattr(stream.receipts[0], field) == getattr(whole.receipts[0], field)


def test_namesakes_are_told_apart_across_files(tmp_path, small_pieces):
    paths = [tmp_path / "a.jsonl", tmp_path / "b.csv"]
    paths[0].write_text(lines([{"student": "Sample Pupil", "student id": "1", "answer": "5"}]), "utf-8")
    paths[1].write_text("student,student id,answer\nSample Pupil,2,6\n", "utf-8")
    responses = list(open_stream(paths))
    assert [response.student for response in responses] == ["Sample Pupil (1)", "Sample Pupil (2)"]
    assert responses == merged([read_responses(path) for path in paths]).responses


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.jsonl", '{"answer": "5"}\n' * 90 + '{"answer": \n', "line 91"),
        ("a.csv", "answer\n" + "5\n" * 400 + '"5', "row 402"),
    ],
)
def test_a_fault_at_the_end_is_found_before_any_row_is_given(name, text, place, tmp_path, small_pieces):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=place):
        open_stream([tmp_path / name])


@pytest.mark.parametrize(
    "data",
    [b"Name,Solve 2x = 4,Work out 3 + 4\nA,2,7\n", b"student,scan\nA,a.png\n", b"", "answer\n5\n".encode("utf-16")],
)
def test_other_files_are_left_to_be_read_whole(data, tmp_path):
    (tmp_path / "a.csv").write_bytes(data)
    assert open_stream([tmp_path / "a.csv"]) is None


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_BYTES", 2**14)
    monkeypatch.setattr(files, "_PIECE_ROWS", 50)

    def peak(count):
        (tmp_path / "a.jsonl").write_text(lines({"working": f"{n:>400}"} for n in range(count)), "utf-8")
        tracemalloc.start()
        assert sum(1 for _ in open_stream([tmp_path / "a.jsonl"])) == count
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(300) * 1.5 > peak(3_000)


def test_a_table_past_the_last_column_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("answer" + "," * 16_384 + "working\n5\n", "utf-8")
    assert open_stream([tmp_path / "a.csv"]) is None
    with pytest.raises(InputError, match="over 16,384 columns"):
        read_responses(tmp_path / "a.csv")


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("exports").glob("*.csv")), ids=lambda path: path.name)
def test_the_top_of_a_platforms_export_is_neither_streamed_nor_refused(path, monkeypatch):
    monkeypatch.setattr(files, "_PIECE_ROWS", 3)
    assert open_stream([path]) is None
