"""Reading by any vision model. It is shown a page and nothing else: no question, key, solution or file name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from importlib.resources import files
from typing import Literal

from PIL.Image import Image as Picture

from whywrong.models.cache import content_key
from whywrong.models.llm import Image, LanguageModel, Prompt, Undecided
from whywrong.records import InputError
from whywrong.scans.images import as_jpeg, blanked, picture
from whywrong.scans.latex import spelling
from whywrong.scans.layout import find_regions
from whywrong.scans.settings import ScanSettings, may_see_pages
from whywrong.scans.sources import BadPage
from whywrong.transcripts import Box, Ink, Line, Page

_NO_CONSENT = (
    "names are written on pages, and {model} is on another machine. Blank them with --name-area top:12, "
    "agree to send them with --send-names, or read the pages here with --reader local."
)
_UNPAIRED = "the other reading has no such line"
_PAGE, _AGAIN = ((files(__package__) / "prompts" / f"{name}.md").read_text("utf-8") for name in ("page", "again"))


@dataclass(frozen=True, slots=True)
class CopiedLine:
    text: str
    box: tuple[float, ...] = ()
    ink: Literal["writing", "crossed out", "drawing"] = "writing"
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class Copy:
    lines: tuple[CopiedLine, ...]


class VisionReader:
    """Each page is copied twice, under different instructions, since a model may quietly mend a mistake."""

    def __init__(self, llm: LanguageModel, settings: ScanSettings) -> None:
        self._llm, self._settings = llm, settings
        where = llm.endpoint.url, llm.endpoint.model, str(llm.settings.samples), *llm.settings.manner
        self.identity = content_key(*where, _PAGE, _AGAIN)
        self.ahead = llm.settings.concurrency

    def start(self, image: Picture, student: str | None) -> Callable[[], list[Line]]:
        images = (_sendable(image, self._settings, self._llm),)
        asked = [
            self._llm.ask(Prompt(instructions, "Copy this page.", images, student), Copy)
            for instructions in (_PAGE, f"{_PAGE}\n{_AGAIN}")
        ]

        def finish() -> list[Line]:
            copies = []
            for reply in [reply for future in asked for reply in future.result()]:
                if isinstance(reply, Undecided):
                    raise BadPage(f"The vision model did not read it: {reply}. Run it again, or use --reader local.")
                copies.append(list(map(_line, reply.lines)))
            lines = copies[0]
            for other in copies[1:]:
                lines = list(_compared(lines, other))
            # Ink that the model passed over must not make a blank of the page.
            return lines or [Line("", 1, region.box, ("",), "it was not read") for region in find_regions(image)]

        return finish


def shown(page: Page, settings: ScanSettings, llm: LanguageModel) -> Image:
    """A page as a model may see it."""
    return _sendable(blanked(picture(page), settings.name_area), settings, llm)


def _sendable(image: Picture, settings: ScanSettings, llm: LanguageModel) -> Image:
    """Every picture that is sent anywhere is made here."""
    if not may_see_pages(settings, llm) and not llm.settings.dry_run:
        raise InputError(_NO_CONSENT.format(model=llm.settings.name))
    return Image(as_jpeg(image), "image/jpeg")


def _line(copied: CopiedLine) -> Line:
    text, box = " ".join(copied.text.split()), None
    if len(copied.box) == 4:
        left, top, right, bottom = (round(edge / 1_000, 4) for edge in copied.box)
        box = Box(left, top, right, bottom) if 0 <= left < right <= 1 and 0 <= top < bottom <= 1 else None
    return Line(text, 1, box, (text,), "the reader was unsure of it" if copied.doubtful else "", Ink(copied.ink))


def _compared(first: Sequence[Line], second: Sequence[Line]) -> Iterator[Line]:
    """The first copy's lines, with whatever the second has in their place as other readings."""
    one, two = [[(line.ink, spelling(line.text)) for line in copy] for copy in (first, second)]
    for verb, start, end, other_start, other_end in SequenceMatcher(None, one, two, autojunk=False).get_opcodes():
        ours, theirs = first[start:end], second[other_start:other_end]
        if len(ours) != len(theirs):
            yield from (replace(line, readings=(line.text, ""), doubt=_UNPAIRED) for line in ours or theirs)
            continue
        for line, other in zip(ours, theirs, strict=True):
            if line.ink is not other.ink:
                written = other if other.ink is Ink.WRITING else line
                yield replace(written, doubt="it may be crossed out, or part of a drawing")
            else:
                readings = line.readings if verb == "equal" else tuple(dict.fromkeys((*line.readings, other.text)))
                yield replace(line, readings=readings, doubt=line.doubt or other.doubt)
