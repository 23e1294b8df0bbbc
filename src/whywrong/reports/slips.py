"""A slip of feedback for each student: their marks, the line to look at again, and a hint. Never the key."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from whywrong.reports.marked import Marked
from whywrong.reports.overview import Overview
from whywrong.reports.points import Points, total


@dataclass(frozen=True, slots=True)
class Slip:
    """What goes back to one student."""

    name: str
    """With their class, where the file gave one."""
    work: Sequence[tuple[str, Marked]]
    """Each response, after its question's label."""
    points: Points
    """Their total."""
    next_questions: Sequence[str]
    """The follow-up question for each of the class's lessons that they need."""


def slips_from(overview: Overview) -> list[Slip]:
    """In the order of the file."""
    by_student = defaultdict(list)
    for item in overview.marked:
        by_student[item.who, item.response.class_id].append(item)
    follow_ups = {lesson.diagnosis.id: lesson.follow_up.question for lesson in overview.lessons if lesson.follow_up}
    slips = []
    for (who, class_id), items in by_student.items():
        shown = {found.id for item in items if (found := item.misconception)}
        slips.append(
            Slip(
                f"{who}, {class_id}" if class_id else who,
                [(overview.labels[item.number], item) for item in items],
                total(item.points for item in items),
                [question for id, question in follow_ups.items() if id in shown],
            )
        )
    return slips
