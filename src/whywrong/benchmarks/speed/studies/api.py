"""The API under several clients, each of which sends one response at a time."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from time import perf_counter

from whywrong.benchmarks.speed.browser import Browser, serving
from whywrong.benchmarks.speed.exports import long_layout, records
from whywrong.benchmarks.speed.inputs import WRONG
from whywrong.benchmarks.speed.timing import p95, seconds_of
from whywrong.benchmarks.speed.work import Terms
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.synthetic import invented_responses
from whywrong.evaluation.varied import varied

_REQUESTS, _CLIENTS = 2_000, 8


def measure(terms: Terms) -> Iterator[Figure]:
    size = max(terms.capped(_REQUESTS), _CLIENTS)
    kinds = {"four-line": invented_responses(1, size, WRONG), "varied": [one.response for one in varied(size, WRONG)]}
    for done, (kind, responses) in enumerate(kinds.items()):
        terms.progress("Timing api", done, len(kinds))
        rows = records(long_layout(responses))
        with serving() as browser, ThreadPoolExecutor(_CLIENTS) as pool:
            start, shares = perf_counter(), (rows[at::_CLIENTS] for at in range(_CLIENTS))
            times = [one for some in pool.map(_client, [browser.port] * _CLIENTS, shares) for one in some]
            seconds = perf_counter() - start
        name = f"API, {_CLIENTS} clients, {kind} workings, each on its own question"
        yield Figure(f"{name} (synthetic)", size / seconds, "a second", size)
        yield Figure(f"{name}: p95 (synthetic)", p95(times), "ms", size)


def _client(port: int, rows: Sequence[Mapping[str, str]]) -> list[float]:
    with closing(Browser(port)) as browser:
        return [seconds_of(partial(browser.call, "/api/mark", row)) for row in rows]
