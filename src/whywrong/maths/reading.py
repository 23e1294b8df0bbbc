"""The one reader: a text as pieces of maths with the words between them, in each of its plausible readings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from whywrong.maths.choices import DOUBTFUL, Choice, Chooser
from whywrong.maths.lexer import tokenize
from whywrong.maths.limits import Unreadable, refuse_if_long, spend
from whywrong.maths.numerals import value_of
from whywrong.maths.parser import parse
from whywrong.maths.prose import resolve_words
from whywrong.maths.tokens import OPERAND_ENDS, Token
from whywrong.maths.tree import OPAQUE, Node, decimal

_MAX_READINGS = 16
_REMEMBERED = 200
_OPENS = frozenset({"(", "[", "{", "set{", "begin"})
_CLOSES = frozenset({")", "]", "}", "set}", "end"})
_LOOSE_ENDS = frozenset({",", ";", ":", "and", "or", "'"})
_BEGINS_ANEW = frozenset({"num", "sym", "fn", "frac", "(", "const", "radical", "currency"})


@dataclass(frozen=True, slots=True)
class Piece:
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


@dataclass(frozen=True, slots=True)
class Reading:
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
    refuse_if_long(text)
    spend(len(text))
    return _read(text, taken) if len(text) > _REMEMBERED else _read_short(text, taken)


def _read(text: str, taken: frozenset[Choice]) -> Reading:
    chooser = Chooser(taken)
    tokens = resolve_words(tokenize(text, chooser), chooser)
    pieces: list[Piece] = []
    lead: list[str] = []
    for words, run in _runs(tokens, chooser):
        lead += words
        if piece := _piece(run, tuple(lead), chooser):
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


def _runs(tokens: list[Token], chooser: Chooser) -> Iterator[tuple[list[str], list[Token]]]:
    """Each run of maths tokens, with the words before it."""
    words: list[str] = []
    run: list[Token] = []
    depth = 0
    for position, token in enumerate(tokens):
        kind = token.kind
        if kind in _OPENS or kind in _CLOSES:
            depth += 1 if kind in _OPENS else -1
        elif kind in ("word", "break") or (
            kind in _SOMETIMES_BREAKS and depth <= 0 and _breaks(run, tokens, position, chooser)
        ):
            if run:
                yield words, run
                words, run, depth = [], [], 0
            words.append(token.text)
            continue
        if token.gap and run and _parts_at_space(run, tokens[position : position + 12], depth, chooser):
            yield words, run
            words, run = ["\t"], []
        if kind == "scale":
            scaled = decimal(value_of(run[-1].text) * int(token.text))
            run[-1:] = [run[-1]._replace(text=scaled.text, end=token.end), token._replace(kind="label")]
        else:
            run.append(token)
    yield words, run


def _parts_at_space(run: list[Token], rest: list[Token], depth: int, chooser: Chooser) -> bool:
    """Whether the space before `rest` ends one piece of maths and begins another."""
    kind = rest[0].kind
    if kind == "-":
        return not depth and _starts_negative(run, rest, chooser)
    may_part = kind in _BEGINS_ANEW and run[-1].kind in OPERAND_ENDS and depth <= (kind == "(")
    return may_part and (rest[0].gap > 1 or _starts_equation(run, rest, chooser))


def _starts_equation(run: list[Token], rest: list[Token], chooser: Chooser) -> bool:
    """Whether one space is all that parts two equations, as in `3x=15 x=5`."""
    kinds = [token.kind for token in rest]
    if (sign := _sign_after_name(rest)) and _sign_after_name(run) and (run[-1].kind != "num" or kinds[1] != "rel"):
        return (not sign.gap or kinds[1] != "rel" or "/" in rest[0].text) != chooser.takes(Choice.APART)
    if run[-1].kind == "sym" and kinds[0] in ("sym", "num") and "rel" in kinds and _sign_after_name(run):
        # Where neither has a space of its own, the one between them is no product: y=2x x+2x=9.
        unspaced = not any(token.gap for token in (*run[1:40], *rest[1 : kinds.index("rel") + 1]))
        return unspaced and not chooser.takes(Choice.APART)
    if (
        run[-1].kind != "num"
        or len(run) < 3
        or run[-2].kind in ("_", "fn", "frac")
        or not any(t.kind == "rel" for t in run[-40:])
    ):
        return False
    if kinds[0] == "num":
        division = kinds[1:4] == ["/", "num", "rel"] and (rest[0].text + rest[2].text).isdigit()
        improper = division and float(rest[0].text) >= float(rest[2].text)
        return kinds[1:2] != ["/"] or improper or chooser.takes(Choice.APART)
    if "rel" not in kinds:
        return False
    again = kinds[:2] == ["sym", "rel"] and len(run) < 5 and run[0].text == rest[0].text  # x = 2 x = 3
    tight = again or (not rest[1].gap and not run[-1].gap and kinds[0] == "sym")
    return "word" not in kinds[: kinds.index("rel")] and tight != chooser.takes(Choice.APART)


def _starts_negative(run: list[Token], rest: list[Token], chooser: Chooser) -> bool:
    """Whether a second equation begins at a minus sign, as in `-5×3=-15 -5+3=-2`. Usually the first carries on."""
    if run[-1].kind != "num" or len(rest) < 2 or rest[1].gap:
        return False
    return all(any(t.kind == "rel" for t in part) for part in (run[-40:], rest)) and chooser.takes(Choice.APART)


def _sign_after_name(tokens: list[Token]) -> Token | None:
    """The equals sign, where the tokens begin `u =`, `u' =` or `du =`."""
    kinds = [token.kind for token in tokens[:2]]
    length = 2 if kinds == ["sym", "'"] or (kinds == ["sym", "sym"] and tokens[0].text == "d") else 1
    named = kinds[0] == "sym" and len(tokens) > length and tokens[length].text == "="
    return tokens[length] if named else None


_SOMETIMES_BREAKS = frozenset({":", "arrow", "!"})


def _breaks(run: list[Token], tokens: list[Token], position: int, chooser: Chooser) -> bool:
    """Whether a colon, arrow or exclamation mark is punctuation."""
    kind = tokens[position].kind
    if kind == "arrow" or not run:
        return True
    rest = [token.kind for token in tokens[position + 1 : position + 40]]
    if kind == "!":
        if rest[:1] not in ([], ["word"], ["!"], ["break"]) or any(token.kind == "!" for token in run):
            return False
        ends_sentence = position > 1 and tokens[position - 2].kind == "word"
        cheers = ends_sentence and (rest[:1] == ["!"] or len(run[-1].text) > 1)
        return cheers or (len(run) > 1 and run[-2].kind == "rel") or (len(run) == 1 and chooser.takes(Choice.EXCLAIMS))
    if not rest or rest[0] in ("word", "break") or tokens[position + 1].gap > 1:
        return True
    rest = rest[: next((i for i, kind in enumerate(rest) if kind in ("word", "break")), len(rest))]
    if run[-1].text == "A" and tokens[position + 1].gap and rest[:1] == ["num"]:  # A: 400
        return True
    numbered = len(run) == 1 and position > 1 and tokens[position - 2].kind == "word" and rest[1:2] != ["rel"]  # Day 2:
    spaced_after = not tokens[position].gap and (tokens[position + 1].gap > 0 or numbered)
    return spaced_after and "rel" in rest and ":" not in rest and not any(token.kind == ":" for token in run)


def _piece(run: list[Token], lead: tuple[str, ...], chooser: Chooser) -> Piece | None:
    kinds = {token.kind for token in run}
    tokens = _trimmed([token for token in run if token.kind not in ("label", "governed")], kinds)
    if all(token.kind in ("words", "dots") for token in tokens):
        return None
    opens_with = ""
    start = next(token.start for token in tokens if token.kind != "words")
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
    return Piece(tree, start, tokens[-1].end, lead, opens_with, "label" in kinds, "governed" in kinds, problem)


def _trimmed(tokens: list[Token], kinds: set[str]) -> list[Token]:
    """Without the punctuation and brackets that belong to the sentence around it."""
    excess = 0
    if not kinds.isdisjoint(("(", ")", "[", "]")):
        excess = sum((token.kind in _OPENS) - (token.kind in _CLOSES) for token in tokens)
    first, last = 0, len(tokens) - 1
    while first <= last:
        head, foot = tokens[first].kind, tokens[last].kind
        if (foot in _LOOSE_ENDS and not (foot == "'" and last and tokens[last - 1].kind in ("sym", "'"))) or foot in (
            "(",
            "[",
        ):
            excess -= foot in _OPENS
            last -= 1
        elif foot in (")", "]") and excess < 0:
            excess, last = excess + 1, last - 1
        elif head in _LOOSE_ENDS or head in (")", "]"):
            excess += head in _CLOSES
            first += 1
        elif head == "(" and excess == 1 and not any(token.kind == ")" for token in tokens):
            excess, first = 0, first + 1
        else:
            break
    return tokens[first : last + 1]


def _side_by_side(tokens: list[Token], chooser: Chooser) -> Node:
    """A chain of equal sides in which those that can't be read have no value; the others can still be checked."""
    sides: list[list[Token]] = [[]]
    signs, depth = [], 0
    for token in tokens:
        depth += (token.kind in _OPENS) - (token.kind in _CLOSES)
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
