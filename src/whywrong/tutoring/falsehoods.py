"""False maths that a reply puts forward as true. It may still ask about a false line, deny it or suppose it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from whywrong.hints.secrets import maths_in, parts_of
from whywrong.hints.wording import sentences
from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.statements import is_equality
from whywrong.maths.tree import OPAQUE, Node, bare, relation
from whywrong.maths.writing import to_text
from whywrong.questions import Goal, Task
from whywrong.steps import check

_ASKS = re.compile(
    r"\W*(?:so |but |and )?(?:is|are|does|do|would|should|why|how (?:did|come))\b.*\?|.*\bwhether\b", re.I
)
_DENIES = re.compile(r"\b(?:not|never|wrong|false|mistake|error|incorrect|instead of|rather than)\b|n['’]t\b", re.I)
_DOUBTS = re.compile(r"\b(?:wrote|written|said|got|have|had|put|look|check|recheck|revisit|line|step|try)\b|\?", re.I)
_SUPPOSES = re.compile(r"\b(?:if|suppose|imagine|example|similar|like|another)\b", re.I)
_TRIES = re.compile(r"\b(?:try|trying|when|let|put|putting|test|choose|pick|use|with|for|substitut\w+|plug\w*)\b", re.I)
_BECOMES = re.compile(
    r"\s*(?:is(?: just| simply| actually)?(?: the same as| equal to)?|becomes|gives(?: you| us)?|makes|comes to"
    r"|(?:expands|simplifies|works out) to|(?:should|would|will) be)\s*",
    re.I,
)


def false_claim(reply: str, task: Task, said: Sequence[str]) -> str | None:
    """The first one, as maths."""
    students = frozenset().union(*map(parts_of, said))
    supposing = False
    for sentence in sentences(reply):
        try:
            with budget():
                text, claims = _claims(sentence)
                for claim, start in claims:
                    supposing = supposing or _is_supposed(claim, text[:start])
                    if _is_false(claim, task, supposing) and not _is_held_off(text, start, claim in students):
                        return to_text(claim)
        except (MathsError, OutOfWork):
            continue
    return None


def _claims(sentence: str) -> tuple[str, list[tuple[Node, int]]]:
    """Each relation with where it starts, and each `3(x + 4) becomes 3x + 4` as one."""
    text, pieces = maths_in(sentence)
    claims = [
        (bare(piece.tree), piece.start) for piece in pieces if bare(piece.tree).op == "rel" and not piece.governed
    ]
    for left, right in pairwise(pieces):
        is_sum = bare(left.tree).op in ("add", "mul", "div", "pow") and not (left.governed or right.governed)
        ends_there = not text[right.end :].lstrip()[:1].isalpha()
        if is_sum and ends_there and right.tree.op != "rel" and _BECOMES.fullmatch(text, left.end, right.start):
            claims.append((relation(left.tree, "=", right.tree), left.start))
    return text, [(claim, start) for claim, start in claims if not claim.holds & OPAQUE]


def _is_supposed(claim: Node, before: str) -> bool:
    """Whether it starts an example, or gives a letter a value to try. All that follows is then about that."""
    is_a_trial = claim.args[0].op == "sym" and _TRIES.search(before)
    return bool(claim.symbols and (is_a_trial or _SUPPOSES.search(before)))


def _is_false(claim: Node, task: Task, supposing: bool) -> bool:
    if not claim.symbols:
        return bool(check(Task(), to_text(claim)).faults)
    first, *others = claim.args
    if supposing or (is_equality(claim) and all(equal(first, other) for other in others)):
        return False
    if task.goal is Goal.SOLVE and claim.symbols <= task.letters:
        return bool(check(task, to_text(claim)).faults)
    # In a story, an equation with the letter on both sides is one to solve. Elsewhere it is meant as an identity.
    is_identity = is_equality(claim) and first.op != "sym" and all(other.symbols for other in others) and first.symbols
    return bool(is_identity) and (task.goal is not Goal.UNKNOWN or len(first.symbols & others[0].symbols) > 1)


def _is_held_off(sentence: str, start: int, is_students: bool) -> bool:
    """Whether the claim's own clause asks about it or denies it, or the sentence quotes it in order to doubt it."""
    breaks = [match.start() for match in re.finditer(r"[,;:] ", sentence)]
    first = max((at for at in breaks if at < start), default=0)
    clause = sentence[first : min((at for at in breaks if at > start), default=None)]
    return bool(_ASKS.match(clause + "?" * sentence.endswith("?")) or _DENIES.search(clause)) or (
        is_students and bool(_DOUBTS.search(sentence))
    )
