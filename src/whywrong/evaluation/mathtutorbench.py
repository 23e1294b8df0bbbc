"""MathTutorBench's data: GSM8K with its sub-questions, StepVerify's dialogues, and those of MathDial and Bridge."""

from dataclasses import dataclass

from whywrong.evaluation.datasets import Data, Record
from whywrong.evaluation.word_problems import LabelledWorking
from whywrong.tutoring.rater import Reply, Role, Said

GSM8K, SOCRATIC, STEPVERIFY = "gsm8k/test.jsonl", "gsm8k/test_socratic.jsonl", "stepverify/dataset.json"
DIALOGUES, HARD_DIALOGUES = "mathdial_bridge/mathdial_bridge.json", "mathdial_bridge/mathdial_bridge_hard.json"
_ROLES = {"Teacher": Role.TUTOR, "Student": Role.STUDENT}


@dataclass(frozen=True, slots=True)
class Problem:
    text: str
    solution: str
    """It ends in a line that holds only the answer."""

    @property
    def answer(self) -> str:
        return self.solution.split()[-1].replace(",", "")

    @property
    def sub_questions(self) -> tuple[str, ...]:
        """In the Socratic file, each step has its question before it."""
        return tuple(line.partition(" ** ")[0].strip() for line in self.solution.splitlines() if " ** " in line)


@dataclass(frozen=True, slots=True)
class Verified:
    """One record of StepVerify, which gives a wrong item and a right one."""

    problem: Problem
    opening: tuple[Said, ...]
    """The teacher's turns before the student's first."""
    wrong_turn: Said
    right_turn: Said
    wrong_working: LabelledWorking
    right_working: LabelledWorking
    """The reference solution. Neither working has its last line, which only repeats the answer."""


def problems(data: Data, name: str) -> list[Problem]:
    with data.reading(name):
        return [Problem(row["question"], row["answer"]) for row in data.records(name, by="question")]


def verified(data: Data) -> list[Verified]:
    with data.reading(STEPVERIFY):
        return list(map(_verified, data.records(STEPVERIFY, by="problem")))


def teachers_replies(data: Data, name: str) -> list[Reply]:
    """The last turn of each dialogue, with those before it. One from Bridge has no problem and no solution."""
    with data.reading(name):
        replies = []
        for row in data.every_record(name):
            *before, last = _dialogue(row)
            solution = row["reference_solution"] if row["problem"] else ""
            replies.append(Reply(last.text, tuple(before), row["problem"], solution))
    return [reply for reply in replies if data.split.holds(subject_of(reply))]


def subject_of(reply: Reply) -> str:
    """The problem, or the dialogue itself where there is none."""
    return reply.question or " ".join(turn.text for turn in reply.dialogue)


def _verified(row: Record) -> Verified:
    text, solution, dialogue = row["problem"], row["reference_solution"], _dialogue(row)
    first = [turn.role for turn in dialogue].index(Role.STUDENT)
    return Verified(
        Problem(text, solution),
        dialogue[:first],
        dialogue[first],
        Said(Role.STUDENT, row["student_correct_response"]),
        LabelledWorking(text, solution, row["student_incorrect_solution"][:-1], int(row["incorrect_index"])),
        LabelledWorking(text, solution, solution.split("\n")[:-1], None),
    )


def _dialogue(row: Record) -> tuple[Said, ...]:
    return tuple(Said(_ROLES[turn["user"]], turn["text"]) for turn in row["dialog_history"])
