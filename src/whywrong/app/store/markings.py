"""Our markings and the teacher's corrections -> the markings that pages show."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from whywrong.app.likeness import grouping, mistake
from whywrong.app.store.assignments import revised
from whywrong.app.store.database import Db
from whywrong.app.store.encoding import decoded, encoded
from whywrong.app.store.responses import Stored
from whywrong.marking.corrections import corrected
from whywrong.misconceptions import Catalogue
from whywrong.records import Correction, Marking

_OUTDATED = "The question or transcript changed after the teacher marked this {theirs}. We now make it {ours}."


@dataclass(frozen=True, slots=True)
class Layers:
    """What a stored marking is made from."""

    ours: Marking
    """Before any correction."""
    correction: Correction | None
    """The one in force."""
    act: str | None
    """How that came about."""
    is_personal: bool
    """Whether it was for this student apart from their group."""
    outdated: bool
    """Whether our verdict has changed with the question since."""


def layers_of(db: Db, rows: Sequence[Stored]) -> dict[int, Layers]:
    """By id, for those that have been marked."""
    found = db.execute(
        "SELECT id, ours, outdated,"
        " (SELECT json_array(correction, act, whole_group) FROM standing WHERE response_id = r.id)"
        " FROM responses r WHERE id IN (SELECT value FROM json_each(?)) AND ours IS NOT NULL",
        (json.dumps([row.id for row in rows]),),
    )
    marking_in = cache(partial(decoded, Marking))
    layers = {}
    for id, ours, outdated, standing in found:
        text, act, whole_group = json.loads(standing) if standing else (None, None, True)
        correction = decoded(Correction, text) if text else None
        layers[id] = Layers(marking_in(ours), correction, act, not whole_group, bool(outdated))
    return layers


def put_ours(db: Db, rows: Sequence[Stored], markings: Mapping[int, Marking]) -> None:
    """Keep new markings of our own. No correction is touched, but one that a new key contradicts is flagged."""
    db.executemany(
        "UPDATE responses SET ours = :ours, stale = 0, mistake = :mistake,"
        " outdated = outdated OR (stale AND corrected AND json_extract(ours, '$.verdict') != :verdict) WHERE id = :id",
        (
            {
                "id": row.id,
                "ours": encoded(replace(markings[row.id], id=None, student=None, question_id=None)),
                "mistake": mistake(row.response, markings[row.id]),
                "verdict": markings[row.id].verdict,
            }
            for row in rows
        ),
    )


def settle(db: Db, assignment_id: int, rows: Sequence[Stored], catalogue: Catalogue) -> None:
    """Work out again all that follows from these responses' layers."""
    revision, layers = revised(db, assignment_id), layers_of(db, rows)
    rubric_of = cache(lambda asked: asked.rubric(catalogue))
    for row in rows:
        if (layer := layers.get(row.id)) is None:
            continue
        ours, correction = layer.ours, layer.correction
        marking = corrected(row.response, ours, correction, catalogue, rubric_of(row.asked) if correction else None)
        if correction and layer.outdated and marking.verdict is not ours.verdict:
            note = _OUTDATED.format(theirs=marking.verdict, ours=ours.verdict)
            marking = replace(marking, needs_review=True, notes=(*marking.notes, note))
        db.execute(
            "UPDATE responses SET changed = iif(marking IS :marking AND grouping IS :grouping, changed, :revision),"
            " marking = :marking, grouping = :grouping, verdict = :verdict, misconception = :misconception,"
            " needs_review = :needs_review, corrected = :corrected WHERE id = :id",
            {
                "id": row.id,
                "revision": revision,
                "marking": encoded(marking),
                "grouping": grouping(row.id, row.response, ours, correction),
                "verdict": marking.verdict,
                "misconception": marking.misconception and marking.misconception.id,
                "needs_review": marking.needs_review,
                "corrected": correction is not None,
            },
        )
