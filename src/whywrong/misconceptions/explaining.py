"""Why one line became another: the misconceptions and slips that reproduce it, weighed against coincidence."""

from dataclasses import dataclass
from functools import lru_cache

from whywrong.maths.comparing import arbitrary_constant
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import OPAQUE, Node, bare
from whywrong.maths.writing import to_text
from whywrong.misconceptions.catalogue import Catalogue
from whywrong.misconceptions.coincidence import chance
from whywrong.misconceptions.search import Outcome, Search
from whywrong.misconceptions.signatures import Signature, tolerance_of
from whywrong.misconceptions.slips import NAMES, find_slip
from whywrong.questions import Task, written
from whywrong.questions.quantities import defined, is_quantity
from whywrong.records import Kind, Source

_WORK = 150_000
# Of wrong lines: the shares that come from one of our rules, from two of them, and from something else.
_ONE_RULE, _TWO_RULES, _NO_RULE = 0.55, 0.04, 0.41
_NOT_A_SLIP = 0.5
"""Half of the near misses that no rule explains are the very slips that we look for."""
_ENOUGH = 3.0
"""Odds at which one misconception has explained a line, so that pairs need not be searched."""


@dataclass(frozen=True, slots=True)
class Explanation:
    id: str
    name: str
    kind: Kind
    odds: float
    """How many times likelier it is than a coincidence. Independent evidence multiplies it."""
    evidence: str
    source: Source = Source.RULE


@lru_cache(maxsize=512)
def _search(before: Node, catalogue: Catalogue, unknown: str, integrated_by: str) -> Search:
    with budget(_WORK):
        return Search(before, catalogue, unknown, integrated_by)


def search_from(task: Task, before: Node, catalogue: Catalogue) -> Search:
    """Raises OutOfWork where the line is too much to search."""
    integral = before.op == "integral" and len(before.args) == 1
    return _search(before, catalogue, task.unknowns[0] if task.unknowns else "", before.text if integral else "")


def explain(task: Task, before: Node, after: Node, catalogue: Catalogue) -> list[Explanation]:
    """Every explanation of the step from `before` to `after`, best first."""
    if (before.holds | after.holds) & OPAQUE:
        return []
    try:
        search = search_from(task, before, catalogue)
        with budget(_WORK):
            return _explain(task, search, before, bare(after))
    except (MathsError, OutOfWork):
        return []


def _explain(task: Task, search: Search, before: Node, after: Node) -> list[Explanation]:
    if task.percentage and after.op == "num" and before is task.subject:
        after = Node("percent", (after,))
    target = search.signature(after)
    if target is None:
        return []
    only_form = search.right is not None and target.matches(search.right) and target.units == search.right.units
    has_letters = len(after.symbols - {arbitrary_constant(after)}) > is_statement(after)
    coincidence = _NO_RULE * chance(search.right, target, has_letters)
    found = _reproduced(task, search, search.single, _ONE_RULE / coincidence, after, target, only_form)
    if not only_form and (slip := find_slip(before, after, (*search.lines, written(task, defined(before))))):
        found.append(
            Explanation(slip.id, NAMES[slip.id], Kind.SLIP, slip.chance / (coincidence * _NOT_A_SLIP), slip.evidence)
        )
    if not only_form and all(
        explanation.odds < _ENOUGH and explanation.kind is not Kind.MISCONCEPTION for explanation in found
    ):
        found += _reproduced(task, search, search.double, _TWO_RULES / coincidence, after, target, only_form)
    return sorted(found, key=lambda explanation: -explanation.odds)


def _reproduced(
    task: Task, search: Search, outcomes: list[Outcome], scale: float, after: Node, target: Signature, only_form: bool
) -> list[Explanation]:
    """The outcomes that are the student's line. Each takes its share of the chance that some rule was followed."""
    tolerance = tolerance_of(after)
    total = max(sum(outcome.weight for outcome in outcomes), 2.0)
    best: dict[str, Outcome] = {}
    for outcome in outcomes:
        if outcome.signature.matches(target, tolerance) and (not only_form or _written_alike(outcome.line, after)):
            id = outcome.changes[0].id
            if id not in best or outcome.weight > best[id].weight:
                best[id] = outcome
    return [
        Explanation(
            id,
            search.catalogue[id].name,
            Kind.MISCONCEPTION,
            scale * outcome.weight / total,
            _evidence(task, search, outcome, after),
        )
        for id, outcome in best.items()
    ]


def _written_alike(line: Node, after: Node) -> bool:
    while is_quantity(line) and line.text.startswith("as"):
        line = line.args[0]
    return to_text(line).replace(" ", "") == to_text(after).replace(" ", "")


def _evidence(task: Task, search: Search, outcome: Outcome, after: Node) -> str:
    first, *others = outcome.changes
    text = f"It turns {_shown(first.before)} into {_shown(first.after)}"
    for change in others:
        name = search.catalogue[change.id].name
        text += f", and {'' if change.id == first.id else f'a second error ({name[0].lower()}{name[1:]}) turns '}"
        text += f"{_shown(change.before)} into {_shown(change.after)}"
    line = to_text(after)
    return (
        f"{text}, as the student wrote."
        if text.endswith(f" into {line}")
        else f"{text}, which gives the student's {line}."
    )


def _shown(node: Node) -> str:
    """A part of a line, with a named quantity in words: "the mean of 3, 5, 10"."""
    if not is_quantity(node):
        return to_text(node)
    words = "".join(f" {letter.lower()}" if letter.isupper() else letter for letter in node.text)
    first, *rest = map(_shown, node.args)
    if words.startswith(("as ", "to ", "with ")):
        return f"{first} ({' '.join((words, *rest))})"
    return f'"{words}" of {" and ".join((first, *rest))}'
