"""What the words around maths do: operators in words, numbers in words, and labels on numbers."""

import re
from itertools import takewhile

from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.notes import set_notes_apart, without_bullet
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
_RULES_OUT = frozenset("not isn't doesn't can't cannot invalid rejected reject impossible extraneous discarded".split())
"""Words that are no label in "(x = -2 not valid)"."""
_BEFORE_OPERATOR = OPERAND_ENDS | {"|"}
_PLAIN_NUMBER = re.compile(r"\d{0,20}\.?\d{1,20}")
_MAX_LABEL = 8


def resolve_words(tokens: list[Token], chooser: Chooser) -> list[Token]:
    """The tokens with each run of words made an operator, a `label`, a `words` operand or left as prose."""
    tokens = set_notes_apart(without_bullet(tokens, chooser), chooser)
    if "word" not in [token.kind for token in tokens]:
        return tokens
    texts = {token.text for token in tokens}
    if ("half" in texts or not texts.isdisjoint(NUMBER_WORDS)) and chooser.takes(Choice.SPELLED):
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
            while position < stop and (suffix := _suffix(tokens[position], result)):
                result += suffix
                position += 1
            if position < stop:
                result += _resolved(result, tokens[position:stop], tokens[stop : stop + 3], chooser)
            position = stop
    return result


def _as(token: Token, kind: str, text: str | None = None) -> Token:
    return Token(kind, token.text if text is None else text, token.start, token.end, token.gap)


def _as_one(run: list[Token]) -> Token:
    return Token("words", " ".join(token.text for token in run), run[0].start, run[-1].end, run[0].gap)


def _last_kind(tokens: list[Token]) -> str:
    for token in reversed(tokens):
        if token.kind != "label":
            return token.kind
    return "break"


def _resolved(before: list[Token], run: list[Token], after: list[Token], chooser: Chooser) -> list[Token]:
    """What one run of words stands for, given its neighbours."""
    words = tuple(token.text for token in run)
    previous = _last_kind(before)
    following = after[0].kind if after else "break"
    after_operand = previous in _BEFORE_OPERATOR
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
            kept = len(run) - max(len(list(takewhile("negative".__eq__, reversed(words)))), 1)
            signs = [_as(token, "-", "-") for token in run[kept:]]
            return [*(_resolved(before, run[:kept], after, chooser) if kept else []), *signs]
        if after_operand and (operator := _operator(before, words, after, chooser)):
            labels = len(run) - len(operator[0])
            return [*(_as(token, "label") for token in run[:labels]), _as(run[labels], *operator[1])]
    # A sign that has a space before it and none after belongs to the next number: "and got -5".
    signs_next = following in ("-", "+", "±") and after[0].gap > 0 and len(after) > 1 and not after[1].gap
    signs_next = signs_next and (not after_operand or not _is_label(words) or words[-1] in _PREPOSITIONS)
    operator_next = following in OPERATORS and not signs_next
    closes = following == "rem" or (following == ")" and _RULES_OUT.isdisjoint(words))
    if after_operand and (operator_next or closes) and _is_label(words, before):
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


def _suffix(word: Token, before: list[Token]) -> list[Token]:
    """The tokens for a word that changes the number before it."""
    if _last_kind(before) not in _BEFORE_OPERATOR:
        return []
    if word.text in _POWERS:
        return [_as(word, "^", "^"), _as(word, "num", _POWERS[word.text])]
    if word.text == "percent":
        return [_as(word, "%", "%")]
    if not _PLAIN_NUMBER.fullmatch(before[-1].text):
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
    if words == ("and",) and "rel" in recent and after[0].kind == "sym" and after[1:] and after[1].text == "is":
        return None  # "6x = 24 and x is 4"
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
    if {token.kind for token in tokens}.isdisjoint(("/", "-", "(")):
        return tokens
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
