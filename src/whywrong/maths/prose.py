"""What the words around maths do: operators in words, labels on numbers, bullets and notes beside a line."""

import re
from itertools import takewhile

from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.limits import MAX_TOKENS
from whywrong.maths.numerals import spelled
from whywrong.maths.tokens import OPERAND_ENDS, OPERATORS, Token
from whywrong.maths.units import UNITS
from whywrong.maths.vocabulary import NUMBER_WORDS, PART_WORDS, SCALE_WORDS

_OPERAND_STARTS = frozenset(
    {"num", "sym", "const", "fn", "(", "[", "{", "set{", "|", "frac", "radical", "binom", "currency", "begin", "dots"}
    | {"-", "±", "not", "sum", "prod", "integral", "deriv", "lim"}
)
_BETWEEN: dict[tuple[str, ...], tuple[str, str]] = {
    **dict.fromkeys([("plus",), ("add",)], ("+", "+")),
    **dict.fromkeys([("minus",), ("subtract",), ("take", "away"), ("takeaway",)], ("-", "-")),
    **dict.fromkeys([("times",), ("times", "by"), ("multiplied", "by"), ("timesed", "by")], ("×", "×")),
    **dict.fromkeys([("divided", "by"), ("divide", "by"), ("divide",), ("shared", "by")], ("÷", "÷")),
    **dict.fromkeys([("equals",), ("is", "equal", "to")], ("rel", "=")),
    **dict.fromkeys([("remainder",), ("rem",)], ("rem", "r")),
    **dict.fromkeys([("to", "the", "power", "of"), ("to", "the", "power")], ("^", "^")),
    ("over",): ("/", "/"),
    ("or",): ("or", "or"),
    ("and",): ("and", "and"),
}
_PLACES = {"tens": "10"} | {word + s: str(size) for word, size in SCALE_WORDS.items() if size > 12 for s in ("", "s")}
_POWERS = {"squared": "2", "cubed": "3"}
CONNECTIVES = frozenset(
    "so then therefore thus hence if because since but which that when while where is are was were be means gives "
    "get gets got have has had as or giving making leaving leaves makes equal equals i we you he she they it there "
    "now also answer and".split()
)
"""Words that end one piece of maths, and so are never part of a number's label."""
_ARITHMETIC_WORDS = frozenset(
    "half twice double doubled triple tripled halved squared cubed root plus minus times divided multiplied than "
    "negative factorial choose base".split()
).union(NUMBER_WORDS, SCALE_WORDS.keys() - {"dozen"})
_OF_SEVERAL = frozenset("mean average median mode range product difference lcm hcf gcd gcf".split())
_TAKES_AN_AMOUNT = frozenset(
    "root square cube reciprocal inverse factor factors multiple multiples percent percentage log logarithm sine "
    "cosine tangent derivative integral digit digits remainder power floor ceiling fraction part halves quarters "
    "thirds".split()
).union(PART_WORDS, _OF_SEVERAL)
_PREPOSITIONS = frozenset({"into", "to", "by", "from", "with", "for", "at", "not", "becomes"})
_AND_A_PART = frozenset(("and", "a", part) for part in PART_WORDS)
_MAX_LABEL = 8


def resolve_words(tokens: list[Token], chooser: Chooser) -> list[Token]:
    """The tokens with each run of words made an operator, a `label`, a `words` operand or left as prose."""
    tokens = _set_notes_apart(_without_bullet(tokens, chooser), chooser)
    if not any(token.kind == "word" for token in tokens):
        return tokens
    if any(t.text in NUMBER_WORDS or t.text == "half" for t in tokens) and chooser.takes(Choice.SPELLED):
        tokens = _with_spelled_numbers(tokens)
    tokens = _with_compounds_joined(tokens)
    result: list[Token] = []
    position = 0
    while position < len(tokens):
        stop = position
        while stop < len(tokens) and tokens[stop].kind == "word":
            stop += 1
        if stop == position:
            result.append(tokens[position])
            position += 1
        else:
            result += _resolved(result, tokens[position:stop], tokens[stop : stop + 3], chooser)
            position = stop
    return result


def _as(token: Token, kind: str, text: str | None = None) -> Token:
    return Token(kind, token.text if text is None else text, token.start, token.end, token.gap)


def _as_one(run: list[Token]) -> Token:
    return Token("words", " ".join(token.text for token in run), run[0].start, run[-1].end, run[0].gap)


def _resolved(before: list[Token], run: list[Token], after: list[Token], chooser: Chooser) -> list[Token]:
    """What one run of words stands for, given its neighbours."""
    words = tuple(token.text for token in run)
    previous = next((token.kind for token in reversed(before) if token.kind != "label"), "break")
    following = after[0].kind if after else "break"
    after_operand = previous in OPERAND_ENDS or previous == "|"
    if after_operand and (suffix := _suffix(run[0], before[-1])):
        return suffix + (_resolved([*before[-4:], *suffix], run[1:], after, chooser) if run[1:] else [])
    if following in _OPERAND_STARTS:
        fraction_next = [token.kind for token in after] == ["num", "/", "num"]
        if words == ("and",) and previous == "num" and fraction_next and chooser.takes(Choice.SPELLED):
            return []  # 3 and 1/4
        if words == ("and",) and previous == "unit" and _is_smaller_amount(after, before[-1]):
            return []  # 3 hours and 20 minutes
        if words[-1] in ("and", "or") and len(words) == 1 and previous in (",", ";"):
            return [_as(run[0], words[0])]
        if words[-1] == "not" and following == "(" and words[:-1] in ((), ("and",), ("or",)):
            return [_as(token, token.text) for token in run]
        if words[-1] == "negative" or (words[-1] == "minus" and not after_operand and len(words) == 1):
            return [*(_resolved(before, run[:-1], after, chooser) if run[1:] else []), _as(run[-1], "-", "-")]
        if after_operand and (operator := _operator(before, words, after, chooser)):
            labels = len(run) - len(operator[0])
            return [*(_as(token, "label") for token in run[:labels]), _as(run[labels], *operator[1])]
    # A sign that has a space before it and none after belongs to the next number: "and got -5".
    signs_next = following in ("-", "+", "±") and after[0].gap > 0 and len(after) > 1 and not after[1].gap
    signs_next = signs_next and (not after_operand or not _is_label(words) or words[-1] in _PREPOSITIONS)
    operator_next = following in OPERATORS and not signs_next
    if after_operand and (operator_next or following in (")", "rem")) and _is_label(words, before):
        return [_as(token, "label") for token in run]
    if (previous == "{" and (operator_next or following == "}")) or (previous in OPERATORS and following == "}"):
        return [_as_one(run)]  # The top or bottom of a fraction in words.
    result = list(run)
    if (operator_next and words[-1] not in CONNECTIVES - {"answer"}) or (
        following in _OPERAND_STARTS and _governs(words, after)
    ):
        result.append(_as(run[-1], "words" if operator_next else "governed"))
    if previous in OPERATORS or (previous == "(" and following == ")" and not before[-1].gap and len(before) > 1):
        if (len(result) > len(run) and CONNECTIVES.isdisjoint(words) and operator_next) or following == ")":
            return [_as_one(run)]
        result.insert(0, _as(run[0], "words"))
    elif after_operand and (words[0] in _ARITHMETIC_WORDS - {"times"} or words[:3] in _AND_A_PART):
        result.insert(0, _as(run[0], "governed"))
    return result


def _is_smaller_amount(amount: list[Token], unit: Token) -> bool:
    """Whether the tokens are a number with a smaller unit of the same kind."""
    if [token.kind for token in amount[:2]] != ["num", "unit"] or unit.kind != "unit":
        return False
    large, small = UNITS[unit.text], UNITS[amount[1].text]
    return large.powers == small.powers and small.size < large.size


def _suffix(word: Token, last: Token) -> list[Token]:
    """The tokens for a word that changes the number before it."""
    if word.text in _POWERS:
        return [_as(word, "^", "^"), _as(word, "num", _POWERS[word.text])]
    if word.text == "percent":
        return [_as(word, "%", "%")]
    if not re.fullmatch(r"\d{0,20}\.?\d{1,20}", last.text):
        return []
    if word.text in _PLACES:
        return [_as(word, "scale", _PLACES[word.text])]
    if word.text.endswith(("ths", "thirds")) and word.text[:-1] in PART_WORDS:
        return [
            Token("/", "/", word.start, word.start, 0),
            Token("num", str(PART_WORDS[word.text[:-1]]), word.start, word.end, 0),
        ]
    return []


def _operator(
    before: list[Token], words: tuple[str, ...], after: list[Token], chooser: Chooser
) -> tuple[tuple[str, ...], tuple[str, str]] | None:
    """The phrase that ends `words` and the operator that it is."""
    recent = [token.kind for token in before[-7:]]
    if words == ("of",) and (
        recent[-1] == "%" or recent[-2:] == ["/", "num"] or "frac" in recent or "." in before[-1].text
    ):
        return words, ("of", "of")
    if words == ("out", "of") and recent[-1] == after[0].kind == "num" and chooser.takes(Choice.SPELLED):
        return words, ("/", "/")
    if words == ("in",) and recent[-1] == "sym" and after[0].kind in ("(", "[", "{", "set{"):
        return words, ("in", "in")
    if words in (("is",), ("makes",)) and after[0].kind in ("num", "-", "currency") and recent[-1] == "num":
        calculation = len(recent) > 2 and recent[-2] in ("+", "-", "×", "÷", "of") and recent[-3] in OPERAND_ENDS
        plain = len(after) < 2 or after[1].kind != "word" or after[1].text in CONNECTIVES
        return (words, ("rel", "=")) if calculation and plain and "rel" not in recent else None
    if words[-1] == "over" and (
        len(words) > 1
        or recent[-1] == "unit"
        or ("rel" in recent[-3:] and len(after) > 1 and after[1].kind in ("word", "unit"))
    ):
        return None  # "155 minutes over 5 days"
    for phrase, meaning in _BETWEEN.items():
        labels = words[: -len(phrase)]
        if words[-len(phrase) :] == phrase and (not labels or (meaning[0] in OPERATORS and _is_label(labels))):
            return phrase, meaning
    return None


def _is_label(words: tuple[str, ...], before: list[Token] | None = None) -> bool:
    """Whether the words only say what a number counts."""
    if len(words) > _MAX_LABEL or words[-1] in CONNECTIVES:
        return False
    for token in reversed(before or []):
        if token.kind in ("word", "break"):
            break
        if token.kind == "rel" and "and" in words:
            return False
    return all(word == "and" or word not in CONNECTIVES for word in words) and _ARITHMETIC_WORDS.isdisjoint(
        word for word in words if word != "times"
    )


def _governs(words: tuple[str, ...], after: list[Token]) -> bool:
    """Whether the words act on the maths that follows, which therefore can't be read without them."""
    if words[-1] in _OF_SEVERAL and [token.kind for token in after[:2]] in (["num"], ["num", "break"]):
        return False  # "HCF 6" names the result.
    if words[-1] == "of":
        return len(words) > 1 and words[-2] in _TAKES_AN_AMOUNT
    if words[-1] in ("by", "into", "from"):
        return len(words) == 1 or words[-2] in ("divided", "multiplied")
    return words[-1] in _ARITHMETIC_WORDS or words[-1] in _TAKES_AN_AMOUNT


def _with_compounds_joined(tokens: list[Token]) -> list[Token]:
    """Without the hyphens and slashes inside "15-year-old" and "miles/gallon", or the brackets round "(apples)"."""
    result: list[Token] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        following = tokens[position + 1] if position + 1 < len(tokens) else token
        previous = result[-1].kind if result else "break"
        position += 1
        if following.kind == "word" and following is not token:
            priced = previous == "num" and len(result) > 1 and result[-2].kind == "currency"
            if token.kind == "/" and (previous in ("word", "unit") or priced):
                continue
            if token.kind == "-" and not token.gap and not following.gap and previous in ("word", "num", "unit"):
                continue
            if token.kind == "(" and (label := _bracketed_label(result, tokens[position - 1 : position + 20])):
                result += [part for part in label if part.kind == "word"]
                position += len(label) + 1
                continue
        result.append(token)
    return result


def _bracketed_label(before: list[Token], rest: list[Token]) -> list[Token]:
    """The words in "12 (apples)" or "= 12(apples)", but not in "2(length) + 2(width)", where they are a quantity."""
    label = list(takewhile(lambda token: token.kind in ("word", "/"), rest[1:]))
    recent = [token.kind for token in before[-3:] if token.kind != "-" or token is before[-1]][-2:]
    closing, following, *_ = [*(token.kind for token in rest[len(label) + 1 :]), "break", "break"]
    if closing != ")" or not recent:
        return []
    spaced = rest[0].gap > 0 and recent[-1] in ("num", "unit", "word")
    fraction = recent[-1] == "}" and any(token.kind == "rel" for token in before[-9:])
    ends_result = (recent == ["rel", "num"] or fraction) and (following == "rel" or following not in OPERATORS)
    never_a_quantity = recent[-1] in OPERAND_ENDS and not label[0].text.isascii()
    return label if spaced or ends_result or never_a_quantity else []


def _with_spelled_numbers(tokens: list[Token]) -> list[Token]:
    tokens = [t for i, t in enumerate(tokens) if not (t.kind == "-" and i and tokens[i - 1].text in NUMBER_WORDS)]
    result: list[Token] = []
    position = 0
    while position < len(tokens):
        top, bottom, used = spelled([token.text for token in tokens[position : position + 12]])
        first, last = tokens[position], tokens[position + max(used, 1) - 1]
        position += max(used, 1)
        if not used:
            result.append(first)
            continue
        result.append(Token("num", str(top), first.start, last.end, first.gap))
        if bottom > 1:
            result += [Token("/", "/", last.end, last.end, 0), Token("num", str(bottom), last.end, last.end, 0)]
    return result


def _without_bullet(tokens: list[Token], chooser: Chooser) -> list[Token]:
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


def _set_notes_apart(tokens: list[Token], chooser: Chooser) -> list[Token]:
    """With a break before what is written beside a line: "(÷3)", "| -5", "(1)", "(take 5 from both sides)"."""
    if len(tokens) > MAX_TOKENS:  # Each bracket would search the rest of it.
        return tokens
    related = False
    for position, token in enumerate(tokens):
        if token.kind == "rel":
            related = True
        elif token.gap and position and token.kind in _NOTE_OPENERS and tokens[position - 1].kind in OPERAND_ENDS:
            if _is_note(tokens[position:], related, chooser):
                rest = _set_notes_apart(tokens[position + 1 :], chooser) if position < 200 > len(tokens) else []
                return [*tokens[:position], _as(token, "break", "note"), *(rest or tokens[position + 1 :])]
    return tokens


_NOTE_OPENERS = frozenset({"(", "[", "|", "+", "-", "×", "÷", "/", "dots"})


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
        return related and (operation or kinds[:2] == ["num", rest[-1].kind]) and not chooser.takes(Choice.NOT_NOTE)
    if opener.kind == "|":
        return related and "|" not in kinds and kinds[0] in ("+", "-", "×", "÷", "/", ":")
    if opener.kind == "dots":
        return kinds[0] == "("
    if opener.kind == "-" and kinds[0] == "word" and rest[1].gap and related:
        return not any(token.kind == "rel" for token in rest)
    operation = related and len(rest) < 5 and kinds[0] == "num" and not rest[1].gap
    return operation and (chooser.takes(Choice.NOTE) if opener.gap == 1 else not chooser.takes(Choice.NOT_NOTE))
