"""Every entry is tested by its own definition."""

import re

import pytest

from whywrong import Kind, load_catalogue, mark
from whywrong.maths.patterns import calls, read_rewrite
from whywrong.maths.values import FUNCTION_NAMES
from whywrong.misconceptions.procedures import PROCEDURES
from whywrong.questions.phrases import grammar

CATALOGUE = load_catalogue()
RUNNABLE = {id: entry for id, entry in CATALOGUE.items() if entry.rules}
each_entry = pytest.mark.parametrize("entry", RUNNABLE.values(), ids=list(RUNNABLE))


@each_entry
def test_its_example_is_diagnosed_with_no_key(entry):
    marking = mark(*entry.example)
    assert marking.verdict == "incorrect"
    assert marking.diagnosis and marking.diagnosis.id == entry.id, marking.candidates
    assert marking.diagnosis.kind is Kind.MISCONCEPTION
    assert marking.hint.endswith((*(hint[1:] for hint in entry.hints), "do you get the same number?"))


@each_entry
def test_it_does_not_fire_on_its_near_example(entry):
    marking = mark(*entry.near, top=25)
    assert marking.verdict in ("correct", "incorrect")
    assert entry.id not in [candidate.id for candidate in marking.candidates]


@each_entry
def test_it_is_complete(entry):
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)+", entry.id)
    assert entry.name[0].isupper() and entry.topic and entry.reteach
    assert len(set(entry.hints)) >= 3
    known = {*PROCEDURES, *grammar().definitions, *FUNCTION_NAMES}
    assert all(calls(read_rewrite(rule)) <= known for rule in entry.rules)


def test_no_two_entries_share_a_name_or_a_rule():
    texts = [text for entry in CATALOGUE.values() for text in (entry.name, *entry.rules)]
    assert sorted(texts) == sorted(set(texts))


def test_there_are_at_least_two_hundred():
    assert len(RUNNABLE) >= 200
