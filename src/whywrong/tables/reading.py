"""What a file holds, and what several hold together."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from whywrong.records import Question, Response
from whywrong.tables.evaluations import Evaluation
from whywrong.tables.receipt import Receipt
from whywrong.tables.students import Student, display_names

Seat = tuple[str | None, str | None]
"""A response's ``class_id`` and ``student``."""


@dataclass(frozen=True, slots=True)
class Asked:
    """A question, for the teacher to confirm."""

    question: Question
    """As the file and the key give it."""
    responses: int
    """How many responses to it count."""
    concern: str = ""
    """Why the teacher must look at it. Until they mend it, no response to it is marked wrong."""
    proposed_key: str = ""
    """Where there is no key, the answer to which the platform gave most marks."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What a file holds."""

    responses: list[Response]
    """Those that count, in the order of the file."""
    receipts: list[Receipt]
    """One for each sheet."""
    roster: Mapping[Seat, Student] = field(default_factory=dict)
    """The ids behind each name."""
    set_aside: Sequence[Response] = ()
    """The responses of earlier and unfinished attempts."""
    questions: Sequence[Asked] = ()
    """In order of first appearance."""
    evaluations: Sequence[Evaluation] = ()
    """Rubrics with a person's marks, which come without the work."""

    def student(self, response: Response) -> Student | None:
        """Whose a response is, where the file says."""
        return self.roster.get((response.class_id, response.student))


def merged(readings: Sequence[Reading]) -> Reading:
    """One reading of several files. Students in different files who share a name, but not an id, stay apart."""
    if len(readings) == 1:
        return readings[0]
    everyone = [(seat[0], student) for reading in readings for seat, student in reading.roster.items()]
    names = dict(zip(everyone, display_names(everyone), strict=True))
    renamings = [
        {
            seat: names[seat[0], student]
            for seat, student in reading.roster.items()
            if names[seat[0], student] != seat[1]
        }
        for reading in readings
    ]
    pairs = list(zip(readings, renamings, strict=True))
    return Reading(
        [response for reading, new in pairs for response in _renamed(reading.responses, new)],
        [receipt for reading in readings for receipt in reading.receipts],
        roster_of(everyone, [names[pair] for pair in everyone]),
        [response for reading, new in pairs for response in _renamed(reading.set_aside, new)],
        _together([asked for reading in readings for asked in reading.questions]),
        [evaluation for reading in readings for evaluation in reading.evaluations],
    )


def roster_of(students: Sequence[tuple[str | None, Student]], names: Sequence[str]) -> dict[Seat, Student]:
    """Each name with the fullest record of its student."""
    seats = dict.fromkeys(zip(students, names, strict=True))
    fullest_last = sorted(seats, key=lambda seat: len(seat[0][1].accounts))
    roster: dict[Seat, Student] = {(class_id, name): student for (class_id, student), name in seats if student.shown}
    return roster | {(class_id, name): student for (class_id, student), name in fullest_last if student.shown}


def in_class(reading: Reading, name: str) -> Reading:
    """With this class for everyone who has none."""
    responses, set_aside = (
        [response if response.class_id else replace(response, class_id=name) for response in some]
        for some in (reading.responses, reading.set_aside)
    )
    roster: dict[Seat, Student] = {(seat[0] or name, seat[1]): student for seat, student in reading.roster.items()}
    return replace(reading, responses=responses, set_aside=set_aside, roster=roster)


def _renamed(responses: Iterable[Response], names: Mapping[Seat, str]) -> Iterable[Response]:
    for response in responses:
        name = names.get((response.class_id, response.student))
        yield replace(response, student=name) if name else response


def _together(questions: Sequence[Asked]) -> list[Asked]:
    counts: Counter[Question] = Counter()
    first: dict[Question, Asked] = {}
    for asked in questions:
        counts[asked.question] += asked.responses
        first.setdefault(asked.question, asked)
    return [replace(asked, responses=counts[question]) for question, asked in first.items()]
