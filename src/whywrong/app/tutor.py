"""The tutor's page and API. Dialogues are held in memory alone, so that the answer stays out of the page."""

from collections import OrderedDict
from dataclasses import dataclass, field
from secrets import token_urlsafe
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel, Field

from whywrong.app.consent import is_remote, offered_model, recipient
from whywrong.app.desk import AtDesk, Desk
from whywrong.app.pages import go, is_htmx, page
from whywrong.app.store.database import Missing
from whywrong.tutoring import Dialogue, Heard, Move, Tutor

router = APIRouter()
MOST_DIALOGUES = 500


class Opening(BaseModel):
    question: str = Field(description="The problem as it was set.")
    working: str = Field("", description="The student's lines so far.")
    key: str = Field("", description="The right answer. A calculation needs none.")
    solution: str = Field("", description="A worked solution, which gives a word problem its sub-questions.")
    use_llm: bool = Field(False, description="Send the dialogue to the server's language model, to word each reply.")
    style: str = Field("", max_length=1_000, description="How that model should speak.")


class Message(BaseModel):
    message: str = Field(description="What the student sent: a line of maths, or words.")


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


@dataclass(slots=True)
class _Sitting:
    tutor: Tutor
    dialogue: Dialogue
    id: str = field(default_factory=token_urlsafe)
    lock: Lock = field(default_factory=Lock)

    def hear(self, message: str) -> Dialogue:
        with self.lock:
            self.dialogue = self.tutor.reply(self.dialogue, message)
            return self.dialogue


class _Sittings:
    """Past the limit, the one that has been left the longest is dropped."""

    def __init__(self) -> None:
        self._held: OrderedDict[str, _Sitting] = OrderedDict()
        self._lock = Lock()

    def open(self, opening: Opening, desk: Desk) -> _Sitting:
        tutor = Tutor(desk.catalogue(), offered_model(desk) if opening.use_llm else None, opening.style)
        dialogue = tutor.start(opening.question, opening.working, key=opening.key, solution=opening.solution)
        sitting = _Sitting(tutor, dialogue)
        with self._lock:
            self._held[sitting.id] = sitting
            if len(self._held) > MOST_DIALOGUES:
                self._held.popitem(last=False)
        return sitting

    def find(self, id: str, *, remove: bool = False) -> _Sitting:
        with self._lock:
            if id not in self._held:
                raise Missing("That dialogue is gone: they are not kept once whywrong stops. Start another.")
            self._held.move_to_end(id)
            return self._held.pop(id) if remove else self._held[id]


async def _sittings(request: Request) -> _Sittings:
    state = request.app.state
    if not hasattr(state, "sittings"):
        state.sittings = _Sittings()
    sittings: _Sittings = state.sittings
    return sittings


Sittings = Annotated[_Sittings, Depends(_sittings)]


@router.get("/tutor", include_in_schema=False)
def opening_page(request: Request, desk: AtDesk) -> Response:
    llm = desk.llm
    return page(request, "tutor_opening.html", model=llm and recipient(llm), is_remote=llm and is_remote(llm))


@router.post("/tutor", include_in_schema=False)
def open_from_form(request: Request, opening: Annotated[Opening, Form()], desk: AtDesk, held: Sittings) -> Response:
    return go(request, f"/tutor/{held.open(opening, desk).id}")


@router.get("/tutor/{id}", include_in_schema=False)
def dialogue_page(request: Request, id: str, held: Sittings) -> Response:
    return page(request, "tutor.html", id=id, dialogue=held.find(id).dialogue)


@router.post("/tutor/{id}", include_in_schema=False)
def send_from_form(request: Request, id: str, sent: Annotated[Message, Form()], held: Sittings) -> Response:
    dialogue = held.find(id).hear(sent.message)
    if not is_htmx(request):
        return go(request, f"/tutor/{id}")
    return page(request, "tutor_reply.html", id=id, dialogue=dialogue)


@router.post("/api/tutor", status_code=201, response_model=Standing, tags=["tutor"])
def start_dialogue(opening: Opening, desk: AtDesk, held: Sittings) -> dict[str, Any]:
    """Open a dialogue on a question, and get the tutor's first turn."""
    sitting = held.open(opening, desk)
    return {"id": sitting.id, **sitting.dialogue.summary()}


@router.post("/api/tutor/{id}", response_model=Standing, tags=["tutor"])
def send_message(id: str, sent: Message, held: Sittings) -> dict[str, Any]:
    """Send the student's next message, and get the reply."""
    return {"id": id, **held.find(id).hear(sent.message).summary()}


@router.delete("/api/tutor/{id}", status_code=204, tags=["tutor"])
def forget_dialogue(id: str, held: Sittings) -> None:
    """Forget a dialogue."""
    held.find(id, remove=True)
