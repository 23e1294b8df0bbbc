"""Parquet -> rows."""

import math
from collections.abc import Iterator
from decimal import Decimal
from itertools import count
from typing import IO, Any

from whywrong.extras import needing
from whywrong.records import InputError
from whywrong.tables.grid import Row
from whywrong.tables.number_formats import show_number

_MOST_CELLS = 50_000_000
_MOST_BYTES = 2_000_000_000
_AT_ONCE = 2_000


def read_parquet(file: str, data: IO[bytes], header: list[str], whole: bool) -> Iterator[Row]:
    """A row for each record, with its values as text, under `header`. A file to be held `whole` must not be vast."""
    with needing("parquet", f"{file}: reading Parquet"):
        import pyarrow
        import pyarrow.parquet
    try:
        # Without a buffer, a row group is read at once, and writers put a million rows in one.
        source = pyarrow.parquet.ParquetFile(data, buffer_size=2**18, pre_buffer=False)
        about = source.metadata
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        if whole and (about.num_rows * about.num_columns > _MOST_CELLS or size > _MOST_BYTES):
            limits = f"{_MOST_CELLS:,} cells and {_MOST_BYTES // 10**9} GB"
            raise InputError(f"{file}: it is past the limits of {limits}. Split it, or drop unused columns.")
        header[:], numbers = source.schema_arrow.names, count(1)
        for batch in source.iter_batches(_AT_ONCE, use_threads=False):
            columns = [map(_text, _values(column)) for column in batch.columns]
            yield from (Row(next(numbers), list(cells)) for cells in zip(*columns, strict=True))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{file}: this is not a Parquet file, or it is damaged. Write it again.") from error


def _values(column: Any) -> list[object]:
    kind = str(column.type)
    # Python would widen a 32-bit 0.1 to 0.10000000149, and has no time finer than a microsecond.
    if kind == "float" or kind.startswith(("timestamp", "time64")):
        column = column.cast("string")
    return [None if value == "nan" and kind == "float" else value for value in column.to_pylist()]


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            # pandas makes floats of a column of whole numbers that has a gap.
            return "" if math.isnan(value) else show_number(value, "")
        case Decimal():
            return f"{value:f}"
        case bytes():
            return value.decode(errors="replace")
        case list():
            return "\n".join(map(_text, value))
        case _:
            return str(value)
