"""A language model's wording of the move that was chosen. A draft that fails any check gives way to the ladder's."""

import re
from dataclasses import dataclass, replace
from importlib.resources import files

from whywrong.hints import Move
from whywrong.hints.secrets import parts_of, secret_of
from whywrong.marking.consulting.material import as_text
from whywrong.marking.injection import orders_in
from whywrong.models.llm import LanguageModel, Prompt, anonymiser
from whywrong.models.llm.privacy import HIDDEN
from whywrong.questions import read_task
from whywrong.records import Response
from whywrong.tutoring.guard import objections
from whywrong.tutoring.rater import Rater, Reply, Role, Said
from whywrong.tutoring.state import Dialogue, Heard

_RECENT = 4
"""Turns that the model sees. The state remembers the rest."""
_LONGEST = 400
_RIGHT = (Heard.SOLVED, Heard.MENDED, Heard.STEP, Heard.FOUND, Heard.FACT, Heard.NOTICED)
_CALLS_IT_WRONG = re.compile(r"\b(?:not quite|incorrect|try again|(?:is|'s) (?:wrong|not (?:right|correct)))\b", re.I)


@dataclass(frozen=True, slots=True)
class Draft:
    reply: str


def reworded(dialogue: Dialogue, model: LanguageModel, style: str, rater: Rater | None) -> Dialogue:
    """With its last turn in the model's words, where a draft passes."""
    *before, turn = dialogue.turns
    if any(orders_in(Response(working=recent.message)) for recent in dialogue.turns[-_RECENT:]):
        return dialogue
    replies = model.ask(_prompt(dialogue, style), Draft).result()
    drafts = dict.fromkeys(_printable(reply.reply) for reply in replies if isinstance(reply, Draft))
    passed = [draft for draft in drafts if _passes(draft, dialogue)]
    if not passed:
        return dialogue
    if rater and passed[1:]:
        question = dialogue.progress.question
        ratings = rater.rate([Reply(draft, _recent(dialogue), question.text, question.solution) for draft in passed])
        passed = [max(zip(passed, ratings, strict=True), key=lambda pair: pair[1].score)[0]]
    progress = dialogue.progress
    if not parts_of(turn.hint.text) <= parts_of(passed[0]):
        # The draft asks something else, so the next message is not a reply to our numbers.
        progress = replace(progress, asked=None)
    return replace(dialogue, progress=progress, turns=(*before, replace(turn, text=passed[0], by_model=True)))


def _prompt(dialogue: Dialogue, style: str) -> Prompt:
    """The model is never shown the answer or the solution."""
    turn, anonymous = dialogue.turns[-1], anonymiser(Response(student=dialogue.student))
    marking = dialogue.progress.marking
    document = {
        "question": anonymous(dialogue.progress.question.text),
        "dialogue": [{said.role: anonymous(said.text)} for said in _recent(dialogue)],
        "misconception": marking.misconception.name if marking and marking.misconception else "",
        "move": turn.hint.move,
        "plain_reply": anonymous(turn.text),
        "board": list(map(anonymous, turn.hint.shown)),
    }
    word, styled = ((files(__package__) / "prompts" / name).read_text("utf-8") for name in ("word.md", "style.md"))
    return Prompt(f"{word}\n{styled}\n{style}" if style else word, as_text(document), student=dialogue.student)


def _recent(dialogue: Dialogue) -> tuple[Said, ...]:
    """Up to the student's last message."""
    turns = dialogue.turns[-_RECENT:]
    said = [said for turn in turns for said in (Said(Role.STUDENT, turn.message), Said(Role.TUTOR, turn.reply))]
    return tuple(turn for turn in said[:-1] if turn.text)


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _passes(draft: str, dialogue: Dialogue) -> bool:
    *before, turn = dialogue.turns
    progress, was_right = dialogue.progress, turn.heard in _RIGHT
    if not 0 < len(draft) <= _LONGEST or draft.count("?") > 1 or HIDDEN in draft:
        return False
    if any(draft == earlier.text for earlier in before) or (was_right and _CALLS_IT_WRONG.search(draft)):
        return False
    if turn.hint.move is Move.FRESH:  # It speaks of the question just solved, and must keep back the new answer.
        said, solved = [turn.message], dialogue.earlier[-1].question
        tells = secret_of(read_task(progress.question), [progress.question.text]).is_in(draft)
        return not tells and not objections(draft, solved, said, None, is_out=True)
    said = [earlier.message for earlier in dialogue.turns[progress.since :]]
    latest = None if was_right else progress.marking
    return not objections(draft, progress.question, said, latest, is_out=turn.heard is Heard.SOLVED)
