"""CSV, TSV and their relatives -> rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from whywrong.records import InputError
from whywrong.tables.grid import Row

_SEPARATORS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=([^"\r\n ])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_ROWS = 50


def read_delimited(file: str, blocks: Iterable[str]) -> tuple[str, Iterator[Row]]:
    """The separator that the text declares, or else the one that fits best, and the rows. A block is whole lines."""
    # The limit is global, and its default would fail a whole file for one long cell.
    csv.field_size_limit(2**31 - 1)
    blocks = iter(blocks)
    text = next(blocks, "")
    if declared := _SEP_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:_SAMPLE_CHARACTERS], candidate))
    lines = chain.from_iterable(io.StringIO(block, newline="") for block in chain([text], blocks))
    return separator, _rows(file, lines, separator)


def _rows(file: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    number = 0
    # Without strict, a quote that is never closed swallows the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                yield Row(number, cells)
    except csv.Error as error:
        raise InputError(
            f'{file}, row {number + 1}: a cell opens with a quote mark (") but does not end with one. '
            "Close or remove it, and double any quote mark inside the cell."
        ) from error


def _fit(sample: str, separator: str) -> tuple[float, float, int]:
    """The share of rows that a separator splits, the share of the commonest width, and that width."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    widths = [len(cells) for cells in islice(reader, _SAMPLE_ROWS) if cells]
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0, 0, 0
    width, count = split.most_common(1)[0]
    return split.total() / len(widths), count / len(widths), width
