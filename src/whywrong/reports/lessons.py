"""What to reteach: the misconceptions that most students showed, each with a question to set next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from whywrong.marking.follow_ups import FollowUp
from whywrong.misconceptions import Catalogue
from whywrong.records import Diagnosis
from whywrong.reports.marked import Marked
from whywrong.reports.wording import clip

_LETTERS = "ABC"

FollowUps = Callable[..., FollowUp | None]
"""Takes the arguments of `follow_up`, for a caller that keeps its results."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """A misconception worth reteaching."""

    letter: str
    """Marks it in the heat map."""
    diagnosis: Diagnosis
    """As made of the example."""
    example: Marked
    """The clearest working that shows it, with any name taken out."""
    students: Mapping[str, Sequence[str]]
    """Who showed it, by class, each once."""
    questions: Sequence[str]
    """The labels of the questions on which they did."""
    reteach: str
    """The catalogue's note, where it has one."""
    follow_up: FollowUp | None
    """A fresh question that shows who still holds it, where the catalogue can run it."""

    @property
    def size(self) -> int:
        """How many students showed it."""
        return sum(map(len, self.students.values()))


def lessons_from(
    marked: Sequence[Marked], labels: Mapping[int, str], catalogue: Catalogue, follow_ups: FollowUps
) -> list[Lesson]:
    """Up to three, the most widely held first."""
    showing: defaultdict[str, list[tuple[Marked, Diagnosis]]] = defaultdict(list)
    for item in marked:
        if diagnosis := item.misconception:
            showing[diagnosis.id].append((item, diagnosis))
    ranked = sorted(showing.values(), key=lambda cases: -len({(item.response.class_id, item.who) for item, _ in cases}))
    asked = {item.response.question.text for item in marked}
    order = {label: place for place, label in enumerate(dict.fromkeys(labels.values()))}
    lessons = []
    for letter, cases in zip(_LETTERS, ranked, strict=False):
        example, diagnosis = max(cases, key=lambda case: _clarity(*case))
        students = defaultdict(list)
        for class_id, who in dict.fromkeys((item.response.class_id, item.who) for item, _ in cases):
            students[clip(class_id or "", 80)].append(who)
        questions = sorted({labels[item.number] for item, _ in cases}, key=order.__getitem__)
        reteach = catalogue[diagnosis.id].reteach if diagnosis.id in catalogue else ""
        next_question = follow_ups(diagnosis.id, example.response.question.text, avoid=asked, catalogue=catalogue)
        if next_question:
            asked.add(next_question.question)
        lessons.append(Lesson(letter, diagnosis, _unsigned(example), dict(students), questions, reteach, next_question))
    return lessons


def _unsigned(item: Marked) -> Marked:
    """It will be shown to the class, and students do sign their work."""
    from whywrong.models.llm.privacy import anonymiser

    hidden, response, marking = anonymiser(replace(item.response, id=None)), item.response, item.marking
    steps = tuple(replace(step, text=hidden(step.text)) for step in marking.steps)
    response = replace(response, working=hidden(response.working), answer=hidden(response.answer))
    return replace(item, response=response, marking=replace(marking, steps=steps))


def _clarity(item: Marked, diagnosis: Diagnosis) -> tuple[float, ...]:
    """An example should be sure, and should speak for itself in few words."""
    return min(diagnosis.confidence, 0.9), -len(diagnosis.evidence), -len(item.response.working)


def commonest(marked: Iterable[Marked]) -> str:
    """The misconception that most of these students show, with its count."""
    shown = [(found.name, item.response.class_id, item.who) for item in marked if (found := item.misconception)]
    students = Counter(name for name, _, _ in dict.fromkeys(shown))
    return next((f"{name} ({number})" for name, number in students.most_common(1)), "")
