"""Review by group: the page, a correction, its undoing, and the history."""

from collections import defaultdict
from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from whywrong.app.asking import label_of
from whywrong.app.correcting import correct, label_names, label_shown, read_label
from whywrong.app.desk import AtDesk
from whywrong.app.forms import Id, Number, Posted
from whywrong.app.likeness import work_of
from whywrong.app.pages import go, page
from whywrong.app.routes.assignments import frame
from whywrong.app.store.database import Db, Missing
from whywrong.app.store.edits import history, undo
from whywrong.app.store.groups import Group, groups_of
from whywrong.app.store.markings import layers_of
from whywrong.app.store.questions import questions_of
from whywrong.app.store.responses import Stored, responses_of

_BEFORE, _LISTED = 12, 50
"""The groups in the list beside the page."""
_MOST_VARIANTS = 8
_EDITS_A_PAGE = 100

router = APIRouter(prefix="/assignments/{id}")


@router.get("/review")
def start(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        groups = groups_of(db, id)
    first = min(groups, key=lambda group: (not group.needs_review, group.is_corrected), default=None)
    return go(request, f"/assignments/{id}/review/{first.ids[0]}" if first else f"/assignments/{id}")


@router.get("/review/{response_id}")
def review(
    request: Request, desk: AtDesk, id: Id, response_id: Id, one: bool = False, every: bool = False, done: Number = 0
) -> Response:
    with desk.database.reading() as db:
        groups = groups_of(db, id)
        place = _place(groups, response_id)
        rows = responses_of(db, id, groups[place].ids)
        shown = next(row for row in rows if row.id == response_id)
        listed = groups[max(place - _BEFORE, 0) :][:_LISTED]
        firsts = {row.id: row for row in responses_of(db, id, [group.ids[0] for group in listed])}
        names = label_names(desk.catalogue(db))
        variants = _variants(rows, shown)
        last = next((edit for edit in history(db, id, before=done + 1, most=1) if edit.id == done), None)
        return page(
            request,
            "review_page.html",
            200,
            groups=groups,
            place=place,
            listed=[(group, firsts[group.ids[0]]) for group in listed],
            shown=shown,
            rows=rows,
            variants=variants if every else variants[:_MOST_VARIANTS],
            more_variants=0 if every else max(len(variants) - _MOST_VARIANTS, 0),
            layers=layers_of(db, [shown])[shown.id],
            one=one,
            names=names,
            label=label_shown(shown.marking, names),
            labels=_labels(db, id),
            edits=history(db, id, response_id=response_id, most=10),
            done=last,
            result=last and responses_of(db, id, [last.response_id])[0].marked,
            **frame(desk, db, id),
        )


@router.post("/review/{response_id}")
def save(request: Request, desk: AtDesk, id: Id, response_id: Id, form: Posted) -> Response:
    with desk.database.writing() as db:
        groups = groups_of(db, id)
        place = _place(groups, response_id)
        rows = responses_of(db, id, groups[place].ids)
        shown = next(row for row in rows if row.id == response_id)
        label = read_label(db, form, shown.marking, desk.catalogue(db))
        edit = correct(db, id, shown, rows, form, label, desk.catalogue(db))
        is_open = responses_of(db, id, [response_id])[0].marking.needs_review
    stays = is_open or "stay" in form.fields or form.text("scope") == "one" or place + 1 == len(groups)
    after = response_id if stays else groups[place + 1].ids[0]
    return go(request, f"/assignments/{id}/review/{after}?done={edit}{'&one=1' * ('stay' in form.fields)}")


@router.post("/edits/{edit_id}/undo")
def take_back(request: Request, desk: AtDesk, id: Id, edit_id: Id) -> Response:
    with desk.database.writing() as db:
        response_id = undo(db, id, edit_id, desk.catalogue(db))
    return go(request, f"/assignments/{id}/review/{response_id}?done={edit_id}")


@router.get("/history")
def all_edits(request: Request, desk: AtDesk, id: Id, before: Number = 2**62) -> Response:
    with desk.database.reading() as db:
        edits = history(db, id, before=before, most=_EDITS_A_PAGE)
        values = frame(desk, db, id) | {"names": label_names(desk.catalogue(db)), "labels": _labels(db, id)}
    return page(request, "history.html", 200, edits=edits, more=len(edits) == _EDITS_A_PAGE, **values)


def _place(groups: Sequence[Group], response_id: int) -> int:
    for place, group in enumerate(groups):
        if response_id in group.ids:
            return place
    raise Missing("There is no such marked response. It may have been deleted.")


def _labels(db: Db, assignment_id: int) -> dict[int, str]:
    return {
        asked.id: label_of(asked, number) for number, asked in enumerate(questions_of(db, assignment_id).values(), 1)
    }


def _variants(rows: Sequence[Stored], shown: Stored) -> list[list[Stored]]:
    """The group's other ways of writing it, the commonest first."""
    alike = defaultdict(list)
    for row in rows:
        alike[work_of(row.response)].append(row)
    del alike[work_of(shown.response)]
    return sorted(alike.values(), key=len, reverse=True)
