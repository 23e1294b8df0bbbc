"""The summary in the terminal: each error, then each question, then what to reteach."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from whywrong.reports.marked import Marked, Outcome
from whywrong.reports.overview import Overview
from whywrong.reports.wording import clip, count, listed

_MOST_WORKINGS = 40
_MOST_QUESTIONS = 30
_FEW_RESPONSES = 10
_STYLES = {Outcome.WRONG: "red", Outcome.RIGHT: "green", Outcome.BLANK: "dim"}


def render_summary(overview: Overview) -> RenderableType:
    """Lay out the summary for a Rich console. The conclusions come last, where they stay on the screen."""
    parts = [*_workings(overview), *_questions(overview), *_lessons(overview), _text(overview.headline, "bold")]
    if review := overview.review:
        names = [f"{item.who} on {overview.labels[item.number]}" for item in review]
        parts.append(_text(f"To review: {listed(names, 200)}.", "yellow"))
    return Group(*parts)


def _text(text: str, style: str = "", limit: int = 400) -> Text:
    """Everything shown passes through here: Rich reads markup in a str, but never in a Text."""
    return Text(" ".join(clip(text, limit).split()), style)


def _indented(text: Text, depth: int) -> Padding:
    return Padding(text, (0, 0, 0, depth), expand=False)


def _workings(overview: Overview) -> Iterator[RenderableType]:
    few = len(overview.marked) <= _FEW_RESPONSES
    room, left_out = _MOST_WORKINGS, 0
    share = max(room // max(len(overview.questions), 1), 1)
    for question in overview.questions:
        errors: dict[object, list[Marked]] = {}
        for group in question.alike:
            if few or group[0].outcome is not Outcome.RIGHT:
                step = group[0].wrong_step
                errors.setdefault((group[0].outcome, step and step.text, group[0].why), []).extend(group)
        groups = list(errors.values())
        shown = len(groups) if few else min(len(groups), share, room)
        room, left_out = room - shown, left_out + sum(map(len, groups[shown:]))
        if shown:
            yield _text(f"{question.label}: {question.text}" if question.text else question.label, "bold")
            for group in groups[:shown]:
                yield from _working(group, in_full=few)
            yield Text()
    if left_out:
        yield _text(f"Not listed: {count(left_out, 'more response')}. --out or --format jsonl gives them all.", "dim")
        yield Text()


def _working(group: Sequence[Marked], *, in_full: bool) -> Iterator[RenderableType]:
    item = group[0]
    marking, step = item.marking, item.wrong_step
    verdict = _text(item.outcome.capitalize(), _STYLES.get(item.outcome, "yellow"))
    where = _text(f"line {marking.first_wrong_step}: {step.text}", limit=120) if step else Text()
    yield _indented(Text("  ").join(part for part in (verdict, where) if part), 2)
    notes = [] if item.outcome is Outcome.BLANK else [item.why]
    if in_full and marking.diagnosis and item.outcome is not Outcome.RIGHT:
        notes.append(marking.diagnosis.evidence)
    if in_full and marking.hint:
        notes.append(f"Hint: {marking.hint}")
    yield from (_indented(_text(note), 4) for note in notes if note)
    yield _indented(_text(listed([member.who for member in group], 100), "dim"), 4)


def _questions(overview: Overview) -> Iterator[RenderableType]:
    if len(overview.marked) <= _FEW_RESPONSES or len(overview.questions) > _MOST_QUESTIONS:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Question", overflow="fold")
    for heading in ("Correct", "Incorrect", "Blank", "Undecided"):
        table.add_column(heading, justify="right", min_width=len(heading))
    for question in overview.questions:
        outcomes = question.outcomes
        undecided = outcomes[Outcome.UNSURE] + outcomes[Outcome.UNREADABLE]
        tallies = question.right, outcomes[Outcome.WRONG], outcomes[Outcome.BLANK], undecided
        table.add_row(_text(f"{question.label} {question.text}", limit=60), *(str(n or "") for n in tallies))
    yield table
    yield Text()


def _lessons(overview: Overview) -> Iterator[RenderableType]:
    if not overview.lessons or len(overview.marked) == 1:
        return
    yield _text("To reteach", "bold")
    for lesson in overview.lessons:
        held = f"{count(lesson.size, 'student' if overview.students else 'response')}, {listed(lesson.questions, 30)}"
        yield _indented(_text(f"{lesson.letter}. {lesson.diagnosis.name} ({held})", "cyan"), 2)
        if lesson.reteach:
            yield _indented(_text(lesson.reteach), 5)
    yield Text()
