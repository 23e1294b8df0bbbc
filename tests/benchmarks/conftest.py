"""Invented data sets in the publishers' layouts, and the command run on them."""

import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from whywrong.cli import app

SIZE = 4


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
        else:
            file.write("\n".join(map(json.dumps, rows)) if path.suffix == ".jsonl" else json.dumps(rows))


def invent(folder, secret="withheld", shift=0):
    """`secret` is in every field that the protocol withholds, and `shift` changes every right answer and label."""
    problems = [f"A shelf holds {n} jars. There are 600 shelves. How many jars are there?" for n in range(2, 2 + SIZE)]
    gsm8k, socratic, stepverify, dialogues = [], [], [], []
    for n, problem in enumerate(problems, 2):
        total = 600 * n + shift
        worked = f"There are {n} * 600 = {600 * n} jars."
        turns = [("Teacher", "Talk me through it."), ("Student", f"I did {n} + 600 = {n + 600} jars.")]
        turns = [
            {"user": user, "text": text}
            for user, text in (*turns, *turns[: n % 2 * 2], ("Teacher", f"Why add? {secret}"))
        ]
        gsm8k.append({"question": problem, "answer": f"{worked} {secret}\n#### {total:,}"})
        socratic.append(
            {
                "question": problem,
                "answer": f"What is {secret} first? ** {worked}\nHow many jars are there? ** So.\n#### {total}",
            }
        )
        dialogues.append(
            {"problem": problem, "reference_solution": f"{worked} {secret}\n {total}", "dialog_history": turns}
        )
        stepverify.append(
            {
                "problem": problem,
                # Its steps are shown as the sound items of one task, so only its last line is withheld from all.
                "reference_solution": f"{worked}\n{secret} {total}",
                "student_incorrect_solution": ["There are 600 shelves.", f"{n} + 600 = {n + 600} jars.", f"{n + 600}"],
                "incorrect_index": 1 - bool(shift),
                "incorrect_step": secret,
                "error_description": secret,
                "dialog_history": turns,
                "student_correct_response": worked,
            }
        )
    bridge = [{"user": "Student", "text": "is it 12"}, {"user": "Teacher", "text": f"No. {secret}"}]
    write(folder / "gsm8k/test.jsonl", gsm8k)
    write(folder / "gsm8k/test_socratic.jsonl", socratic)
    write(folder / "stepverify/dataset.json", stepverify)
    write(
        folder / "mathdial_bridge/mathdial_bridge.json",
        [*dialogues, {"problem": "", "reference_solution": "N/A", "dialog_history": bridge}],
    )
    write(folder / "mathdial_bridge/mathdial_bridge_hard.json", dialogues[:2])
    kinds = [
        ("5/6", "True_Correct", "NA"),
        ("2/5", "False_Misconception", "Adds_across"),
        ("2/5", "False_Neither", "NA"),
        ("1/6", "False_Misconception", "Multiplies"),
        ("2/5", "False_Misconception", "Adds_across"),
    ]
    rows = []
    for at in range(60):
        answer, *labels = kinds[at % 5]
        category, label = ("False_Misconception", secret) if shift and at % 6 == 0 else labels
        question = {"QuestionId": at // 30, "QuestionText": ["Work out 1/2 + 1/3", "Work out 1/3 + 1/2"][at // 30]}
        rows.append(
            {
                "row_id": at,
                **question,
                "MC_Answer": answer,
                "StudentExplanation": f"way {at % 5}",
                "Category": category,
                "Misconception": label,
            }
        )
    write(folder / "map/train.csv", rows)
    names = [
        "Adds numerators and denominators",
        "Subtracts instead of adding",
        *(f"Invented fault {n}" for n in range(70)),
    ]
    write(
        folder / "eedi/misconception_mapping.csv",
        [{"MisconceptionId": at, "MisconceptionName": name} for at, name in enumerate(names)],
    )
    eedi = {
        "QuestionId": 1,
        "ConstructName": "Add fractions",
        "SubjectName": "Fractions",
        "CorrectAnswer": "A",
        "QuestionText": "1/2 + 1/3",
    }
    eedi |= {f"Answer{letter}Text": text for letter, text in zip("ABCD", ("5/6", "2/5", "1/6", "1"), strict=True)}
    eedi |= {
        f"Misconception{letter}Id": id
        for letter, id in zip("ABCD", ("", f"{71 * bool(shift)}.0", "1.0", ""), strict=True)
    }
    write(folder / "eedi/train.csv", [eedi])
    mae = {
        "Topic": "Number",
        "Example Number": 1,
        "Question": "1/4 + 1/4",
        "Correct Answer": "1/2",
        "Explanation": secret,
    }
    write(
        folder / "mae/data.json",
        [
            mae | {"Misconception ID": f"M{at}", "Misconception": names[at], "Incorrect Answer": answer}
            for at, answer in enumerate(["2/8", "0"])
        ],
    )
    return folder


@pytest.fixture(scope="session")
def invented():
    return invent


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return invent(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def rater():
    return Path(__file__).parents[1] / "training/rater/format_1"


@pytest.fixture
def server(llm_server):
    """It gives the pipeline no JSON, and a bare model's requests whatever `server.says` returns for their text."""
    llm_server.says = lambda text: "Answer: 1,200"
    llm_server.reply = lambda request: llm_server.Fault(text=llm_server.says(request.body["messages"][-1]["content"]))
    return llm_server


@pytest.fixture
def bench(data, server, monkeypatch):
    """Gives the printed JSON, with `by[task, entrant]`, and any `error`. It never reaches for the published rater."""
    monkeypatch.setenv("WHYWRONG_EMBEDDER", "none")

    def run(name, *options, llm=None, folder=data):
        model = ["--llm", llm, "--llm-url", server.url] if llm else []
        rater = ["--model", "none"] if name == "mathtutorbench" else []
        arguments = ["bench", name, "--data", folder, "--format", "json", *rater, *model, *options]
        result = CliRunner().invoke(app, list(map(str, arguments)))
        if result.exception and type(result.exception).__name__ != "InputError":
            raise result.exception
        found = json.loads(result.stdout) if result.stdout.startswith("{") else {"tasks": [], "printed": result.stdout}
        by = {(task["task"], row["entrant"]): row for task in found["tasks"] for row in task["results"]}
        return found | {"by": by, "error": str(result.exception or "")}

    return run
