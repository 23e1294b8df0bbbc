"""A class's markings, gathered by question, by student and by misconception. Every report draws on this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from whywrong.marking.follow_ups import follow_up
from whywrong.misconceptions import Catalogue
from whywrong.records import Marking, Response, Verdict
from whywrong.reports.lessons import FollowUps, Lesson, commonest, lessons_from
from whywrong.reports.marked import Marked, Outcome
from whywrong.reports.points import Points, mean, total
from whywrong.reports.puzzles import SharedAnswer, key_warnings, shared_answers
from whywrong.reports.tally import verdicts_said
from whywrong.reports.wording import clip, question_label
from whywrong.tables.receipt import counted

_MOST_VERSIONS = 4
_MOST_COLUMNS = 60


@dataclass(frozen=True, slots=True, eq=False)
class QuestionResults:
    """The responses to one question."""

    label: str
    """Its id, or a number where it has none."""
    text: str
    """The problem; empty where it is unknown or differs from student to student."""
    marked: Sequence[Marked]
    """In input order."""
    outcomes: Counter[Outcome]
    """How many went each way."""
    key: str
    """The right answer; empty where it is unknown or differs from student to student."""
    alike: Sequence[Sequence[Marked]]
    """The same responses, with identical work together: errors first, and the commonest of those first."""

    @property
    def right(self) -> int:
        """How many reached the right answer."""
        return self.outcomes[Outcome.RIGHT] + self.outcomes[Outcome.FLAWED]

    @property
    def commonest(self) -> str:
        """The misconception that most of them show, with its count."""
        return commonest(self.marked)

    @property
    def key_in_doubt(self) -> bool:
        """Whether its key may be wrong."""
        return any(item.marking.key_doubt for item in self.marked)

    @property
    def mean(self) -> Points | None:
        """The mean score, where it has a rubric."""
        graded = [item.points for item in self.marked if item.marking.grade]
        return mean(graded) if graded else None


@dataclass(frozen=True, slots=True)
class StudentResults:
    """One row of the heat map and the marksheet."""

    name: str
    """With a note where the name has answered before, since that may be a second attempt or a second student."""
    marked: Mapping[QuestionResults, Marked]
    """By question. A question that was not asked has no entry."""

    @property
    def points(self) -> Points:
        """The student's total."""
        return total(item.points for item in self.marked.values())

    def tally(self, *verdicts: Verdict) -> int:
        """How many answers had one of these verdicts."""
        return sum(item.marking.verdict in verdicts for item in self.marked.values())


@dataclass(frozen=True, slots=True)
class ClassResults:
    """The students who share a class id."""

    name: str
    """Empty where none was given."""
    questions: Sequence[QuestionResults]
    """Those that the class was set."""
    students: Sequence[StudentResults]
    """In input order."""

    @property
    def commonest(self) -> str:
        """The misconception that most of them show, with its count."""
        return commonest(item for student in self.students for item in student.marked.values())


@dataclass(frozen=True, slots=True)
class Overview:
    """Everything that the reports show."""

    marked: Sequence[Marked]
    """In input order."""
    questions: Sequence[QuestionResults]
    """In order of first appearance."""
    labels: Mapping[int, str]
    """The label of each response's question, by the response's number."""
    classes: Sequence[ClassResults]
    """Empty where students and questions make no grid: no names, or too many questions."""
    lessons: Sequence[Lesson]
    """Up to three, the most widely held first."""
    students: int
    """How many are named."""
    warnings: Sequence[str]
    """A line for each key in doubt."""
    shared: Sequence[SharedAnswer]
    """Wrong answers that students share and nothing explains."""
    graded: bool
    """Whether any response has a rubric."""

    @property
    def review(self) -> list[Marked]:
        """The responses that a person should look at one by one. Those under a doubtful key have its warning."""
        return [item for item in self.marked if item.marking.needs_review and not item.marking.key_doubt]

    @property
    def letters(self) -> dict[str, str]:
        """The letter of each misconception that has a lesson, by its id."""
        return {lesson.diagnosis.id: lesson.letter for lesson in self.lessons}

    @property
    def headline(self) -> str:
        """The size of the class and how it did."""
        verdicts = Counter(item.marking.verdict for item in self.marked)
        by = f" from {counted(self.students, 'student')}" if self.students else ""
        return f"{counted(len(self.marked), 'response')}{by}: {verdicts_said(verdicts)}."


def gather(
    responses: Iterable[Response], markings: Iterable[Marking], catalogue: Catalogue, follow_ups: FollowUps = follow_up
) -> Overview:
    """Pair each response with its marking, and sort them for the reports."""
    marked = [Marked(number, *pair) for number, pair in enumerate(zip(responses, markings, strict=True), 1)]
    questions = _questions(marked)
    asked = {item.number: question for question in questions for item in question.marked}
    labels = {number: question.label for number, question in asked.items()}
    students = len({(item.response.class_id, item.response.student) for item in marked if item.response.student})
    classes = _classes(marked, questions, asked) if students else []
    if any(len(group.questions) > _MOST_COLUMNS for group in classes):
        classes = []
    return Overview(
        marked,
        questions,
        labels,
        classes,
        lessons_from(marked, labels, catalogue, follow_ups),
        students,
        key_warnings((item.response for item in marked), (item.marking for item in marked)),
        shared_answers(marked),
        graded=any(item.marking.grade for item in marked),
    )


def _questions(marked: Sequence[Marked]) -> list[QuestionResults]:
    # One id with a few texts is a few papers, kept apart. With many, it is one question drawn at random.
    versions = Counter(
        name for name, _ in {(item.response.question.id, item.response.question.text) for item in marked}
    )
    groups = defaultdict(list)
    for item in marked:
        name, text = item.response.question.id, item.response.question.text
        groups["" if name == text else name, "" if name and versions[name] > _MOST_VERSIONS else text].append(item)
    prefix = "#" if any(name for name, _ in groups) else "Q"
    return [
        _question(name or f"{prefix}{number}", text, items)
        for number, ((name, text), items) in enumerate(groups.items(), 1)
    ]


def _question(label: str, text: str, marked: Sequence[Marked]) -> QuestionResults:
    keys = {item.marking.key for item in marked if item.marking.key}
    key = keys.pop() if len(keys) == 1 else ""
    return QuestionResults(
        question_label(label), text, marked, Counter(item.outcome for item in marked), key, _alike(marked)
    )


def _alike(marked: Sequence[Marked]) -> list[list[Marked]]:
    groups = defaultdict(list)
    for item in marked:
        response, marking = item.response, item.marking
        diagnosis = marking.diagnosis and (marking.diagnosis.id, marking.diagnosis.evidence)
        judgement = item.outcome, marking.reason, diagnosis, marking.needs_review, marking.notes, marking.grade
        groups[response.question, response.working, response.answer, judgement].append(item)
    order = list(Outcome)
    reasons = Counter(item.why for item in marked)
    return sorted(
        groups.values(),
        key=lambda group: (order.index(group[0].outcome), -reasons[group[0].why], group[0].why, -len(group)),
    )


def _classes(
    marked: Sequence[Marked], questions: Sequence[QuestionResults], asked: Mapping[int, QuestionResults]
) -> list[ClassResults]:
    classes: defaultdict[str, defaultdict[tuple[str, int], dict[QuestionResults, Marked]]]
    classes = defaultdict(lambda: defaultdict(dict))
    attempts: Counter[tuple[str, str, QuestionResults]] = Counter()
    for item in marked:
        class_id, question = item.response.class_id or "", asked[item.number]
        attempts[class_id, item.who, question] += 1
        classes[class_id][item.who, attempts[class_id, item.who, question]][question] = item
    results = []
    for class_id, rows in classes.items():
        set_here = {question for row in rows.values() for question in row}
        students = [StudentResults(who if n == 1 else f"{who} (entry {n})", row) for (who, n), row in rows.items()]
        results.append(ClassResults(clip(class_id, 80), [q for q in questions if q in set_here], students))
    return results
