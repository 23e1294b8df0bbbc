"""Wrong answers that the user has told us the cause of."""

from functools import lru_cache

from whywrong.maths import Equality, compare
from whywrong.misconceptions.catalogue import Catalogue, Misconception, WrongAnswer
from whywrong.misconceptions.explaining import Explanation
from whywrong.records import Kind, Question

_ODDS = 10_000.0
"""The user's word about this very answer outranks any rule."""
_Index = dict[tuple[str, str], list[tuple[Misconception, WrongAnswer]]]


def known_answers(question: Question, answer: str, catalogue: Catalogue) -> list[Explanation]:
    """The entries that list an answer of this value to this question. Ask only about an answer that is not right."""
    index, text = _by_question(catalogue), _folded(question.text)
    id = question.id or ""
    listed = [pair for key in dict.fromkeys(((id, text), (id, ""), ("", text))) for pair in index.get(key, ())]
    # 3/6 and 1/2 may be listed for different reasons, so an answer written alike comes before one of equal value.
    found = [(entry, known) for entry, known in listed if _folded(known.answer) == _folded(answer)] or [
        (entry, known) for entry, known in listed if compare(known.answer, answer).verdict is Equality.EQUAL
    ]
    evidence = {entry: f"Your catalogue lists {known.answer} as its answer to this question." for entry, known in found}
    return [Explanation(entry.id, entry.name, Kind.MISCONCEPTION, _ODDS, text) for entry, text in evidence.items()]


@lru_cache(maxsize=8)
def _by_question(catalogue: Catalogue) -> _Index:
    index: _Index = {}
    for entry in catalogue.own:
        for known in entry.wrong_answers:
            index.setdefault((known.question_id, _folded(known.question)), []).append((entry, known))
    return index


def _folded(text: str) -> str:
    return "".join(text.casefold().split()).rstrip(".?")
