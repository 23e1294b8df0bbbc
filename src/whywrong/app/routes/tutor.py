"""The tutor's page and API."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field, StrictBool, StringConstraints

from whywrong.app.bodies import api_router, refusals, text
from whywrong.app.consent import is_remote, offered_model, recipient
from whywrong.app.desk import AtDesk, Desk
from whywrong.app.forms import LONGEST_BOX
from whywrong.app.pages import go, is_htmx, page
from whywrong.app.sittings import Held, Sitting
from whywrong.tutoring import Heard, Move, Tutor
from whywrong.tutoring.tutor import LONGEST_MESSAGE

_Set = Annotated[str, StringConstraints(max_length=LONGEST_BOX), text(LONGEST_BOX)]
_Said = Annotated[str, text(LONGEST_MESSAGE)]
_Style = Annotated[str, StringConstraints(max_length=1_000), text(1_000)]
_GONE = refusals({404: "There is no such dialogue, or it has been dropped."})

router, api = APIRouter(), api_router("/tutor")


class Opening(BaseModel):
    question: _Set = Field(description="The problem as it was set.", examples=["Solve 3(x+4)=27"])
    working: _Said = Field("", description="The student's lines so far.")
    key: _Set = Field("", description="The right answer. A calculation needs none.")
    solution: _Set = Field("", description="A worked solution, which gives a word problem its sub-questions.")
    use_llm: StrictBool = Field(
        False, description="Send the dialogue to the server's language model, to word each reply."
    )
    style: _Style = Field("", description="How that model should speak.")


class _Ticked(Opening):
    """As a form sends it."""

    use_llm: bool = False


class Message(BaseModel):
    message: _Said = Field(description="What the student sent: a line of maths, or words.")


class Standing(BaseModel):
    """The tutor's last reply, and how things stand. It never holds the answer."""

    id: str
    reply: str
    move: Move
    heard: Heard
    by_model: bool
    finished: bool
    question: str
    misconception: str | None
    kept: list[str]
    tried: list[str]
    fixed: list[str]


def _open(opening: Opening, desk: Desk, held: Held) -> Sitting:
    tutor = Tutor(desk.catalogue(), offered_model(desk) if opening.use_llm else None, opening.style)
    return held.open(tutor, tutor.start(opening.question, opening.working, key=opening.key, solution=opening.solution))


@router.get("/tutor")
def opening_page(request: Request, desk: AtDesk) -> Response:
    llm = desk.llm
    return page(request, "tutor_opening.html", model=llm and recipient(llm), is_remote=llm and is_remote(llm))


@router.post("/tutor")
def open_from_form(request: Request, opening: Annotated[_Ticked, Form()], desk: AtDesk, held: Held) -> Response:
    return go(request, f"/tutor/{_open(opening, desk, held).id}")


@router.get("/tutor/{id}")
def dialogue_page(request: Request, id: str, held: Held) -> Response:
    return page(request, "tutor.html", id=id, dialogue=held.find(id).dialogue)


@router.post("/tutor/{id}")
def send_from_form(request: Request, id: str, sent: Annotated[Message, Form()], held: Held) -> Response:
    dialogue = held.find(id).hear(sent.message)
    if not is_htmx(request):
        return go(request, f"/tutor/{id}")
    return page(request, "tutor_reply.html", id=id, dialogue=dialogue)


@api.post("", status_code=201, response_model=Standing, tags=["tutor"])
def start_dialogue(opening: Opening, desk: AtDesk, held: Held) -> dict[str, Any]:
    """Open a dialogue on a question, and get the tutor's first turn."""
    sitting = _open(opening, desk, held)
    return {"id": sitting.id, **sitting.dialogue.summary()}


@api.post("/{id}", response_model=Standing, responses=_GONE, tags=["tutor"])
def send_message(id: str, sent: Message, held: Held) -> dict[str, Any]:
    """Send the student's next message, and get the reply."""
    return {"id": id, **held.find(id).hear(sent.message).summary()}


@api.delete("/{id}", status_code=204, responses=_GONE, tags=["tutor"])
def forget_dialogue(id: str, held: Held) -> None:
    """Forget a dialogue."""
    held.find(id, remove=True)
