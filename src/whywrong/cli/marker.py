"""Where `whywrong mark` does its marking: in this process, on every core, or on Ray."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.cli.out_folder import remove_drafts
from whywrong.marking.pipeline import Means, fewer_collections, marked_with
from whywrong.marking.setup import Setup
from whywrong.records import Marking, Response
from whywrong.scans import Transcriber, transcribe
from whywrong.tables import Stream

if TYPE_CHECKING:
    from whywrong.batches import Run

Jobs = Annotated[int | None, typer.Option(min=1, metavar="N", help="How many cores to use. The default is all.")]
RayAddress = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Mark on this Ray cluster, or start one with: local.")
]

JOURNAL = "unfinished.db"
_WORTH_A_LOG = 20_000
_WORTH_WORKERS = 400_000
"""Weighted characters: about two seconds of work. With less, starting workers costs as much as they save."""


class Marker:
    """Starts workers only if they are needed, and leaves them to `opened` to stop."""

    def __init__(self, setup: Setup, means: Means, jobs: int | None, ray: str | None, opened: ExitStack) -> None:
        self._setup, self.means, self._jobs, self._ray, self._opened = setup, means, jobs, ray, opened

    @cached_property
    def _run(self) -> "Run":
        from whywrong.batches import Run

        return self._opened.enter_context(Run(self._setup, jobs=self._jobs, ray=self._ray))

    @property
    def transcriber(self) -> Transcriber:
        return self._run.transcribe if self._ray is not None else transcribe

    def mark(self, responses: Sequence[Response] | Stream, out: Path | None) -> Iterator[Marking]:
        """With `out`, a run that is stopped goes on from where it was."""
        total = responses.rows if isinstance(responses, Stream) else len(responses)
        if (
            not isinstance(responses, Stream)
            and self._ray is None
            and self._jobs in (None, 1)
            and _is_little(responses)
        ):
            return marked_with(responses, self.means)
        self._opened.enter_context(fewer_collections())
        progress = self._opened.enter_context(ExitStack())
        show = self._progress(progress, total)
        markings = self._run.mark(responses, self.means, out and out / JOURNAL, partial(show, "Marking"))
        if out:
            remove_drafts(out)
        return self._counted(markings, partial(show, "Finishing"), progress)

    def mark_exactly(self, responses: Sequence[Response]) -> Iterator[Marking]:
        """Here, and with no language model."""
        return marked_with(responses, replace(self.means, llm=None))

    def _progress(self, progress: ExitStack, total: int) -> Callable[[str, int], None]:
        if total < _WORTH_A_LOG and not sys.stderr.isatty():
            return lambda *_: None
        from whywrong.cli.progress import shown_progress

        show = progress.enter_context(shown_progress())
        return lambda stage, done: show(stage, done, total)

    def _counted(
        self, markings: Iterable[Marking], show: Callable[[int], None], progress: ExitStack
    ) -> Iterator[Marking]:
        with progress:
            done = 0
            for done, marking in enumerate(markings, 1):
                if done % 256 == 1:
                    show(done)
                yield marking
            show(done)
        if self._run.resumed:
            print(f"Resumed: {self._run.resumed:,} were marked before.", file=sys.stderr)


def _is_little(responses: Sequence[Response]) -> bool:
    """A long working is harder maths, and each of its characters costs several times as much."""
    lengths = (len(response.working) + len(response.answer) + 30 for response in responses)
    return sum(length * (1 + length / 200) for length in lengths) < _WORTH_WORKERS
