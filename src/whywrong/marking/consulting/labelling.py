"""A fine-tuned model's diagnosis: the chance of each label, and the first asserted if it passes the threshold."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from whywrong.marking.consulting.examples import Examples
from whywrong.marking.consulting.voting import left_open
from whywrong.marking.corrections import KINDS
from whywrong.misconceptions import Catalogue
from whywrong.models.llm import LanguageModel, Undecided, Weights
from whywrong.models.llm.tuned import Thresholds
from whywrong.records import (
    Diagnosis,
    Kind,
    Marking,
    Response,
    Source,
    Status,
    Verdict,
    is_sure_enough,
    kind_of,
)

Ranking = tuple[Diagnosis, ...]


@dataclass(frozen=True, slots=True)
class Labeller:
    model: LanguageModel
    examples: Examples
    catalogue: Catalogue

    def start(self, thresholds: Thresholds, response: Response, marking: Marking) -> Callable[[], Marking] | None:
        threshold = threshold_on(self.examples, thresholds, response)
        if threshold is None or not self.is_open(response, marking):
            return None
        ranking = self.start_ranking(response, marking)
        return lambda: with_ranking(marking, ranking(), threshold)

    def is_open(self, response: Response, marking: Marking) -> bool:
        found = marking.diagnosis
        if found and found.source in (Source.TEACHER, Source.MODEL):
            return False
        if found and found.kind in (Kind.MISCONCEPTION, Kind.SLIP):
            label = found.id if found.kind is Kind.MISCONCEPTION else str(found.kind)
            # Where the user labelled this very question in terms of their own, those are the terms to answer in.
            is_theirs = label in self.examples.syllabus.names or self.catalogue.is_own(label)
            return not is_theirs and self.examples.knows(response.question)
        all_valid = all(step.status is Status.VALID and not _has_words(step.text) for step in marking.steps)
        return bool(marking.steps or response.answer) and not (marking.verdict is Verdict.CORRECT and all_valid)

    def start_ranking(self, response: Response, marking: Marking) -> Callable[[], Ranking | Undecided]:
        query = self.examples.query(response, marking)
        asked = self.model.ask(query.prompt, Weights)

        def finish() -> Ranking | Undecided:
            (weights,) = asked.result()
            if isinstance(weights, Undecided):
                return weights
            options = zip(query.labels, query.prompt.options, weights.shares, strict=True)
            ranked = sorted(options, key=lambda option: -option[2])
            is_wrong = marking.verdict is Verdict.INCORRECT or marking.first_wrong_step is not None
            return tuple(_diagnosis(*option, marking) for option in ranked if not (is_wrong and option[0] == "sound"))

        return finish


def threshold_on(examples: Examples, thresholds: Thresholds, response: Response) -> float | None:
    return thresholds.known if examples.knows(response.question) else thresholds.new


def with_ranking(marking: Marking, ranking: Ranking | Undecided, threshold: float) -> Marking:
    """The verdict and the steps stay as they are, and what the rules found stays among the candidates."""
    if isinstance(ranking, Undecided):
        return left_open(marking, "diagnose it", ranking)
    best, ranked = ranking[0], {one.id for one in ranking}
    is_sure = is_sure_enough(best.kind, best.confidence, threshold)
    agrees = marking.diagnosis is not None and marking.diagnosis.kind is best.kind is Kind.SOUND
    disputes = is_sure and best.kind in (Kind.MISCONCEPTION, Kind.SLIP) and marking.verdict is Verdict.CORRECT
    return replace(
        marking,
        candidates=(*ranking, *(one for one in marking.candidates if one.id not in ranked)),
        diagnosis=best if is_sure or agrees else None,
        needs_review=marking.needs_review or disputes,
    )


def _has_words(line: str) -> bool:
    """Its maths may be valid while its words show a misconception."""
    return any(word.isalpha() and len(word) > 2 for word in line.split())


def _diagnosis(label: str, name: str, chance: float, marking: Marking) -> Diagnosis:
    kind, evidence = kind_of(label), f"The fine-tuned model gives this {chance:.0%}."
    rule = next((one for one in marking.candidates if one.source is Source.RULE and one.kind is kind), None)
    if rule and kind is not Kind.UNCLEAR:
        evidence += f" {rule.evidence}" if rule.id == label else f' The rules suggest "{rule.name}". {rule.evidence}'
    return Diagnosis(label, KINDS.get(kind, name), kind, round(chance, 3), Source.LLM, evidence)
