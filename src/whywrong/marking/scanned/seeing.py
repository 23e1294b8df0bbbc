"""Rubric items judged by a vision model from the pages themselves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from whywrong.grading import Decision, Item
from whywrong.marking.consulting.items import worded
from whywrong.marking.consulting.material import Material
from whywrong.marking.consulting.verifying import sentence
from whywrong.marking.consulting.voting import agreed, only
from whywrong.models.llm import Cause, LanguageModel, Undecided
from whywrong.records import Marking, Response, Source, Verdict
from whywrong.scans import ScanSettings
from whywrong.scans.sources import BadPage
from whywrong.scans.vision import shown


@dataclass(frozen=True, slots=True)
class Sighting:
    item: int
    reason: str
    applies: bool | None


@dataclass(frozen=True, slots=True)
class Sightings:
    judgements: tuple[Sighting, ...]


def start_seeing(
    llm: LanguageModel, response: Response, items: Sequence[Item], settings: ScanSettings
) -> Callable[[], Mapping[str, Decision]]:
    """The model sees the pages that the response's lines are on, or all of them where none has been read."""
    assert response.transcript is not None
    pages, numbers = response.transcript.pages, {line.page for line in response.transcript.lines}
    try:
        images = tuple(shown(page, settings, llm) for n, page in enumerate(pages, 1) if n in numbers or not numbers)
    except BadPage as problem:
        unseen = Decision(None, f"The page could not be shown to the model. {problem}")
        return lambda: {item.id: unseen for item in items}
    about = {
        "question_number": response.question.id,
        "items_to_judge": {number: worded(item) for number, item in enumerate(items, 1)},
    }
    material = Material(response, Marking(None, None, None, Verdict.UNSURE))
    asked = llm.ask(replace(material.prompt("pictures", about, with_facts=False), images=images), Sightings)

    def decision(number: int) -> Decision:
        outcome = agreed(asked.result(), partial(_vote, number), lambda a, b: a.applies == b.applies)
        if isinstance(outcome, Undecided):
            return Decision(None, f"The vision model did not decide it: {outcome}.")
        return Decision(outcome.applies, f"From the page: {sentence(outcome.reason)}", source=Source.LLM)

    return lambda: {item.id: decision(number) for number, item in enumerate(items, 1)}


def _vote(number: int, reply: Sightings) -> Sighting | Undecided:
    sighting = only(entry for entry in reply.judgements if entry.item == number)
    return Undecided(Cause.ABSTAINED) if isinstance(sighting, Sighting) and sighting.applies is None else sighting
