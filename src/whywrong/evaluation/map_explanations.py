"""MAP: children's explanations of their answers to multiple-choice questions, sorted by trained annotators."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from whywrong.evaluation.datasets import Data
from whywrong.records import Question, Response


@dataclass(frozen=True, slots=True)
class Explained:
    response: Response
    """With the option that was chosen as its answer, and the explanation as its working."""
    category: str
    """`True` or `False` for the answer, then `_Correct`, `_Misconception` or `_Neither` for the explanation."""
    misconception: str


def explanations(data: Data) -> list[Explained]:
    """The file has no key, so each question's is the option that its `True` rows choose most."""
    rows = data.records("map/train.csv")
    chosen: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row["Category"].startswith("True"):
            chosen[row["QuestionId"]][row["MC_Answer"]] += 1
    keys = {id: counts.most_common(1)[0][0] for id, counts in chosen.items()}
    found = []
    for row in rows:
        question = Question(row["QuestionId"], row["QuestionText"], keys.get(row["QuestionId"], ""))
        response = Response(question, row["StudentExplanation"], row["MC_Answer"], row["row_id"])
        found.append(Explained(response, row["Category"], row["Misconception"]))
    return found
