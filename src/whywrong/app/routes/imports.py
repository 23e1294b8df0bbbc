"""From a dropped file to an assignment: the upload, the columns where we don't know them, and the questions."""

from contextlib import suppress
from dataclasses import replace
from importlib.resources import files

from fastapi import APIRouter, Request, Response

from whywrong.app.desk import AtDesk, Desk
from whywrong.app.drafting import Contents, Unmapped, read_contents
from whywrong.app.forms import Id, Number, Posted
from whywrong.app.importing import finish_import, naming, people_in, proposals
from whywrong.app.pages import go, page
from whywrong.app.scanning import intake_of, which_are_scans
from whywrong.app.store.database import Missing
from whywrong.app.store.drafts import Draft, Options, add_draft, discard, draft, set_options
from whywrong.records import InputError
from whywrong.tables import ROLES, ColumnMap, Preview, preview

_EXAMPLE = "invented_example_class.csv"

router = APIRouter(prefix="/imports")


@router.post("")
def upload(request: Request, desk: AtDesk, form: Posted) -> Response:
    sent, options = form.files, Options()
    if "example" in form.fields:
        sent = [(_EXAMPLE, (files("whywrong") / "cli" / _EXAMPLE).read_bytes())]
    elif not sent and form.text("text"):
        sent, options = [("Pasted work", form.fields["text"].encode(errors="replace"))], Options(pasted=True)
    if not sent:
        raise InputError("Choose a file, or paste some work.")
    if form.files:
        options = Options(scans=which_are_scans(desk, sent))
    # What can't be read is refused, and never kept.
    if not options.scans:
        with suppress(Unmapped):
            _contents(desk, Draft(0, sent, options))
    else:
        _contents(desk, Draft(0, sent, options))
        with intake_of(desk, Draft(0, sent, options)):
            pass
    with desk.database.writing() as db:
        id = add_draft(db, sent, options)
    return go(request, f"/imports/{id}")


@router.get("/{id}")
def confirm(request: Request, desk: AtDesk, id: Id) -> Response:
    sent = _draft(desk, id)
    if sent.options.scans:
        return go(request, f"{sent.address}/scans")
    try:
        held = _contents(desk, sent)
    except Unmapped as error:
        return go(request, f"{sent.address}/columns?file={error.place}")
    with desk.database.reading() as db:
        values = naming(db, sent, list(people_in(held.reading).values()), held.work[0])
        return page(
            request, "confirm.html", 200, held=held, proposals=proposals(db, held, desk.catalogue(db)), **values
        )


@router.post("/{id}")
def finish(request: Request, desk: AtDesk, id: Id, form: Posted) -> Response:
    sent = _draft(desk, id)
    held = _contents(desk, sent)
    with desk.database.writing() as db:
        assignment_id = finish_import(db, sent, held, form, desk.catalogue(db))
    desk.worker.wake()
    return go(request, f"/assignments/{assignment_id}")


@router.get("/{id}/columns")
def columns(request: Request, desk: AtDesk, id: Id, file: Number = 0) -> Response:
    sent = _draft(desk, id)
    shown, mapped = _preview(sent, file), sent.options.columns.get(file)
    chosen = mapped or ColumnMap(shown.roles, shown.header_row)
    return page(request, "columns.html", draft=sent, file=file, preview=shown, chosen=chosen, roles=ROLES)


@router.post("/{id}/columns")
def map_columns(request: Request, desk: AtDesk, id: Id, form: Posted, file: Number = 0) -> Response:
    sent = _draft(desk, id)
    shown = _preview(sent, file)
    roles = [form.text(f"role-{place}") for place in range(len(shown.headers))]
    if not ROLES.keys() >= set(roles):
        raise InputError("Choose what each column holds from its list.")
    mapped = ColumnMap(roles, shown.header_row if "header" in form.fields else 0)
    options = replace(sent.options, columns={**sent.options.columns, file: mapped})
    with suppress(Unmapped):
        _contents(desk, replace(sent, options=options))
    with desk.database.writing() as db:
        set_options(db, id, options)
    return go(request, sent.address)


@router.post("/{id}/discard")
def throw_away(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.writing() as db:
        discard(db, id)
    return go(request, "/")


def _draft(desk: Desk, id: int) -> Draft:
    with desk.database.reading() as db:
        return draft(db, id)


def _contents(desk: Desk, sent: Draft) -> Contents:
    with desk.database.reading() as db:
        catalogue = desk.catalogue(db)
    return read_contents(sent, catalogue)


def _preview(sent: Draft, file: int) -> Preview:
    if file >= len(sent.files):
        raise Missing("This import has no such file.")
    return preview(*sent.files[file])
