"""What a bare model is asked. A prompt's file holds its instructions, a line `---`, and the item with `{{ gaps }}`."""

import re
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from whywrong.benchmarks.contests.tasks import Shown
from whywrong.evaluation.parsing import RUNS_ON
from whywrong.marking.consulting.material import as_text
from whywrong.models.cache import content_key
from whywrong.models.llm import Prompt, anonymiser
from whywrong.records import InputError
from whywrong.tutoring.rater import Role

RATER_INSTRUCTION = "rater.md"
_OURS = files(__package__) / "prompts"
_GAP = re.compile(r"\{\{ *(\w+) *\}\}")
_SPEAKERS = {Role.TUTOR: "Teacher", Role.STUDENT: "Student"}
_OWN_NUMBER = re.compile(r"^Step \d+:")


def _work(shown: Shown) -> str:
    """As JSON, out of which no student's text can break."""
    response, anonymous = shown.response, anonymiser(shown.response)
    fields = {
        "question": response.question.text,
        "teachers_answer": response.question.key,
        "teachers_solution": response.question.solution,
        "students_answer": response.answer,
        "students_working": response.working,
    }
    return as_text({name: anonymous(text) for name, text in fields.items()})


_FILLINGS: dict[str, Callable[[Shown], str]] = {
    "problem": lambda shown: anonymiser(shown.response)(shown.response.question.text) or "(It is not recorded.)",
    "dialogue": lambda shown: "\n".join(f"{_SPEAKERS[turn.role]}: {turn.text}" for turn in shown.dialogue),
    "steps": lambda shown: "\n".join(
        f"Step {number}: {_OWN_NUMBER.sub('', part).strip()}" for number, part in enumerate(shown.parts, 1)
    ),
    "work": _work,
    "labels": lambda shown: "\n".join(f"{number}. {one.name}" for number, one in enumerate(shown.options, 1)),
}


def prompter(name: str, folder: Path | None) -> Callable[[Shown], Prompt]:
    ours = (_OURS / f"{name}.md").read_text("utf-8")
    theirs = users_text(f"{name}.md", folder)
    instructions, _, text = (part.strip() for part in f"\n{theirs or ours}".partition("\n---\n"))
    wanted = set(_GAP.findall(ours))
    if set(_GAP.findall(text)) != wanted or _GAP.search(instructions):
        listed = " and ".join(f"{{{{ {gap} }}}}" for gap in sorted(wanted))
        raise InputError(f"{folder}: {name}.md needs a line ---, and below it {listed}, with no other gap.")

    def prompt(shown: Shown) -> Prompt:
        filled = _GAP.sub(lambda gap: _FILLINGS[gap[1]](shown), text)
        return Prompt(instructions, filled, student=shown.response.student or shown.response.id, stop=RUNS_ON)

    return prompt


def wording_of(folder: Path | None) -> tuple[str, ...]:
    """Words for an entrant's name, if any prompt is the user's. Each is checked, so that a fault costs no request."""
    texts = []
    for name in sorted(file.name for file in _OURS.iterdir()):
        prompter(name.removesuffix(".md"), folder)
        texts.append(users_text(name, folder) or "")
    return (f"prompts {content_key(*texts)[:6]}",) if any(texts) else ()


def users_text(name: str, folder: Path | None) -> str | None:
    """A file with a name that we don't know is refused, since it would be passed over in silence."""
    if folder is None:
        return None
    known, given = (
        {file.name for file in _OURS.iterdir()} | {RATER_INSTRUCTION},
        {file.name for file in folder.glob("*.md")},
    )
    if not given or given - known:
        raise InputError(f"{folder}: a prompt's file must be named one of {', '.join(sorted(known))}.")
    try:
        return (folder / name).read_text("utf-8-sig") if name in given else None
    except UnicodeDecodeError:
        raise InputError(f"{folder / name}: it is not UTF-8. Save it again as that.") from None
