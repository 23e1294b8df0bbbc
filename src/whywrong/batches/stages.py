"""What a worker can be asked to do with a batch, and what stands for a row that kills it.

Rows travel as MessagePack, which is also what the journal keeps: reading it back runs no code.
"""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING

from msgspec import Raw
from msgspec.msgpack import Decoder, Encoder

from whywrong.marking.first_pass import first_looks, not_marked
from whywrong.marking.pipeline import Looked, Means, second_look, start_opinions
from whywrong.marking.pooling import Finding, Sighting, sighting_of
from whywrong.records import Marking, Response
from whywrong.scans import transcribe
from whywrong.transcripts import Script

if TYPE_CHECKING:
    from whywrong.classifier.model import Opinion

packed = Encoder().encode
as_script = Decoder(Script).decode
as_response = Decoder(Response).decode
as_sighted = Decoder(tuple[Raw, Sighting]).decode
"""A first look, left packed, and its sighting."""
as_pooled = Decoder(tuple[Looked, Finding | None]).decode
as_marking = Decoder(Marking).decode

_KILLED = "its worker process died"


class Stage(StrEnum):
    """From what each row is, to what it becomes."""

    READING = "reading"
    """A script -> the same with its lines."""
    FIRST = "first"
    """A response -> the first look at it, and its sighting."""
    SECOND = "second"
    """A first look and its finding -> the marking."""


def performed(stage: Stage, rows: Sequence[bytes], means: Means) -> list[bytes]:
    """A result for each row."""
    if stage is Stage.READING:
        return [*map(packed, transcribe(map(as_script, rows), means.scans))]
    if stage is Stage.FIRST:
        return [*map(_sighted, first_looks([*map(as_response, rows)], means.catalogue))]
    return [*map(packed, second_look(with_opinions(rows, means), means))]


def with_opinions(rows: Sequence[bytes], means: Means) -> list[tuple[Looked, Finding | None, "Opinion | None"]]:
    """What the second look takes."""
    looked, findings = zip(*map(as_pooled, rows), strict=True)
    return list(zip(looked, findings, start_opinions(looked, means.model)(), strict=True))


def lost(stage: Stage, row: bytes) -> bytes:
    """In place of a result that no worker lived to give."""
    if stage is Stage.READING:
        script = as_script(row)
        pages = tuple(replace(page, problem=f"It could not be read: {_KILLED}.") for page in script.transcript.pages)
        return packed(replace(script, transcript=replace(script.transcript, pages=pages)))
    response = as_response(row) if stage is Stage.FIRST else as_pooled(row)[0][0]
    marking = not_marked(response, _KILLED)
    return _sighted((response, marking)) if stage is Stage.FIRST else packed(marking)


def _sighted(looked: Looked) -> bytes:
    return packed((looked, sighting_of(*looked)))
