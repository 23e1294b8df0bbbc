"""The summary in the terminal: each question with its errors, then what to reteach and what to check."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.text import Text

from whywrong.records import Kind
from whywrong.reports.lessons import Lesson
from whywrong.reports.marked import Marked, Outcome
from whywrong.reports.overview import Overview, QuestionResults
from whywrong.reports.points import figure, mean
from whywrong.reports.wording import APPLIES, clip, listed
from whywrong.tables.receipt import counted

_FEW_RESPONSES = 10
_MOST_QUESTIONS = 20
_MOST_CAUSES = 3
_MOST_SHARED = 5
_WIDEST = 110
_STYLES = {Outcome.WRONG: "red", Outcome.RIGHT: "green", Outcome.BLANK: "dim"}


@dataclass(frozen=True, slots=True)
class _Line:
    """Text that wraps under itself, to the right of its lead. Everything shown is one of these."""

    text: str = ""
    lead: str = ""
    style: str = ""
    aside: str = ""
    """Follows the text, dimmed."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        # Rich reads markup in a str, but never in a Text.
        text, aside = (" ".join(clip(part, 600).split()) for part in (self.text, self.aside))
        whole = Text.assemble((text, self.style), ("  " + aside if aside else "", "dim"))
        width = max(min(options.max_width, _WIDEST) - len(self.lead), 10)
        for number, line in enumerate(whole.wrap(console, width)):
            line.rstrip()
            yield Text.assemble((" " * len(self.lead) if number else self.lead, self.style), line)


def render_summary(overview: Overview) -> RenderableType:
    """Lay out the summary for a Rich console. The conclusions come last, where they stay on the screen."""
    detail = _workings(overview) if len(overview.marked) <= _FEW_RESPONSES else _questions(overview)
    return Group(*detail, *_shared(overview), *_lessons(overview), *_conclusions(overview))


def _title(question: QuestionResults) -> str:
    return f"{question.label}: {clip(question.text, 200)}" if question.text else question.label


def _workings(overview: Overview) -> Iterator[_Line]:
    for question in overview.questions:
        yield _Line(_title(question), style="bold")
        for group in question.alike:
            yield from _working(group)
        yield _Line()


def _working(group: Sequence[Marked]) -> Iterator[_Line]:
    item = group[0]
    marking, step = item.marking, item.wrong_step
    where = f" at line {marking.first_wrong_step}: {clip(step.text, 120)}" if step else ""
    names = listed([member.who for member in group], 100)
    yield _Line(item.outcome.capitalize() + where, "  ", _STYLES.get(item.outcome, "yellow"), names)
    notes = [] if item.outcome is Outcome.BLANK else [item.why]
    if marking.diagnosis and item.outcome is not Outcome.RIGHT:
        notes.append(marking.diagnosis.evidence)
    if item.possibly:
        notes.append(f"Possibly: {item.possibly.name}")
    notes += marking.notes
    if marking.hint:
        notes.append(f"Hint: {marking.hint}")
    if marking.grade:
        notes.append(f"Score: {item.points}")
    yield from (_Line(note, "    ") for note in notes if note)
    for part in marking.grade.items if marking.grade else ():
        yield _Line(f"{APPLIES[part.applies]} [{figure(part.points)}] {part.text}", "      ", aside=part.reason)


def _questions(overview: Overview) -> Iterator[_Line]:
    by_errors = sorted(overview.questions, key=lambda question: question.outcomes[Outcome.RIGHT] - len(question.marked))
    shown = set(by_errors[:_MOST_QUESTIONS])
    width = len(str(max(len(question.marked) for question in shown)))
    for question in filter(shown.__contains__, overview.questions):
        score = f", mean {question.mean}" if question.mean else ""
        unjudged = question.outcomes[Outcome.UNSURE] and not (question.right or question.outcomes[Outcome.WRONG])
        aside = f"not marked{score}" if unjudged else f"{question.right} of {len(question.marked)} right{score}"
        yield _Line(_title(question), style="bold", aside=aside)
        if unjudged and not (score or any(item.marking.key for item in question.marked)):
            yield _Line("It has no key. Give one in a key column, or with --key.", "  ", "yellow")
        elif question.key_in_doubt:
            yield _Line("Check the key: see below.", "  ", "yellow")
        else:
            yield from _causes(question, width)
    if left_out := len(overview.questions) - len(shown):
        yield _Line(f"Not listed: {counted(left_out, 'more question')}. --out or --format jsonl gives them all.")
    yield _Line()


def _causes(question: QuestionResults, width: int) -> Iterator[_Line]:
    """A line for each of the commonest misconceptions, and one for everything else."""
    named = Counter(found.name for item in question.marked if (found := item.misconception))
    commonest = dict(named.most_common(_MOST_CAUSES))
    for name, number in commonest.items():
        yield _Line(name, f"  {number:{width}} ")
    rest = Counter(
        _cause(item)
        for item in question.marked
        if item.outcome is not Outcome.RIGHT and not (item.misconception and item.misconception.name in commonest)
    )
    if rest:
        tallies = [f"{number} {cause}" for cause, number in rest.most_common()]
        yield _Line(", ".join(tallies), " " * (2 + width - len(str(max(rest.values())))), "dim")


def _cause(item: Marked) -> str:
    diagnosis = item.marking.diagnosis
    if item.outcome not in (Outcome.WRONG, Outcome.FLAWED):
        return item.outcome
    if diagnosis is None or item.is_unexplained or diagnosis.id == Kind.UNCLEAR:
        return "unexplained" if item.outcome is Outcome.WRONG else "right after a wrong step"
    return {Kind.MISCONCEPTION: "with another misconception", Kind.SLIP: "slipped"}.get(diagnosis.kind, "unfinished")


def _shared(overview: Overview) -> Iterator[_Line]:
    if not overview.shared:
        return
    yield _Line("Shared wrong answers that we can't explain", style="bold")
    for shared in overview.shared[:_MOST_SHARED]:
        label, names = overview.labels[shared.example.number], [item.who for item in shared.marked]
        given = f"{label}: {clip(shared.answer, 80)}, from {counted(shared.students, _noun(overview))}"
        yield _Line(given, "  ", aside=listed(list(dict.fromkeys(names)), 40))
    yield _Line()


def _noun(overview: Overview) -> str:
    return "student" if overview.students else "response"


def _lessons(overview: Overview) -> Iterator[_Line]:
    if not overview.lessons or len(overview.marked) == 1:
        return
    yield _Line("To reteach", style="bold")
    for lesson in overview.lessons:
        held = f"({counted(lesson.size, _noun(overview))}, on {listed(lesson.questions, 30)})"
        yield _Line(f"{lesson.diagnosis.name} {held}", f"  {lesson.letter}. ", "cyan")
        yield from _advice(lesson)
    yield _Line()


def _advice(lesson: Lesson) -> Iterator[_Line]:
    if lesson.reteach:
        yield _Line(lesson.reteach, "     ")
    if asked := lesson.follow_up:
        answers = f"(right: {asked.key}; this error: {asked.distractors[0].answer})"
        yield _Line(asked.question, "     Then ask: ", aside=answers)


def _conclusions(overview: Overview) -> Iterator[_Line]:
    yield _Line(overview.headline, style="bold")
    students = [student for group in overview.classes for student in group.students]
    if overview.graded and len(students) > 1:
        yield _Line(f"Mean score: {mean(student.points for student in students)}.")
    yield from (_Line(warning, style="yellow") for warning in overview.warnings)
    if review := overview.review:
        names = [f"{item.who} on {overview.labels[item.number]}" for item in review]
        yield _Line(f"To review: {listed(names, 200)}.", style="yellow")
