"""Any table file, as people save it -> rows of text -> responses."""

from whywrong.tables.key import Key, read_key
from whywrong.tables.labelled import read_labelled
from whywrong.tables.receipt import Receipt
from whywrong.tables.responses import Reading, read_responses
from whywrong.tables.rows import NamedRow, read_rows

__all__ = ["Key", "NamedRow", "Reading", "Receipt", "read_key", "read_labelled", "read_responses", "read_rows"]
