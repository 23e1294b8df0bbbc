"""The app's pages, with about 100,000 invented responses stored."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from whywrong.benchmarks.speed.browser import Browser, serving
from whywrong.benchmarks.speed.exports import long_layout, written
from whywrong.benchmarks.speed.inputs import WRONG
from whywrong.benchmarks.speed.timing import p95, seconds_of
from whywrong.benchmarks.speed.work import Terms
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.synthetic import invented_responses

_STUDENTS, _QUESTIONS = 150, 10
_SIZE = _STUDENTS * _QUESTIONS
_ASSIGNMENTS, _CLASSES = 67, 6
_VISITS = 60


def measure(terms: Terms) -> Iterator[Figure]:
    assignments, times = terms.capped(_ASSIGNMENTS), []
    with TemporaryDirectory() as folder, serving() as browser:
        for number in range(1, assignments + 1):
            terms.progress("Filling the store", number, assignments)
            responses = invented_responses(_STUDENTS, _QUESTIONS, WRONG, seed=number)
            file = written(Path(folder, "class.csv"), long_layout(responses))
            times.append(seconds_of(partial(browser.marked, [file], number, number % _CLASSES)))
        stored = f"{_SIZE * assignments:,} responses stored"
        yield Figure("app, first import: from the upload to the class page (synthetic)", times[0], "s", _SIZE)
        yield Figure(f"app, the same with {stored} (synthetic)", times[-1], "s", _SIZE)
        chance, visits = Random(0), defaultdict(list)
        for _ in range(terms.capped(_VISITS)):
            for name, visit in _visits(browser, chance, assignments).items():
                visits[name].append(seconds_of(visit))
    for name, some in visits.items():
        yield Figure(f"app, {stored}: {name}, p95 (synthetic)", p95(some), "ms", len(some))


def _visits(browser: Browser, chance: Random, assignments: int) -> dict[str, Callable[[], str]]:
    """Each kind of page, of an assignment and a student drawn at random."""
    number, classes = chance.randint(1, assignments), min(_CLASSES, assignments)
    assignment = f"/assignments/{number}"
    review = f"{assignment}/review/{(number - 1) * _SIZE + chance.randint(1, _SIZE)}"
    pages = {
        "home": "/",
        "class page": assignment,
        "review": review,
        **{name: f"{assignment}/{name}" for name in ("questions", "export", "slips", "history")},
        "list of students": f"/classes/{chance.randint(1, classes)}",
        "student": f"/students/{chance.randint(1, classes * _STUDENTS)}",
        "learn": "/learn",
    }
    return {
        **{name: partial(browser.get, address) for name, address in pages.items()},
        "a group's correction and the next page": partial(browser.send, review, {"seen": 10**8, "label": "slip"}),
    }
