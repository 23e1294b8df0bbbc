"""A recognised layout -> its responses, its students and its receipt."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from whywrong.records import Question, Response
from whywrong.tables.attempts import sort_attempts
from whywrong.tables.doubts import doubt_about
from whywrong.tables.grid import Row
from whywrong.tables.key import Key
from whywrong.tables.layout import Layout
from whywrong.tables.reading import Asked, Reading, roster_of
from whywrong.tables.receipt import Receipt
from whywrong.tables.students import display_names, students_in
from whywrong.tables.work import doubted

_SCORE = re.compile(r"\s*(\d{1,6}(?:[.,]\d{1,20})?)")
_LONGEST_KEY = 60
_MOST_NOTES = 8


def gathered(layout: Layout, key: Key) -> Reading:
    """Read every row, and count each student once."""
    table = layout.table
    students = students_in(table)
    attempts = sort_attempts(layout, [student for _, student in students])
    # An earlier attempt goes under the name that the student gave last.
    students = [students[attempts.replaced_by.get(at, at)] for at in range(len(students))]
    names = display_names(students)
    counting: list[tuple[Row, Response]] = []
    set_aside: list[Response] = []
    absent = attempts_set_aside = 0
    for at, (row, name) in enumerate(zip(table.rows, names, strict=True)):
        if not name and layout.row_is_student:
            # A platform's id numbers the submission, where a teacher's own names the student.
            number = table.text(row, "id")
            name = (f"Response {number}" if layout.has_attempts else number) if number else f"Row {row.number}"
        found = list(layout.read(row, name))
        given = [_with_concern(layout, response) for response in found if response]
        if at in attempts.replaced_by:
            set_aside += given
            attempts_set_aside += bool(given)
        else:
            counting += ((row, response) for response in given)
            absent += len(found) - len(given)

    responses = [response for _, response in counting]
    roster = roster_of(students, names)
    questions = _asked(layout, counting)
    named = [asked.question for asked in questions if asked.question.id or asked.question.text]
    present = {(response.class_id, response.student) for response in responses if response.student}
    answered = [(r.class_id, r.student, r.question) for r in responses if r.student and r.question != Question()]
    receipt = Receipt(
        table.grid.place,
        layout.name,
        responses=len(responses),
        students=len(present),
        questions=len({question.id or question.text for question in named}),
        in_doubt=sum(bool(response.doubt) for response in responses),
        absent=absent,
        repeats=len(answered) - len(set(answered)),
        ignored=layout.ignored,
        not_in_key=_once([q for q in named if key != Key() and not key.find(q) and q not in layout.keyed]),
        set_aside=attempts_set_aside,
        missing=[seat[1] or "" for seat in roster if seat not in present] if layout.has_attempts else [],
        to_confirm=_once([asked.question for asked in questions if asked.question in layout.concerns]),
        notes=[*layout.notes, *attempts.notes[:_MOST_NOTES]],
    )
    return Reading(responses, [receipt], roster, set_aside, questions)


def _with_concern(layout: Layout, response: Response) -> Response:
    """A blank is blank whatever the question was."""
    if not layout.concerns or not (response.working or response.answer):
        return response
    return doubted(response, layout.concerns.get(response.question, ""))


def _once(questions: Sequence[Question]) -> list[str]:
    return list(dict.fromkeys(question.id or question.text for question in questions))


def _asked(layout: Layout, counting: Sequence[tuple[Row, Response]]) -> list[Asked]:
    by_question: defaultdict[Question, list[tuple[Row, Response]]] = defaultdict(list)
    for pair in counting:
        by_question[pair[1].question].append(pair)
    return [
        Asked(
            question,
            len(pairs),
            layout.concerns.get(question) or doubt_about(question.key, "key"),
            _best_answer(pairs, layout.scores[question.id])
            if question.id in layout.scores and not question.key
            else "",
        )
        for question, pairs in by_question.items()
    ]


def _best_answer(pairs: Sequence[tuple[Row, Response]], position: int) -> str:
    """The commonest of the answers with the top score. It is only proposed, since the platform's key may be wrong."""
    scored = [
        (float(score[1].replace(",", ".")), (response.answer or response.working).strip())
        for row, response in pairs
        if (score := _SCORE.match(row.cells[position])) and not response.doubt
    ]
    top = max((score for score, _ in scored), default=0)
    best = Counter(answer for score, answer in scored if score == top and "\n" not in answer)
    return next((answer for answer, _ in best.most_common() if top and 0 < len(answer) <= _LONGEST_KEY), "")
