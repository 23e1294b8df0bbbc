"""Worker processes, each behind a pipe of its own, so that the death of one disturbs no other.

They are new interpreters on every system. Nothing forks, the caller's script is not imported again, and a worker
leaves by itself when its pipe closes, however the run ended.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from queue import LifoQueue
from threading import Lock
from typing import Any

from whywrong.batches.stages import Stage, lost
from whywrong.marking.setup import Setup
from whywrong.models.threads import ONE_THREAD
from whywrong.records import InputError

Batch = list[bytes]

_TRIES = 2
"""The first death may have had nothing to do with the work."""


class Worker:
    """One process, started on need and again after it dies."""

    def __init__(self, setup: Setup, edition: bytes) -> None:
        self._setup, self._edition = setup, edition
        self._process: subprocess.Popen[bytes] | None = None
        self._interrupted, self._lock = False, Lock()

    def do(self, stage: Stage, rows: Batch) -> Batch:
        """A result for every row. Where a batch kills its worker, each row gets its own chance."""
        for _ in range(_TRIES):
            self._start()
            if (results := self._ask((stage, rows))) is not None:
                return list(results)
        if len(rows) == 1:
            return [lost(stage, rows[0])]
        return [result for row in rows for result in self.do(stage, [row])]

    def interrupt(self) -> None:
        """Stop for good, even in the middle of a batch on another thread."""
        with self._lock:
            self._interrupted = True
            if self._process:
                self._process.kill()

    def _start(self) -> None:
        if self._process:
            return
        for _ in range(_TRIES + 1):
            with self._lock:
                if self._interrupted:
                    raise InputError("the run was stopped.")
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "whywrong.batches.working"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
                )
            if (edition := self._ask(self._setup)) == self._edition:
                return
            if edition is not None:
                self.close()
                raise InputError(
                    "a worker has another whywrong, rubric, catalogue or model than this run began with. "
                    "Install the same on every machine, change none during a run, and run it again."
                )
        raise InputError("a worker process could not start. If memory is short, ask for fewer with --jobs.")

    def _ask(self, order: object) -> Any:
        """The answer, or None where the process died."""
        assert self._process and self._process.stdin and self._process.stdout
        try:
            pickle.dump(order, self._process.stdin)
            self._process.stdin.flush()
            answer = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError, OSError):
            answer = None
        if answer is None or isinstance(answer, InputError):
            self.close()
        if isinstance(answer, InputError):
            raise answer
        return answer

    def close(self) -> None:
        """End the process and free its pipes. No other thread may be using it."""
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


class Cores:
    """A worker for each core of this machine."""

    batches_at_once = 1

    def __init__(self, setup: Setup, edition: bytes, jobs: int | None) -> None:
        self.width = jobs or cores()
        self._workers = [Worker(setup, edition) for _ in range(self.width)]
        self._idle: LifoQueue[Worker] = LifoQueue()  # So that a short run starts no more than it needs.
        for worker in self._workers:
            self._idle.put(worker)

    def do(self, stage: Stage, batches: Sequence[Batch]) -> list[Batch]:
        worker = self._idle.get()
        try:
            return [worker.do(stage, rows) for rows in batches]
        finally:
            self._idle.put(worker)

    def interrupt(self) -> None:
        for worker in self._workers:
            worker.interrupt()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


def cores() -> int:
    """Those that this process may run on."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
