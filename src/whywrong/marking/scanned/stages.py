"""The two stages that a scan adds to the pipeline: one before marking, and one after grading."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from whywrong.grading import Rubric, Rubrics, rescored, rubric_for
from whywrong.records import GradedItem, InputError, Marking, Response, Verdict
from whywrong.scans import ScanSettings, Transcriber, transcribe
from whywrong.scans.settings import may_see_pages
from whywrong.transcripts import Transcript

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

_UNCERTAIN = "A line's reading is uncertain."


def vouched(
    responses: Iterable[Response], settings: ScanSettings, llm: "LanguageModel | None", read: Transcriber = transcribe
) -> Iterator[Response]:
    """With each scan read, and with a doubt wherever its fault may be the reader's. Typed work passes through."""
    remaining = iter(responses)
    for response in remaining:
        if response.scan or response.transcript:
            from whywrong.scans.attached import with_transcripts

            if llm and not llm.settings.dry_run and not may_see_pages(settings, llm):
                raise InputError(
                    f"pages or their transcripts would go to {llm.settings.name}, with any names on them. "
                    "Blank those out with --name-area top:12, or agree with --send-names."
                )
            yield from map(_with_doubt, with_transcripts([response, *remaining], settings, llm, read=read))
        else:
            yield response


def _with_doubt(response: Response) -> Response:
    from whywrong.marking.scanned.doubting import doubt_about_wrong, missing_from

    if (transcript := response.transcript) is None:
        return response
    response = replace(response, working=transcript.working)
    return replace(
        response, doubt=response.doubt or missing_from(transcript) or doubt_about_wrong(response, transcript)
    )


def finished(
    marked: Iterable[tuple[Response, Marking]],
    rubrics: Rubrics | None,
    settings: ScanSettings,
    llm: "LanguageModel | None",
) -> Iterator[Marking]:
    """Each graded marking with its transcript, and with no mark lost to an uncertain reading."""
    remaining = iter(marked)
    for response, marking in remaining:
        if response.transcript:
            from whywrong.marking.scanned.diagrams import with_diagrams

            rest = [(response, marking), *remaining]
            yield from with_diagrams([(r, _finished(r, m, rubrics)) for r, m in rest], rubrics, settings, llm)
        else:
            yield marking


def _finished(response: Response, marking: Marking, rubrics: Rubrics | None) -> Marking:
    from whywrong.marking.scanned.doubting import doubt_about_right

    if (transcript := response.transcript) is None:
        return marking
    marking, doubt = replace(marking, transcript=transcript.working), response.doubt
    if doubt and (marking.verdict is Verdict.BLANK or not (response.working or response.answer)):
        marking = _undecided(marking, Verdict.UNREADABLE if _is_unread(transcript) else Verdict.UNSURE, doubt)
    elif marking.verdict is Verdict.CORRECT and (mended := doubt_about_right(response, transcript)):
        marking, doubt = _undecided(marking, Verdict.UNSURE, mended), mended
    doubt = doubt or (_UNCERTAIN if any(line.is_doubtful for line in transcript.lines) else "")
    rubric = rubric_for(response.question, rubrics)
    return _without_losses(marking, rubric, doubt) if rubric and doubt else marking


def _is_unread(transcript: Transcript) -> bool:
    return any(page.problem for page in transcript.pages)


def _undecided(marking: Marking, verdict: Verdict, reason: str) -> Marking:
    return replace(marking, verdict=verdict, reason=reason, candidates=(), diagnosis=None, hint=None, needs_review=True)


def _without_losses(marking: Marking, rubric: Rubric, doubt: str) -> Marking:
    """Whatever would cost a mark is left open, and counts for the student until a person has looked."""
    if marking.grade is None:
        return marking

    def spared(item: GradedItem) -> GradedItem:
        earns = item.points > 0
        if item.applies is earns or not item.points:
            return item
        reason = item.reason if item.applies is None and marking.steps else doubt
        return replace(item, applies=None, reason=reason, source=None, estimate=float(earns))

    grade = replace(marking.grade, items=tuple(map(spared, marking.grade.items)))
    return marking if grade.low == grade.out_of else rescored(replace(marking, grade=grade), rubric)
