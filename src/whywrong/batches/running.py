"""One run over many rows: a first pass in batches, the census, and a second pass in the same batches."""

import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from whywrong.batches.editions import edition_of
from whywrong.batches.journal import Journal, scratch_beside
from whywrong.batches.stages import Stage, as_marking, as_script, as_sighted, packed, with_opinions
from whywrong.batches.workers import Batch, Cores
from whywrong.marking.pipeline import Means, second_look
from whywrong.marking.pooling import Census
from whywrong.marking.scanned import vouched
from whywrong.marking.setup import Setup
from whywrong.records import InputError, Marking, Response
from whywrong.scans import ScanSettings, transcribe
from whywrong.scans.settings import is_reader
from whywrong.transcripts import Script

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

_BATCH_ROWS, _BATCH_CHARACTERS = 256, 20_000
"""Never from the number of jobs, since a model's sums can differ in their last place with the size of a batch."""
_GROWS_EVERY, _MOST_GROWTH = 4_000, 5
"""Small batches share out a short run evenly. Large ones keep a class together, where its questions are cached."""
_Name = TypeVar("_Name")


class _Workers(Protocol):
    width: int
    """How many threads may call `do`."""
    batches_at_once: int

    def do(self, stage: Stage, batches: Sequence[Batch]) -> list[Batch]: ...

    def interrupt(self) -> None:
        """Make each call of `do` end soon."""

    def close(self) -> None: ...


def mark_many(
    responses: Iterable[Response],
    setup: Setup = Setup(),
    *,
    jobs: int | None = None,
    ray: str | None = None,
    journal: str | Path | None = None,
    llm: "LanguageModel | None" = None,
) -> Iterator[Marking]:
    """What `mark_responses` gives, from `jobs` processes or a Ray cluster. With a `journal` file, it resumes."""
    means = replace(setup.opened(), llm=llm)
    with Run(setup, jobs=jobs, ray=ray) as run:
        yield from run.mark(responses, means, Path(journal) if journal else None)


class Run:
    """Workers, for as long as the `with` lasts. If that ends without an error, the journal is deleted."""

    def __init__(self, setup: Setup, *, jobs: int | None = None, ray: str | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
        self.resumed = 0
        """How many rows' first passes were found in the journal."""
        self._on_ray, self._edition, self._opened = ray is not None, edition_of(setup), ExitStack()
        self._workers: _Workers
        if ray is None:
            self._workers = Cores(setup, self._edition, jobs)
        else:
            from whywrong.batches.cluster import Cluster

            self._workers = Cluster(setup, self._edition, jobs, ray)
        self._threads = ThreadPoolExecutor(self._workers.width)
        self._opened.callback(self._workers.close)
        self._opened.callback(self._threads.shutdown, cancel_futures=True)
        self._opened.callback(self._workers.interrupt)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._opened.__exit__(kind, error, trace)
        if isinstance(error, sqlite3.OperationalError):
            raise InputError(f"can't keep the work in progress ({error}). Free some disk, and run it again.") from error

    def mark(
        self,
        responses: Iterable[Response],
        means: Means,
        journal: Path | None = None,
        on_rows: Callable[[int], object] = lambda _: None,
    ) -> Iterator[Marking]:
        """A marking for each response, in order. `on_rows` is told how many have had their first pass."""
        self._opened.enter_context(scratch_beside(journal))
        self._journal = self._opened.enter_context(Journal(journal, self._edition))
        return self._marked(responses, means, self._opened.enter_context(Census(on_disk=True)), on_rows)

    def _marked(
        self, responses: Iterable[Response], means: Means, census: Census, on_rows: Callable[[int], object]
    ) -> Iterator[Marking]:
        keys = []
        for key, rows in self._done(Stage.FIRST, _batches(vouched(responses, means.scans, means.llm, self.transcribe))):
            keys.append(key)
            census.add(as_sighted(row)[1] for row in rows)
            on_rows(census.rows)
        census.weigh()
        batches = self._with_findings(keys, census)
        if means.llm:
            # One client keeps to the spending cap and the rate limit, and its cache is what resumes.
            yield from second_look(chain.from_iterable(with_opinions(rows, means) for rows in batches), means)
        else:
            yield from (as_marking(row) for _, rows in self._done(Stage.SECOND, batches) for row in rows)

    def transcribe(
        self,
        scripts: Iterable[Script],
        settings: ScanSettings,
        llm: "LanguageModel | None" = None,
        on_page: Callable[[], object] = lambda: None,
    ) -> Iterator[Script]:
        """On Ray, a script at a time on each core. On one machine, a single reader uses them all in less memory."""
        if not self._on_ray or (llm and is_reader(settings, llm)):
            yield from transcribe(scripts, settings, llm, on_page)
            return
        # Not through the journal, as a page can change under its name. Each machine caches pages by their content.
        for _, (row,) in self._in_order(Stage.READING, enumerate([packed(_located(script))] for script in scripts)):
            script = as_script(row)
            for _ in script.transcript.pages:
                on_page()
            yield script

    def _with_findings(self, keys: Iterable[bytes], census: Census) -> Iterator[Batch]:
        start = 0
        for rows in map(self._journal.__getitem__, keys):
            findings, start = census.findings(start, start + len(rows)), start + len(rows)
            yield [packed((as_sighted(row)[0], finding)) for row, finding in zip(rows, findings, strict=True)]

    def _done(self, stage: Stage, batches: Iterable[Batch]) -> Iterator[tuple[bytes, Batch]]:
        """Each batch's key and results, in order: from the journal, or else from the workers and into it."""
        journal = self._journal
        keyed = ((journal.key(stage, rows), rows) for rows in batches)
        for is_kept, run in groupby(keyed, lambda batch: batch[0] in journal):
            if is_kept:
                for key, rows in run:
                    self.resumed += len(rows) * (stage is Stage.FIRST)
                    yield key, journal[key]
                continue
            for key, results in self._in_order(stage, run):
                journal[key] = results
                yield key, results

    def _in_order(self, stage: Stage, batches: Iterator[tuple[_Name, Batch]]) -> Iterator[tuple[_Name, Batch]]:
        """Each batch's results, under the name that it came with."""

        def done(some: Sequence[tuple[_Name, Batch]]) -> list[tuple[_Name, Batch]]:
            names, rows = zip(*some, strict=True)
            return list(zip(names, self._workers.do(stage, rows), strict=True))

        waiting = deque[Future[list[tuple[_Name, Batch]]]]()
        # With one job, this process and its worker take turns, and so keep to one core.
        ahead = 3 * (self._workers.width - 1)
        while some := list(islice(batches, self._workers.batches_at_once)):
            waiting.append(self._threads.submit(done, some))
            if len(waiting) > ahead:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()


def _batches(responses: Iterable[Response]) -> Iterator[Batch]:
    rows, size = list[bytes](), 0
    for number, response in enumerate(responses, 1):
        try:
            rows.append(packed(response))
        except UnicodeEncodeError as error:
            raise InputError(f"response {number:,} holds text that is not Unicode. Decode it again.") from error
        size += len(response.working) + len(response.answer)
        growth = min(1 + number // _GROWS_EVERY, _MOST_GROWTH)
        if len(rows) >= growth * _BATCH_ROWS or size >= growth * _BATCH_CHARACTERS:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows


def _located(script: Script) -> Script:
    """A worker on the cluster has another working folder."""
    pages = tuple(replace(page, path=str(Path(page.path).absolute())) for page in script.transcript.pages)
    return replace(script, transcript=replace(script.transcript, pages=pages))
