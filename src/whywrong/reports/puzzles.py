"""What only the teacher can settle: doubtful keys, and shared wrong answers with no known cause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from whywrong.marking.answers import wrong_answers
from whywrong.records import Marking, Question, Response
from whywrong.reports.marked import Marked
from whywrong.reports.wording import clip, question_label
from whywrong.tables.receipt import counted

_MOST_WARNINGS = 10
_MOST_SHARED = 12
_FEWEST_SHARING = 2
_LEAST_SHARE = 0.04
"""In a large year group, two students agree by chance."""


@dataclass(frozen=True, slots=True)
class SharedAnswer:
    """A wrong answer that several students gave, and that nothing explains."""

    answer: str
    """Its shortest spelling."""
    marked: Sequence[Marked]
    """The responses that give it, in input order."""
    students: int
    """How many different students they come from."""

    @property
    def example(self) -> Marked:
        """The response that shows most of how it was reached."""
        return max(self.marked, key=lambda item: len(item.marking.steps))


def shared_answers(marked: Sequence[Marked]) -> list[SharedAnswer]:
    """The most widely shared first."""
    responses, markings = [item.response for item in marked], [item.marking for item in marked]
    asked = Counter(response.question for response in responses)
    unexplained: defaultdict[Question, list[int]] = defaultdict(list)
    for row, item in enumerate(marked):
        if item.is_unexplained and not item.marking.key_doubt:
            unexplained[item.response.question].append(row)
    shared = [
        SharedAnswer(answer.text, [marked[row] for row in answer.rows], answer.students)
        for question, rows in unexplained.items()
        if len(rows) >= _FEWEST_SHARING
        for answer in wrong_answers(responses, markings, rows)
        if answer.students >= max(_FEWEST_SHARING, _LEAST_SHARE * asked[question])
    ]
    return sorted(shared, key=lambda answer: -answer.students)[:_MOST_SHARED]


def key_warnings(responses: Iterable[Response], markings: Iterable[Marking]) -> list[str]:
    """A line for each key in doubt, up to ten, and then a count of the rest."""
    classes: defaultdict[tuple[Question, str], list[str | None]] = defaultdict(list)
    for response, marking in zip(responses, markings, strict=True):
        if marking.key_doubt:
            classes[response.question, marking.key_doubt].append(response.class_id)
    warnings = []
    for (question, doubt), class_ids in list(classes.items())[:_MOST_WARNINGS]:
        name = question_label(question.id or "") or (
            f'"{clip(question.text, 60)}"' if question.text else "the question"
        )
        where = f" in {class_ids[0]}" if class_ids[0] and len(set(class_ids)) == 1 else ""
        sent = counted(len(class_ids), "response")
        warning = f"Check the key of {clip(name, 70)}{clip(where, 50)}. {clip(doubt, 400)} {sent} to review."
        warnings.append(" ".join(warning.split()))
    if (more := len(classes) - _MOST_WARNINGS) > 0:
        warnings.append(f"Check {counted(more, 'more key')}: see key_doubt in the markings.")
    return warnings
