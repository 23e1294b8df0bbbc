"""What a model is asked, and the reasons why there may be no answer."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from math import exp, isfinite
from typing import Any


@dataclass(frozen=True, slots=True)
class Image:
    data: bytes
    media_type: str
    """Such as `image/png`."""


@dataclass(frozen=True, slots=True)
class Prompt:
    instructions: str
    """Ours alone: nothing that a student wrote belongs here."""
    text: str
    """The material to judge, already made anonymous."""
    images: tuple[Image, ...] = ()
    student: str | None = None
    """Whose work it holds, so that the reply can be purged with them. It is never sent."""
    options: tuple[str, ...] = ()
    """Replies to weigh against one another, in place of one that the model writes."""
    stop: tuple[str, ...] = ()
    """In completion mode, text at which the reply ends."""

    def as_document(self, schema: dict[str, Any]) -> str:
        """As one text, for a model to carry on."""
        return f"{self.instructions_for(schema)}\n\n{self.text}".encode(errors="replace").decode()

    def instructions_for(self, schema: dict[str, Any]) -> str:
        return (
            f"{self.instructions}\nReply in JSON of this schema:\n{json.dumps(schema)}" if schema else self.instructions
        )


@dataclass(frozen=True, slots=True)
class Written:
    """A reply in the model's own words, held to no schema."""

    text: str
    is_cut_off: bool = False
    """Whether it reached the limit on its length."""


@dataclass(frozen=True, slots=True)
class Weights:
    """The reply to a prompt that has options."""

    log_likelihoods: tuple[float, ...]
    """Of each option as the whole reply."""

    def __post_init__(self) -> None:
        if not all(map(isfinite, self.log_likelihoods)):
            raise ValueError("its scores are not numbers")

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def shares(self) -> list[float]:
        """The chance of each option, given that the reply is one of them."""
        best = max(self.log_likelihoods)
        odds = [exp(one - best) for one in self.log_likelihoods]
        return [one / sum(odds) for one in odds]


class Cause(StrEnum):
    """Why something that a model was asked is still undecided."""

    REFUSED = "the model refused"
    CUT_OFF = "the reply was cut off"
    MALFORMED = "the reply was malformed"
    TIMED_OUT = "the request timed out"
    BUSY = "the server kept failing"
    REJECTED = "the server rejected the request"
    TOO_LONG = "the prompt is too long"
    UNUSABLE = "the model can't be used"
    CAPPED = "the spending cap was reached"
    DRY_RUN = "this is a dry run"
    ABSTAINED = "the model could not tell"
    UNVERIFIED = "the reply failed our checks"
    SPLIT = "the samples disagreed"


@dataclass(frozen=True, slots=True)
class Undecided:
    cause: Cause
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.cause} ({self.detail})" if self.detail else str(self.cause)
