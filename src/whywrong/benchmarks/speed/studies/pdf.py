"""A copier's 400-page PDF through the command line: killed half way, run again, and its memory measured."""

import io
from collections.abc import Iterator
from pathlib import Path
from random import Random
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from whywrong.benchmarks.speed.timing import WHYWRONG, commanded, started
from whywrong.benchmarks.speed.work import Terms
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.synthetic import invented_responses
from whywrong.scans.settings import LOCAL, require_extra

_PAGES, _WRITTEN_EVERY = 400, 50
"""Most pages are blank ruled paper: memory depends on the fullest page, and time on the lines, which CROHME times."""
_A4 = 595, 842


def measure(terms: Terms) -> Iterator[Figure]:
    require_extra()
    pages = terms.capped(_PAGES)
    name = f"a PDF of {pages} photos, {len(range(0, pages, _WRITTEN_EVERY))} with writing (synthetic)"
    with TemporaryDirectory() as folder:
        pdf, cache = Path(folder, "class.pdf"), Path(folder, "cache")
        _write(pdf, pages)
        arguments = ["mark", pdf, "--pages-each", 2, "--format", "jsonl", "--reader", terms.reader or LOCAL]

        def kept() -> set[tuple[Path, int]]:
            return {(entry, entry.stat().st_mtime_ns) for entry in cache.glob("pages/[0-9a-f]*")}

        start = perf_counter()
        with started([*WHYWRONG, *arguments], cache, stderr=DEVNULL, downloads=True) as first:
            while first.poll() is None and len(kept()) < pages // 2:
                sleep(0.5)
        before = kept()
        second = commanded(arguments, lambda: len(before - kept()), cache=cache)
        yield Figure(f"{name}: both runs together", perf_counter() - start, "s", pages)
        yield Figure(f"{name}: pages read again after the kill", second.count, "pages", len(before))
        if second.megabytes:
            yield Figure(f"{name}: peak memory", second.megabytes, "MB")


def _write(path: Path, pages: int) -> None:
    import pypdfium2 as pdfium

    from whywrong.evaluation.paper import photographed
    from whywrong.evaluation.rendering import handwritten

    chance = Random(0)
    lines = [line for response in invented_responses(1, 2, wrong=0) for line in response.working.split("\n")]
    written, blank = (photographed([handwritten(line, chance) for line in some], chance)[0] for some in (lines, []))
    with pdfium.PdfDocument.new() as document:
        for number in range(pages):
            image = pdfium.PdfImage.new(document)
            image.load_jpeg(io.BytesIO(blank if number % _WRITTEN_EVERY else written), inline=True)
            image.set_matrix(pdfium.PdfMatrix().scale(*_A4))
            page = document.new_page(*_A4)
            page.insert_obj(image)
            page.gen_content()
        document.save(path)
