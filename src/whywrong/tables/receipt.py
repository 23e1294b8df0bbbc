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
    """``long``, ``wide`` or a platform's name; empty for a sheet that was passed over."""
    responses: int = 0
    """How many were read, and count."""
    students: int = 0
    """How many different students are named."""
    questions: int = 0
    """How many different questions were set."""
    in_doubt: int = 0
    """Responses whose cells may not hold what was typed."""
    absent: int = 0
    """Responses left out because the student was absent or not asked."""
    repeats: int = 0
    """Responses by a name that has already answered that question. All are kept."""
    ignored: Sequence[str] = ()
    """The headers of the columns that were not read."""
    not_in_key: Sequence[str] = ()
    """The questions that the key lacks, where one was given."""
    set_aside: int = 0
    """Attempts that do not count, because they were unfinished or the student made a later one."""
    missing: Sequence[str] = ()
    """The students who are listed but handed in nothing that can be marked."""
    to_confirm: Sequence[str] = ()
    """The questions whose text the platform may have damaged."""
    notes: Sequence[str] = ()
    """Sentences on what to check, or to do before the next export."""

    def counts(self) -> list[str]:
        """Phrases for what was read."""
        others = ((self.students, "student"), (self.questions, "question"))
        return [counted(self.responses, "response"), *(counted(number, noun) for number, noun in others if number)]

    def remarks(self) -> list[str]:
        """Phrases for what was doubted or left out."""
        remarks = (
            self.set_aside and f"{counted(self.set_aside, 'attempt')} set aside",
            self.in_doubt and f"{counted(self.in_doubt, 'cell')} in doubt",
            self.absent and f"{self.absent:,} left out as absent or not asked",
            self.missing and f"no work from: {listed(self.missing)}",
            self.repeats and f"{self.repeats:,} under a name that had already answered, kept apart",
            self.to_confirm and f"questions to confirm: {listed(self.to_confirm)}",
            self.not_in_key and f"not in the key: {listed(self.not_in_key)}",
            self.ignored and f"columns ignored: {listed(self.ignored)}",
        )
        return [str(remark) for remark in remarks if remark]

    def __str__(self) -> str:
        if not self.layout:
            return f"{self.place}: no responses here, so it was passed over."
        found = "; ".join([", ".join([f"{self.layout} layout", *self.counts()]), *self.remarks()])
        notes = ("".join(filter(str.isprintable, note)) for note in self.notes)
        return " ".join([f"{self.place}: {found}.", *notes])


def counted(number: int, noun: str) -> str:
    """``1 cell``, ``2 cells``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """The first few, quoted, and a count of the rest."""
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(repr(name[:40]) for name in names[:_LISTED]) + more
