"""The nouns of work on paper: pages, and the lines that were read from them."""

from dataclasses import dataclass, replace
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Box:
    """A place on an upright page, in fractions of its width and height from the top left."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class Page:
    """Where one page is kept."""

    path: str
    """An image, a PDF or a zip file."""
    number: int = 1
    """Its place in a PDF, from 1."""
    member: str = ""
    """The file inside, where `path` is a zip."""
    problem: str = ""
    """Why it could not be read, in a sentence."""


class Ink(StrEnum):
    """What is in a line's box."""

    WRITING = "writing"
    DRAWING = "drawing"
    CROSSED_OUT = "crossed out"


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a page."""

    text: str
    """Words and LaTeX. It is marked only where the line is writing."""
    page: int = 1
    """1-based index into the transcript's pages."""
    box: Box | None = None
    """None where the reader gave no place."""
    readings: tuple[str, ...] = ()
    """Each different thing that the reader took it for, the likeliest first. Empty for text that was typed."""
    doubt: str = ""
    """Why the reader is unsure of it."""
    ink: Ink = Ink.WRITING

    @property
    def is_as_read(self) -> bool:
        """Whether the text is a reader's. Once a person has changed or confirmed it, it is certain."""
        return self.readings[:1] == (self.text,)

    @property
    def is_doubtful(self) -> bool:
        return self.is_as_read and bool(self.doubt or self.readings[1:])


@dataclass(frozen=True, slots=True)
class Transcript:
    """What some pages say: all of a student's script, or the part of it that answers one question."""

    pages: tuple[Page, ...]
    lines: tuple[Line, ...] = ()
    """In reading order."""
    doubt: str = ""
    """Why these may not be the right lines, or all of them: a missing page, or a question number not found."""

    @property
    def written(self) -> tuple[Line, ...]:
        """The lines of the working, one for one."""
        return tuple(line for line in self.lines if line.ink is Ink.WRITING and line.text.strip())

    @property
    def working(self) -> str:
        return "\n".join(" ".join(line.text.split()) for line in self.written)

    def line_at(self, offset: int) -> Line:
        """The line that holds an offset in the working, such as a step's `start`."""
        return self.written[self.working.count("\n", 0, offset)]

    def corrected(self, working: str) -> "Transcript":
        """With a person's text as the whole working, so nothing is left in doubt. Lines keep their places."""
        from difflib import SequenceMatcher

        old, new = self.written, [text for text in map(str.strip, working.splitlines()) if text]
        lines: list[Line] = []
        for _, start, end, first, last in SequenceMatcher(None, self.working.split("\n"), new, False).get_opcodes():
            places = old[start:end]
            for index, text in enumerate(new[first:last]):
                place = places[index] if index < len(places) else Line("", lines[-1].page if lines else 1)
                lines.append(Line(text, place.page, place.box))
        lines += (line for line in self.lines if line.ink is not Ink.WRITING)
        return Transcript(tuple(replace(page, problem="") for page in self.pages), tuple(lines))


@dataclass(frozen=True, slots=True)
class Script:
    """All that one student handed in."""

    student: str
    """From the names of the files, never from the page."""
    transcript: Transcript
