"""Each feature through the API or the app's own pages. The clock starts once a new server is listening."""

import re
from collections.abc import Callable

from whywrong.benchmarks.speed.browser import Browser, serving
from whywrong.benchmarks.speed.commands import options_of
from whywrong.benchmarks.speed.exports import long_layout, records
from whywrong.benchmarks.speed.library import STUCK
from whywrong.benchmarks.speed.timing import Failed, NoInterface, Timed, clocked
from whywrong.benchmarks.speed.work import Way, Work
from whywrong.scans.settings import LOCAL

_BATCH = 5_000


def marking(work: Work) -> Timed:
    rows = records(long_layout(work.items))

    def mark() -> int:
        if len(rows) == 1:
            return "verdict" in browser.call("/api/mark", rows[0])
        batches = ({"responses": rows[at : at + _BATCH]} for at in range(0, len(rows), _BATCH))
        return sum(len(browser.call("/api/mark/batch", batch)["markings"]) for batch in batches)

    with serving(options_of(work)) as browser:
        return clocked(mark)


def tutoring(work: Work) -> Timed:
    def talk() -> int:
        for row in records(long_layout(work.items)):
            standing = browser.call("/api/tutor", row)
            for message in STUCK:
                if not standing["finished"]:
                    standing = browser.call(f"/api/tutor/{standing['id']}", {"message": message})
        return len(work.items)

    with serving() as browser:
        return clocked(talk)


def transcribing(work: Work) -> Timed:
    if work.model != LOCAL:
        raise NoInterface("The app has no --reader.")

    def read() -> int:
        browser.marked(sorted(work.file.iterdir()), step="/scans")
        return len(work.items)

    with serving() as browser:
        return clocked(read)


def importing(work: Work) -> Timed:
    """From the upload to the page that confirms it."""

    def read() -> int:
        if work.file.suffix == ".txt":
            page = browser.send("/imports", {"text": work.file.read_text("utf-8")})
        else:
            page = browser.upload("/imports", [work.file])
        if not re.search(rf"\b{len(work.items):,} (response|student)", page):
            raise Failed("the app's receipt has another count")
        return len(work.items)

    with serving() as browser:
        return clocked(read)


def _once_marked(ask: Callable[[Browser, Work], object]) -> Way:
    def way(work: Work) -> Timed:
        with serving() as browser:
            browser.marked([work.file])
            return clocked(lambda: len(work.items) if ask(browser, work) else 0)

    return way


def page(address: str) -> Way:
    return _once_marked(lambda browser, _: browser.get(f"/assignments/1/{address}"))


def sent_back(platform: str) -> Way:
    address = f"/assignments/1/export/{platform}"
    return _once_marked(lambda browser, work: browser.upload(address, filter(None, [work.gradebook])))


def reporting(work: Work) -> Timed:
    with serving() as browser:
        return clocked(lambda: len(work.items) if browser.marked([work.file]) else 0)
