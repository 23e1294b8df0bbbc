"""`mark --model` on MAP, through the command line from a cold start, and through the library."""

import csv
import subprocess
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from time import perf_counter

from whywrong.benchmarks import Run
from whywrong.benchmarks.speed import MEASURED
from whywrong.classifier import load_model
from whywrong.evaluation.map_explanations import for_training
from whywrong.evaluation.metrics import Figure
from whywrong.marking import mark_responses
from whywrong.records import Response
from whywrong.reports.label_sheet import label_row

_FOR_THE_PEER = 1_000


def measure(run: Run) -> Iterator[Figure]:
    """On held-out rows, since a model is surer of its own, and so sends fewer of them to the encoders."""
    responses = [row.response for row in for_training(run.data)[1]]
    if not responses or not run.model:
        return
    for some in (responses[:1], responses):
        table = run.folder / "speed.csv"
        with table.open("w", encoding="utf-8", newline="") as file:
            rows = [label_row(response, "") for response in some]
            csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
        command = [sys.executable, "-c", MEASURED, "mark", str(table), "--model", run.model, "--format", "jsonl"]
        start = perf_counter()
        finished = subprocess.run(command, capture_output=True, check=True)
        seconds = perf_counter() - start
        if len(some) == 1:
            yield Figure("mark --model, one row from a cold start", seconds, "s", 1)
    yield Figure("mark --model, from a cold start", len(responses) / seconds, "a second", len(responses))
    if sys.platform != "win32":
        yield Figure("mark --model: peak memory", float(finished.stderr.split()[-1]), "MB")
    model, start = load_model(run.model), perf_counter()
    list(mark_responses(responses, model=model))
    yield Figure("library, with the model open", len(responses) / (perf_counter() - start), "a second", len(responses))
    if (students := model.folder.settings["recipe"]["students"]) and find_spec("transformers"):
        yield _peer(students[0], responses[:_FOR_THE_PEER])


def _peer(name: str, responses: Sequence[Response]) -> Figure:
    """The usual way to serve a fine-tuned encoder. Its head is untrained, which makes no difference to the time."""
    from transformers import pipeline

    classify = pipeline("text-classification", name, device="cpu")
    texts = sorted((f"{response.answer} {response.working}" for response in responses), key=len)
    start = perf_counter()
    classify(texts, batch_size=32, truncation=True)
    return Figure(
        "the same base in a transformers pipeline", len(texts) / (perf_counter() - start), "a second", len(texts)
    )
