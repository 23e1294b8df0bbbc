"""Where a response to a word problem parts from the solution, and why."""

from dataclasses import dataclass, replace

from flint import fmpq

from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.misconceptions import Explanation
from whywrong.records import Question, Status, Verdict
from whywrong.steps import Checked, Fault
from whywrong.stories.answers import explain_answer
from whywrong.stories.comparing import compare_graphs
from whywrong.stories.explaining import divergence, explain_step
from whywrong.stories.graphs import graph_of
from whywrong.stories.locating import suspects
from whywrong.stories.solutions import WORK, Solution, read_solution, value_of


@dataclass(frozen=True, slots=True)
class Parting:
    explanations: tuple[Explanation, ...]
    """The kinds of error that fit. There may be none, where only the place is known."""
    step: int | None = None
    """The first wrong step, counted from 0. None where only the final answer is explained."""
    reason: str = ""
    """Why that step is wrong."""
    chance: float = 0.0
    """That it is this step and not another. It is a judgement from the solution, and never a proof."""

    def applied_to(self, checked: Checked) -> Checked:
        """With the step marked wrong, ahead of any proved faults."""
        if self.step is None:
            return checked
        steps = list(checked.steps)
        steps[self.step] = replace(steps[self.step], status=Status.WRONG, reason=self.reason)
        return replace(checked, steps=tuple(steps), faults=(Fault(self.step, None, None), *checked.faults))


def find_parting(question: Question, checked: Checked) -> Parting | None:
    """None unless the answer is a wrong number, and the work strays before any step that is proved false."""
    if checked.ruling.verdict is not Verdict.INCORRECT or checked.ruling.right_value:
        return None
    solution, answer = read_solution(question), value_of(checked.answer)
    if solution is None or answer is None:
        return None
    try:
        with budget(WORK):
            parting = _in_working(solution, checked, answer) if solution.claims else None
            if parting or checked.faults:
                return parting
            found = explain_answer(solution, answer)
            return Parting(tuple(found)) if found else None
    except (MathsError, OutOfWork):
        return None


def _in_working(solution: Solution, checked: Checked, answer: fmpq) -> Parting | None:
    if value_of(checked.ending) == solution.key.value * solution.scale:
        return None  # The working is right, and the answer given beside it is not.
    work = graph_of(solution.givens, checked.lines)
    if not work.worked and sum(map(bool, checked.lines)) < 2:
        return None
    comparison = compare_graphs(solution, work, checked, answer)
    for suspect in suspects(comparison, checked):
        if checked.faults and checked.faults[0].step == suspect.step:
            break
        # A step is blamed only where we can say what is wrong with it.
        if explanation := explain_step(comparison, suspect):
            weighed = replace(explanation, odds=explanation.odds * suspect.chance)
            return Parting((weighed,), suspect.step, explanation.evidence, suspect.chance)
        if reason := divergence(comparison, suspect):
            return Parting((), suspect.step, reason, suspect.chance)
    return None
