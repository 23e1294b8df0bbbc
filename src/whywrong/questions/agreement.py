"""The teacher's key: its readings, and whether our own working-out gives it."""

from flint import fmpq

from whywrong.maths.comparing import difference, stated_values, worked
from whywrong.maths.forms import Shape
from whywrong.maths.limits import MathsError
from whywrong.maths.reading import read, readings, whole
from whywrong.maths.rounding import decimals, is_rounding
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import OPAQUE, STRUCTURE, Node, relation, sym, walk
from whywrong.maths.units import without_units
from whywrong.maths.values import evaluate
from whywrong.questions.keys import written
from whywrong.questions.tasks import Goal, Task


def final_result(solution: str) -> str:
    """The result that a worked solution ends with."""
    pieces = read(solution).pieces
    if not pieces:
        return ""
    tree = pieces[-1].tree
    result = (
        tree.args[-1] if tree.op == "rel" and "=" in tree.text and (len(tree.args) > 2 or not tree.symbols) else None
    )
    return solution[result.start : result.end] if result else solution[pieces[-1].start : pieces[-1].end]


def key_readings(key: str) -> tuple[Node, ...]:
    """Each plausible tree of a key."""
    trees = []
    for reading in readings(key) if key else ():
        pieces = reading.pieces
        try:
            # "12 apples" is 12.
            labelled = len(pieces) == 1 and not pieces[0].problem and not pieces[0].governed and not pieces[0].lead
            if not reading.doubtful:
                trees.append(pieces[0].tree if labelled and not pieces[0].tree.holds & OPAQUE else whole(reading))
        except MathsError:
            continue
    return tuple(trees)


def gives_key(task: Task) -> bool:
    """Whether our own working-out agrees with the teacher's key."""
    if task.expected is None:
        return False
    ours = dict.fromkeys((task.expected, written(task, task.expected), *task.also))
    exactly = any(_is_key(task, result, key) for key in task.keys for result in ours)
    return exactly or any(_is_rounded_key(task, key) or _is_positive_root(task, key) for key in task.keys)


def _is_key(task: Task, result: Node, key: Node) -> bool:
    pairs = [(result, key), (without_units(result), without_units(key))]
    if len(task.unknowns) == 1 and is_statement(result) and not is_statement(key):
        pairs.append((result, relation(sym(task.unknowns[0]), "=", key)))
    if task.goal is Goal.VALUE and key.op == "rel" and key.text in ("=", "≈") and key.args[0].symbols:
        pairs.append((without_units(result), without_units(key.args[1])))
    if task.asks_for(Shape.PERCENTAGE) and key.op != "percent" and not key.holds & STRUCTURE:
        pairs.append((result, Node("percent", (key,))))
    for pair in dict.fromkeys(pairs):
        try:
            if difference(*pair) is None:
                return True
        except MathsError:
            continue
    return False


def _is_positive_root(task: Task, key: Node) -> bool:
    """Whether the key rearranges a formula, and leaves out the negative root as formulas do."""
    if (
        task.goal is not Goal.SOLVE
        or key.op != "rel"
        or len(key.args) != 2
        or len(key.symbols) < 2
        or task.expected is None
    ):
        return False
    both = relation(key.args[0], key.text, Node("pm", key.args[1:2]))
    return any(part.text == "sqrt" for part in walk(key)) and _is_key(task, task.expected, both)


def _is_rounded_key(task: Task, key: Node) -> bool:
    """Whether the key gives our own results to a few decimal places."""
    assert task.expected is not None
    shown = [without_units(value) for value in stated_values(key)]
    try:
        if task.goal is Goal.SOLVE:
            true = [point[name] for point in solutions(task.expected).shared for name in task.unknowns]
        else:
            true = [evaluate(without_units(worked(task.expected)))]
        long = [value for value in true if type(value) is not fmpq or (value * 10_000).q != 1]
        return (
            bool(long)
            and len(shown) == len(true)
            and all(any(decimals(s) and is_rounding(s, v) for v in true) for s in shown)
        )
    except MathsError:
        return False
