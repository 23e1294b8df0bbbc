"""Which question a column such as "Show your working" belongs to.

It usually follows its question. But teachers move columns, and a form's sheet puts a box that was added later last.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from whywrong.records import InputError
from whywrong.tables.table import Table, fold

_SAMPLE = 200
_MOST_ALIKE = 10
"""A result that more of a student's answers share says nothing."""
_LAST_RESULT = re.compile(r"[^=\n]{1,80}\Z")


@dataclass(frozen=True, slots=True)
class Box:
    """A column that holds one part of the work on a question."""

    position: int
    """In the table."""
    follows: int | None
    """The position of the last question before it."""
    numbered: int | None = None
    """The position of the question that its header counts to, as in ``Working for Q2``."""


def owners(table: Table, boxes: Sequence[Box], questions: Sequence[int], is_shuffled: bool) -> dict[int, int]:
    """For each box, its question's position. Raises InputError where neither the order nor the work shows that.

    ``is_shuffled`` says that the columns are known not to be in their first order.
    """
    if len(questions) == 1:
        return {box.position: questions[0] for box in boxes}
    found = {box.position: box.numbered for box in boxes if box.numbered is not None and box.numbered == box.follows}
    agreeing = _agreeing(table, [box.position for box in boxes if box.position not in found], questions)
    plain = [box for box in boxes if box.numbered is None]
    places = Counter((box.follows, fold(table.headers[box.position])) for box in plain)
    is_one_each = all(follows is not None and times == 1 for (follows, _), times in places.items())
    is_belied = any(agreeing[box.position][0] != box.follows for box in plain if box.position in agreeing)
    is_in_order = is_one_each and not is_belied and not is_shuffled
    for box in boxes:
        question, results = agreeing.get(box.position, (None, 0))
        # One result in common may be chance: this question's working can end at that one's answer.
        if question is not None and (results > 1 or question == box.follows):
            found[box.position] = question
        elif box.numbered is not None:
            found[box.position] = box.numbered
        elif is_in_order and box.follows is not None:
            found[box.position] = box.follows
        elif table.column(box.position):
            raise InputError(
                f"{table.grid.place}: column {box.position + 1}, {table.headers[box.position][:40]!r}, may not belong "
                "to the question before it. Head each such column with its question's number, as in 'Q2 working'."
            )
    return found


def _agreeing(table: Table, boxes: Sequence[int], questions: Sequence[int]) -> Mapping[int, tuple[int, int]]:
    """For each box that clearly ends as one question's cells do: that question, and how many results they share."""
    rows = table.rows[:_SAMPLE] if boxes else []
    shared: dict[int, list[tuple[int, str]]] = {box: [] for box in boxes}
    filled: Counter[int] = Counter()
    for row in rows:
        ending_so: dict[str, list[int]] = {}
        for question in questions:
            ending_so.setdefault(_result(row.cells[question]), []).append(question)
        for box in boxes:
            if result := _result(row.cells[box]):
                filled[box] += 1
                alike = ending_so.get(result, ())
                shared[box] += ((question, result) for question in (alike if len(alike) <= _MOST_ALIKE else ()))
    found = {}
    for box, pairs in shared.items():
        (best, most), (_, next_most), *_ = [*Counter(question for question, _ in pairs).most_common(2), (0, 0), (0, 0)]
        if most > max(1, 2 * next_most, filled[box] // 3):
            found[box] = best, len({result for question, result in pairs if question == best})
    return found


def _result(cell: str) -> str:
    """What follows the last equals sign of the last line."""
    found = _LAST_RESULT.search(cell.strip()[-200:])
    return "".join(found[0].split()).casefold() if found else ""
