"""MaE: a few examples of each of 55 misconceptions in algebra, from the research literature."""

from whywrong.evaluation.datasets import Data
from whywrong.misconceptions import Misconception
from whywrong.records import Labelled, Question, Response


def examples(data: Data) -> tuple[list[Misconception], dict[int, list[Labelled]]]:
    """The misconceptions, and their examples by number. An example's `Explanation` is an expert's, and is left out."""
    entries, numbered = {}, dict[int, list[Labelled]]()
    for row in data.every_record("mae/data.json"):
        id = row.code("Misconception ID")
        entries[id] = Misconception(id, row["Misconception"])
        question = Question(text=row["Question"], key=row["Correct Answer"], topic=row["Topic"])
        response = Response(question, answer=row["Incorrect Answer"])
        numbered.setdefault(row["Example Number"], []).append(Labelled(response, id))
    return list(entries.values()), numbered
