"""Plain-language rubric items, judged by a model that never sees what they are worth."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from whywrong.grading import Decision, Item, Referral, without_marks
from whywrong.hints.secrets import parts_of
from whywrong.marking.consulting.material import Material
from whywrong.marking.consulting.verifying import Evidence, objection_to, sentence
from whywrong.marking.consulting.voting import agreed, only
from whywrong.marking.injection import orders_in
from whywrong.marking.scanned.diagrams import needs_picture
from whywrong.misconceptions.taxonomy.lexical import stems
from whywrong.models.llm import Cause, LanguageModel, Undecided
from whywrong.records import Marking, Response, Source

Decisions = Mapping[str, Decision]

_OF_ANY_ITEM = frozenset(stems("answer correct explain find get give has have say show state step use what work write"))


@dataclass(frozen=True, slots=True)
class ItemJudgement(Evidence):
    item: int
    applies: bool | None


@dataclass(frozen=True, slots=True)
class ItemJudgements:
    judgements: tuple[ItemJudgement, ...]


def start_judging(model: LanguageModel, referral: Referral, bare: bool = False) -> Callable[[], Decisions]:
    """A `bare` model, the baseline for benchmarks, is shown no exact facts and is taken at its word."""
    material = Material(referral.response, referral.marking)
    lines = material.lines
    items = dict(enumerate((item for item in referral.open if bare or not needs_picture(referral.response, item)), 1))
    if not bare and (not (lines and items) or referral.response.doubt or orders_in(referral.response)):
        return dict
    about: dict[str, object] = {
        "proved_items": None if bare else [{without_marks(item.text): item.applies} for item in referral.decided],
        "items_to_judge": {number: worded(item) for number, item in items.items()},
    }
    asked = model.ask(material.prompt("items", about, with_facts=not bare), ItemJudgements)

    def decision(number: int) -> Decision:
        vote_of = partial(_vote, number, None if bare else lines)
        outcome = agreed(asked.result(), vote_of, lambda a, b: a.applies == b.applies)
        if isinstance(outcome, Undecided):
            return Decision(None, f"The language model did not decide it: {outcome}.", source=Source.LLM)
        reason = f'"{sentence(outcome.quote)}": {sentence(outcome.reason)}'
        return Decision(outcome.applies, reason, material.step_at(outcome.line), Source.LLM)

    return lambda: {item.id: decision(number) for number, item in items.items()}


def loosely_evidenced(response: Response, marking: Marking) -> Iterator[str]:
    """A note for each item that a model found on a line with nothing of the item in it. Any line can be quoted."""
    everywhere = _marks_of(response.question.text) | _OF_ANY_ITEM
    for item in marking.grade.items if marking.grade else ():
        line = marking.steps[item.step - 1].text if item.step else response.answer
        if item.applies and item.source is Source.LLM and not (_marks_of(item.text) & _marks_of(line)) - everywhere:
            yield f'Only the language model links "{sentence(item.text)}" to the line that it quotes.'


def _marks_of(text: str) -> set[object]:
    """Its words and maths, without the lone letters and digits that any two texts share."""
    text = without_marks(text)
    words = (stem for stem in stems(text) if len(stem) > (1 if stem.isdigit() else 2))
    return {*words, *(part for part in parts_of(text) if part.args)}


def worded(item: Item) -> str:
    return f"{f'In part {item.part}: ' if item.part else ''}{without_marks(item.text)}"


def _vote(number: int, lines: Sequence[str] | None, reply: ItemJudgements) -> ItemJudgement | Undecided:
    judgement = only(entry for entry in reply.judgements if entry.item == number)
    if isinstance(judgement, Undecided):
        return judgement
    if judgement.applies is None:
        return Undecided(Cause.ABSTAINED)
    return judgement if lines is None else objection_to(judgement, lines) or judgement
