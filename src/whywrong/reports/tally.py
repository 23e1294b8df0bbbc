"""What can be said of markings that are too many to hold: counts, taken as they go by."""

from collections import Counter
from collections.abc import Iterator, Mapping

from whywrong.records import Marking, Verdict
from whywrong.reports.wording import clip, question_label
from whywrong.tables.receipt import counted

_MOST_SHOWN = 10


def verdicts_said(verdicts: Mapping[Verdict, int]) -> str:
    """`3 correct, 1 blank`."""
    return (
        ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict if verdicts.get(verdict)) or "none marked"
    )


class Tally:
    """Its size does not grow with the markings."""

    def __init__(self) -> None:
        self._verdicts = Counter[Verdict]()
        self._misconceptions = Counter[str]()
        self._doubts: dict[tuple[str | None, str], None] = {}
        self._in_doubt = self._to_review = 0

    def add(self, marking: Marking) -> None:
        self._verdicts[marking.verdict] += 1
        self._to_review += marking.needs_review
        if found := marking.misconception:
            self._misconceptions[found.name] += 1
        if marking.key_doubt:
            self._in_doubt += 1
            if len(self._doubts) < _MOST_SHOWN:
                self._doubts[marking.question_id, marking.key_doubt] = None

    def warnings(self) -> Iterator[str]:
        """The first few keys in doubt, and how many responses are under any."""
        for id, doubt in self._doubts:
            yield " ".join(f"Check the key of {question_label(id or '') or 'a question'}. {clip(doubt, 400)}".split())
        if self._in_doubt:
            yield f"{counted(self._in_doubt, 'response')} under a key in doubt: see key_doubt in the markings."

    def lines(self) -> Iterator[str]:
        """The summary."""
        commonest = self._misconceptions.most_common(_MOST_SHOWN)
        if commonest:
            yield "Commonest misconceptions"
            width = len(f"{commonest[0][1]:,}")
            yield from (f"  {number:{width},} {' '.join(clip(name, 200).split())}" for name, number in commonest)
            yield ""
        yield f"{counted(self._verdicts.total(), 'response')}: {verdicts_said(self._verdicts)}."
        if self._to_review:
            yield f"To review: {self._to_review:,}."
