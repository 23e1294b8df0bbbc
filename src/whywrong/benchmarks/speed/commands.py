"""Each feature as a command, from the start of its process."""

import re
from collections.abc import Sequence
from subprocess import PIPE

from whywrong.benchmarks.speed.library import STUCK, lines_read
from whywrong.benchmarks.speed.timing import WHYWRONG, NoInterface, Timed, clocked, commanded, heard, lines_in, started
from whywrong.benchmarks.speed.work import Work
from whywrong.misconceptions.taxonomy.ranking import DEFAULT_EMBEDDER
from whywrong.scans import read_saved

_READ = re.compile(r"layout, ([\d,]+) responses?, ([\d,]+) student")


def options_of(work: Work) -> list[object]:
    """For `mark` and `serve` alike."""
    catalogue = ("--catalogue", work.catalogue, "--embedder", DEFAULT_EMBEDDER) if work.catalogue else ()
    return [*catalogue, *(("--model", work.model) if work.model else ())]


def _lines(work: Work, arguments: Sequence[object]) -> Timed:
    printed = work.file.with_name("printed.jsonl")
    with printed.open("wb") as file:
        return commanded([*arguments, "--format", "jsonl"], lambda: lines_in(printed), stdout=file)


def marking(work: Work) -> Timed:
    return _lines(work, ["mark", work.file, *options_of(work)])


def rating(work: Work) -> Timed:
    return _lines(work, ["rate", work.file, "--model", work.model])


def transcribing(work: Work) -> Timed:
    out = work.file.with_name("transcript.yaml")
    return commanded(
        ["transcribe", work.file, "--out", out, "--reader", work.model],
        lambda: lines_read(read_saved(out).scripts),
    )


def tutoring(work: Work) -> Timed:
    if len(work.items) > 1:
        raise NoInterface("`tutor` holds one dialogue in a process.")
    (response,) = work.items
    lines = {"--working": response.working, "--solution": response.question.solution, "--key": response.question.key}
    options = [f"{option}={line}" for option, text in lines.items() for line in text.splitlines()]

    def talk() -> int:
        with started([*WHYWRONG, "tutor", f"--question={response.question.text}", *options], stdin=PIPE) as process:
            assert process.stdin is not None
            process.stdin.writelines(f"{message}\n" for message in STUCK)
            process.stdin.close()
            heard(process)
        return 1

    return clocked(talk)


def importing(work: Work) -> Timed:
    """No command only imports, so `mark` is stopped at its receipt."""

    def read() -> int:
        with started([*WHYWRONG, "mark", work.file]) as process:
            found = _READ.search(heard(process, until=" layout, "))
        # Gradescope's file has students and no responses.
        return max(int(count.replace(",", "")) for count in found.groups()) if found else 0

    return clocked(read)


def reporting(work: Work) -> Timed:
    out = work.file.with_name("marked")
    gradebook = ("--gradebook", work.gradebook) if work.gradebook else ()
    return commanded(["mark", work.file, "--out", out, *gradebook], lambda: lines_in(out / "markings.jsonl"))
