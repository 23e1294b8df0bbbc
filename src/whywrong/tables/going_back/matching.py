"""Students' totals, matched by id to the rows of a platform's file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from whywrong.tables.students import Register, Student, display_names
from whywrong.tables.writing import figure, points_in


@dataclass(frozen=True, slots=True)
class Total:
    """What one student's work came to."""

    student: Student
    """Whose it is."""
    score: float | None
    """None where it must not be sent yet."""
    out_of: float
    """Full marks for the questions that they were asked."""
    feedback: str = ""
    """Plain text for the student."""
    note: str = ""
    """For the teacher: why there is no score, or what the score assumes."""

    def scaled(self, out_of: float) -> float:
        """The score where the platform has other full marks."""
        assert self.score is not None
        return self.score * out_of / self.out_of


@dataclass(frozen=True, slots=True)
class Export:
    """A file to upload, and the account of it."""

    name: str
    """What to call it."""
    data: bytes
    """Its content."""
    about: str
    """Where the scores go, in a few words."""
    sent: int
    """How many students get a score."""
    left_out: list[tuple[str, str]]
    """Each student who gets none, and why. The upload leaves their grade as it is."""
    notes: list[tuple[str, str]] = field(default_factory=list)
    """Each student whose score comes with something to know, and what."""
    assignments: Sequence[str] = ()
    """Those in the teacher's gradebook, any of which the scores could go to."""


@dataclass(frozen=True, slots=True)
class Matching:
    """Which rows get a score."""

    totals: dict[int, Total]
    """By the row's place, in order. Each has a score."""
    names: list[str]
    """What to call the student of each row."""
    left_out: list[tuple[str, str]]
    """Everyone else, whether they have a row or a total, and why."""
    out_of: float
    """The full marks that most of the class had."""

    @property
    def notes(self) -> list[tuple[str, str]]:
        """What the totals that are sent assume."""
        usual = self.out_of
        return [
            (self.names[place], note)
            for place, total in self.totals.items()
            for note in (total.note, f"scaled from a total out of {figure(total.out_of)}" * (total.out_of != usual))
            if note
        ]


def match(totals: Sequence[Total], rows: Sequence[Student], what: str) -> Matching:
    """Pair each total with the one row that has its id. ``what`` is how a message names the platform's file."""
    register = Register(rows)
    found = [register.find(total.student) for total in totals]
    claims = Counter(place for places in found for place in places)
    matched, left_out = {}, []
    for total, places, name in zip(totals, found, _names([total.student for total in totals]), strict=True):
        if not total.student.accounts:
            left_out.append((name, "their work has no id or email, and a name is never enough"))
        elif not places:
            left_out.append((name, f"no row of the {what} has their id or email"))
        elif len(places) > 1 or claims[places[0]] > 1:
            left_out.append((name, "another student has the same id or email"))
        elif total.score is None or total.out_of <= 0:
            left_out.append((name, total.note or "there is no score yet"))
        else:
            matched[places[0]] = total
    names = _names(rows)
    left_out += ((name, "no work was matched to them") for place, name in enumerate(names) if place not in claims)
    return Matching(dict(sorted(matched.items())), names, left_out, usual_out_of(totals))


def usual_out_of(totals: Sequence[Total]) -> float:
    """Those still in review count too, or the few who answered only an easy question would set it."""
    counts = Counter(total.out_of for total in totals)
    return max(counts, key=lambda out_of: (counts[out_of], out_of), default=0)


def replacement(old: str, new: str) -> str:
    """What to tell the teacher where a score takes the place of another."""
    return f"{new} replaces {old}" if old.strip(" -") and points_in(old) != points_in(new) else ""


def _names(students: Sequence[Student]) -> list[str]:
    return display_names([(None, student) for student in students])
