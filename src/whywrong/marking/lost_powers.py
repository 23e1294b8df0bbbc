"""Work that is wrong as it stands, but not once a lost superscript is put back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, combinations, groupby, islice, takewhile

from whywrong.grading import unmarked
from whywrong.maths.tree import Node, walk
from whywrong.questions import read_task
from whywrong.records import Marking, Question, Response, Status, Verdict
from whywrong.steps import Checked, check
from whywrong.tables.superscripts import Place, places, raised

_MOST_READINGS = 20
_LONGEST = 1_000

_Texts = tuple[str, ...]


def with_lost_powers(response: Response, marking: Marking) -> Response:
    """The response to mark in place of this one: with its powers back, or in doubt. Usually it is the same one."""
    question = _agreeing(response.question) if response.flattened else response.question
    mended = response if question == response.question else replace(response, question=question)
    is_blamed = marking.verdict is Verdict.INCORRECT or marking.first_wrong_step or mended is not response
    if not is_blamed or response.doubt or len(response.working) + len(response.answer) > _LONGEST:
        return mended
    work: _Texts = (response.working, response.answer)
    rivals = tuple(_readings(work, _suspect_spans(question, work, marking) if response.flattened else []))
    best, doubt, is_right = work, "", marking.verdict is Verdict.CORRECT
    if rivals or mended is not response:
        best, doubt, is_right = _best_reading(question, work, rivals, response.flattened)
    if not doubt and not is_right:
        doubt = _doubt_about_the_question(
            question, ("", marking.answer) if marking.answer else work, response.flattened
        )
    if doubt:
        return replace(mended, doubt=doubt)
    return mended if best == work else replace(mended, working=best[0], answer=best[1])


@lru_cache(maxsize=1_024)
def _best_reading(
    question: Question, work: _Texts, rivals: tuple[tuple[_Texts, bool], ...], flattened: bool
) -> tuple[_Texts, str, bool]:
    """The reading, any doubt, and whether it is right. A guess earns no credit, but may move or lift the blame."""
    best, is_likely = work, True
    judged = first = _judged(question, work)
    for texts, likely in rivals:
        if _is_better(found := _judged(question, texts), judged):
            best, judged, is_likely = texts, found, likely
    is_right = _is_right(judged)
    is_guess = is_right and not _is_right(first) and not is_likely
    # Steps are located by their offsets, so only a reading of the same length can stand for the work.
    if best != work and (is_guess or not flattened or [*map(len, best)] != [*map(len, work)]):
        return work, f"A superscript may have been lost, and it is not wrong as {_changed(work, best)}.", is_right
    wants_a_power = flattened and _has_power(read_task(unmarked(question)).answer)
    if best == work and not is_right and wants_a_power and rivals and rivals[0][1]:
        best = rivals[0][0]  # Wrong either way, but it is this that a misconception will explain.
    return best, "", is_right


@lru_cache(maxsize=1_024)
def _doubt_about_the_question(question: Question, work: _Texts, flattened: bool) -> str:
    for other in _other_questions(question, flattened):
        if _is_right(_judged(other, work)):
            change = _changed((question.text, question.key), (other.text, other.key))
            return f"A superscript may have been lost from the question or its key: {change}."
    return ""


@lru_cache(maxsize=1_024)
def _agreeing(question: Question) -> Question:
    """The reading of a question that gives its key: ``Work out 32 + 4`` with the key 13 asked for 3² + 4."""
    if question.key and not _agrees(question):
        return next(filter(_agrees, _question_readings(question, flattened=True)), question)
    return question


@lru_cache(maxsize=1_024)
def _other_questions(question: Question, flattened: bool) -> tuple[Question, ...]:
    """The readings that would have another answer. Where there is a key, it alone says what that is."""
    if _agrees(question):
        return ()
    readings = _question_readings(replace(question, text="") if question.key else question, flattened)
    return tuple(replace(other, text=other.text or question.text) for other in readings)


def _agrees(question: Question) -> bool:
    return read_task(unmarked(question)).agrees


def _question_readings(question: Question, flattened: bool) -> Iterator[Question]:
    if len(question.text) + len(question.key) <= _LONGEST:
        is_typed = "^" in question.text
        suspect = range(len(question.text) if is_typed else 0, _LONGEST + 1)
        for (text, key), _ in _readings((question.text, question.key), [suspect] if flattened else []):
            yield replace(question, text=text, key=key)


def _suspect_spans(question: Question, work: _Texts, marking: Marking) -> list[range]:
    """Where a guess could change the marking: the final answer, and in work with powers, the step that is blamed."""
    working, answer = work
    if "^" in working + answer:  # This student types powers, and no platform drops a caret.
        return []
    spans = [range(len(working) if answer else working.rstrip().rfind("\n") + 1, _LONGEST + 1)]
    task = read_task(unmarked(question))
    if (step := marking.first_wrong_step) and (
        not task.understood or any(map(_has_power, (task.expected, task.answer)))
    ):
        spans.append(range(marking.steps[max(step - 2, 0)].start, marking.steps[step - 1].end))
    return spans


def _readings(texts: _Texts, suspect: Sequence[range]) -> Iterator[tuple[_Texts, bool]]:
    """The texts with some places raised, and whether all of those are likely. The others must be in a suspect span."""
    joined = "\0".join(texts)
    alike: defaultdict[tuple[int, str], list[Place]] = defaultdict(list)
    for place in places(joined) if suspect else takewhile(lambda place: place.likely, places(joined)):
        alike[place.kind, place.written].append(place)
    if not alike:
        return
    groups = [
        group
        for group in alike.values()
        if group[0].likely or any(place.start in span for place in group for span in suspect)
    ]
    likely = [group for group in groups if group[0].likely]
    kinds = ([*some] for _, some in groupby(groups, key=lambda group: group[0].kind))
    choices = chain([likely], kinds, [groups], zip(groups), combinations(groups, 2))
    seen = {joined}
    for choice in islice(choices, _MOST_READINGS):
        chosen = [place for group in choice for place in group]
        if (text := raised(joined, chosen)) not in seen and text.count("\0") == len(texts) - 1:
            seen.add(text)
            yield tuple(text.split("\0")), all(place.likely for place in chosen)


def _judged(question: Question, work: _Texts) -> Checked:
    return check(read_task(unmarked(question)), *work)


def _is_right(checked: Checked) -> bool:
    return checked.ruling.verdict is Verdict.CORRECT


def _is_better(new: Checked, old: Checked) -> bool:
    """Whether it makes the answer right, or else proves the line that was first to be blamed."""
    if _is_right(new) != _is_right(old):
        return _is_right(new)
    if not old.faults or len(new.steps) != len(old.steps):
        return False
    blamed = old.faults[0].step
    return new.steps[blamed].status is Status.VALID and not (new.faults and new.faults[0].step < blamed)


def _has_power(tree: Node | None) -> bool:
    return tree is not None and any(node.op == "pow" for node in walk(tree))


def _changed(before: Sequence[str], after: Sequence[str]) -> str:
    """The last line that differs."""
    lines = zip("\n".join(before).splitlines(), "\n".join(after).splitlines(), strict=False)
    return [new for old, new in lines if old != new][-1].strip()[:80]
