"""A copier's 400-page PDF through the command line: killed half way, run again, and its memory measured."""

import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from time import perf_counter, sleep

from whywrong.benchmarks import Run
from whywrong.benchmarks.speed import MEASURED
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.synthetic import invented_responses
from whywrong.models.cache import FOLDER_VARIABLE
from whywrong.records import InputError
from whywrong.scans.settings import LOCAL, require_extra

_PAGES, _WRITTEN_EVERY = 400, 50
"""Most pages are blank ruled paper: memory depends on the fullest page, and time on the lines, which CROHME times."""
_NAME = f"a PDF of {_PAGES} photos, {_PAGES // _WRITTEN_EVERY} with writing (synthetic)"
_A4 = 595, 842


def measure(run: Run) -> Iterator[Figure]:
    require_extra()
    with tempfile.TemporaryDirectory() as folder:
        pdf, cache = Path(folder, "class.pdf"), Path(folder, "cache")
        _write(pdf)
        command = [sys.executable, "-c", MEASURED, "mark", str(pdf), "--pages-each", "2", "--format", "jsonl"]
        command += ["--reader", run.scans.reader or LOCAL]
        environment = os.environ | {FOLDER_VARIABLE: str(cache)}

        def kept() -> set[tuple[Path, int]]:
            return {(entry, entry.stat().st_mtime_ns) for entry in cache.glob("pages/[0-9a-f]*")}

        start = perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as first:
            while first.poll() is None and len(kept()) < _PAGES // 2:
                sleep(0.5)
            first.kill()
        before = kept()
        second = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if second.returncode:
            raise InputError(second.stderr.splitlines()[-1].removeprefix("whywrong: "))
        yield Figure(f"{_NAME}: both runs together", perf_counter() - start, "s", _PAGES)
        yield Figure(f"{_NAME}: pages read again after the kill", len(before - kept()), "pages", len(before))
        if sys.platform != "win32":
            yield Figure(f"{_NAME}: peak memory", float(second.stderr.split()[-1]), "MB")


def _write(path: Path) -> None:
    import pypdfium2 as pdfium

    from whywrong.evaluation.paper import photographed
    from whywrong.evaluation.rendering import handwritten

    chance = Random(0)
    lines = [line for response in invented_responses(1, 2, wrong=0) for line in response.working.split("\n")]
    written, blank = (photographed([handwritten(line, chance) for line in some], chance)[0] for some in (lines, []))
    with pdfium.PdfDocument.new() as document:
        for number in range(_PAGES):
            image = pdfium.PdfImage.new(document)
            image.load_jpeg(io.BytesIO(blank if number % _WRITTEN_EVERY else written), inline=True)
            image.set_matrix(pdfium.PdfMatrix().scale(*_A4))
            page = document.new_page(*_A4)
            page.insert_obj(image)
            page.gen_content()
        document.save(path)
