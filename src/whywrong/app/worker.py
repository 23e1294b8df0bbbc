"""The thread that does long work, one job at a time."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from threading import Event, Thread
from typing import TypeVar

from whywrong.app.store.database import Database
from whywrong.app.store.jobs import Job, end_job, resume_jobs, start_next, withdraw_job
from whywrong.records import InputError

_Item = TypeVar("_Item")
_PATIENCE = 3
"""Seconds to wait for a job to reach a point where it can stop. One that does not is resumed at the next start."""
_STOPPED = "You stopped it."
_log = logging.getLogger(__name__)


class Stopped(BaseException):
    """Not an Exception, so that nothing that guards one row from another's fault can swallow it."""


@dataclass(slots=True)
class Progress:
    """How far the running job has got. Each tick is a point where it can be stopped."""

    job_id: int = 0
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    """0 where it is not known."""
    is_stopping: bool = False

    def begin(self, stage: str, total: int = 0) -> None:
        self.stage, self.total, self.done = stage, total, 0
        self.tick(0)

    def tick(self, steps: int = 1) -> None:
        if self.is_stopping:
            raise Stopped
        self.done += steps

    def over(self, items: Iterable[_Item], stage: str, total: int) -> Iterator[_Item]:
        for number, item in enumerate(items):
            if not number:
                self.begin(stage, total)
            yield item
            self.tick()


Task = Callable[[Job, Progress], str]
"""Does a job, and says how it went. It must be safe to run again from the start."""


class Worker:
    def __init__(self, database: Database) -> None:
        self.progress = Progress()
        self._database = database
        self._wanted, self._closing = Event(), Event()
        self._thread: Thread | None = None

    def start(self, tasks: Mapping[str, Task]) -> None:
        self._thread = Thread(target=self._work, args=(tasks,), name="whywrong-worker", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Call once a new job is committed."""
        self._wanted.set()

    def stop(self, job_id: int) -> None:
        """At the teacher's wish."""
        with self._database.writing() as db:
            withdraw_job(db, job_id, _STOPPED)
            if self.progress.job_id == job_id:
                self.progress.is_stopping = True

    def close(self) -> None:
        self._closing.set()
        self.progress.is_stopping = True
        self.wake()
        if self._thread:
            self._thread.join(_PATIENCE)

    def _work(self, tasks: Mapping[str, Task]) -> None:
        while not self._closing.is_set():
            self._wanted.clear()
            try:
                if self._did_one(tasks):
                    continue
            except Exception:  # A full disk, say. The job stays in the queue, and the thread must stay for it.
                _log.exception("the queue of jobs cannot be written")
            if not self._closing.is_set():
                self._wanted.wait()

    def _did_one(self, tasks: Mapping[str, Task]) -> bool:
        with self._database.writing() as db:
            resume_jobs(db)
            if (job := start_next(db)) is None:
                return False
            self.progress = Progress(job.id, is_stopping=self._closing.is_set())
        try:
            state, outcome = "done", tasks[job.kind](job, self.progress)
        except Stopped:
            state, outcome = ("waiting", "") if self._closing.is_set() else ("failed", _STOPPED)
        except InputError as error:
            state, outcome = "failed", str(error)
        except Exception as error:
            _log.exception("a job failed")
            state, outcome = "failed", f"A fault in whywrong stopped it ({type(error).__name__}). Please report it."
        with self._database.writing() as db:
            end_job(db, job.id, state, outcome)
        return True
