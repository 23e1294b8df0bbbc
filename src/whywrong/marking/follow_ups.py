"""A fresh question that tells one misconception from the right method and from its rivals."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from whywrong.marking.pipeline import mark
from whywrong.maths.forms import Shape
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.tree import Node, div, number
from whywrong.maths.values import rational
from whywrong.maths.writing import to_text
from whywrong.misconceptions import Catalogue, load_catalogue
from whywrong.misconceptions.explaining import search_from
from whywrong.misconceptions.search import Outcome, Search
from whywrong.questions import Task, written
from whywrong.questions.quantities import defined
from whywrong.questions.variants import variants
from whywrong.records import Verdict

_TRIES = 300
"""Sets of numbers drawn for one question."""
_MOST_SEARCHED = 24
"""Tidy questions among those that are searched for the misconception."""
_MOST_COMPARED = 8
"""Questions that show it, among which the best is taken."""
_MOST_OUTCOMES = 3
"""Answers tried for one misconception, which may strike in several places."""
_DISTRACTORS = 3
_LONGEST_OPTION = 60


@dataclass(frozen=True, slots=True)
class Distractor:
    """A wrong answer, and the misconception that marking it gives."""

    answer: str
    """As a student would write it."""
    id: str
    """The misconception's id in the catalogue."""
    name: str
    """The misconception in plain words."""


@dataclass(frozen=True, slots=True)
class FollowUp:
    """A question to set next, open or as multiple choice."""

    question: str
    """The problem."""
    key: str
    """The right answer."""
    distractors: tuple[Distractor, ...]
    """One to three, all different. The first is that of the misconception being followed up."""


@dataclass(frozen=True, slots=True)
class _Draft:
    follow_up: FollowUp
    merit: tuple[bool, int, int]
    """Whether no rival gives the misconception's answer at all, how well it blends in, and how many options."""


def follow_up(
    misconception: str,
    question: str = "",
    *,
    seed: int = 0,
    avoid: Collection[str] = (),
    catalogue: Catalogue | None = None,
) -> FollowUp | None:
    """A question like `question`, or else like the catalogue's example, on which this misconception stands out.

    It is none of those in `avoid`, and the same arguments always give the same one. None where the id has no rules
    to run, or no tidy question was found.
    """
    catalogue = catalogue or load_catalogue()
    entry = catalogue.get(misconception)
    if entry is None or not entry.rules:
        return None
    for model in filter(None, dict.fromkeys((question, *entry.example[:1]))):
        tasks = (task for task in variants(model, Random(f"{seed} {entry.id}"), _TRIES) if task.text not in avoid)
        if found := _best(islice(tasks, _MOST_SEARCHED), entry.id, catalogue):
            return found
    return None


def _best(tasks: Iterator[Task], id: str, catalogue: Catalogue) -> FollowUp | None:
    drafts = (draft for task in tasks if (draft := _draft(task, id, catalogue)))
    compared = []
    for draft in islice(drafts, _MOST_COMPARED):
        compared.append(draft)
        if draft.merit == (True, 0, _DISTRACTORS):
            break
    return max(compared, key=lambda draft: draft.merit).follow_up if compared else None


def _draft(task: Task, id: str, catalogue: Catalogue) -> _Draft | None:
    search, own = _search(task, catalogue), _option(task, id, catalogue)
    key = to_text(task.answer) if task.answer else ""
    if not search or not own or mark(task.text, answer=key, catalogue=catalogue).verdict is not Verdict.CORRECT:
        return None
    distractor, outcome = own
    rivals = sorted((rival for rival in search.single if id not in rival.ids), key=lambda rival: -rival.weight)
    options = (_option(task, other, catalogue) for other in dict.fromkeys(rival.ids[0] for rival in rivals))
    others = (other for other, _ in filter(None, options) if _is_tempting(other.answer, key))
    distractors = (distractor, *islice(others, _DISTRACTORS - 1))
    unrivalled = not any(rival.signature.matches(outcome.signature) for rival in rivals)
    merit = unrivalled, min(len(key) + 1 - len(distractor.answer), 0), len(distractors)
    return _Draft(FollowUp(task.text, key, distractors), merit)


def _is_tempting(answer: str, key: str) -> bool:
    """An option that is far longer than the key gives itself away."""
    return len(answer) <= len(key) * 1.3 + 3 and "≈" not in answer


def _option(task: Task, id: str, catalogue: Catalogue) -> tuple[Distractor, Outcome] | None:
    """An answer that this misconception gives, and that the pipeline then puts down to it."""
    for answer, outcome in sorted(answers_by(id, task, catalogue), key=lambda found: len(found[1].changes)):
        marking = mark(task.text, answer=answer, catalogue=catalogue)
        if marking.verdict is Verdict.INCORRECT and marking.diagnosis and marking.diagnosis.id == id:
            return Distractor(answer, id, marking.diagnosis.name), outcome
    return None


def answers_by(id: str, task: Task, catalogue: Catalogue) -> Iterator[tuple[str, Outcome]]:
    """What a student who holds a misconception might answer, the likeliest first."""
    search = _search(task, catalogue)
    if search is None:
        return
    outcomes = sorted((outcome for outcome in search.single if outcome.ids == (id,)), key=lambda o: -o.weight)
    for outcome in outcomes[:_MOST_OUTCOMES]:
        only_form = search.right is not None and outcome.signature.matches(search.right)
        yield from ((answer, outcome) for answer in _spellings(task, outcome.line, only_form))


def _search(task: Task, catalogue: Catalogue) -> Search | None:
    try:
        return search_from(task, task.subject, catalogue) if task.subject else None
    except (MathsError, OutOfWork):
        return None


def _spellings(task: Task, line: Node, only_form: bool) -> list[str]:
    """The line worked out; or as it stands, for a misconception that spoils only the form."""
    try:
        with budget():
            line = defined(line)
            # Rounding a wrongly rounded number as the question asks would mend it.
            finished = written(task, line), written(replace(task, accuracy=None), line)
            spellings = [line] if only_form else [*_uncancelled(task, line), *finished]
    except (MathsError, OutOfWork):
        return []
    texts = dict.fromkeys(to_text(spelling) for spelling in spellings if spelling != task.answer)
    return [text for text in texts if len(text) <= _LONGEST_OPTION]


def _uncancelled(task: Task, line: Node) -> list[Node]:
    """`3/15` from `(2 + 1)/15`: a student who would write that might not pick 1/5 from a list."""
    fraction_wanted = task.answer is not None and task.answer.op == "div" and not task.asks_for(Shape.SIMPLEST)
    if not fraction_wanted or line.op != "div" or line.text != "/" or line.symbols:
        return []
    top, bottom = map(rational, line.args)
    if top is None or bottom is None or top.q != 1 or bottom.q != 1 or top <= 0 or bottom <= 1:
        return []
    return [div(number(top), number(bottom))]
