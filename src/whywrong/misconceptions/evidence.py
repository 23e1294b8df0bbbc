"""An outcome of the search, in a sentence that a teacher can check at a glance."""

from whywrong.maths.tree import Node
from whywrong.maths.writing import to_text
from whywrong.misconceptions.catalogue import Catalogue
from whywrong.misconceptions.search import Outcome
from whywrong.questions.phrases import grammar
from whywrong.questions.quantities import is_quantity


def evidence_for(outcome: Outcome, written: Node, catalogue: Catalogue) -> str:
    first, *others = outcome.changes
    text = f"It turns {_shown(first.before)} into {_shown(first.after)}"
    for change in others:
        name = catalogue[change.id].name
        second_error = "" if change.id == first.id else f"a second error ({name[0].lower()}{name[1:]}) turns "
        text += f", and {second_error}{_shown(change.before)} into {_shown(change.after)}"
    line = to_text(written)
    return text + (
        ", as the student wrote." if text.endswith(f" into {line}") else f", which gives the student's {line}."
    )


def _shown(node: Node) -> str:
    """A part of a line, with each named quantity in words: "the mean of 3, 5, 10"."""
    return to_text(_in_words(node))


def _in_words(node: Node) -> Node:
    args = [_in_words(arg) for arg in node.args]
    if not is_quantity(node):
        return node.with_args(args) if args else node
    spaced = "".join(f" {letter.lower()}" if letter.isupper() else letter for letter in node.text)
    texts = list(map(to_text, args))
    wording = grammar().wordings.get(node.text)
    return Node("words", (), wording.format(*texts) if wording else f"{spaced} ({'; '.join(texts)})")
