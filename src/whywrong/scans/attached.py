"""Rows of a table that each name a scan -> the same rows, with their transcripts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from whywrong.records import Response
from whywrong.scans.intake import pages_in
from whywrong.scans.numbering import responses_of
from whywrong.scans.settings import ScanSettings, require_extra
from whywrong.scans.transcribing import Transcriber, transcribe
from whywrong.transcripts import Page, Script, Transcript

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel


def is_unread(response: Response) -> bool:
    """A typed working beside a scan is taken for its transcript."""
    return bool(response.scan) and response.transcript is None and not response.working.strip()


def scan_of(response: Response) -> Transcript:
    """The pages of a row's scan, unread."""
    require_extra()
    return Transcript(tuple(pages_in(Page(str(Path(response.scan).absolute())))))


def with_transcripts(
    responses: Sequence[Response],
    settings: ScanSettings,
    llm: "LanguageModel | None" = None,
    on_page: Callable[[], object] = lambda: None,
    read: Transcriber = transcribe,
) -> list[Response]:
    firsts = {response.scan: response for response in reversed(responses) if is_unread(response)}
    unread = {scan: Script(first.student or first.id or "", scan_of(first)) for scan, first in reversed(firsts.items())}
    scripts = read(unread.values(), settings, llm, on_page) if unread else ()
    return with_scripts(responses, dict(zip(unread, scripts, strict=True)))


def with_scripts(responses: Sequence[Response], scripts: Mapping[str, Script]) -> list[Response]:
    """`scripts` are by `Response.scan`. Where one serves several questions, each row gets the part with its number."""
    sharing: dict[str, list[int]] = {}
    for row, response in enumerate(responses):
        if is_unread(response) and response.scan in scripts:
            sharing.setdefault(response.scan, []).append(row)
    result = list(responses)
    for scan, rows in sharing.items():
        questions = list(dict.fromkeys(responses[row].question for row in rows))
        parts = {part.question: part.transcript for part in reversed(responses_of(scripts[scan], questions))}
        unplaced = replace(scripts[scan].transcript, doubt="Two questions on this scan have the same number.")
        for row in rows:
            transcript = parts.get(responses[row].question) or unplaced
            result[row] = replace(responses[row], working=transcript.working, transcript=transcript)
    return result
