"""Plain-language rubric items, judged by a model that never sees what they are worth."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from whywrong.grading import Decision, Item, Referral, without_marks
from whywrong.marking.consulting.material import Material
from whywrong.marking.consulting.verifying import Evidence, objection_to, sentence
from whywrong.marking.consulting.voting import agreed, only
from whywrong.marking.injection import orders_in
from whywrong.marking.scanned.diagrams import needs_picture
from whywrong.models.llm import Cause, LanguageModel, Undecided
from whywrong.records import Source

Decisions = Mapping[str, Decision]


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


def worded(item: Item) -> str:
    return f"{f'In part {item.part}: ' if item.part else ''}{without_marks(item.text)}"


def _vote(number: int, lines: Sequence[str] | None, reply: ItemJudgements) -> ItemJudgement | Undecided:
    judgement = only(entry for entry in reply.judgements if entry.item == number)
    if isinstance(judgement, Undecided):
        return judgement
    if judgement.applies is None:
        return Undecided(Cause.ABSTAINED)
    return judgement if lines is None else objection_to(judgement, lines) or judgement
