"""A choice among shortlisted explanations, or none of them, where none was sure enough to assert."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from whywrong.marking.consulting.material import Material
from whywrong.marking.consulting.verifying import Evidence, objection_to, sentence, unverified
from whywrong.marking.consulting.voting import agreed, left_open
from whywrong.models.llm import LanguageModel, Undecided, anonymiser
from whywrong.records import Diagnosis, Kind, Marking, Response, Source, Status

_SHORTLIST = 10
"""How many candidates the model may choose among."""
_NONE_OF_THESE = 0


@dataclass(frozen=True, slots=True)
class Choice(Evidence):
    choice: int


def start_choosing(model: LanguageModel, response: Response, marking: Marking) -> Callable[[], Marking] | None:
    shortlist = [c for c in marking.candidates if c.kind in (Kind.MISCONCEPTION, Kind.SLIP)][:_SHORTLIST]
    if marking.diagnosis or not any(candidate.kind is Kind.MISCONCEPTION for candidate in shortlist):
        return None
    material, anonymous = Material(response, marking), anonymiser(response)
    options = {_NONE_OF_THESE: "None of these"} | {
        number: f"{c.name}. {anonymous(c.evidence)}" if c.source is Source.RULE else c.name
        for number, c in enumerate(shortlist, 1)
    }
    asked = model.ask(material.prompt("choose", {"shortlist": options}), Choice)

    def finish() -> Marking:
        replies, vote_of = asked.result(), partial(_vote, material, len(shortlist))
        choice = agreed(replies, vote_of, lambda a, b: a.choice == b.choice)
        if isinstance(choice, Undecided):
            return left_open(marking, "choose an explanation", choice)
        if choice.choice == _NONE_OF_THESE:
            return replace(marking, notes=(*marking.notes, "The language model chose none of the candidates."))
        votes = sum(isinstance(reply, Choice) and isinstance(vote_of(reply), Choice) for reply in replies)
        return _with_choice(marking, shortlist, choice, (votes + 1) / (len(replies) + 2))

    return finish


def _vote(material: Material, options: int, choice: Choice) -> Choice | Undecided:
    if choice.choice == _NONE_OF_THESE:
        return choice
    if not 1 <= choice.choice <= options:
        return unverified("its choice is not on the shortlist")
    marking = material.marking
    cited = marking.steps[choice.line - 1] if material.step_at(choice.line) else None
    if marking.first_wrong_step and cited and cited.status is Status.VALID and cited.source is Source.RULE:
        return unverified("it blames a line that is proved valid")
    return objection_to(choice, material.lines) or choice


def _with_choice(marking: Marking, shortlist: Sequence[Diagnosis], choice: Choice, confidence: float) -> Marking:
    chosen = shortlist[choice.choice - 1]
    evidence = f'"{sentence(choice.quote)}": {sentence(choice.reason)}'
    diagnosis = replace(chosen, confidence=round(confidence, 3), source=Source.LLM, evidence=evidence)
    rivals = (candidate for candidate in marking.candidates if candidate is not chosen)
    return replace(marking, diagnosis=diagnosis, candidates=(diagnosis, *rivals))
