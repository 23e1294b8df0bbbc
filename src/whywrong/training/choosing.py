"""The unlabelled responses that a label would teach a model most about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from math import log

from whywrong.classifier.model import Model, Opinion, is_readable
from whywrong.classifier.wording import wording_of
from whywrong.marking.first_pass import first_look
from whywrong.marking.matching import is_open
from whywrong.records import Marking, Response
from whywrong.training.checking import sameness

_RIGHT_AND_NEW = 0.4
"""The worth of right work that the model has no view on, beside 1 for wrong work."""
_CROWDING = 0.03
"""What each response already chosen takes from the worth of another that would settle the same doubt."""


@dataclass(frozen=True, slots=True)
class Choice:
    response: Response
    alike: int
    """How many responses are the same as this one, itself included."""
    reason: str


def worth_labelling(responses: Sequence[Response], model: Model, count: int) -> list[Choice]:
    """Best first: those that the model is torn on or has not met, that many share, and that are unlike each other."""
    copies = Counter(map(sameness, responses))
    distinct = {sameness(response): response for response in reversed(responses)}
    marked = [pair for one in reversed(distinct.values()) if is_readable(*(pair := first_look(one, model.catalogue)))]
    waiting = []
    for at, (pair, opinion) in enumerate(zip(marked, model.start_opinions(marked)(), strict=True)):
        (worth, reason), response = _doubt(*pair, opinion), pair[0]
        alike = copies[sameness(response)] or 1
        worth *= 1 + log(alike)
        doubt = wording_of(response.question), response.answer or pair[1].answer, reason
        waiting.append((-worth, at, worth, doubt, Choice(response, alike, reason)))
    heapify(waiting)
    chosen, taken = list[Choice](), Counter[object]()
    while waiting and len(chosen) < count:
        priority, at, worth, doubt, choice = heappop(waiting)
        if (now := -worth / (1 + _CROWDING * taken[doubt])) > priority:
            heappush(waiting, (now, at, worth, doubt, choice))
        else:
            chosen.append(choice)
            taken[doubt] += 1
    return chosen


def _doubt(response: Response, marking: Marking, opinion: Opinion | None) -> tuple[float, str]:
    if opinion is None or not opinion.is_familiar:
        reason = "a new question" if opinion is None else "a new answer to this question"
        return 1.0 if is_open(response, marking) else _RIGHT_AND_NEW, reason
    (first, best), *others = sorted(zip(opinion.chances, opinion.question.labels, strict=True), reverse=True)
    second, rival = others[0] if others else (0.0, "something else")
    return 1 - (first - second), f"{best} or {rival}?"
