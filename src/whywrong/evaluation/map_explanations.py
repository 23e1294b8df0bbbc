"""MAP: children's explanations of their answers to multiple-choice questions, sorted by trained annotators."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from whywrong.evaluation.datasets import Data
from whywrong.evaluation.splits import Split
from whywrong.records import Kind, Labelled, Question, Response


@dataclass(frozen=True, slots=True)
class Explained:
    response: Response
    """With the option that was chosen as its answer, and the explanation as its working."""
    category: str
    """`True` or `False` for the answer, then `_Correct`, `_Misconception` or `_Neither` for the explanation."""
    misconception: str

    @property
    def labelled(self) -> Labelled:
        kinds = {"Correct": Kind.SOUND.value, "Neither": Kind.UNCLEAR.value}
        return Labelled(self.response, kinds.get(self.category.partition("_")[2], self.misconception))


def explanations(data: Data) -> list[Explained]:
    """The file has no key, so each question's is the option that its `True` rows choose most."""
    rows = data.records("map/train.csv")
    chosen: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row.code("Category").startswith("True"):
            chosen[row.code("QuestionId")][row["MC_Answer"]] += 1
    keys = {id: counts.most_common(1)[0][0] for id, counts in chosen.items()}
    found = []
    for row in rows:
        question = Question(row.code("QuestionId"), row["QuestionText"], keys.get(row.code("QuestionId"), ""))
        response = Response(question, row["StudentExplanation"], row["MC_Answer"], row.code("row_id"))
        found.append(Explained(response, row.code("Category"), row.code("Misconception")))
    return found


def for_training(data: Data) -> tuple[list[Explained], list[Explained]]:
    """The rows to learn from, and a sixth to measure on.

    The held-out third is halved. On `dev` one half is measured, and designs are chosen by it. Otherwise that half is
    learned from too, and the other is measured.
    """
    rows = explanations(replace(data, split=Split.ALL))
    measured = 3 if data.split is Split.DEV else 0
    return [row for at, row in enumerate(rows) if at % 6 not in (0, measured)], rows[measured::6]


def sampled(rows: Sequence[Explained], size: int, seed: int = 0) -> list[Labelled]:
    return [row.labelled for row in Random(seed).sample(rows, min(size, len(rows)))]
