"""The clock, and the fresh processes that it times."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import perf_counter
from typing import Any, TypeVar

from whywrong.models.cache import FOLDER_VARIABLE
from whywrong.records import InputError

WHYWRONG = ("-m", "whywrong")
_REFUSAL = "whywrong: "
_SAMPLED_EVERY = 0.1
_UNSET = ("WHYWRONG_TOKEN", "WHYWRONG_EMBEDDER")
_Result = TypeVar("_Result")


class Failed(Exception):
    """What was timed crashed, or did not do all of its work. A missing extra, model or data set is an `InputError`."""


class NoInterface(Exception):
    """An interface that has the feature has no way to take this input."""


@dataclass(frozen=True, slots=True)
class Timed:
    seconds: float
    """By the wall clock."""
    count: int
    """The items that were seen to be done."""
    megabytes: float | None = None
    """The peak of the resident memory of a command and its workers, summed. It needs psutil."""


def clocked(work: Callable[[], int]) -> Timed:
    """`work` gives the number of items that it did."""
    start = perf_counter()
    count = work()
    return Timed(perf_counter() - start, count)


def seconds_of(work: Callable[[], object]) -> float:
    return clocked(lambda: bool(work())).seconds


def p95(seconds: Sequence[float]) -> float:
    """In milliseconds."""
    return 1_000 * sorted(seconds)[ceil(0.95 * len(seconds)) - 1]


@contextmanager
def started(
    arguments: Sequence[object], cache: Path | None = None, *, downloads: bool = False, **streams: Any
) -> Iterator[subprocess.Popen[str]]:
    """Python, with an empty cache unless one is given. By default it downloads no model, which would be timed too."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        environment = {name: value for name, value in os.environ.items() if name not in _UNSET}
        environment |= {FOLDER_VARIABLE: str(cache or empty), "PYTHONIOENCODING": "utf-8"}
        environment |= {} if downloads else {"HF_HUB_OFFLINE": "1"}
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams
        command = [sys.executable, *map(str, arguments)]
        with subprocess.Popen(command, env=environment, encoding="utf-8", errors="replace", **streams) as process:
            try:
                yield process
            finally:
                process.kill()


def heard(process: subprocess.Popen[str], until: str | None = None) -> str:
    """Wait for a line on standard error that holds `until`, and give it; or with none, wait for a clean exit."""
    last = ""
    for line in process.stderr or ():
        if until and until in line:
            return line
        last = line.strip() or last
    if process.wait() == 0 and not until:
        return last
    if last.startswith(_REFUSAL):
        raise InputError(last.removeprefix(_REFUSAL))
    raise Failed(f"it ended with status {process.returncode}: {last}")


def commanded(arguments: Sequence[object], counted: Callable[[], int], **options: Any) -> Timed:
    """A whywrong command, from its start to its exit. `counted` then looks at what it wrote."""
    start = perf_counter()
    with started([*WHYWRONG, *arguments], **options) as process, _watching(process.pid) as sizes:
        heard(process)
        seconds = perf_counter() - start
    return Timed(seconds, counted(), max(sizes) / 2**20 if sizes else None)


def lines_in(path: Path) -> int:
    with path.open("rb") as file:
        return sum(1 for _ in file)


def afresh(call: Callable[[], _Result]) -> _Result:
    """The result of a call that can be pickled, made in a process of its own."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "call.pickle")
        file.write_bytes(pickle.dumps(call))
        with started(["-c", f"from {__name__} import answer; answer()", file]) as process:
            heard(process)
        result: _Result = pickle.loads(file.read_bytes())
    return result


def answer() -> None:
    """The other end of `afresh`."""
    file = Path(sys.argv[1])
    try:
        file.write_bytes(pickle.dumps(pickle.loads(file.read_bytes())()))
    except InputError as error:
        sys.exit(f"{_REFUSAL}{error}")


@contextmanager
def _watching(pid: int) -> Iterator[list[int]]:
    """Samples of the bytes that a process and all of its descendants hold."""
    sizes, is_over = list[int](), Event()

    def watch() -> None:
        import psutil

        while not is_over.wait(_SAMPLED_EVERY):
            with suppress(psutil.Error):  # One of them ended during the sample.
                parent = psutil.Process(pid)
                sizes.append(sum(one.memory_info().rss for one in (parent, *parent.children(recursive=True))))

    if find_spec("psutil"):
        Thread(target=watch, daemon=True).start()
    try:
        yield sizes
    finally:
        is_over.set()
