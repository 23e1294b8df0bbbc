"""What an import found, for the teacher to check against what they expected."""

from collections.abc import Sequence
from dataclasses import dataclass

_LISTED = 5


@dataclass(frozen=True, slots=True)
class Receipt:
    """The account of one table."""

    place: str
    """The file, and the sheet where there are several."""
    layout: str
    """``long`` or ``wide``; empty for a sheet that was passed over."""
    responses: int = 0
    """How many were read."""
    students: int = 0
    """How many different students are named."""
    questions: int = 0
    """How many different questions were set."""
    in_doubt: int = 0
    """Responses whose cells may not hold what was typed."""
    absent: int = 0
    """Responses left out because the cell says absent or not asked."""
    repeats: int = 0
    """Responses by a name that has already answered that question. All are kept."""
    ignored: Sequence[str] = ()
    """The headers of the columns that were not read."""
    not_in_key: Sequence[str] = ()
    """The questions that the key lacks, where one was given."""

    def __str__(self) -> str:
        if not self.layout:
            return f"{self.place}: no responses here, so it was passed over."
        counts = [f"{self.layout} layout", _count(self.responses, "response")]
        counts += [_count(n, noun) for n, noun in ((self.students, "student"), (self.questions, "question")) if n]
        notes = (
            self.in_doubt and f"{_count(self.in_doubt, 'cell')} in doubt",
            self.absent and f"{self.absent} left out as absent or not asked",
            self.repeats and f"{self.repeats} under a name that had already answered, kept apart",
            self.not_in_key and f"not in the key: {_listed(self.not_in_key)}",
            self.ignored and f"columns ignored: {_listed(self.ignored)}",
        )
        return f"{self.place}: {'; '.join([', '.join(counts), *(str(note) for note in notes if note)])}."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(repr(name[:40]) for name in names[:_LISTED]) + more
