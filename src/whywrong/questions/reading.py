"""From a question's text and key to its task."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from whywrong.maths.choices import Choice
from whywrong.maths.limits import MathsError, OutOfWork, budget, refuse_if_long
from whywrong.maths.reading import Reading, readings
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import OPAQUE, Node, sym, unsigned
from whywrong.questions.agreement import final_result, gives_key, key_readings
from whywrong.questions.identities import SHAPES
from whywrong.questions.instructions import Instructions, read_instructions
from whywrong.questions.keys import written
from whywrong.questions.parts import lettered, named_values
from whywrong.questions.phrases import items_of
from whywrong.questions.quantities import guessed
from whywrong.questions.subject import with_subject
from whywrong.questions.tasks import Task
from whywrong.questions.wording import plain
from whywrong.records import Question

_LONG = 600
_MAX_ITEMS = 60
_MAX_PIECES = 8
_PICTURE = "!["
_TRIGONOMETRY = re.compile("sin|cos|tan")
_DEGREES = re.compile(r"°|circ|degrees|\b(?:90|180|360)\b")
_CONVENTIONS = frozenset({Choice.DEGREES, Choice.LETTERS, Choice.NATURAL_LOG, Choice.PRODUCT})


def read_task(question: Question) -> Task:
    """What the question asks. A class shares its questions, so the latest are remembered: fewer if they are long."""
    return (_of_long if len(question.text) > _LONG else _of_short)(question)


def _task_of(question: Question) -> Task:
    try:
        refuse_if_long(question.text, question.key, question.solution)
        with budget():
            text, key = question.text, question.key.strip() or final_result(question.solution)
            return _in_lettered_parts(text, key) or _with_named_values(_answered(text, key))
    except (MathsError, OutOfWork) as error:
        return Task(problem=f"The question or its key can't be used: {error}.")


_of_short, _of_long = lru_cache(maxsize=1_024)(_task_of), lru_cache(maxsize=64)(_task_of)


def _answered(text: str, key: str) -> Task:
    task = _read(text, key)
    return replace(task, answer=task.keys[0] if task.keys else task.expected and written(task, task.expected))


def _in_lettered_parts(text: str, key: str) -> Task | None:
    """Letters may also be the options of one question, so the key must have them too or each must be a calculation."""
    texts = lettered(text)
    keys = lettered(key) if texts else {}
    if not texts or (key and keys.keys() != texts.keys()):
        return None
    parts = tuple((label, _answered(own, keys.get(label, ""))) for label, own in texts.items())
    if not key and not all(part.understood for _, part in parts):
        return None
    whole = _read(text, "")
    return Task(text, key=key, parts=parts, pieces=whole.pieces, numbers=whole.numbers, words=whole.words)


def _with_named_values(task: Task) -> Task:
    values = named_values(task.key, task.text) if task.key and not task.keys else {}
    parts = tuple((name, _answered(task.text, value)) for name, value in values.items())
    if not parts or not all(part.keys for _, part in parts):
        return task
    return replace(task, parts=parts) if len(parts) > 1 else replace(parts[0][1], key=task.key)


def _read(text: str, key: str) -> Task:
    keys = key_readings(key)
    usual: Task | None = None
    text = plain(text)
    function = _TRIGONOMETRY.search(text)
    in_degrees = function and _DEGREES.search(text, function.end()) and "π" not in text and "pi" not in text
    for reading in readings(text, frozenset({Choice.DEGREES} if in_degrees else ())):
        if reading.doubtful:
            break
        task = _task(text, reading, key, keys)
        if task.expected is not None and (not keys or gives_key(task)):
            return replace(task, agrees=True) if keys else task
        usual = usual or task
    assert usual is not None
    return usual


def _task(text: str, reading: Reading, key: str, keys: tuple[Node, ...]) -> Task:
    trees = [piece.tree for piece in reading.pieces]
    items = items_of(text, reading)
    if len(items) > _MAX_ITEMS:
        items = [*[item for item in items if isinstance(item, str)][-_MAX_ITEMS:], "…"]
    words = reading.words
    instructions = read_instructions(items, words)
    unread = instructions.unknown_words or _PICTURE in text
    all_read = not unread and not any(node.holds & OPAQUE for node in instructions.maths)
    task = Task(
        text,
        reading.taken & _CONVENTIONS,
        keys=keys,
        key=key,
        understood=all_read,
        forms=tuple(instructions.forms),
        # A step with a unit means nothing until the answer's own unit is known.
        accuracy=None if instructions.step else instructions.accuracy,
        exact=instructions.exact,
        pieces=tuple(trees),
        numbers=tuple(amount for tree in trees for amount in _amounts(tree)),
        letters=frozenset().union(*(tree.symbols for tree in (*trees, *keys[:1]))),
        words=frozenset(words),
    )
    if all_read:
        if understood := with_subject(task, instructions.maths, instructions):
            return understood
        task = replace(task, understood=False)
    return next(filter(gives_key, _guesses(task, instructions)), task) if task.keys else task


def _guesses(task: Task, instructions: Instructions) -> Iterator[Task]:
    """With a key, any part of the question that gives it is what was asked, whatever the words say."""
    usable = [node for node in instructions.maths if not node.holds & OPAQUE][:_MAX_PIECES]
    statements = [node for node in usable if is_statement(node)]
    beside_statements = [(node, *statements) for node in usable if node not in statements]
    gaps = [(node, sym(shape)) for node in statements for shape in sorted(node.symbols & SHAPES)]
    parts = dict.fromkeys((tuple(usable), *zip(usable), *beside_statements, tuple(statements), *gaps))
    for some in chain(parts, zip(guessed(instructions.items, task.numbers))):
        guess = with_subject(task, list(some), instructions)
        if guess and guess.subject and _is_worth_asking(unsigned(guess.subject)):
            yield guess


def _is_worth_asking(subject: Node) -> bool:
    """A lone number is not, nor the "integral from 0" of nothing, which any constant would seem to answer."""
    integrates_a_number = subject.op == "integral" and not subject.args[0].symbols
    return subject.op not in ("num", "qty", "sym") and not integrates_a_number


def _amounts(node: Node) -> list[Node]:
    if not node.args:
        return [node] if node.op == "num" else []
    simple = node.op in ("div", "qty", "percent", "neg") and all(not arg.args for arg in node.args) and not node.symbols
    if node.op == "mixed" or (simple and node.text != "÷"):
        return [node]
    return [amount for arg in node.args for amount in _amounts(arg)]
