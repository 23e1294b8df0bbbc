"""Why one line became another: the misconceptions and slips that reproduce it, weighed against coincidence."""

from dataclasses import dataclass, replace
from functools import lru_cache

from whywrong.maths.comparing import arbitrary_constant
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import OPAQUE, Node, bare
from whywrong.misconceptions.catalogue import Catalogue
from whywrong.misconceptions.coincidence import chance
from whywrong.misconceptions.evidence import evidence_for
from whywrong.misconceptions.resemblance import is_written_as, resemblance
from whywrong.misconceptions.search import ROUNDS, Outcome, Search
from whywrong.misconceptions.signatures import Signature, tolerance_of
from whywrong.misconceptions.slips import NAMES, find_slip
from whywrong.questions import Task, written
from whywrong.questions.quantities import defined
from whywrong.records import Kind, Source

# Of wrong lines: the shares that come from one of our rules, from two of them, and from something else.
_ONE_RULE, _TWO_RULES, _NO_RULE = 0.55, 0.04, 0.41
_NOT_A_SLIP = 0.5
"""Half of the near misses that no rule explains are the very slips that we look for."""
_SLIP_BESIDE_RULE = 0.3
"""A rule's chance is shared among all that could apply to the line, so a slip that rivals one is scaled to match."""
_SETTLED = 8.0
"""Odds at which a line is explained, so that later and less likely rounds need not be searched."""
_BEYOND_DOUBT = 50.0
_SMALL_STEP = 0.7
"""A line that keeps this much of the last one's size hides at most one right step and one wrong one."""


@dataclass(frozen=True, slots=True)
class Explanation:
    id: str
    name: str
    kind: Kind
    odds: float
    """How many times likelier it is than a coincidence. Independent evidence multiplies it."""
    evidence: str
    source: Source = Source.RULE

    def suggested(self) -> "Explanation":
        """With odds that are too low to be asserted without other evidence."""
        return replace(self, odds=min(self.odds, 1.0))


_Best = dict[str, tuple[Outcome, float]]
"""For each misconception, its likeliest way to the student's line, and the weight of that."""

_search = lru_cache(maxsize=192)(Search)


def search_from(task: Task, before: Node, catalogue: Catalogue) -> Search:
    integrated_by = before.text if before.op == "integral" and len(before.args) == 1 else ""
    unknown = task.unknowns[0] if task.unknowns else min(before.symbols, default="")
    return _search(before, catalogue, unknown, integrated_by)


def explain(task: Task, before: Node, after: Node, catalogue: Catalogue) -> list[Explanation]:
    """Every explanation of the step from `before` to `after`, best first."""
    if (before.holds | after.holds) & OPAQUE:
        return []
    after = bare(after)
    if task.percentage and after.op == "num" and before is task.subject:
        after = Node("percent", (after,))
    search = search_from(task, before, catalogue)
    target = search.signature(after)
    if target is None:
        return []
    try:
        with budget():
            return sorted(_explain(task, before, _Line(search, after, target)), key=lambda found: -found.odds)
    except (MathsError, OutOfWork):
        return []


class _Line:
    """The student's line, as something to be reproduced."""

    def __init__(self, search: Search, tree: Node, signature: Signature) -> None:
        self.search, self.tree, self.signature = search, tree, signature
        right = search.right
        self.tolerance = tolerance_of(tree)
        self.only_form = (
            right is not None and right.matches(signature, self.tolerance) and signature.units == right.units
        )
        """Whether its value is right, so that a rule must reproduce how it is written."""
        self.has_letters = len(tree.symbols - {arbitrary_constant(tree)}) > is_statement(tree)
        self.coincidence = _NO_RULE * chance(right, signature, self.has_letters)
        self.might_be = search.filter_for(signature, self.tolerance)

    def is_reached_by(self, outcome: Outcome) -> bool:
        if not outcome.signature.matches(self.signature, self.tolerance):
            return False
        return not self.only_form or is_written_as(outcome.line, self.tree)


def _explain(task: Task, before: Node, line: _Line) -> list[Explanation]:
    search = line.search
    small_step = line.tree.size >= _SMALL_STEP * before.size and line.tree.size > 3 and before is not task.subject
    best: _Best = {}
    weight = odds = 0.0
    for steps in range(2 if small_step else ROUNDS + 1):
        weight += _gather(search.round(steps), line, best)
        odds = _ONE_RULE / max(weight, 2.0) / line.coincidence
        if best and any(own * odds > _SETTLED for _, own in best.values()):
            break
    found = _explanations(best, odds, line)
    if line.only_form or any(explanation.odds > _BEYOND_DOUBT for explanation in found):
        return found
    right_lines = (*search.lines(1), *search.lines(2), written(task, defined(before)))
    if slip := find_slip(before, line.tree, right_lines):
        odds = slip.chance / (line.coincidence * _NOT_A_SLIP) * (_SLIP_BESIDE_RULE if best else 1)
        found.append(Explanation(slip.id, NAMES[slip.id], Kind.SLIP, odds, slip.evidence))
    if best or small_step or any(explanation.odds > 1 for explanation in found):
        return found
    weight = _gather(search.pairs, line, best)
    pairs = _explanations(best, _TWO_RULES / max(weight, 2.0) / line.coincidence, line)
    # Two rules can reach almost any number, so only a line of algebra is evidence enough for both.
    return found + (pairs if line.has_letters else [pair.suggested() for pair in pairs])


def _gather(outcomes: list[Outcome], line: _Line, best: _Best) -> float:
    """Keep the likeliest way that each misconception reaches the line, and give the weight of all that were tried."""
    for outcome in outcomes:
        if line.might_be(outcome.line) and line.is_reached_by(outcome):
            id, weight = outcome.changes[0].id, outcome.weight * resemblance(outcome.line, line.tree)
            if id not in best or weight > best[id][1]:
                best[id] = outcome, weight
    return sum([outcome.weight for outcome in outcomes])


def _explanations(best: _Best, odds: float, line: _Line) -> list[Explanation]:
    names = line.search.catalogue
    return [
        Explanation(id, names[id].name, Kind.MISCONCEPTION, odds * weight, evidence_for(outcome, line.tree, names))
        for id, (outcome, weight) in best.items()
    ]
