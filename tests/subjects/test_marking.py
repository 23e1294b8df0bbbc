"""Whole scripts, through the pipeline that ships. All are invented."""

import json
from pathlib import Path

import pytest

import whywrong
from whywrong.records import Verdict

SCRIPTS = Path(__file__).parents[2] / "benchmarks" / "scripts"
SOUND = (Path(__file__).parent / "sound_workings.txt").read_text(encoding="utf-8").strip().split("\n\n")


@pytest.mark.parametrize("text", SOUND)
def test_sound_work_is_never_flagged(text):
    marking = whywrong.mark(*text.split("\n", 1))
    assert marking.first_wrong_step is None, marking.steps
    assert marking.verdict is not Verdict.INCORRECT, marking.reason


def _rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("subject", ["linear-algebra", "calculus", "differential-equations", "automata"])
def test_the_scripts_get_their_verdicts_and_first_wrong_steps_with_no_rubric_or_key(subject):
    questions = {row["question_id"]: row["question"] for row in _rows(SCRIPTS / subject / "key.jsonl")}
    found = {}
    for script in _rows(SCRIPTS / subject / "scripts.jsonl"):
        marking = whywrong.mark(questions[script["question_id"]], script["working"])
        found[script["id"]] = marking.verdict, marking.first_wrong_step
    labels = _rows(SCRIPTS / subject / "marks.jsonl")
    assert found == {row["id"]: (row["verdict"], row["first_wrong_step"]) for row in labels}


@pytest.mark.parametrize(
    ("key", "answer", "verdict"),
    [
        ("lim x->0 sin(x)/x", "1", "equal"),
        (r"\lim_{x \to 0^-} |x|/x", "1", "different"),
        ("lim x->0+ 1/x", "∞", "equal"),
        ("lim x->0 1/x", "∞", "undecided"),
        ("pi^2/6", "sum from n=1 to infinity of 1/n^2", "equal"),
        (r"\sum_{n=0}^{\infty} x^n/n!", "e^x", "equal"),
        ("integral from 0 to 1 of 1/sqrt(x) dx", "2", "equal"),
        ("lim x->9 x^x^x^x", "1", "undecided"),
    ],
)
def test_compare_settles_limits_and_series(key, answer, verdict):
    assert whywrong.compare(key, answer).verdict == verdict
