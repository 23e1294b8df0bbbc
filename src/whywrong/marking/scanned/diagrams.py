"""Rubric items that a transcript can't show. A vision model judges them from the page, or else the teacher does."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from whywrong.grading import Decision, Item, Rubric, Rubrics, rubric_for
from whywrong.grading.deciding import constrained
from whywrong.grading.scoring import add_up
from whywrong.marking.injection import orders_in
from whywrong.records import Marking, Response, Source, Verdict
from whywrong.scans import ScanSettings
from whywrong.scans.settings import is_reader, may_see_pages

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

_PICTURE = re.compile(
    r"\b(?:diagrams?|graphs?|sketch\w*|draw(?!\w* (?:\w+ ){0,2}conclusion)\w*|plot\w*|shad(?:e|es|ed|ing)"
    r"|charts?|histograms?|number line|axes)\b",
    re.IGNORECASE,
)
_FOR_THE_TEACHER = Decision(None, "It is about a drawing, so a person must look at the page.")


def needs_picture(response: Response, item: Item) -> bool:
    return response.transcript is not None and bool(_PICTURE.search(item.text))


def with_diagrams(
    marked: Sequence[tuple[Response, Marking]],
    rubrics: Rubrics | None,
    settings: ScanSettings,
    llm: "LanguageModel | None",
) -> Iterator[Marking]:
    # Whoever asks for pages to be read here expects them to stay here, unless they have said otherwise.
    wanted = llm and is_reader(replace(settings, reader=None) if settings.send_names else settings, llm)
    if llm and wanted and may_see_pages(settings, llm):
        from whywrong.marking.consulting.rounds import overlapped

        return overlapped(llm, (_start(*pair, rubrics, settings, llm) for pair in marked))
    return (_start(*pair, rubrics, settings, None)() for pair in marked)


def _start(
    response: Response, marking: Marking, rubrics: Rubrics | None, settings: ScanSettings, llm: "LanguageModel | None"
) -> Callable[[], Marking]:
    rubric, transcript = rubric_for(response.question, rubrics), response.transcript
    if not (rubric and transcript and marking.grade) or marking.verdict is Verdict.BLANK:
        return lambda: marking
    unproved = {item.id for item in marking.grade.items if item.source is not Source.RULE}
    items = [item for item in rubric.items if item.id in unproved and needs_picture(response, item)]
    if not items:
        return lambda: marking
    if llm is None or transcript.doubt or any(page.problem for page in transcript.pages) or orders_in(response):
        return lambda: _regraded(marking, rubric, dict.fromkeys((item.id for item in items), _FOR_THE_TEACHER))
    from whywrong.marking.scanned.seeing import start_seeing

    seen = start_seeing(llm, response, items, settings)
    return lambda: _regraded(marking, rubric, seen())


def _regraded(marking: Marking, rubric: Rubric, new: Mapping[str, Decision]) -> Marking:
    assert marking.grade is not None
    decisions = {}
    for item in marking.grade.items:
        old = Decision(item.applies, item.reason, item.step, item.source or Source.RULE, item.estimate or 0)
        decision = new.get(item.id, old)
        decisions[item.id] = replace(decision, estimate=old.estimate) if item.applies is None else decision
    grade = add_up(rubric, constrained(rubric, decisions))
    return replace(marking, grade=grade, needs_review=marking.needs_review or not grade.settled)
