"""The checks that an item may carry. Each is built from its specification, or raises ValueError with a remedy."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches

from whywrong.grading.results import Result, results_of
from whywrong.grading.rubrics import Basis, Check, Decision, Specification
from whywrong.grading.scripts import Script
from whywrong.grading.stating import carries_error, follows_formula, states
from whywrong.maths.comparing import stated_values
from whywrong.maths.forms import Form, Shape, has_form
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import read, read_tree
from whywrong.maths.tree import Node
from whywrong.maths.units import unit_of
from whywrong.maths.writing import to_text
from whywrong.misconceptions import Catalogue, load_catalogue
from whywrong.questions import read_task
from whywrong.records import Kind, Question, Status, Verdict
from whywrong.steps import check as check_working
from whywrong.subjects import CHECKS, rule_on

_COUNTED = {"decimal place": Shape.PLACES, "significant figure": Shape.FIGURES}
_SHAPES = {s.name.lower().replace("_", " "): s for s in Shape if s not in (*_COUNTED.values(), Shape.UNIT)}
_BY_VERDICT = {Verdict.CORRECT: True, Verdict.INCORRECT: False, Verdict.BLANK: False}
_ERRORS = (Kind.SLIP, Kind.MISCONCEPTION, "any")


def build_check(kind: str, specification: Specification, catalogue: Catalogue | None = None) -> Check:
    if kind == "states_any":
        if not isinstance(specification, list) or not specification:
            raise ValueError("states_any takes a list of results. Write each on a line that starts with a dash")
        return _states(kind, specification, [results_in(text) for text in specification])
    if kind not in (*_FROM_TEXT, "misconception"):
        return _subject(kind, specification)
    if not isinstance(specification, str) or not specification.strip():
        raise ValueError(f"{kind} takes one piece of text. Put it in quotes if it has brackets, commas or a colon")
    return _misconception(specification, catalogue) if kind == "misconception" else _FROM_TEXT[kind](specification)


def did_you_mean(word: str, known: Sequence[str], otherwise: str = "") -> str:
    close = get_close_matches(word[:80], known, n=1)
    return f'Did you mean "{close[0]}"?' if close else otherwise or f"Choose from {', '.join(known)}"


def results_in(text: str) -> tuple[Result, ...]:
    """The results in a rubric's own maths, all of which must be readable."""
    results, unread = results_of([text])
    if unread or not results:
        raise ValueError(f'"{text[:80]}" is not a result that can be read{_problem(text)}. Write it like x = 3/4')
    return tuple(results)


def _problem(text: str) -> str:
    try:
        with budget():
            return next((f": {piece.problem}" for piece in read(text).pieces if piece.problem), "")
    except (MathsError, OutOfWork) as error:
        return f": {error}"


def _states(kind: str, specification: Specification, options: Sequence[Sequence[Result]]) -> Check:
    def run(script: Script) -> Decision:
        decisions = [states(script, results) for results in options]
        return min(decisions, key=lambda decision: (True, None, False).index(decision.applies))

    return Check(kind, specification, run, tuple(result for results in options for result in results))


def _answer(key: str) -> Check:
    """The final answer is right by the response's own key, where `key` is "correct"; otherwise it is this one."""
    key = "correct" if key.casefold().rstrip(".") == "correct" else key

    def run(script: Script) -> Decision:
        marking, whole = script.marking, script.lines == script.every_line
        verdict, reason = marking.verdict, marking.reason
        if key != "correct" and not (whole and key == marking.key):
            task = read_task(Question(text=script.response.question.text if whole else "", key=key))
            task = read_task(Question(key=key)) if task.key_in_doubt else task
            working = script.response.working if whole else "\n".join(line.text for line in script.lines)
            ruling = check_working(task, working, script.response.answer if whole else "").ruling
            verdict, reason = ruling.verdict, ruling.reason
        if verdict is Verdict.INCORRECT and _ends_unread(script):
            return Decision(None, "Its last line can't be read in full.", script.step(script.lines[-1].index))
        return Decision(_BY_VERDICT.get(verdict), reason or "The final answer is right.", _last_step(script))

    in_words = key == "correct" or re.fullmatch(r"[A-Za-z ]{2,}", key)
    return Check("answer", key, run, () if in_words else results_in(key))


def _ends_unread(script: Script) -> bool:
    """A university check has its own notation, such as regular expressions, and says when it can't read it."""
    if not script.lines or not script.lines[-1].unread:
        return False
    return rule_on(Question(text=script.task.text, key=script.task.key), [line.text for line in script.lines]) is None


def _last_step(script: Script) -> int | None:
    return script.step(script.results[-1].line) if script.results else None


def _of_answer(kind: str, specification: str, test: Callable[[Node], bool], quality: str) -> Check:
    """A check of how the final answer is written, whether or not its value is right."""

    def run(script: Script) -> Decision:
        values = _final_values(script)
        if not values:
            return Decision(None, "We found no final answer that we can read.")
        met = all(map(test, values))
        said = ", ".join(map(to_text, values))
        return Decision(met, f"The answer, {said}, is {'' if met else 'not '}{quality}.", _last_step(script))

    return Check(kind, specification, run)


def _final_values(script: Script) -> list[Node]:
    results = script.results
    if not results or any(line.unread for line in script.lines if line.index >= results[-1].line):
        return []
    return stated_values(results[-1].value)


def _form(name: str) -> Check:
    words = " ".join(name.lower().replace("_", " ").replace("ized", "ised").split())
    counted = re.fullmatch(rf"(\d{{1,2}}) ({'|'.join(_COUNTED)})s?", words)
    if not counted and words not in _SHAPES:
        known = [*_SHAPES, "2 decimal places", "3 significant figures"]
        raise ValueError(f'there is no form "{name[:80]}". {did_you_mean(words, known)}')
    form = Form(_COUNTED[counted[2]], int(counted[1])) if counted else Form(_SHAPES[words])
    return _of_answer("form", name, lambda value: has_form(value, form), str(form))


def _units(name: str) -> Check:
    try:
        unit = unit_of(read_tree(f"{name}1" if name in "£$€" else f"1 {name}"))
    except MathsError:
        unit = None
    if unit is None:
        raise ValueError(f'"{name[:80]}" is not a unit that we know. Write it like cm, m/s or kg')
    return _of_answer("units", name, lambda value: unit_of(value) == unit, f"in {name}")


def _wrong_lines(script: Script) -> list[int]:
    return [line.index for line in script.lines if line.status is Status.WRONG]


def _free_of_error(script: Script) -> bool:
    return script.marking.verdict is Verdict.CORRECT and not _wrong_lines(script)


def _misconception(id: str, catalogue: Catalogue | None) -> Check:
    known = catalogue or load_catalogue()
    if id not in known:
        remedy = did_you_mean(id, list(known), "Use an id from the catalogue")
        raise ValueError(f'there is no misconception "{id[:80]}". {remedy}')

    def run(script: Script) -> Decision:
        marking = script.marking
        diagnosis, step = marking.diagnosis, marking.first_wrong_step
        if diagnosis and diagnosis.id == id:
            return Decision(True, diagnosis.evidence, step, diagnosis.source)
        if _free_of_error(script):
            return Decision(False, "The answer is right, and no step is wrong.")
        if len(_wrong_lines(script)) > 1:
            return Decision(None, "Several steps are wrong, and only the first is explained.", step)
        if diagnosis and diagnosis.kind is not Kind.UNCLEAR:
            return Decision(False, f"The error has another cause: {diagnosis.name}.", step, diagnosis.source)
        return Decision(None, "We can't be sure what caused the error." if step else "We can't tell.", step)

    return Check("misconception", id, run)


def _first_error(kind: str) -> Check:
    if kind not in _ERRORS:
        raise ValueError(f'"{kind[:80]}" is not a kind of error. {did_you_mean(kind, _ERRORS)}')

    def run(script: Script) -> Decision:
        marking, wrong = script.marking, _wrong_lines(script)
        diagnosis, step = marking.diagnosis, marking.first_wrong_step
        if _free_of_error(script):
            return Decision(False, "The answer is right, and no step is wrong.")
        if kind == "any" and wrong:
            return Decision(True, marking.steps[wrong[0]].reason or "This step is wrong.", wrong[0] + 1)
        if kind != "any" and diagnosis and diagnosis.kind in _ERRORS:
            return Decision(diagnosis.kind == kind, f"{diagnosis.name}: {diagnosis.evidence}", step, diagnosis.source)
        return Decision(None, "We can't be sure what caused the error." if step else "We found no wrong step.", step)

    return Check("first_error", kind, run)


def _subject(kind: str, specification: Specification) -> Check:
    if kind not in CHECKS:
        known = [*_FROM_TEXT, "states_any", "misconception", *CHECKS]
        raise ValueError(f'there is no check "{kind[:80]}". {did_you_mean(kind, known)}')
    if isinstance(specification, list):
        raise ValueError(f"{kind} takes text or named fields, not a list. Put quotes round maths in square brackets")
    judge = CHECKS[kind](specification)

    def run(script: Script) -> Decision:
        outcome = judge([line.text for line in script.lines])
        index = None if outcome.step is None else script.lines[outcome.step].index
        return Decision(outcome.met, outcome.reason, script.step(index))

    return Check(kind, specification, run)


def build_follow_through(specification: str, checks: Sequence[Check]) -> Check:
    """`yes` lets the item's own result count with other numbers; a formula says exactly which numbers."""
    wanted = next((check.results for check in checks if check.results), ())
    if specification != "yes":
        formula = results_in(specification)[-1]
        if not formula.value.symbols:
            raise ValueError("follow_through takes yes, or a formula in earlier results, such as A = pi r^2")
    elif not wanted:
        raise ValueError("follow_through: yes needs a result to follow. Give the item a states or an answer check")

    def run(script: Script) -> Decision:
        found = carries_error(script, wanted) if specification == "yes" else follows_formula(script, formula)
        return replace(found, basis=Basis.CARRIED) if found else Decision(False, "")

    return Check("follow_through", specification, run)


_FROM_TEXT: dict[str, Callable[[str], Check]] = {
    "states": lambda text: _states("states", text, [results_in(text)]),
    "answer": _answer,
    "form": _form,
    "units": _units,
    "first_error": _first_error,
}
