"""The second pass: each response seen beside the student's other work, and beside the class's.

Every judgement here is made from first-pass results alone, so neither the order of the rows matters nor how they
were divided. Each row leaves a `Sighting`, a `Census` weighs them all, and a `Finding` goes back to the row.
"""

from collections.abc import Sequence

from whywrong.marking.pooling.census import Census
from whywrong.marking.pooling.findings import Finding, reconsidered
from whywrong.marking.pooling.sightings import Sighting, sighting_of
from whywrong.records import Marking, Response

__all__ = ["Census", "Finding", "Sighting", "findings_of", "reconsidered", "sighting_of"]


def findings_of(looked: Sequence[tuple[Response, Marking]]) -> list[Finding | None]:
    """What the class says of each row, for rows that fit in memory. Give the markings with all their candidates."""
    if len(looked) == 1:
        doubt = looked[0][1].key_doubt
        return [Finding(doubt) if doubt else None]
    with Census() as census:
        census.add(sighting_of(*row) for row in looked)
        census.weigh()
        return census.findings(0, len(looked))
