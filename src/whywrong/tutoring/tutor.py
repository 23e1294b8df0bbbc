"""A tutor: it checks each message exactly, and then confirms, climbs the ladder or moves on."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from whywrong.grading import unmarked
from whywrong.hints import Hint, Move, ladder
from whywrong.misconceptions import Catalogue, load_catalogue
from whywrong.questions import read_task
from whywrong.records import InputError, Question
from whywrong.tutoring.judging import judged
from whywrong.tutoring.moves import moved, trouble_in
from whywrong.tutoring.rater import Rater
from whywrong.tutoring.state import Dialogue, Progress

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

LONGEST_MESSAGE = 4_000


@dataclass(frozen=True, slots=True)
class Tutor:
    """It keeps nothing itself, so one tutor can hold any number of dialogues, in any threads."""

    catalogue: Catalogue = field(default_factory=load_catalogue)
    """The misconceptions that it knows, and their hints."""
    llm: "LanguageModel | None" = None
    """A model to word each move. Each of its samples is a draft."""
    style: str = ""
    """The teacher's instructions to that model."""
    rater: Rater | None = None
    """Ranks the drafts."""

    def start(
        self, question: str, working: str = "", *, key: str = "", solution: str = "", student: str | None = None
    ) -> Dialogue:
        """Open a dialogue on a question, with the student's working if they have any."""
        dialogue = Dialogue(Progress(_usable(Question(text=question, key=key, solution=solution))), student=student)
        return self._answered(dialogue, working)

    def reply(self, dialogue: Dialogue, message: str) -> Dialogue:
        """The dialogue after the student's next message. The one given is left as it was."""
        if dialogue.finished:
            raise InputError("this dialogue has finished. Start another.")
        return self._answered(dialogue, message)

    def _answered(self, dialogue: Dialogue, message: str) -> Dialogue:
        if len(message) > LONGEST_MESSAGE:
            raise InputError(f"the message is longer than {LONGEST_MESSAGE:,} characters. Send a few lines at a time.")
        was, message = dialogue.progress, message.encode(errors="replace").decode().strip()
        heard, progress = judged(was, message, self.catalogue)
        misconception = dialogue.misconception or (progress.marking.misconception if progress.marking else None)
        dialogue = replace(dialogue, progress=progress, misconception=misconception)
        dialogue = moved(dialogue, message, heard, self.catalogue, was)
        if self.llm is None:
            return dialogue
        from whywrong.tutoring.drafting import reworded

        return reworded(dialogue, self.llm, self.style, self.rater)


def ladder_for(
    question: str, working: str, *, key: str = "", solution: str = "", catalogue: Catalogue | None = None
) -> list[Hint]:
    """The ladder for a working, lightest first, as far as its first worked example. Empty if the work is right."""
    tutor = Tutor(catalogue or load_catalogue())
    dialogue = tutor.start(question, working, key=key, solution=solution)
    rungs = []
    for hint in () if dialogue.finished else ladder(trouble_in(dialogue, tutor.catalogue)):
        if hint.move is Move.PROMPT:
            break
        rungs.append(hint)
        if hint.shown:
            break
    return rungs


def _usable(question: Question) -> Question:
    """A tutor who can't tell the right answer could neither confirm it nor keep it back."""
    if not question.text.strip():
        raise InputError("there is no question. Give the problem as it was set.")
    question = unmarked(question)
    task = read_task(question)
    if task.problem:
        raise InputError(task.problem)
    if task.answer is None and not task.key:
        raise InputError("we can't work out this question's answer. Give its key, or a worked solution.")
    if task.key_in_doubt:
        raise InputError("the key is not what we make the answer. Check the key and the question.")
    return question
