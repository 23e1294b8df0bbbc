"""The one reader: a text as pieces of maths with the words between them, in each of its plausible readings."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from whywrong.maths.choices import DOUBTFUL, Choice, Chooser
from whywrong.maths.lexer import tokenize
from whywrong.maths.limits import Unreadable, refuse_if_long, spend
from whywrong.maths.parser import parse
from whywrong.maths.prose import resolve_words
from whywrong.maths.runs import runs
from whywrong.maths.tokens import CLOSES, OPENS, Token
from whywrong.maths.tree import OPAQUE, Node

_MAX_READINGS = 16
_REMEMBERED = 200
_BRACKETS = OPENS | CLOSES
_LOOSE_ENDS = frozenset({",", ";", ":", "and", "or", "'"})


class Piece(NamedTuple):
    """One unbroken stretch of maths."""

    tree: Node
    """What it says. A side that can't be read is a `words` node, which has no value."""
    start: int
    end: int
    lead: tuple[str, ...]
    """The words and breaks between the last piece and this one, in lower case."""
    opens_with: str = ""
    """The sign, where it carries on from an earlier line: `= 3x + 6`."""
    labelled: bool = False
    """Whether words such as "apples" were passed over inside it."""
    governed: bool = False
    """Whether words beside it, such as "half of", change its meaning."""
    problem: str | None = None
    """Why some or all of it can't be read."""


class Reading(NamedTuple):
    """One way to read a text."""

    pieces: tuple[Piece, ...]
    tail: tuple[str, ...]
    """The words after the last piece."""
    taken: frozenset[Choice]
    """How it departs from the usual reading."""
    open: frozenset[Choice]
    """The choices that could change it."""

    @property
    def doubtful(self) -> bool:
        return not DOUBTFUL.isdisjoint(self.taken)

    @property
    def words(self) -> list[str]:
        return [*(word for piece in self.pieces for word in piece.lead), *self.tail]


def read(text: str, taken: frozenset[Choice] = frozenset()) -> Reading:
    """The usual reading of a text, or the one that departs from it in the ways taken."""
    is_long = len(text) > _REMEMBERED
    if is_long:
        refuse_if_long(text)
    spend(len(text))
    return _read(text, taken) if is_long else _read_short(text, taken)


def _read(text: str, taken: frozenset[Choice]) -> Reading:
    chooser = Chooser(taken)
    tokens = resolve_words(tokenize(text, chooser), chooser)
    pieces: list[Piece] = []
    lead: list[str] = []
    for words, run in runs(tokens, chooser):
        lead += words
        if run and (piece := _piece(run, tuple(lead), chooser)):
            pieces.append(piece)
            lead = []
    return Reading(tuple(pieces), tuple(lead), taken, frozenset(chooser.asked))


_read_short = lru_cache(maxsize=2_048)(_read)  # A class writes the same lines again and again.


def alternatives(choices: frozenset[Choice]) -> list[frozenset[Choice]]:
    """The departures worth trying among these choices, most plausible first."""
    ordered = [choice for choice in Choice if choice in choices]
    sets = [frozenset(some) for count in (1, 2) for some in combinations(ordered, count) if len(DOUBTFUL & {*some}) < 2]
    return sorted(sets[:_MAX_READINGS], key=lambda some: not DOUBTFUL.isdisjoint(some))


def readings(text: str, taken: frozenset[Choice] = frozenset()) -> Iterator[Reading]:
    """Each distinct plausible reading, the usual one first and the doubtful ones last."""
    usual = read(text, taken)
    yield usual
    seen = [[piece.tree for piece in usual.pieces]]
    for more in alternatives(usual.open - taken):
        reading = read(text, taken | more)
        trees = [piece.tree for piece in reading.pieces]
        if trees not in seen:
            seen.append(trees)
            yield reading


def whole(reading: Reading) -> Node:
    """The tree of a text that is maths and nothing else. Pieces on separate lines are a list."""
    for piece in reading.pieces:
        if piece.problem:
            raise Unreadable(piece.problem)
    words = [word for word in reading.words if word not in (".", "\n", "or", "and", "so", "✓")]
    if words or not reading.pieces or any(piece.tree.holds & OPAQUE for piece in reading.pieces):
        raise Unreadable(f'"{words[0]}" is not maths' if words else "it holds no complete maths")
    trees = tuple(piece.tree for piece in reading.pieces)
    return trees[0] if len(trees) == 1 else Node("or" if "or" in reading.words else "list", trees)


def read_tree(text: str, *taken: Choice) -> Node:
    """The tree of a text that is maths and nothing else."""
    return whole(read(text, frozenset(taken)))


def _piece(run: list[Token], lead: tuple[str, ...], chooser: Chooser) -> Piece | None:
    kinds = {token.kind for token in run}
    if "label" in kinds or "governed" in kinds:
        run = [token for token in run if token.kind not in ("label", "governed")]
    tokens = _trimmed(run, kinds)
    if not tokens or (tokens[0].kind in ("words", "dots") and all(token.kind in ("words", "dots") for token in tokens)):
        return None
    opens_with = ""
    start = tokens[0].start if "words" not in kinds else next(token.start for token in tokens if token.kind != "words")
    if tokens[0].kind == "rel" and len(tokens) > 1:
        opens_with, tokens = tokens[0].text, tokens[1:]
    if tokens[-1].kind == "rel" and tokens[-1].text == "=" and len(tokens) > 1:
        tokens = tokens[:-1]
    problem = None
    try:
        tree = parse(tokens, chooser)
    except Unreadable as error:
        problem = str(error)
        tree = _side_by_side(tokens, chooser)
    end = max(start, tokens[-1].end)  # In "total =" no maths is left.
    return Piece(tree, start, end, lead, opens_with, "label" in kinds, "governed" in kinds, problem)


def _trimmed(tokens: list[Token], kinds: set[str]) -> list[Token]:
    """Without the punctuation and brackets that belong to the sentence around it."""
    excess = 0
    if not kinds.isdisjoint(("(", ")", "[", "]")):
        excess = sum([1 if token.kind in OPENS else -1 for token in tokens if token.kind in _BRACKETS])
    first, last = 0, len(tokens) - 1
    while first <= last:
        head, foot = tokens[first].kind, tokens[last].kind
        if foot in ("(", "[") or (foot in _LOOSE_ENDS and not (foot == "'" and _is_prime(tokens, last))):
            excess -= foot in OPENS
            last -= 1
        elif foot in (")", "]") and excess < 0:
            excess, last = excess + 1, last - 1
        elif head in _LOOSE_ENDS or head in (")", "]"):
            excess += head in CLOSES
            first += 1
        elif head == "(" and excess == 1 and not any(token.kind == ")" for token in tokens):
            excess, first = 0, first + 1
        else:
            break
    return tokens[first : last + 1]


def _is_prime(tokens: list[Token], position: int) -> bool:
    """Whether the mark belongs to what is before it, as in `y'` or `(x²)'`, and does not close a quotation."""
    before = tokens[position - 1].kind if position else ""
    return before in ("sym", "'") or (before == ")" and tokens[0].kind != "'")


def _side_by_side(tokens: list[Token], chooser: Chooser) -> Node:
    """A chain of equal sides in which those that can't be read have no value; the others can still be checked."""
    sides: list[list[Token]] = [[]]
    signs, depth = [], 0
    for token in tokens:
        depth += (token.kind in OPENS) - (token.kind in CLOSES)
        if token.kind == "rel" and not depth:
            sides.append([])
            signs.append(token.text)
        elif token.text in ("mod", r"\pmod", r"\bmod", r"\mod") or (token.kind in _LOOSE_ENDS and not depth):
            return Node("words", (), "", tokens[0].start, tokens[-1].end)
        else:
            sides[-1].append(token)
    trees = []
    for side in sides:
        try:
            trees.append(parse(side, chooser))
        except Unreadable:
            trees.append(Node("words", (), "", *((side[0].start, side[-1].end) if side else (0, 0))))
    return Node("rel", tuple(trees), " ".join(signs), tokens[0].start, tokens[-1].end) if signs else trees[0]
