"""Where one piece of maths ends and the next begins: at words, at punctuation, and sometimes at a single space."""

from collections.abc import Iterator
from enum import Enum, auto

from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.numerals import value_of
from whywrong.maths.tokens import CLOSES, OPENS, OPERAND_ENDS, Token
from whywrong.maths.tree import decimal

_BEGINS_ANEW = frozenset({"num", "sym", "fn", "frac", "(", "const", "radical", "currency"})
_SOMETIMES_BREAKS = frozenset({":", "arrow", "!"})


class _Space(Enum):
    """What a space does. Where it only usually does so, `Choice.APART` gives the other reading."""

    JOINS = auto()
    USUALLY_JOINS = auto()
    USUALLY_PARTS = auto()
    PARTS = auto()


def runs(tokens: list[Token], chooser: Chooser) -> Iterator[tuple[list[str], list[Token]]]:
    """Each run of maths tokens, with the words before it."""
    words: list[str] = []
    run: list[Token] = []
    depth = 0
    for position, token in enumerate(tokens):
        kind = token.kind
        if kind in OPENS or kind in CLOSES:
            depth += 1 if kind in OPENS else -1
        elif kind in ("word", "break") or (
            kind in _SOMETIMES_BREAKS and depth <= 0 and _breaks(run, tokens, position, chooser)
        ):
            if run:
                yield words, run
                words, run, depth = [], [], 0
            words.append(token.text)
            continue
        may_part = token.gap and run and run[-1].kind in OPERAND_ENDS
        if may_part and (not depth if kind == "-" else kind in _BEGINS_ANEW and depth <= (kind == "(")):
            if _parts(_space_between(run, tokens[position : position + 12]), chooser):
                yield words, run
                words, run = ["\t"], []
        if kind == "scale":
            scaled = decimal(value_of(run[-1].text) * int(token.text))
            run[-1:] = [run[-1]._replace(text=scaled.text, end=token.end), token._replace(kind="label")]
        else:
            run.append(token)
    yield words, run


def _parts(space: _Space, chooser: Chooser) -> bool:
    if space in (_Space.JOINS, _Space.PARTS):
        return space is _Space.PARTS
    return (space is _Space.USUALLY_PARTS) != chooser.takes(Choice.APART)


def _usually(parts: bool) -> _Space:
    return _Space.USUALLY_PARTS if parts else _Space.USUALLY_JOINS


def _space_between(run: list[Token], rest: list[Token]) -> _Space:
    """Whether the space after an operand is all that parts two equations, as in `3x=15 x=5`."""
    kinds = [token.kind for token in rest]
    if kinds[0] != "-" and rest[0].gap > 1:
        return _Space.PARTS
    if _sign_after_name(run):
        if (sign := _sign_after_name(rest)) and (run[-1].kind != "num" or kinds[1] != "rel"):  # u=x v=sin x
            return _usually(not sign.gap or kinds[1] != "rel" or "/" in rest[0].text)
        if run[-1].kind == "sym" and kinds[0] in ("sym", "num") and "rel" in kinds:
            # Where neither has a space of its own, the one between them is no product: y=2x x+2x=9.
            spaced = any(token.gap for token in (*run[1:40], *rest[1 : kinds.index("rel") + 1]))
            return _Space.JOINS if spaced else _Space.USUALLY_PARTS
    ends_equation = run[-1].kind == "num" and any(token.kind == "rel" for token in run[-40:])
    return _after_result(run, rest, kinds) if ends_equation else _Space.JOINS


def _after_result(run: list[Token], rest: list[Token], kinds: list[str]) -> _Space:
    """The space after a number that may end an equation."""
    if kinds[0] == "-":  # -5×3=-15 -5+3=-2
        return _Space.USUALLY_JOINS if "rel" in kinds and not rest[1].gap else _Space.JOINS
    if len(run) < 3 or run[-2].kind in ("_", "fn", "frac"):
        return _Space.JOINS
    if kinds[0] == "num":  # Only a proper fraction can follow, as in a mixed number.
        division = kinds[1:4] == ["/", "num", "rel"] and (rest[0].text + rest[2].text).isdigit()
        improper = division and float(rest[0].text) >= float(rest[2].text)
        return _Space.PARTS if kinds[1:2] != ["/"] or improper else _Space.USUALLY_JOINS
    if "rel" not in kinds or "word" in kinds[: kinds.index("rel")]:
        return _Space.JOINS
    again = kinds[:2] == ["sym", "rel"] and len(run) < 5 and run[0].text == rest[0].text  # x = 2 x = 3
    return _usually(again or (not rest[1].gap and not run[-1].gap and kinds[0] == "sym"))


def _sign_after_name(tokens: list[Token]) -> Token | None:
    """The equals sign, where the tokens begin `u =`, `u' =`, `du =` or `u_{x} =`."""
    if tokens[0].kind != "sym":
        return None
    second = tokens[1].kind if len(tokens) > 1 else ""
    length = 2 if second == "'" or (second == "sym" and tokens[0].text == "d") else 1
    if second == "_" and [token.kind for token in tokens[2:5]] == ["{", "sym", "}"] and tokens[3].text in "xytuv":
        length = 5
    return tokens[length] if len(tokens) > length and tokens[length].text == "=" else None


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
