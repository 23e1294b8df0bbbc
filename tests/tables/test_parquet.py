import sys
from decimal import Decimal

import pyarrow
import pyarrow.parquet
import pytest

from whywrong.records import InputError
from whywrong.tables import read_responses


@pytest.fixture
def parquet(tmp_path):
    def save(**columns):
        pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "class.parquet")
        return tmp_path / "class.parquet"

    return save


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["007", None], ["007", ""]),
        ([7.0, float("nan"), 0.1 + 0.2, 1e-7], ["7", "", "0.3", "0.0000001"]),
        (pyarrow.array([0.1, float("nan")], pyarrow.float32()), ["0.1", ""]),
        ([Decimal("0.50")], ["0.50"]),
        ([2**60], [str(2**60)]),
        ([["2x = 6", "x = 3"]], ["2x = 6\nx = 3"]),
        (pyarrow.array(["x²", "absent"]).dictionary_encode(), ["x²", "absent"]),
    ],
)
def test_every_record_gives_a_response_in_text(parquet, values, expected):
    path = parquet(working=values, at=pyarrow.array([1] * len(values), pyarrow.timestamp("ns")))
    assert [response.working for response in read_responses(path).responses] == expected


def test_a_damaged_file_is_named(parquet, saved):
    with pytest.raises(InputError, match="damaged"):
        read_responses(saved(parquet(answer=["4"]).read_bytes()[:-20], "cut.parquet"))


def test_the_missing_extra_is_named(parquet, monkeypatch):
    path = parquet(answer=["4"])
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"needs the parquet extra"):
        read_responses(path)
