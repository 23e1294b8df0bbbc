"""Rows of a table that each name a scan -> the same rows, with their transcripts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from whywrong.records import Response
from whywrong.scans.intake import pages_in
from whywrong.scans.numbering import responses_of
from whywrong.scans.settings import ScanSettings, require
from whywrong.scans.transcribing import transcribe
from whywrong.transcripts import Page, Script, Transcript

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel


def is_unread(response: Response) -> bool:
    """A typed working beside a scan is taken for its transcript."""
    return bool(response.scan) and response.transcript is None and not response.working.strip()


def scan_of(response: Response) -> Transcript:
    """The pages of a row's scan, unread."""
    require("scans")
    return Transcript(tuple(pages_in(Page(str(Path(response.scan).absolute())))))


def with_transcripts(
    responses: Sequence[Response],
    settings: ScanSettings,
    llm: "LanguageModel | None" = None,
    on_page: Callable[[], object] = lambda: None,
) -> list[Response]:
    """Where one file serves several questions, each row gets the part that has its number."""
    sharing: dict[str, list[int]] = {}
    for row, response in enumerate(responses):
        if is_unread(response):
            sharing.setdefault(response.scan, []).append(row)
    if not sharing:
        return list(responses)
    firsts = [responses[rows[0]] for rows in sharing.values()]
    scripts = [Script(first.student or first.id or "", scan_of(first)) for first in firsts]
    result = list(responses)
    for rows, script in zip(sharing.values(), transcribe(scripts, settings, llm, on_page), strict=True):
        questions = list(dict.fromkeys(responses[row].question for row in rows))
        parts = {part.question: part for part in reversed(responses_of(script, questions))}
        for row in rows:
            unplaced = replace(script.transcript, doubt="Two questions on this scan have the same number.")
            part = parts.get(responses[row].question)
            transcript = part.transcript if part and part.transcript else unplaced
            result[row] = replace(responses[row], working=transcript.working, transcript=transcript)
    return result
