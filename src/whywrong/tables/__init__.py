"""Any table file or platform export, as people save it -> rows of text -> responses; and marks on their way back."""

from whywrong.tables.archives import MOST_BYTES
from whywrong.tables.evaluations import Evaluated, Evaluation
from whywrong.tables.going_back import Export, Total, canvas_gradebook, moodle_worksheet
from whywrong.tables.key import Key, read_key
from whywrong.tables.labelled import read_labelled
from whywrong.tables.mapping import ROLES, ColumnMap, Preview, UnknownLayout, preview
from whywrong.tables.pasted import read_pasted
from whywrong.tables.reading import Asked, Reading, merged
from whywrong.tables.receipt import Receipt
from whywrong.tables.responses import read_responses, read_upload
from whywrong.tables.rows import NamedRow, read_rows
from whywrong.tables.streams import Stream, open_stream
from whywrong.tables.students import Student, display_names
from whywrong.tables.work import with_question

__all__ = [
    "MOST_BYTES",
    "ROLES",
    "Asked",
    "ColumnMap",
    "Evaluated",
    "Evaluation",
    "Export",
    "Key",
    "NamedRow",
    "Preview",
    "Reading",
    "Receipt",
    "Stream",
    "Student",
    "Total",
    "UnknownLayout",
    "canvas_gradebook",
    "display_names",
    "merged",
    "moodle_worksheet",
    "open_stream",
    "preview",
    "read_key",
    "read_labelled",
    "read_pasted",
    "read_responses",
    "read_rows",
    "read_upload",
    "with_question",
]
