"""What every reader of a layout gives: the students' rows, and how to read one."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from whywrong.records import Question, Response
from whywrong.tables.grid import Row
from whywrong.tables.table import Table


@dataclass(frozen=True, slots=True)
class Layout:
    """A table whose layout was recognised."""

    name: str
    """For the receipt."""
    table: Table
    """With only the rows that belong to students."""
    read: Callable[[Row, str], Iterable[Response | None]]
    """From a row and its student's name to its responses, with None for a question not asked."""
    used: Collection[int]
    """The positions that were understood, besides the table's named columns."""
    row_is_student: bool = True
    """False where a row is one response."""
    has_attempts: bool = False
    """Whether two rows with one id are attempts, of which the last finished one counts."""
    unfinished: Collection[int] = ()
    """The numbers of the rows that were never handed in."""
    concerns: Mapping[Question, str] = field(default_factory=dict)
    """Why the teacher must confirm a question."""
    keyed: Collection[Question] = ()
    """The questions that were found in the key by their order alone."""
    scores: Mapping[str | None, int] = field(default_factory=dict)
    """By question id, the position of the marks that the platform gave."""
    notes: Sequence[str] = ()
    """Sentences for the receipt."""

    @property
    def ignored(self) -> list[str]:
        """The headers of the columns that are not read."""
        used = {*self.used, *(position for positions in self.table.columns.values() for position in positions)}
        return [header for position, header in enumerate(self.table.headers) if header and position not in used]
