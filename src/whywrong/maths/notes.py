"""What stands beside a line of maths and is no part of it: a bullet before it, or a note after it."""

from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.limits import MAX_TOKENS
from whywrong.maths.tokens import OPERAND_ENDS, OPERATORS, Token

_NOTE_OPENERS = frozenset({"(", "[", "|", "+", "-", "×", "÷", "/", "dots"})
_OPERATIONS = frozenset({"+", "-", "×", "÷", "/", ":"})
_BEGINS_NOTE = _OPERATIONS | {"word"}


def without_bullet(tokens: list[Token], chooser: Chooser) -> list[Token]:
    """Without a leading "1.", "b)", "(ii)", "Step 2:" or dash."""
    if len(tokens) < 3:
        return tokens
    kinds = [token.kind for token in tokens[:4]]
    first = tokens[0]
    marker = kinds[0] in ("sym", "const") or (kinds[0] == "num" and len(first.text) < 3)
    if first.text in ("step", "line", "part", "q", "Q") and kinds[1] == "num" and kinds[2] in (":", "break", ")"):
        length = 3
    elif kinds[0] in ("×", "-") and tokens[1].gap:
        return tokens[1:] if kinds[1] == "word" or chooser.takes(Choice.BULLET) else tokens
    elif marker and (kinds[1] == ")" or (tokens[1].text == "." and kinds[0] == "num")) and not tokens[1].gap:
        length = 2
    elif kinds[0] == "(" and tokens[1].text in ("x", "y", "z"):
        return tokens
    elif kinds[0] == "(" and kinds[2] == ")" and len(tokens) > 3 and tokens[3].gap and _begins_afresh(tokens[3:5]):
        length = 0 if chooser.takes(Choice.NOT_BULLET) else 3
    else:
        return tokens
    return tokens[length:]


def _begins_afresh(tokens: list[Token]) -> bool:
    """Whether they start a piece of maths, as `5` and `-1` do and `- 1` does not."""
    return tokens[0].kind not in OPERATORS or (tokens[0].kind == "-" and not tokens[-1].gap)


def set_notes_apart(tokens: list[Token], chooser: Chooser) -> list[Token]:
    """With a break before what is written beside a line: "(÷3)", "| -5", "/:5", "(1)", "(take 5 from both sides)"."""
    if len(tokens) > MAX_TOKENS:  # Each bracket would search the rest of it.
        return tokens
    related = False
    for position, token in enumerate(tokens):
        if token.kind == "rel":
            related = True
        elif token.gap and position and token.kind in _NOTE_OPENERS and tokens[position - 1].kind in OPERAND_ENDS:
            # Unless a word or an operation follows it, a sign begins a note only near the end of an equation.
            is_plain = token.kind in OPERATORS and not (related and position + 5 > len(tokens))
            if is_plain and position + 1 < len(tokens) and tokens[position + 1].kind not in _BEGINS_NOTE:
                continue
            if _is_note(tokens[position:], related, chooser):
                rest = tokens[position + 1 :]
                rest = set_notes_apart(rest, chooser) if len(tokens) < 200 else rest
                return [*tokens[:position], token._replace(kind="break", text="note"), *rest]
    return tokens


def _is_note(rest: list[Token], related: bool, chooser: Chooser) -> bool:
    opener = rest[0]
    kinds = [token.kind for token in rest[1:8]]
    if not kinds:
        return False
    if opener.kind in ("(", "["):
        inner = rest[1 : next((i for i, token in enumerate(rest) if token.kind in (")", "]")), len(rest))]
        at_end = len(inner) + 2 >= len(rest) or rest[len(inner) + 2].kind in ("break", "word", ",")
        if not at_end or not inner or any(token.kind == "unknown" for token in inner):
            return False
        if kinds[0] == "unit":
            return False
        if any(token.kind in ("word", "rel") for token in inner) or kinds[0] in ("×", "÷", "/"):
            return True
        operation = kinds[0] in ("+", "-") or (inner[0].text == "x" and kinds[1:2] == ["num"])
        one_number = kinds[:2] == ["num", rest[-1].kind] or kinds == ["num", "%", ")"]
        return related and (operation or one_number) and not chooser.takes(Choice.NOT_NOTE)
    if opener.kind == "|":
        return related and "|" not in kinds and kinds[0] in _OPERATIONS
    if opener.kind == "/" and related and kinds[0] in _OPERATIONS and all(token.kind != "rel" for token in rest):
        # Only before a minus sign can it also be a division: x = 12 /-3.
        return kinds[0] != "-" or _is_taken_for_a_note(opener, chooser)
    if opener.kind == "dots":
        return kinds[0] == "("
    if opener.kind == "-" and kinds[0] == "word" and rest[1].gap and related:
        return not any(token.kind == "rel" for token in rest)
    operation = related and len(rest) < 5 and kinds[0] == "num" and not rest[1].gap
    return operation and _is_taken_for_a_note(opener, chooser)


def _is_taken_for_a_note(opener: Token, chooser: Chooser) -> bool:
    """After a wide gap it usually is one, and after a single space it usually is not."""
    return chooser.takes(Choice.NOTE) if opener.gap == 1 else not chooser.takes(Choice.NOT_NOTE)
