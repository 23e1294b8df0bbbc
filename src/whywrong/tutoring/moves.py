"""The tutor's next move, chosen from the state of the dialogue, and put in words that it has not used before."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from whywrong.hints import Hint, Move, Trouble, ladder
from whywrong.hints.examples import like_it
from whywrong.hints.ladder import next_quantity
from whywrong.hints.sub_questions import is_story
from whywrong.hints.wording import led_by, phrase, phrases
from whywrong.marking.follow_ups import follow_up
from whywrong.misconceptions import Catalogue
from whywrong.records import Question
from whywrong.stories.quantities import shown
from whywrong.tutoring.judging import as_marked
from whywrong.tutoring.state import Dialogue, Heard, Progress, Turn

MOST_TURNS = 60
_MOST_FRESH = 3
_FIRST_DRAW = 25
"""Past those of the worked examples."""


def moved(dialogue: Dialogue, message: str, heard: Heard, catalogue: Catalogue, was: Progress) -> Dialogue:
    """The dialogue with one more turn. Its progress already takes the message into account; `was` does not."""
    progress = dialogue.progress
    if heard is Heard.GOODBYE or (len(dialogue.turns) >= MOST_TURNS and heard is not Heard.SOLVED):
        return _said(dialogue, message, heard, "", _closing("goodbye" if heard is Heard.GOODBYE else "finish_anyway"))
    if heard is Heard.SOLVED:
        return _after_solving(dialogue, message, catalogue)
    value = shown(min(progress.found - was.found)) if heard is Heard.FOUND else ""
    leads, used = _leads(dialogue, heard, value), {turn.reply for turn in dialogue.turns}
    is_new_error = bool(progress.error) and (not was.error or progress.kept != was.kept)
    for hint in _hints(dialogue, heard, trouble_in(dialogue, catalogue), is_new_error):
        # A hint that points to the error says for itself that the work is wrong.
        for lead in [""] if hint.move is Move.POINT else leads:
            if "\n".join((led_by(lead, hint.text), *hint.shown)) not in used:
                progress = replace(progress, given=(*progress.given, hint), asked=hint)
                return _said(replace(dialogue, progress=progress), message, heard, lead, hint)
    return _said(dialogue, message, heard, "", _closing("finish_anyway"))


def trouble_in(dialogue: Dialogue, catalogue: Catalogue) -> Trouble:
    """With no error to work on, a student who has yet to show the idea is helped with that."""
    progress = dialogue.progress
    question, marking = progress.question, progress.marking
    working = progress.error or "\n".join(() if is_story(question) else progress.kept)
    diagnosis = marking.diagnosis if marking else None if progress.kept else dialogue.misconception
    return Trouble(question, as_marked(question, working, marking), diagnosis, catalogue, progress.found)


def _hints(dialogue: Dialogue, heard: Heard, trouble: Trouble, is_new_error: bool) -> Iterator[Hint]:
    """Best first: those not yet given, and then the rest, the longest unheard first."""
    given, asked = dialogue.progress.given, dialogue.progress.asked
    preferred: Iterable[Hint] = ()
    if heard in (Heard.MENDED, Heard.STEP):
        preferred = _prompts("go_on")
    elif heard is Heard.FOUND or (asked and asked.values and not asked.conflict and not is_new_error):
        preferred = next_quantity(trouble)
    elif heard is Heard.FACT and asked and asked.conflict and len(asked.values) == 1:
        preferred = [replace(asked, text=phrase("other_value"))]
    elif heard is Heard.FACT and not is_story(trouble.question):
        preferred = _prompts("whole_line")
    if heard in (Heard.CHATTER, Heard.UNREADABLE) and given and given[-1].move is not Move.POINT:
        if given[-2:] != given[-1:] * 2:
            yield given[-1]  # Chatter earns no new hint, unless the old one is plainly not working.
    # Once they have seen the conflict, another number to try would teach them nothing.
    has_noticed = heard is Heard.NOTICED or _has_noticed(dialogue)
    rungs = []
    for hint in chain(preferred, ladder(trouble)):
        if (hint.conflict and has_noticed) or (hint.move is Move.POINT and not is_new_error):
            continue
        if hint not in given or heard in (Heard.MENDED, Heard.STEP):
            yield hint
        rungs.append(hint)
    yield from sorted(rungs, key=lambda hint: -given[::-1].index(hint) if hint in given else 0)


def _prompts(name: str) -> tuple[Hint, ...]:
    return tuple(Hint(Move.PROMPT, text) for text in phrases(name))


def _has_noticed(dialogue: Dialogue) -> bool:
    """Whether they have seen the conflict since they last moved on."""
    marks = (Heard.NOTICED, Heard.MENDED, Heard.SOLVED)
    return next((turn.heard for turn in reversed(dialogue.turns) if turn.heard in marks), None) is Heard.NOTICED


def _leads(dialogue: Dialogue, heard: Heard, value: str = "") -> list[str]:
    """The openings for this kind of message, starting from the first that has not had its turn."""
    if heard is Heard.STUCK and not dialogue.turns:  # An empty page needs no comfort.
        return [""]
    leads = phrases(heard, value=value)
    start = sum(turn.heard is heard for turn in dialogue.turns) % len(leads)
    return leads[start:] + leads[:start]


def _after_solving(dialogue: Dialogue, message: str, catalogue: Catalogue) -> Dialogue:
    progress, fresh_so_far = dialogue.progress, len(dialogue.earlier)
    lead = _leads(dialogue, Heard.SOLVED)[0]
    unaided = not progress.tried and all(hint.move is Move.PROMPT for hint in progress.given)
    if not dialogue.turns:
        return _said(dialogue, message, Heard.SOLVED, "", _closing("already_right"))
    if fresh_so_far and unaided:
        return _said(dialogue, message, Heard.SOLVED, lead, _closing("finish"))
    question = _fresh(dialogue, catalogue) if fresh_so_far < _MOST_FRESH else None
    if question is None:
        return _said(
            dialogue, message, Heard.SOLVED, lead, _closing("finish_anyway" if fresh_so_far else "finish_here")
        )
    hint = Hint(Move.FRESH, phrases("fresh")[fresh_so_far], (question.text,))
    dialogue = replace(
        dialogue, progress=Progress(question, len(dialogue.turns) + 1), earlier=(*dialogue.earlier, progress)
    )
    return _said(dialogue, message, Heard.SOLVED, lead, hint)


def _fresh(dialogue: Dialogue, catalogue: Catalogue) -> Question | None:
    """A question with the same trap, which the student has seen neither set nor worked."""
    first = (*dialogue.earlier, dialogue.progress)[0].question
    seen = {first.text, *(turn.hint.shown[0] for turn in dialogue.turns if turn.hint.shown)}
    entry = catalogue.get(dialogue.misconception.id) if dialogue.misconception else None
    drawn = like_it(first, entry, catalogue, _FIRST_DRAW + len(dialogue.earlier))
    if (quick := next((new for new in drawn if new.text not in seen), None)) or entry is None:
        return quick
    searched = follow_up(entry.id, first.text, avoid=seen, catalogue=catalogue)
    return Question(text=searched.question) if searched else None


def _closing(name: str) -> Hint:
    return Hint(Move.FINISH, phrase(name))


def _said(dialogue: Dialogue, message: str, heard: Heard, lead: str, hint: Hint) -> Dialogue:
    return replace(dialogue, turns=(*dialogue.turns, Turn(message, heard, led_by(lead, hint.text), hint)))
