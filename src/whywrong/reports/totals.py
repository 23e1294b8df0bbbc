"""Markings -> a total for each student, to go back to a platform."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from whywrong.records import Marking, Verdict
from whywrong.reports.points import points_of, total
from whywrong.reports.wording import question_label
from whywrong.tables import Student, Total
from whywrong.tables.receipt import counted


def totals(marked: Iterable[tuple[Student, Marking]]) -> list[Total]:
    """A student has no score while any of their work is in review, or if they answered nothing."""
    by_student: defaultdict[Student, list[Marking]] = defaultdict(list)
    for student, marking in marked:
        by_student[student].append(marking)
    return [_total(student, markings) for student, markings in by_student.items()]


def _total(student: Student, markings: Sequence[Marking]) -> Total:
    points = total(map(points_of, markings))
    blanks = sum(marking.verdict is Verdict.BLANK for marking in markings)
    waiting = sum(marking.needs_review or points_of(marking).exact is None for marking in markings)
    answered = Counter(marking.question_id for marking in markings if marking.question_id)
    if waiting:
        return Total(student, None, points.out_of, note=f"{counted(waiting, 'response')} still in review")
    if blanks == len(markings) and not points.low:
        return Total(student, None, points.out_of, note="every answer is blank")
    if max(answered.values(), default=1) > 1:
        return Total(student, None, points.out_of, note="they have two responses to one question")
    feedback = "\n".join(filter(None, (_feedback(marking, number) for number, marking in enumerate(markings, 1))))
    note = f"{counted(blanks, 'blank answer')} counted as 0" if blanks else ""
    return Total(student, points.low, points.out_of, feedback, note)


def _feedback(marking: Marking, number: int) -> str:
    """The score and the hint. The reason is left out, since it gives the answer away."""
    said = "No answer." if marking.verdict is Verdict.BLANK else marking.hint
    return f"{question_label(marking.question_id or str(number))}: {points_of(marking)}. {said or ''}".strip()
