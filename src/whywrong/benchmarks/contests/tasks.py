"""A task: its items, the ways to answer them, and how an answer is scored. An entrant is only ever given `Shown`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from whywrong.misconceptions import Misconception
from whywrong.models.cache import content_key
from whywrong.models.llm import LanguageModel, Prompt, Written
from whywrong.records import Response
from whywrong.tutoring.rater import Said

Gold = TypeVar("Gold")
Answer = TypeVar("Answer")


@dataclass(frozen=True, slots=True)
class Options:
    """What the user chose, beside what every benchmark takes."""

    limit: int | None = None
    """The most items of each task."""
    prompts: Path | None = None
    """A folder of prompts to use in place of ours."""
    labelled: Path | None = None
    """The user's own table of labelled responses, with its `key` and `catalogue` if it has them."""
    key: Path | None = None
    catalogue: Path | None = None
    embedder: str | None = None


@dataclass(frozen=True, slots=True)
class Shown:
    """All that the protocol lets an entrant see of an item."""

    response: Response
    parts: tuple[str, ...] = ()
    """The working, as the numbered steps among which to choose."""
    dialogue: tuple[Said, ...] = ()
    options: tuple[Misconception, ...] = ()
    """The labels among which to choose."""


@dataclass(frozen=True, slots=True)
class Item(Generic[Gold]):
    id: str
    problem: str
    """Items that share this are not independent."""
    shown: Shown
    gold: Gold
    reference: str = ""
    """A worked solution that the protocol withholds. Only an entrant that is labelled as using it is given it."""


class Side(StrEnum):
    """The kind of an entrant."""

    BASELINE = "baseline"
    WHYWRONG = "whywrong"
    MODEL = "model"
    BOTH = "both"


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    side: Side
    uses_reference: bool = False
    """Whether it was given a solution or labels that the others were not. Its name then says so."""
    model: str = ""
    """The language model that it is or uses, with its settings."""


@dataclass(frozen=True, slots=True)
class Way(Generic[Answer]):
    """How one entrant answers a task."""

    entrant: Entrant
    answers: Callable[[Sequence[Shown]], Iterable[Answer | None]]
    """One for each item, in order. None is "I can't tell"."""


class Better(StrEnum):
    HIGHER = "higher"
    LOWER = "lower"
    NEITHER = "neither"


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    better: Better = Better.HIGHER
    unit: str = ""
    """Empty for a score from 0 to 1."""


class Credit(NamedTuple):
    """What one answer adds to one metric. See `Tally`."""

    metric: str
    top: float
    bottom: float = 1
    stratum: str = ""


@dataclass(frozen=True, slots=True)
class Heading:
    """What a reader needs to know of a task."""

    name: str
    title: str
    metrics: tuple[Metric, ...]
    """The first is the one that entrants are ranked by."""
    counts: bool = True
    """Whether it is part of the overall score."""
    skill: str = ""
    rater: str = ""
    """What judged the replies, where a model did."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Task(Generic[Gold, Answer]):
    heading: Heading
    items: Sequence[Item[Gold]]
    answer: type[Answer]
    prompt: Callable[[Shown], Prompt]
    parse: Callable[[Shown, Written], Answer | None]
    judge: Callable[[Item[Gold], Answer | None], Iterable[Credit]]
    """No answer earns no credit, whatever the right one was."""
    without_model: Sequence[Way[Answer]]
    with_model: Callable[[LanguageModel, str], Sequence[Way[Answer]]]
    """Takes the model's name in the results. Unless one of these is the bare model, that is asked by `prompt`."""


WHYWRONG = Entrant("whywrong", Side.WHYWRONG)
GIVEN_THE_SOLUTION = Entrant("whywrong, given the reference solution", Side.WHYWRONG, uses_reference=True)


def beside(model: str, ours: str = "whywrong") -> Entrant:
    return Entrant(f"{ours} + {model}", Side.BOTH, model=model)


def baseline(name: str, answer: Callable[[Shown], Answer | None], uses_reference: bool = False) -> Way[Answer]:
    return Way(Entrant(name, Side.BASELINE, uses_reference), lambda shown: map(answer, shown))


def sampled(items: Sequence[Item[Gold]], limit: int | None, seed: int) -> Sequence[Item[Gold]]:
    """A larger sample holds every smaller one with the same seed, so no reply is asked for twice."""
    if limit is None:
        return items
    drawn = set(sorted((item.id for item in items), key=lambda id: content_key(str(seed), id))[:limit])
    return [item for item in items if item.id in drawn]
