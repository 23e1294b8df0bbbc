"""A worked solution cut at its marks: what each passage concludes, and what it is worth."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import TypeVar

from whywrong.grading.checks import build_check, build_follow_through
from whywrong.grading.finding import is_given
from whywrong.grading.parts import is_subdivision, ordinal, split_label
from whywrong.grading.results import Result, is_commonplace, results_of
from whywrong.grading.rubrics import Check, Item
from whywrong.grading.sameness import same
from whywrong.grading.scripts import given_in
from whywrong.maths.limits import MAX_TEXT, OutOfWork, budget
from whywrong.maths.statements import is_statement
from whywrong.questions.marks import Mark, marked_lines, stated_total
from whywrong.records import Question
from whywrong.steps.lines import split_lines

_METHOD = re.compile(
    r"\W*(?:(?:method|solution|way|approach|option) (?:\d|[ivx]+\b|[a-c]\b|one|two|three)|alternativ|or\W*$"
    r"|(?:if )?(?:choos|select)\w*\W*(?:condition|[①-⑨]))",
    re.IGNORECASE,
)
PROOF = re.compile(r"(?:[^()]*[.,] )?\W{0,40}(?:prove|show that|explain why)\b", re.IGNORECASE)
"""A question, not in parts, that asks for an argument."""
_COMMENT = re.compile(r"\W*(?:notes?|remarks?|comments?|guidance|analysis)\s*[:：]", re.IGNORECASE)
_CHECK = re.compile(r"\W*(?:check|verif)", re.IGNORECASE)
_First = TypeVar("_First")
_Second = TypeVar("_Second")


@dataclass(slots=True, eq=False)
class _Passage:
    """The lines of a solution up to a mark, or up to the end of a part or of a method."""

    part: str
    method: int
    """0 until the solution offers a choice of methods."""
    lines: list[str] = field(default_factory=list)
    mark: Mark | None = None
    results: list[str] = field(default_factory=list)
    """What it states that the question does not, in order. The last is its conclusion."""
    concludes: bool = False
    """Whether that conclusion is on its last line."""


@lru_cache(maxsize=2_048)
def marked_items(question: Question) -> tuple[Item, ...]:
    """An item for each marked line; none where the solution has no marks."""
    passages = list(_passages(question.solution)) if len(question.solution) <= MAX_TEXT else []
    if not any(passage.mark and passage.mark.points for passage in passages):
        return ()
    with budget():
        _read(passages, question.text)
    points = _points(passages, _take_total(passages) or stated_total(question.solution) or stated_total(question.text))
    marked = [passage for passage, worth in zip(passages, points, strict=True) if worth]
    return tuple(
        _item(str(number), worth, passage, _others(passage, passages, marked))
        for number, (worth, passage) in enumerate(zip(filter(None, points), marked, strict=True), 1)
    )


def _passages(solution: str) -> Iterator[_Passage]:
    passage, first_label = _Passage("", 0), ""
    for line, mark in marked_lines(solution):
        label, text = split_label(line)
        first_label = first_label or label
        starts_part = bool(label) and not is_subdivision(label, first_label)
        starts_method = bool(_METHOD.match(text))
        if starts_part or starts_method:
            yield passage
            method = passage.method + starts_method
            passage = _Passage(str(ordinal(label)) if starts_part else passage.part, method)
        if text.strip() and not _COMMENT.match(text) and (mark or not _CHECK.match(text)):
            passage.lines.append(text.strip())
        if mark:
            passage.mark = mark
            yield passage
            passage = _Passage(passage.part, passage.method)
    yield passage


def _read(passages: Sequence[_Passage], question: str) -> None:
    """Fill in each passage's results. A chain of equals signs may run on from one passage to the next."""
    steps = [(owner, step) for owner, passage in enumerate(passages) for step in steps_of("\n".join(passage.lines))]
    results, _ = results_of([text for _, text in steps])
    given, proof = given_in(question, frozenset()), bool(PROOF.match(question))
    last_steps = {owner: index for index, (owner, _) in enumerate(steps)}
    for index, on_line in groupby(results, key=lambda result: result.line):
        owner = steps[index][0]
        closing = index == last_steps[owner]
        written = list(filter(None, map(_written, _worth_having(list(on_line), given, closing, proof))))
        passages[owner].results += written
        passages[owner].concludes = closing and bool(written)


def _worth_having(results: list[Result], given: Sequence[Result], closing: bool, proof: bool) -> list[Result]:
    """A line's new results. A closing line that has none ends with what was to be shown."""
    fresh = [result for result in results if not _surely(is_given, given, result)]
    kept = (fresh or results[-1:]) if closing else fresh
    if closing and not proof:
        return _conclusion_last(kept)
    # The 2 of "so it is a multiple of 2" is no result.
    return _conclusion_last([result for result in kept if not (result.passing and is_commonplace(result))])


def _conclusion_last(results: list[Result]) -> list[Result]:
    """A side condition follows the result that it qualifies, but is not what the line concludes."""
    # "When k = 1, S = 7" is read as one piece, of which only the start is the condition.
    conditions = [next(run) for is_condition, run in groupby(results, key=lambda r: r.condition) if is_condition]
    return sorted(results, key=lambda result: not (result in conditions or _is_side_condition(result)))


def _is_side_condition(result: Result) -> bool:
    return is_statement(result.value) and is_commonplace(result)


def _written(result: Result) -> str | None:
    """The result as a rubric would give it, provided that it reads back the same."""
    text = str(result)
    again, unread = results_of([text])
    if unread or not again:
        return None
    return text if again[-1].value == result.value or _surely(same, again[-1].value, result.value) else None


def _surely(test: Callable[[_First, _Second], bool | None], first: _First, second: _Second) -> bool:
    """False where the budget or a missing extra stops it. Grading meets the same result later, and says so."""
    try:
        return bool(test(first, second))
    except OutOfWork:
        return False


def _take_total(passages: Sequence[_Passage]) -> Fraction | None:
    """Remove and return an opening or closing figure that is the whole question's, however it is worded."""
    marked = [(passage, passage.mark.points) for passage in passages if passage.mark]
    if len(marked) < 2:
        return None
    (first, opening), (last, closing) = marked[0], marked[-1]
    rest = [figure for _, figure in marked[1:]]
    if not first.results and not first.part and len(rest) > 1 and opening > rest[0] and opening in (sum(rest), closing):
        first.mark = None
        return opening
    if not last.lines and closing == sum(figure for _, figure in marked[:-1]):
        last.mark = None
        return closing
    return None


def _is_running_total(marks: Sequence[Mark], total: Fraction | None) -> bool:
    """Whether each figure is the score so far, and not what its own line adds."""
    figures = [mark.points for mark in marks]
    rises = [after > before for before, after in pairwise(figures)]
    if sum(figures) == total or 2 * sum(rises) <= len(rises):
        return False
    overflows = total is not None and sum(figures) > total
    return overflows or all(mark.led for mark in marks) or (all(rises) and len(figures) > 3)


def _points(passages: Sequence[_Passage], total: Fraction | None) -> list[Fraction]:
    """What each passage is worth. One that repeats, by another method, marks already given is worth nothing."""
    running = _is_running_total([passage.mark for passage in passages if passage.mark], total)
    points, reached = [], Fraction()
    methods: dict[str, int] = {}
    for passage in passages:
        if passage.mark is None:
            points.append(Fraction())
            continue
        figure, new_part = passage.mark.points, passage.part not in methods
        # The first method to carry marks in a part is the one that is marked. Those before any choice are shared.
        methods[passage.part] = methods.get(passage.part) or passage.method
        if not running:
            points.append(figure if passage.method in (0, methods[passage.part]) else Fraction())
            continue
        reached = Fraction() if new_part and figure <= reached else reached
        points.append(max(figure - reached, Fraction()))
        reached = max(reached, figure)
    if total and total in accumulate(points):
        # Marks after the total has been reached are for other ways to reach it.
        points = [worth * (so_far <= total) for worth, so_far in zip(points, accumulate(points), strict=True)]
    if running and total and sum(points) < total and not points[-1] and passages[-1].results:
        points[-1] = total - sum(points)  # The last figure goes without saying.
    return points


def _others(passage: _Passage, passages: Sequence[_Passage], marked: Sequence[_Passage]) -> list[_Passage]:
    """For the last item of a part, the part's passages that are worth nothing: other methods, and a summing up."""
    if passage is not [other for other in marked if other.part == passage.part][-1]:
        return []
    later = passages[passages.index(passage) :]
    unmarked = [other for other in passages if other.part == passage.part and other.results and other not in marked]
    return [other for other in unmarked if other.method != passage.method or other in later]


def _item(id: str, points: Fraction, passage: _Passage, others: Sequence[_Passage]) -> Item:
    by_method = {other.method: other.results[-1] for other in others}
    conclusions = list(dict.fromkeys((*passage.results[-1:] * passage.concludes, *by_method.values())))
    working = [text for source in (*others, passage) for text in source.results if text not in conclusions]
    when: tuple[Check, ...] = ()
    if conclusions:
        when = (build_check("states_any", conclusions) if conclusions[1:] else build_check("states", conclusions[0]),)
    follows = passage.mark is not None and passage.mark.follows_through and bool(when)
    checks = [build_check("states", text) for text in dict.fromkeys(working)]
    return Item(
        id,
        " ".join(passage.lines[-1].split()) if passage.lines else f"Item {id}",
        points,
        when,
        part=passage.part,
        follow_through=build_follow_through("yes", when) if follows else None,
        working=tuple(check for check in checks if not _is_side_condition(check.results[0])),
    )


def steps_of(text: str) -> list[str]:
    return [text[start:end] for start, end in split_lines(text)]
