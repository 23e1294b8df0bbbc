import json
import os
from dataclasses import replace

import pytest

from whywrong import Question, Response, mark_responses
from whywrong.evaluation.synthetic import invented_responses

# Runs as each Python process starts. It notes every worker, and makes two workings deadly: one to each pass.
SITE = """
import os, sys
if "whywrong.batches.working" in sys.orig_argv:
    with open(os.environ["WORKERS_LOG"], "a", encoding="utf-8") as log:
        print(os.getpid(), os.getppid(), file=log)
    from whywrong.marking import first_pass, pipeline
    check, graded = first_pass.check, pipeline.graded
    first_pass.check = lambda task, working, *more: os._exit(9) if working == "deadly" else check(task, working, *more)
    pipeline.graded = lambda response, *more: os._exit(9) if response.working == "later" else graded(response, *more)
"""


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("WHYWRONG_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def workers_started(monkeypatch, tmp_path):
    """Gives the id of each worker so far, and its parent's."""
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(SITE, "utf-8")
    (log := tmp_path / "workers.log").touch()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, (str(site), os.environ.get("PYTHONPATH")))))
    monkeypatch.setenv("WORKERS_LOG", str(log))
    return lambda: [tuple(map(int, line.split())) for line in log.read_text("utf-8").splitlines()]


@pytest.fixture(scope="session")
def responses():
    """Each student's and each question's rows are far apart, so that pooling must cross batches."""
    story = Question("story", "How many sweets are left?", key="14")
    doubtful = [Response(story, answer="12", student=f"Student {number:02}") for number in range(6)]
    rows = [*invented_responses(14, 30, wrong=0.6), *doubtful]
    rows += [Response(Question("scheme", "Solve 2x = 6", solution="x = 6/2 [1]\nx = 3 [1]"), "x = 3"), Response()]
    order = sorted(range(len(rows)), key=lambda row: row * 7_919 % len(rows))
    return [replace(rows[row], id=f"{place:04}") for place, row in enumerate(order)]


@pytest.fixture(scope="session")
def expected(responses):
    markings = list(mark_responses(responses))
    assert sum("also fits" in str(marking) for marking in markings) > 10
    assert sum(bool(marking.key_doubt) for marking in markings) == 6
    return markings


@pytest.fixture
def table(tmp_path):
    """Writes responses as JSONL."""

    def write(responses, name="class.jsonl"):
        rows = (
            {"id": r.id, "student": r.student, "working": r.working, "answer": r.answer, "question": r.question.text}
            | {"question_id": r.question.id, "key": r.question.key, "solution": r.question.solution}
            for r in responses
        )
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return tmp_path / name

    return write
