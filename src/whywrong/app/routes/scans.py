"""Scans: confirming an upload of them, their pictures, and an edit of a transcript."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from whywrong.app.asking import edited, proposal
from whywrong.app.consent import agreed_to, cost_of_a_page, is_remote, recipient, scan_terms
from whywrong.app.desk import AtDesk, Desk
from whywrong.app.drafting import read_contents
from whywrong.app.forms import LONGEST_BOX, Id, Number, Posted
from whywrong.app.importing import add_assignment, naming
from whywrong.app.marker import keep_markings, markings_for
from whywrong.app.pages import go, page
from whywrong.app.scanning import intake_of
from whywrong.app.store.database import Conflict, Db, Missing, one
from whywrong.app.store.drafts import Draft, draft, hand_over, set_options
from whywrong.app.store.jobs import Work, add_job
from whywrong.app.store.questions import SetQuestion, add_question, questions_of
from whywrong.app.store.responses import change_work, responses_of
from whywrong.app.store.students import Member
from whywrong.misconceptions import Catalogue
from whywrong.records import InputError, Question
from whywrong.scans import ScanSettings, page_image
from whywrong.scans.settings import LOCAL, is_reader
from whywrong.tables.key import plain_id

_MOST_TYPED = 30
"""Empty questions that the page offers."""

router = APIRouter()


@router.get("/imports/{id}/scans")
def confirm(request: Request, desk: AtDesk, id: Id) -> Response:
    sent = _draft(desk, id)
    with intake_of(desk, sent) as intake, desk.database.reading() as db:
        values = naming(
            db, sent, [Member(name, "", student) for name, student in intake.roster.items()], sent.options.scans[0]
        )
        catalogue = desk.catalogue(db)
        paper = _paper(db, sent, catalogue)
        earlier = db.execute("SELECT id, title FROM assignments ORDER BY id DESC LIMIT 30").fetchall()
    llm = desk.llm if desk.llm and is_reader(ScanSettings(), desk.llm) else None
    return page(
        request,
        "scans.html",
        200,
        intake=intake,
        pages=sum(len(script.transcript.pages) for script in intake.scripts),
        proposals=[proposal(asked, number, catalogue) for number, asked in enumerate(paper, 1)],
        earlier=earlier,
        recipient=llm and recipient(llm),
        remote=llm and is_remote(llm),
        cost=llm and cost_of_a_page(desk),
        **values,
    )


@router.post("/imports/{id}/scans/options")
def deal(request: Request, desk: AtDesk, id: Id, form: Posted) -> Response:
    sent = _draft(desk, id)
    students = [name for line in form.text("students").splitlines() if (name := " ".join(line.split()))]
    options = replace(sent.options, pages_each=form.whole("pages_each"), students=students, like=form.whole("like"))
    with desk.database.writing() as db:
        set_options(db, id, options)
    return go(request, f"{sent.address}/scans")


@router.get("/imports/{id}/scans/first")
def first_page(desk: AtDesk, id: Id) -> Response:
    with intake_of(desk, _draft(desk, id)) as intake:
        pages = (page for script in intake.scripts for page in script.transcript.pages if not page.problem)
        if (first := next(pages, None)) is None:
            raise Missing("No page here can be opened.")
        return Response(page_image(first, 900), media_type="image/jpeg")


@router.post("/imports/{id}/scans")
def finish(request: Request, desk: AtDesk, id: Id, form: Posted) -> Response:
    sent = _draft(desk, id)
    consent = agreed_to(desk, form) if form.text("consent") else None
    settings = scan_terms(form, desk.llm) if consent else replace(scan_terms(form, None), reader=LOCAL)
    with intake_of(desk, sent) as intake:
        names = [script.student for script in intake.scripts]
    with desk.database.writing() as db:
        assignment_id = add_assignment(db, sent, form)
        hand_over(db, id, assignment_id, replace(sent.options, scripts=names))
        numbers = set()
        for number, offered in enumerate(_paper(db, sent, desk.catalogue(db)), 1):
            asked = edited(offered, number, form, desk.catalogue(db))
            question = replace(asked.question, id=form.text(f"name-{asked.id}") or asked.question.id)
            if question.text or question.key or question.solution or asked.rubric_file:
                if (name := plain_id(question.id or str(number))) in numbers:
                    raise InputError(f"Two questions have the number {name[:40]}. Give each its own.")
                numbers.add(name)
                add_question(db, assignment_id, replace(asked, question=question))
        add_job(db, Work.READ, assignment_id, consent, settings)
    desk.worker.wake()
    return go(request, f"/assignments/{assignment_id}")


@router.get("/pages/{id}")
def stored_page(desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        return Response(one(db, "page", "SELECT image FROM pages WHERE id = ?", id)[0], media_type="image/jpeg")


@router.post("/assignments/{id}/review/{response_id}/transcript")
def edit_transcript(request: Request, desk: AtDesk, id: Id, response_id: Id, form: Posted, one: Number = 0) -> Response:
    if len(text := form.text("transcript")) > LONGEST_BOX:
        raise InputError(f"A transcript may have {LONGEST_BOX:,} characters. Shorten it.")
    with desk.database.writing() as db:
        row = next(iter(responses_of(db, id, [response_id])), None)
        if row is None or row.response.transcript is None:
            raise Missing("There is no such scan. It may have been deleted.")
        if row.changed > form.whole("seen"):
            raise Conflict("This was changed in another tab, or marked again, so your edit was not saved.")
        transcript = row.response.transcript.corrected(text)
        row = replace(row, response=replace(row.response, working=transcript.working, transcript=transcript))
        change_work(db, row.id, row.response)
        keep_markings(db, id, [row], {row.id: markings_for(desk, [row])[0]}, desk.catalogue(db))
        db.execute(
            "UPDATE responses SET changed = (SELECT revision FROM assignments WHERE id = ?) WHERE id = ?", (id, row.id)
        )
    return go(request, f"/assignments/{id}/review/{response_id}?one={one}")


def _draft(desk: Desk, id: int) -> Draft:
    with desk.database.reading() as db:
        sent = draft(db, id)
    if not sent.options.scans:
        raise Missing("This import holds no scans.")
    return sent


def _paper(db: Db, sent: Draft, catalogue: Catalogue) -> list[SetQuestion]:
    """The questions of an earlier assignment, of a key file or of the rubrics, and then empty ones."""
    held = read_contents(sent, catalogue)
    ids = [evaluation.question_id for evaluation in held.reading.evaluations] or [*filter(None, held.rubrics)]
    questions = held.key.entries if held.key else [Question(id) for id in ids or ["1"] * len(held.rubrics)]
    paper = list(questions_of(db, sent.options.like).values())
    paper = paper or [SetQuestion(0, question, held.rubric_of(question)) for question in questions]
    paper += [SetQuestion(0, Question(str(number))) for number in range(len(paper) + 1, _MOST_TYPED + 1)]
    return [replace(asked, id=place, changed=0) for place, asked in enumerate(paper)]
