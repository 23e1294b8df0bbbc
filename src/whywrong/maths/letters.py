"""What a run of letters is: a unit, a function, some variables, a times sign or a word."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise

from whywrong.maths import vocabulary as known
from whywrong.maths.choices import Choice
from whywrong.maths.tokens import OPERAND_ENDS, OPERATORS, Tape
from whywrong.maths.units import SPELLINGS

_GLUED = re.compile(r"([a-z]?)((?:arc)?(?:sin|cos|tan)h?|cosec|sec|cot|ln|log|sqrt|pi)(theta|[xyABr]|t(?<!cost))?")
_ARGUMENT = re.compile(r"\s*(?:[(\[{|\d^_√π\\θα-ω²³⁻₀-₉]|-\w|(?:theta|pi|alpha|[A-Za-z])(?![A-Za-z]))")
_AFTER_TIMES = re.compile(r"\s*[$£€]?(?:(?P<number>\.?\d|[½¼¾⅓⅔]|\\[dt]?frac\{\d)|[-−–]\.?\d|[(√π]|pi\b|\\(?:pi|sqrt))")
_RATIO_OF_ANGLE = re.compile(r" ?(?:sin|cos|tan|ln|log|sqrt) ?\(?\d++(?![a-zθ^]|\()")
_X_AS_LETTER = re.compile(r"(?<![A-Za-z])[xX](?![A-Za-z]|\s*[\d($£.])|(?:^|[-+=(])\s*[xX](?![A-Za-z])")
REMAINDER = re.compile(r" ?\d+(?![\d^a-z]|\.\d)")
_CLOSES_UNIT = re.compile(r"[}\s]*[)/^²³]")
_NEXT_WORD = re.compile(r"\s*[A-Za-z0-9$£]")
_MEANINGS = (SPELLINGS, known.FUNCTIONS, known.BRACKETED_FUNCTIONS, known.NAMES)
_NUMBER_ENDINGS = frozenset({"st", "nd", "rd", "th", "am", "pm", "dp", "sf"})


@lru_cache(maxsize=8_192)
def _is_only_a_word(run: str) -> bool:
    """Whether nothing around it could make it anything else. Most words are, and skip every other test."""
    lower = run.lower()
    named = any(run in names or lower in names for names in _MEANINGS) or _GLUED.match(run)
    return not named and (len(run) > 5 or (len(run) > 3 and not _looks_like_variables(lower)))


@lru_cache(maxsize=8_192)
def _looks_like_variables(lower: str) -> bool:
    vowels = any(letter in "aeiou" for letter in lower)
    in_order = all(0 < ord(b) - ord(a) < 3 for a, b in pairwise(lower))
    return lower not in known.SHORT_WORDS and (len(lower) == 2 or in_order or (len(lower) < 5 and not vowels))


class LetterReader(Tape):
    @cached_property
    def has_letter_x(self) -> bool:
        return bool(_X_AS_LETTER.search(self.text))

    def letters(self, run: str, start: int, end: int) -> None:
        lower = run.lower()
        following = self.text[end : end + 1]
        if Choice.PATTERN in self.chooser.taken and run not in ("or", "and", "of", "pi"):
            self.pattern_letters(run, following, start, end)
        elif _is_only_a_word(run):
            self.emit("word", lower.replace("’", "'"), start, end)
        elif run == "Nm" and self.is_unit(run, end):  # Not nanometres.
            self.emit("unit", "N", start, start + 1)
            self.emit("unit", "m", start + 1, end)
        elif self.is_unit(run, end):
            self.emit("unit", SPELLINGS.get(run) or SPELLINGS[lower], start, end)
        elif (
            run[0] == "x" and run[1:] in known.FUNCTIONS and self.previous() == "num" and self.multiplies_a_ratio(start)
        ):
            self.emit("×", "×", start, start + 1)
            self.letters(run[1:], start + 1, end)
        elif len(run) == 1:
            self.letter(run, start, end)
        elif lower in known.FUNCTIONS and _ARGUMENT.match(self.text, end) and not self.is_noun(lower):
            self.emit("fn", known.FUNCTIONS[lower], start, end)
        elif lower in known.BRACKETED_FUNCTIONS and following == "(":
            self.emit("fn", known.BRACKETED_FUNCTIONS[lower], start, end)
        elif run in known.NAMES:
            self.emit(*known.NAMES[run], start, end)
        elif glued := self.glued(run, following):
            for part in glued:
                meaning = known.NAMES.get(part) or (("fn", known.FUNCTIONS[part]) if len(part) > 1 else None)
                self.emit(*meaning, start, end) if meaning else self.variable(part, start, end)
        elif not self.is_variables(run, end):
            self.emit("word", lower.replace("’", "'"), start, end)
        elif run.isupper() and not self.chooser.takes(Choice.LETTERS):
            self.emit("sym", run, start, end)  # A length such as AB.
        else:
            for offset, letter in enumerate(run, start):
                self.variable(letter, offset, offset + 1)

    def multiplies_a_ratio(self, start: int) -> bool:
        """`2x7x9xcos60`, on a line that has no x of its own."""
        of_a_number = _RATIO_OF_ANGLE.match(self.text, start + 1)
        return bool(of_a_number) and not self.has_letter_x and not self.chooser.takes(Choice.NOT_TIMES)

    def spaced_unit(self, prefix: str, unit: str, start: int, end: int) -> None:
        """`60 c m`, as programs that read handwriting give it."""
        if Choice.PATTERN not in self.chooser.taken and self.is_unit(prefix + unit, end):
            self.emit("unit", prefix + unit, start, end)
        else:
            self.letters(prefix, start, start + 1)
            self.gap = 1
            self.letters(unit, end - 1, end)

    def pattern_letters(self, run: str, following: str, start: int, end: int) -> None:
        """In a rule, a name before a bracket is a function, and every other letter is a variable."""
        if following in ("(", "_", "^") and (run == "ln" or (len(run) > 2 and run[:2].islower() and run[2].isalpha())):
            self.emit("fn", run, start, end)
        else:
            for offset, letter in enumerate(run, start):
                self.variable(letter, offset, offset + 1)

    def is_noun(self, name: str) -> bool:
        """Whether "root" is the thing and not the operation: "the root 3", against "square root 9"."""
        return name == "root" and self.previous() == "word" and self.tokens[-1].text not in ("so", "is", "then")

    def glued(self, run: str, following: str) -> list[str]:
        """The parts of `xsinx` or `pir`."""
        parts, position = [], 0
        while position < len(run):
            match = _GLUED.match(run, position)
            if match is None:
                return []
            parts += [part for part in match.groups() if part]
            position = match.end()
        return parts if parts[-1] not in known.FUNCTIONS or following in set("(^²_0123456789") else []

    def is_unit(self, run: str, end: int) -> bool:
        if run not in SPELLINGS and (len(run) == 1 or run.lower() not in SPELLINGS):
            return False
        if run in ("in", "sec") and re.match(r"\s*[\w(\[\\$]", self.text[end:]):
            return False
        previous = self.previous()
        if previous == "/" and self.previous(2) == "word":
            return False
        if previous == "×" and not self.gap and not self.tokens[-1].gap:  # kg*m
            return self.previous(2) == "unit" and not self.chooser.takes(Choice.LETTERS)
        if previous == "/" or previous == "unit":
            return self.previous(2 if previous == "/" else 1) == "unit" or (
                self.previous(2) in ("num", "}") and self.previous(3) in ("^", "num") and self.text_has_unit()
            )
        upright = bool(self.braces) and self.braces[-1] in known.TEXT_COMMANDS
        if previous == "(" and self.previous(2) in ("num", "}", "const") and _CLOSES_UNIT.match(self.text, end):
            usual = len(run) > 1 or upright or self.tokens[-1].gap > 0 or self.previous(3) == "rel"  # = 150(m)
            return not self.chooser.takes(Choice.LETTERS) if usual else self.chooser.takes(Choice.UNIT)
        amount = previous in ("num", ")", "}", "const") or (previous == "sym" and self.tokens[-1].text == known.BOX)
        after_part_label = previous == ")" and len(self.tokens) <= 3  # (b) A = 12
        if not amount or after_part_label or self.text[end : end + 1] in ("(", "_"):
            return False
        if len(run) > 3:
            return run.lower() != "second" or not re.match(r" [a-z]", self.text[end:])
        if len(run) > 1 or upright or (self.gap and not self.in_maths):
            return not self.chooser.takes(Choice.LETTERS)
        return self.chooser.takes(Choice.UNIT)

    def text_has_unit(self) -> bool:
        """Whether a unit with a power comes just before, as in `m^3/s`."""
        return any(token.kind == "unit" for token in self.tokens[-6:])

    def is_variables(self, run: str, end: int) -> bool:
        lower = run.lower()
        if (
            len(run) > 5
            or not run.isascii()
            or not run.isalpha()
            or (self.previous() == "/" and lower in ("hr", "min", "lb"))
        ):
            return False
        previous, tight = self.previous(), not self.gap
        if lower in ("or", "and", "of", "not") or (previous in ("num", "{") and lower in _NUMBER_ENDINGS):
            return False
        if _looks_like_variables(lower) and not (self.texts_open and lower == run):
            return True
        if len(run) > 3 or self.texts_open:
            return False
        rest = self.text[end : end + 3]
        ends_term = not _NEXT_WORD.match(rest)
        ends_term = ends_term or self.previous(2) == "sym"
        after_operator = previous in ("+", "-", "×", "rel") and len(run) == 2
        return (
            self.in_maths
            or rest[:1] in {"^", "²", "³"}
            or (ends_term and (after_operator or (tight and previous == "num")))
        )

    def letter(self, letter: str, start: int, end: int) -> None:
        previous = self.previous()
        rest = self.text[end : end + 24]
        if letter in "xX" and previous not in OPERATORS and self.is_times(end):
            self.emit("×", "×", start, end)
        elif letter in "rR" and previous == "num" and REMAINDER.match(rest) and not self.chooser.takes(Choice.LETTERS):
            self.emit("rem", letter, start, end)
        elif letter == "U" and previous in (")", "]") and re.match(r" ?[(\[]", rest):
            self.emit("union", letter, start, end)
        elif self.in_maths and not self.texts_open:
            self.variable(letter, start, end)
        elif (
            (letter in "aAI" and previous not in OPERATORS and previous != "fn" and (self.gap or previous != "num"))
            or (letter == "i" and (previous in ("word", "break") or (self.gap and previous == "num")))
        ) and re.match(r" (?!(?:is|and|or|in|by|equals|must|to|of)\b|x \d)[A-Za-z]{2}| [$£\d]", rest):
            self.emit("word", letter.lower(), start, end)
        elif re.match(r"\.[a-z]\b|-(?!sqrt|theta)[a-z]{4,}\b(?![(^])", rest) or (
            self.text[start - 1 : start] == "." and self.previous(2) == "word"
        ):
            self.emit("word", letter.lower(), start, end)  # d.p., i.e., x-axis
        elif letter.isascii():
            self.variable(letter, start, end)
        else:
            self.emit("word", letter, start, end)

    def variable(self, letter: str, start: int, end: int) -> None:
        constant = letter in "ei" and self.text[end : end + 1] != "_" and not self.chooser.takes(Choice.LETTERS)
        self.emit("const" if constant else "sym", letter, start, end)

    def is_times(self, end: int) -> bool:
        previous = self.previous()
        spaced = self.gap > 0 and self.text[end : end + 1] == " "
        if previous not in OPERAND_ENDS and previous != "word":
            return False
        after = _AFTER_TIMES.match(self.text, end)
        if after is None and previous == "num" and _RATIO_OF_ANGLE.match(self.text, end):  # 12 x sin 35
            return self.chooser.takes(Choice.TIMES) != (spaced and not self.in_maths)
        if after is None:
            between_terms = spaced and previous != "word" and re.match(r" [a-zA-Z](?![a-zA-Z])", self.text[end:])
            return bool(between_terms) and self.chooser.takes(Choice.TIMES) != (not self.in_maths)
        if previous == "word":
            return spaced and bool(after["number"] or any(token.kind == "num" for token in self.tokens[-4:]))
        if after["number"]:
            usual = spaced or self.text[end] == " " or (previous != "sym" and not self.has_letter_x)
        else:
            usual = spaced and not self.in_maths
        return not self.chooser.takes(Choice.NOT_TIMES) if usual else self.chooser.takes(Choice.TIMES)
