"""Every row's sighting, counted by question and by student. SQLite does the sorting, on disk where it must."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from whywrong.marking.doubtful_keys import class_doubt
from whywrong.marking.pooling.findings import Evidence, Finding
from whywrong.marking.pooling.odds import against_a_slip, lift, weight_of
from whywrong.marking.pooling.sightings import Sighting

_WEIGHING = Path(__file__).with_name("census.sql")
_COLUMNS = Sighting._fields[:-1]
_FINDINGS = """
    SELECT row, doubts.reason, doubts.value = sightings.value, shared.factor, shared.others
    FROM sightings
    LEFT JOIN doubts USING (question)
    LEFT JOIN shared ON slipped AND (shared.question, shared.value) = (sightings.question, sightings.value)
    WHERE row >= ? AND row < ? AND coalesce(doubts.reason, shared.factor) IS NOT NULL
"""


class Census:
    """Add the sightings in the order of the rows, weigh them once, then ask for the findings."""

    def __init__(self, on_disk: bool = False) -> None:
        """On disk, memory stays bounded."""
        self._db = sqlite3.connect("" if on_disk else ":memory:", isolation_level=None)
        self.rows = 0
        self._db.executescript(f"""
            PRAGMA temp_store = {"FILE" if on_disk else "MEMORY"};
            PRAGMA cache_size = -16000;
            PRAGMA journal_mode = OFF;
            CREATE TABLE sightings (row INTEGER PRIMARY KEY, {", ".join(_COLUMNS)});
            CREATE TABLE causes (row INTEGER, id, confidence, PRIMARY KEY (row, id)) WITHOUT ROWID;
            BEGIN
        """)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def add(self, sightings: Iterable[Sighting]) -> None:
        """Count the next rows."""
        numbered = list(enumerate(sightings, self.rows))
        self.rows += len(numbered)
        rows = ((row, *sighting[:-1]) for row, sighting in numbered)
        self._db.executemany(f"INSERT INTO sightings VALUES (?{', ?' * len(_COLUMNS)})", rows)
        causes = ((row, *cause) for row, sighting in numbered for cause in sighting.causes)
        self._db.executemany("INSERT OR IGNORE INTO causes VALUES (?, ?, ?)", causes)

    def weigh(self) -> None:
        """Work out the findings, once every row is in."""
        for function in (class_doubt, against_a_slip, weight_of, lift):
            self._db.create_function(function.__name__, -1, function, deterministic=True)
        self._db.executescript(_WEIGHING.read_text("utf-8"))

    def findings(self, start: int, stop: int) -> list[Finding | None]:
        """For each of these rows, counted from 0. Of most, the class says nothing."""
        recurrences = defaultdict(list)
        query = "SELECT row, id, factor, others FROM recurrences WHERE row >= ? AND row < ? ORDER BY row, id"
        for row, id, factor, others in self._db.execute(query, (start, stop)):
            sentence = f"It also fits this student's work on {others} other question{'' if others == 1 else 's'}."
            recurrences[row].append((id, Evidence(factor, sentence)))
        found = {row: Finding(recurrences=tuple(some)) for row, some in recurrences.items()}
        for row, doubt, may_be_right, factor, others in self._db.execute(_FINDINGS, (start, stop)):
            if doubt:
                found[row] = Finding(doubt, bool(may_be_right))
            else:
                against = Evidence(1 / factor, f"But {others} other students gave this answer, and slips seldom agree.")
                found[row] = Finding(against_slips=against, recurrences=tuple(recurrences[row]))
        return [found.get(row) for row in range(start, stop)]
