"""Eedi's multiple-choice questions, whose wrong options experts labelled with misconceptions."""

import re
from dataclasses import dataclass

from whywrong.evaluation.datasets import Data
from whywrong.records import InputError, Question

_QUESTIONS = "eedi/train.csv"


@dataclass(frozen=True, slots=True)
class Distractor:
    question: Question
    """With the right option as its key, and the subject and construct as its topic."""
    answer: str
    label: str
    """The misconception's id."""
    name: str
    subject: str
    options: tuple[str, ...]
    calculation: bool
    """Whether the question has no picture, and no option holds a word."""


def misconception_names(data: Data) -> dict[str, str]:
    return {
        row.code("MisconceptionId"): row["MisconceptionName"]
        for row in data.every_record("eedi/misconception_mapping.csv")
    }


def distractors(data: Data) -> list[Distractor]:
    """Each wrong option that has a label."""
    names = misconception_names(data)
    found = []
    for row in data.records(_QUESTIONS, by="QuestionText"):
        options = {letter: row[f"Answer{letter}Text"] for letter in "ABCD"}
        if (right := row.code("CorrectAnswer").upper()) not in options:
            raise InputError(
                f"{data.path(_QUESTIONS)}: a row's CorrectAnswer is not A to D. Is it the set as published?"
            )
        topic = f"{row['SubjectName']}: {row['ConstructName']}"
        question = Question(row.code("QuestionId"), row["QuestionText"], options[right], topic=topic)
        worded = any(re.search(r"[A-Za-z]{3}", re.sub(r"\\[A-Za-z]+", "", option)) for option in options.values())
        calculation = not worded and "![" not in "".join((question.text, *options.values()))
        for letter, option in options.items():
            if (label := row.code(f"Misconception{letter}Id")) and letter != right:
                found.append(
                    Distractor(
                        question,
                        option,
                        label,
                        names.get(label, ""),
                        row["SubjectName"],
                        tuple(options.values()),
                        calculation,
                    )
                )
    return found
