"""Whether two questions are the same one, for every kind of trained model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from whywrong.classifier.cases import spelt, without_numbers
from whywrong.maths import Equality, compare
from whywrong.records import Question


@dataclass(frozen=True, slots=True)
class Wording:
    """What tells one question from another."""

    id: str
    text: str
    """As `spelt` gives it."""
    key: str

    def is_same(self, other: "Wording") -> bool:
        """An id such as Q1 is on every worksheet, so it counts only where there is no text to go by."""
        if self.text and other.text:
            is_named_alike = self.text == other.text
        else:
            is_named_alike = self.id == other.id and (self.text == other.text or all((self.id, self.key, other.key)))
        if not is_named_alike or not self.key or not other.key or spelt(self.key) == spelt(other.key):
            return is_named_alike
        return compare(self.key, other.key).verdict is Equality.EQUAL

    @property
    def family(self) -> "Wording":
        """The same words, with any numbers."""
        return Wording("", f"any {without_numbers(self.text)}", "")


@lru_cache(maxsize=4_096)
def wording_of(question: Question) -> Wording:
    return Wording(question.id or "", spelt(question.text).rstrip(" .?"), question.key)


class Index:
    """Finds a wording among others."""

    def __init__(self, wordings: Sequence[Wording] = ()) -> None:
        self.wordings: list[Wording] = []
        self._by_text: dict[str, list[int]] = {}
        self._by_id: dict[str, list[int]] = {}
        for wording in wordings:
            self.add(wording)

    def add(self, wording: Wording) -> int:
        self._by_text.setdefault(wording.text, []).append(len(self.wordings))
        self._by_id.setdefault(wording.id, []).append(len(self.wordings))
        self.wordings.append(wording)
        return len(self.wordings) - 1

    def matches(self, wording: Wording) -> list[int]:
        by_text = self._by_text.get(wording.text, ()) if wording.text else ()
        by_id = self._by_id.get(wording.id, ()) if wording.id or not wording.text else ()
        return [at for at in dict.fromkeys((*by_text, *by_id)) if self.wordings[at].is_same(wording)]

    def find(self, wording: Wording, otherwise: Wording | None = None) -> int | None:
        """With no key to choose between two questions in the same words, it is neither."""
        found = self.matches(wording) or (self.matches(otherwise) if otherwise else [])
        exact = [at for at in found if self.wordings[at] == wording] or found
        return exact[0] if len(exact) == 1 else None


def grouped(wordings: Sequence[Wording]) -> dict[Wording, list[int]]:
    """The fullest wording of each question, with the places of all those that are that question."""
    index, places, groups = Index(), dict[Wording, int](), dict[Wording, list[int]]()
    for wording in sorted(dict.fromkeys(wordings), key=lambda one: (not one.text, not one.key)):
        found = index.matches(wording)
        places[wording] = found[0] if len(found) == 1 else index.add(wording)
    for at, wording in enumerate(wordings):
        groups.setdefault(index.wordings[places[wording]], []).append(at)
    return groups
