"""What `whywrong mark` gives back: on standard output, and in the `--out` folder."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path
from shutil import copyfileobj
from typing import BinaryIO

from whywrong.cli.out_folder import drafted
from whywrong.misconceptions import Catalogue
from whywrong.records import InputError, Marking, Response
from whywrong.reports import Overview, gather, key_warnings
from whywrong.reports.marking_files import arrow, writing_csv, writing_jsonl, writing_parquet
from whywrong.reports.tally import Tally

MARKSHEET, REPORT = "marksheet.xlsx", "report.html"
_AT_ONCE = 4_096


class Output(StrEnum):
    """A summary, or a kind of file with a row for each response."""

    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"
    PARQUET = "parquet"


_WRITERS = {Output.JSONL: writing_jsonl, Output.CSV: writing_csv, Output.PARQUET: writing_parquet}
_PRINTED = (Output.JSONL, Output.CSV)


@dataclass(frozen=True, slots=True)
class Results:
    """Where they go, and as what."""

    format: Output
    out: Path | None

    def __post_init__(self) -> None:
        if self.format is Output.PARQUET:
            if not self.out:
                raise InputError("--format parquet needs --out, the folder to write the file in.")
            arrow()

    @property
    def files(self) -> dict[Output, str]:
        """The names of those that hold the markings."""
        return {kind: f"markings.{kind}" for kind in _WRITERS if kind in (Output.JSONL, self.format)}

    def give(
        self, responses: Sequence[Response], markings: Sequence[Marking], catalogue: Catalogue, title: str
    ) -> None:
        """With a report and a marksheet."""
        overview = gather(responses, markings, catalogue) if self.out or self.format is Output.TABLE else None
        _warn(overview.warnings if overview else key_warnings(responses, markings))
        self._write(markings, _pages(overview, title) if overview and self.out else {})
        if overview and self.format not in _PRINTED:
            _summarise(overview)
        sys.stdout.flush()
        if self.out:
            beside = ", ".join([MARKSHEET, *self.files.values()][:-1]) + f" and {[*self.files.values()][-1]}"
            print(f"Wrote {self.out / REPORT}, with {beside} beside it.", file=sys.stderr)

    def give_streamed(self, markings: Iterable[Marking]) -> None:
        """With only a tally, since a report needs them all in memory."""
        tally = Tally()

        def tallied() -> Iterator[Marking]:
            for marking in markings:
                tally.add(marking)
                yield marking

        self._write(tallied(), {})
        _warn(tally.warnings())
        if self.format not in _PRINTED:
            print(*tally.lines(), sep="\n", flush=True)
        if self.out:
            for name in (MARKSHEET, REPORT):  # An earlier run's would pass for this one's.
                (self.out / name).unlink(missing_ok=True)
            written = " and ".join(str(self.out / name) for name in self.files.values())
            print(f"Wrote {written}. So many responses get no report or marksheet without --report.", file=sys.stderr)

    def _write(self, markings: Iterable[Marking], pages: Mapping[str, bytes]) -> None:
        if not self.out:
            _write_each(markings, {self.format: sys.stdout.buffer} if self.format in _PRINTED else {})
            return
        # The marksheet is the file that Windows may have locked, so it goes first and leaves the others as they were.
        with drafted(self.out, [*pages, *self.files.values()]) as drafts:
            for name, data in pages.items():
                drafts[name].write(data)
            _write_each(markings, {kind: drafts[name] for kind, name in self.files.items()})
        # The files come first, so that a reader who closes the pipe early does not lose them.
        if self.format in _PRINTED:
            with (self.out / self.files[self.format]).open("rb") as file:
                copyfileobj(file, sys.stdout.buffer)


def _write_each(markings: Iterable[Marking], files: Mapping[Output, BinaryIO]) -> None:
    with ExitStack() as opened:
        writers, remaining = (
            [opened.enter_context(_WRITERS[kind](file)) for kind, file in files.items()],
            iter(markings),
        )
        while some := list(islice(remaining, _AT_ONCE)):
            for write in writers:
                write(some)


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)


def _pages(overview: Overview, title: str) -> dict[str, bytes]:
    from whywrong.reports.class_report import render_report
    from whywrong.reports.marksheet import render_marksheet

    return {MARKSHEET: render_marksheet(overview), REPORT: render_report(overview, title).encode(errors="replace")}


def _summarise(overview: Overview) -> None:
    from rich.console import Console

    from whywrong.reports.summary import render_summary

    Console().print(render_summary(overview))
