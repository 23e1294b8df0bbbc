"""Whether a script states a result: by its own work, by copying the question, by luck, or by carrying an error."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from whywrong.grading.finding import agree, find, is_given, written_alike
from whywrong.grading.results import Result
from whywrong.grading.rubrics import Basis, Decision
from whywrong.grading.sameness import alike, same, same_pattern
from whywrong.grading.scripts import Script
from whywrong.maths.comparing import stated_values
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import STRUCTURE, Node, joined, substitute
from whywrong.records import Status, Verdict


def states(script: Script, wanted: Sequence[Result]) -> Decision:
    """Whether the script states every one of the results."""
    decisions = [_states_one(script, result) for result in wanted]
    failed = [decision for decision in decisions if not decision.applies]
    if not failed:
        return replace(max(decisions, key=lambda d: d.step or 0), reason=" ".join(d.reason for d in decisions))
    return next((decision for decision in failed if decision.applies is False), failed[0])


def _states_one(script: Script, wanted: Result) -> Decision:
    is_key = script.task.answer is not None and _is_key(script.task.answer, wanted)
    found = find(script, wanted)
    if found is None and script.marking.verdict is Verdict.CORRECT and script.lines and _is_in_key(script, wanted):
        # The verdict knows more ways to be right: rounding as asked, other units, solutions on separate lines.
        found = None if _stops_at_another_item(script, wanted) else replace(wanted, line=script.lines[-1].index)
    if found is None:
        return _not_stated(script, wanted)
    step = script.step(found.line)
    if is_key and script.marking.verdict is Verdict.INCORRECT:
        if script.task.understood:
            return Decision(False, script.marking.reason or "The final answer is wrong.", step)
        if _ends_otherwise(script, found):
            return Decision(None, f"It states {wanted}, but ends with another answer.", step, basis=Basis.UNPROVED)
    if is_given(script.known.given, wanted):
        return _shown(script, wanted, found)
    if (wrong := _spoiled_by(script, wanted, found, is_key)) is not None:
        return Decision(None, f"It states {wanted}, but line {wrong + 1} is wrong, so it may be luck.", step)
    return Decision(True, f"It states {wanted}.", step)


def _ends_otherwise(script: Script, found: Result) -> bool:
    ending = script.results[-1] if script.results else found
    return ending.label in (found.label, "") and not is_statement(ending.value) and not same(ending.value, found.value)


def _is_key(key: Node, wanted: Result) -> bool:
    key = joined("list", stated_values(key)) if wanted.value.op == "list" else key
    return any(same(key, tree) and alike(key, tree) for tree in (wanted.value, wanted.tree))


def _is_in_key(script: Script, wanted: Result) -> bool:
    """Whether it is the key, or the value of one of its unknowns."""
    key = script.task.answer
    if key is None:
        return False
    unknowns = filter(is_statement, key.args) if key.op in ("list", "and") else ()
    return any(_is_key(part, wanted) for part in (key, *unknowns))


def _stops_at_another_item(script: Script, wanted: Result) -> bool:
    """Whether it ends in a form that the rubric marks as a step on the way, such as 3/6 before 1/2."""
    steps = [other for other in script.known.expected if agree(other, wanted) and not written_alike(other, wanted)]
    return any(agree(end, step) and written_alike(end, step) for end in script.results[-1:] for step in steps)


def _shown(script: Script, wanted: Result, found: Result) -> Decision:
    """A result that the question gives away, as in "show that", is earned only by the lines that lead to it."""
    step = script.step(found.line)
    own = [result for result in script.results if not is_given(script.known.given, result)]
    if not own and not any(line.unread or not line.results for line in script.lines):
        return Decision(False, f"{wanted} is only copied from the question.", step)
    derived = [line for line in script.lines if line.index <= found.line and line.results][1:]
    if any(result.line < found.line for result in own) and all(line.status is Status.VALID for line in derived):
        return Decision(True, f"It reaches {wanted}, and each step follows.", step)
    reason = f"The question gives {wanted}, and we can't check the lines that lead to it."
    return Decision(None, reason, step, basis=Basis.UNPROVED)


def _spoiled_by(script: Script, wanted: Result, found: Result, is_key: bool) -> int | None:
    """The wrong line that a right result seems to come from."""
    for line in script.lines:
        if line.status is not Status.WRONG or line.index > found.line:
            continue
        if line.index == found.line:
            # Where it opens with the result, its fault is in what comes after, or in what it leaves out.
            return None if len(line.results) == 1 and _opens_with(found, wanted) else line.index
        letters = any(not result.tree.symbols.isdisjoint(found.tree.symbols) for result in line.results)
        if is_key or script.task.understood or letters:
            return line.index
    return None


def _opens_with(found: Result, wanted: Result) -> bool:
    """Whether a chain of equals signs reaches the result before it goes wrong."""
    sound = takewhile(lambda side: same(side, wanted.value), (*found.earlier, found.value))
    return not found.earlier or any(alike(side, wanted.value) for side in sound)


def _not_stated(script: Script, wanted: Result) -> Decision:
    if not script.attempted:
        return Decision(False, "This part was not attempted.")
    namesakes = [result for result in script.results if wanted.name and result.label == wanted.label]
    rival = next((r for r in reversed(namesakes) if r.value.symbols == wanted.value.symbols), None)
    if rival and same(rival.value, wanted.value) is None:
        return Decision(None, f"We can't tell whether {rival} is the same as {wanted}.", script.step(rival.line))
    if rival:
        # A letter may take many values in a script, case by case. A formula has only one.
        basis = Basis.CONTRADICTED if wanted.value.symbols else Basis.PLAIN
        return Decision(False, f"It has {rival}, not {wanted}.", script.step(rival.line), basis=basis)
    if unread := next((line for line in script.lines if line.unread), None):
        return Decision(None, f"No line that we can read states {wanted}.", script.step(unread.index))
    if not script.results:
        return Decision(None, f"It has no maths that we can compare with {wanted}.")
    return Decision(False, f"No line states {wanted}.")


def carries_error(script: Script, wanted: Sequence[Result]) -> Decision | None:
    """Whether each result is there with other numbers, in a line that follows from the student's own mistake."""
    wrong = script.first_wrong
    if wrong is None:
        return None
    twins = [twin(script, result, wrong + 1) for result in wanted]
    lines = [script.every_line[found.line] for found in twins if found]
    if len(lines) < len(twins):
        return _ends_in_its_own_letter(script, wanted, wrong)
    if any(line.status is Status.WRONG for line in lines):
        return None
    said, step = ", ".join(map(str, twins)), script.step(lines[-1].index)
    if all(line.status is Status.VALID for line in lines):
        return Decision(True, f"{said} follows from the error in line {wrong + 1}.", step)
    return Decision(None, f"We can't tell whether {said} follows from the error in line {wrong + 1}.", step)


def _ends_in_its_own_letter(script: Script, wanted: Sequence[Result], wrong: int) -> Decision | None:
    """Open where the last result follows from the error under a letter that the rubric lacks, such as L for λ."""
    last = script.results[-1] if script.results else None
    if last is None or last.name is None or last.name.text not in script.invented or last.value.symbols:
        return None
    unnamed = all(result.name and result.name.text in script.unused for result in wanted)
    if not unnamed or last.line <= wrong or script.every_line[last.line].status is not Status.VALID:
        return None
    reason = f"{last} follows from the error in line {wrong + 1}, and may stand for {wanted[0].name}."
    return Decision(None, reason, script.step(last.line))


def twin(script: Script, wanted: Result, start: int) -> Result | None:
    """The last result, from line `start` on, that is the wanted one but for its numbers."""

    def is_twin(result: Result) -> bool:
        named = result.label == wanted.label and result.value.symbols == wanted.value.symbols
        return named and same_pattern(result.value, wanted.value)

    later = [result for result in script.results if result.line >= start and is_twin(result)]
    steps = [result for result in later if script.step(result.line)]
    return next(reversed(steps or later), None)


def follows_formula(script: Script, formula: Result) -> Decision | None:
    """Whether the script has what a formula gives when the student's own values are put into it."""
    own = {r.name.text: r for r in script.results if r.name and r.name.op == "sym" and not r.value.holds & STRUCTURE}
    earlier = {r.name.text: r for line in script.every_line for r in line.results if r.name and r.name.op == "sym"}
    values = {name: (own.get(name) or earlier[name]) for name in formula.value.symbols if name in earlier}
    values = {name: result for name, result in values.items() if not is_statement(result.value)}
    if not values:
        return None
    expected = Result(
        substitute(formula.value, {n: Node("paren", (r.value,)) for n, r in values.items()}), formula.name
    )
    inputs = set(values.values())
    for result in reversed(script.results):
        about = result.label == expected.label or result.line == script.results[-1].line
        if about and result not in inputs and same(result.value, expected.value):
            said = ", ".join(sorted(map(str, inputs)))
            return Decision(True, f"{result} follows from the student's own {said}.", script.step(result.line))
    return None
