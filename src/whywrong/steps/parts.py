"""A response to a question that asks for several things, each checked against its own task."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from whywrong.maths.tree import Node
from whywrong.questions import Task
from whywrong.questions.parts import Passage, listed, passages
from whywrong.records import Status, Step, Verdict
from whywrong.steps.checked import Checked, Fault
from whywrong.steps.lines import split_lines
from whywrong.steps.rulings import CORRECT, Ruling

Check = Callable[[Task, str, str], Checked]

_UNMATCHED = Ruling(Verdict.UNSURE, "It asks for several things, and we can't tell which answer is meant for which.")
_WORST_FIRST = (Verdict.INCORRECT, Verdict.BLANK, Verdict.UNREADABLE, Verdict.UNSURE, Verdict.CORRECT)


def by_parts(task: Task, working: str, answer: str, check: Check) -> Checked | None:
    """None unless the student labels the parts as the question does, each once."""
    tasks = dict(task.parts)
    worked, answered = (_labelled(text, [*tasks]) for text in (working, answer))
    if worked is None or answered is None:
        return None
    answers = {label: answer[own.body : own.end] for label, own in answered.items()}
    steps: list[Step] = []
    faults: list[Fault] = []
    lines: list[tuple[Node, ...]] = []
    results: dict[str, Checked] = {}
    for label, start, body, end in (
        *worked.values(),
        *(Passage(name, 0, 0, 0) for name in tasks if name not in worked),
    ):
        checked = check(tasks.get(label) or replace(task, parts=()), working[body:end], answers.get(label, ""))
        own = [replace(step, start=step.start + body, end=step.end + body) for step in checked.steps]
        if own and "\n" not in working[body : own[0].start]:
            own[0] = replace(own[0], text=working[start : own[0].end], start=start)
        elif start < body:
            steps.append(Step(working[start:body], start, body, Status.UNCHECKED, "It has no maths in it."))
            lines.append(())
        faults += [replace(fault, step=fault.step + len(steps)) for fault in checked.faults]
        steps, lines = steps + own, [*lines, *checked.lines]
        results[label] = replace(checked, part=tasks.get(label))
    ruling = _worst([(f"Part ({label})", results[label].ruling) for label in tasks])
    shown = max(results.values(), key=lambda one: (bool(one.faults), one.ruling.verdict is Verdict.INCORRECT))
    if not shown.faults and shown.ruling.verdict is not Verdict.INCORRECT:
        shown = Checked(ruling)
    return replace(shown, ruling=ruling, steps=tuple(steps), faults=tuple(faults), lines=tuple(lines))


def _labelled(text: str, labels: list[str]) -> dict[str, Passage] | None:
    """What comes before any label is the first part's, or else no part's."""
    found = [passage for passage in passages(text) if passage.label in labels]
    by_label = {passage.label: passage for passage in found}
    if not found or len(by_label) < len(found) or len(found) < len(passages(text)):
        return None if text.strip() else {}
    first = "" if labels[0] in by_label else labels[0]
    return {first: Passage(first, 0, 0, found[0].start)} | by_label if text[: found[0].start].strip() else by_label


def rule_on_parts(task: Task, text: str, check: Check) -> Ruling:
    """With no labels: by the names that the key uses or, if that makes them all right, by their order."""
    names = [name for name, _ in task.parts]
    said = _by_name(text, names)
    rulings = {name: check(part, said[name], "").ruling for name, part in task.parts if name in said}
    if len(said) == len(names) or any(ruling.verdict is Verdict.INCORRECT for ruling in rulings.values()):
        return _worst([(name.capitalize(), ruling) for name, ruling in rulings.items()])
    lines = [text[start:end] for start, end in split_lines(text)]
    for answers in (lines[-len(names) :], [item for line in lines[-1:] for item in listed(line)]):
        pairs = zip(task.parts, answers, strict=False)
        if len(answers) == len(names) and all(check(part, own, "").ruling is CORRECT for (_, part), own in pairs):
            return CORRECT
    return _UNMATCHED


def _by_name(text: str, names: list[str]) -> dict[str, str]:
    """For each name, the last thing said of it, with any lines that carry that on."""
    said = {}
    for item in listed(re.sub(r"\n(?=\s*=)", " ", text)):
        named = [name for name in names if len(name) > 3 and name in item.lower()]
        if len(named) == 1 and any(map(str.isdigit, item)):
            said[named[0]] = item
    return said


def _worst(rulings: Sequence[tuple[str, Ruling]]) -> Ruling:
    name, ruling = min(rulings, key=lambda pair: _WORST_FIRST.index(pair[1].verdict))
    if ruling.verdict is Verdict.BLANK:
        return Ruling(Verdict.INCORRECT, f"{name} is not answered.")
    return replace(ruling, reason=f"{name}: {ruling.reason}") if ruling.reason else ruling
