"""Pages -> frozen transcripts, a page at a time. Each is cached by content, so a run that is stopped resumes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Protocol

from whywrong.models.cache import content_key, note_student, recall, remember
from whywrong.records import InputError
from whywrong.scans.saving import transcript_from_json, transcript_to_json
from whywrong.scans.settings import DEFAULT_MODEL, LOCAL, ScanSettings, is_reader, require_extra
from whywrong.scans.sources import BadPage, digest, place
from whywrong.transcripts import Line, Page, Script, Transcript

if TYPE_CHECKING:
    from PIL.Image import Image

    from whywrong.models.llm import LanguageModel

_SECTION = "pages"
_EDITION = "1"
"""Raised whenever a change to this package would give a page other lines."""

Transcriber = Callable[[Iterable[Script], ScanSettings, "LanguageModel | None", Callable[[], object]], Iterator[Script]]
"""`transcribe`, or what does the same elsewhere, such as on a cluster."""


class Reader(Protocol):
    """Turns a picture of a page into lines. It is given nothing else, so it can't know what a line ought to say."""

    identity: str
    """Whatever its readings depend on, beside the picture."""
    ahead: int
    """How many pages to start before waiting for the first."""

    def start(self, image: "Image", student: str | None) -> Callable[[], list[Line]]:
        """Gives a function that waits for the lines. Either may raise BadPage. `student` only labels the cache."""


def reader_for(settings: ScanSettings, llm: "LanguageModel | None" = None) -> Reader:
    require_extra()
    if llm and is_reader(settings, llm):
        from whywrong.scans.vision import VisionReader

        return VisionReader(llm, settings)
    from whywrong.scans.local import LocalReader

    return LocalReader(DEFAULT_MODEL if settings.reader in (None, LOCAL) else str(settings.reader))


def transcribe(
    scripts: Iterable[Script],
    settings: ScanSettings = ScanSettings(),  # noqa: B008
    llm: "LanguageModel | None" = None,
    on_page: Callable[[], object] = lambda: None,
) -> Iterator[Script]:
    """Each script with its lines, in order. A page that can't be read gets the cause, and the rest go on."""
    scripts, reader = list(scripts), reader_for(settings, llm)
    started = (_start(page, script.student, reader, settings) for script in scripts for page in script.transcript.pages)
    waiting: deque[Callable[[], list[Line]]] = deque()
    for script in scripts:
        pages, lines = [], list[Line]()
        for number, page in enumerate(script.transcript.pages, 1):
            waiting += islice(started, reader.ahead - len(waiting))
            try:
                lines += (replace(line, page=number) for line in waiting.popleft()())
                pages.append(page)
            except BadPage as problem:
                pages.append(replace(page, problem=str(problem)))
            on_page()
        yield Script(script.student, replace(script.transcript, pages=tuple(pages), lines=tuple(lines)))


def _start(page: Page, student: str, reader: Reader, settings: ScanSettings) -> Callable[[], list[Line]]:
    from whywrong.scans.images import blanked, picture
    from whywrong.scans.text_layer import typed_lines

    try:
        if page.problem:
            raise BadPage(page.problem)
        key = content_key(_EDITION, digest(page), str(page.number), reader.identity, str(settings.name_area))
        if student:
            note_student(key, student)
        with suppress(ValueError):  # An entry that is missing, or that a power cut damaged, is read again.
            kept = transcript_from_json((recall(_SECTION, key) or b"").decode())
            return lambda: list(kept.lines)
        typed = typed_lines(page, settings.name_area)
        read = typed.copy if typed else reader.start(blanked(picture(page), settings.name_area), student or None)
    except BadPage as error:
        problem = error

        def fail() -> list[Line]:
            raise problem

        return fail

    def finish() -> list[Line]:
        lines = read()
        remember(_SECTION, key, transcript_to_json(Transcript((), tuple(lines))).encode())
        return lines

    return finish


def page_image(page: Page, longest: int = 1_600) -> bytes:
    """An upright JPEG of a page, as the lines' boxes have it."""
    require_extra()
    from whywrong.scans.images import as_jpeg, picture

    try:
        return as_jpeg(picture(page, longest))
    except BadPage as problem:
        raise InputError(f"{place(page)}: {problem}") from None
