"""The tutor's dialogues. They are held in memory alone, so that the answer stays out of the page."""

from collections import OrderedDict
from dataclasses import dataclass, field
from secrets import token_urlsafe
from threading import Lock
from typing import Annotated

from fastapi import Depends, Request

from whywrong.app.store.database import Missing
from whywrong.tutoring import Dialogue, Tutor

MOST_DIALOGUES = 500


@dataclass(slots=True)
class Sitting:
    tutor: Tutor
    dialogue: Dialogue
    id: str = field(default_factory=token_urlsafe)
    lock: Lock = field(default_factory=Lock)

    def hear(self, message: str) -> Dialogue:
        with self.lock:
            self.dialogue = self.tutor.reply(self.dialogue, message)
            return self.dialogue


class Sittings:
    """Past the limit, the one that has been left the longest is dropped."""

    def __init__(self) -> None:
        self._held: OrderedDict[str, Sitting] = OrderedDict()
        self._lock = Lock()

    def open(self, tutor: Tutor, dialogue: Dialogue) -> Sitting:
        sitting = Sitting(tutor, dialogue)
        with self._lock:
            self._held[sitting.id] = sitting
            if len(self._held) > MOST_DIALOGUES:
                self._held.popitem(last=False)
        return sitting

    def find(self, id: str, *, remove: bool = False) -> Sitting:
        with self._lock:
            if id not in self._held:
                raise Missing("That dialogue is gone: they are not kept once whywrong stops. Start another.")
            self._held.move_to_end(id)
            return self._held.pop(id) if remove else self._held[id]


async def _sittings(request: Request) -> Sittings:
    sittings: Sittings = request.app.state.sittings
    return sittings


Held = Annotated[Sittings, Depends(_sittings)]
