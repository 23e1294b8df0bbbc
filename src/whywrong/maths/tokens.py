"""Text in any mix of plain maths, Unicode, LaTeX and prose, as a list of tokens."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from whywrong.maths import vocabulary as known
from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.numerals import separate
from whywrong.maths.units import SPELLINGS


class Token(NamedTuple):
    kind: str
    """`num`, `sym`, `const`, `fn`, `unit`, `rel`, `word`, `break`, `unknown`, or an operator's own sign."""
    text: str
    start: int
    end: int
    gap: int
    """What comes before it: 0 for nothing, 1 for a space, 2 for a wide gap, 3 for the edge of a maths span."""


OPERAND_ENDS = frozenset({"num", "sym", "const", "unit", ")", "]", "}", "set}", "%", "!", "'", "end", "⌋", "⌉", "dots"})
OPERATORS = frozenset({"+", "-", "±", "∓", "×", "÷", "/", "^", "rel"})

_D = r"(?:d|\\mathrm\{~?d\}|\\partial|∂)\ ?"
_ORDER = r"(?:\^\{?[2-4]\}?|[²³])"
_SIGNS = "|".join(map(re.escape, sorted((s for s in known.SYMBOLS if len(s) > 1 and s[0] != "\\"), key=len)[::-1]))
# The first two kinds are only short cuts for the commonest tokens.
_TOKEN = re.compile(
    rf"""(?P<space>(?:[^\S\n]|\\[,;:!> ]|~(?!=)|\\q?quad|[\u200b-\u200f\u2060-\u2064\ufeff])*)(?:
    (?P<whole>[0-9]+(?=[-+=*/)x^]|\ [-+=*/x]|$))|(?P<simple>[-+=](?=[ \w(])|[/^](?=[0-9]))
   |(?P<recurring>[0-9]*\.[0-9]*(?:\\(?:dot|overline|bar)\ ?(?:\{{[0-9]+\}}|[0-9])[0-9]*|[0-9][\u0305\u0307][0-9]*)+
        |[0-9]+\.[0-9]*\([0-9]+\)(?=\s*$))
   |(?P<number>(?:[1-9][0-9]{{0,2}}(?:(?:[ \u00a0\u2009\u202f']|\\,|\\\ )[0-9]{{3}})+
        (?![0-9]|(?<!000)/|-[a-z]{{3}})|[0-9]+|(?<![\w.)])\.[0-9]+)
        (?:(?:[.,]|\{{,\}}|,\\!\ ?)[0-9]+)*)
        (?P<suffix>[eE][+-]?[0-9]+(?![\w.^(])|\ ?(?:\.\.\.+|…|\\[lc]?dots)(?!\ ?\d))?
   |(?P<leibniz>(?:\\[dt]?frac\{{\s*|(?<![A-Za-z])){_D}(?P<order>{_ORDER})?\ ?(?P<of>[A-Za-z])?\s*
        (?P<rule>/|\}}\s*\{{)\s*{_D}(?P<by>[a-zθ])(?![a-z]){_ORDER}?(?(rule)\s*\}}?))
   |(?P<measure>(?P<extent>square|cubic|sq\.?|cu\.?|per)\ (?:\\,\ )?(?P<unit>[a-z]+)\b)
   |(?P<letters>[A-Za-zÀ-ÖØ-öø-ɏµ]+(?:['’](?:s|t|m|d|ve|re|ll)\b)?)
   |(?P<degree>(?:\^\s*(?:\\circ|\{{\s*\\circ\s*\}})|[°º])(?:\ ?(?:\\(?:mathrm|text)\{{)?(?P<scale>[CF])\b\}}?)?)
   |(?P<bold_number>\\(?:mathbf|boldsymbol)\{{[0-9][0-9 .,]*\}})
   |(?P<ignored>\\(?:color|textcolor|hspace|phantom|label|tag)\*?\{{[^{{}}]*\}}|\\(?:left|right)\.|<<[^<>]*>>)
   |(?P<environment>\\(?P<side>begin|end)\{{(?P<name>[A-Za-z]+)\*?\}}(?:\s*\{{[lcr| ]+\}})?)
   |(?P<numbers>\\mathbb\ ?(?:\{{[RZNQC]\}}|[RZNQC])(?:\^\{{?[+*]\}}?)?)
   |\\(?P<accent>bar|overline|hat|overrightarrow)\ ?(?:\{{(?P<under>[A-Za-z]{{1,2}})\}}|[A-Za-z](?![A-Za-z]))
   |(?P<figure>(?:\\angle|∠|\\triangle|△)\s*(?P<corners>[A-Z]{{1,3}})(?![A-Za-z]))
   |\\(?P<wrapper>{"|".join(known.TEXT_COMMANDS | known.STYLE_COMMANDS)})\s*\{{
   |(?P<edge>\$\$|\\[()\[\]])
   |(?P<blank>(?:\\?_){{2,}}|\[\ ?\](?!\s*$))
   |(?P<script>[{"".join(known.SUPERSCRIPTS)}]+|[{"".join(known.SUBSCRIPTS)}]+)
   |(?P<sign>\\[A-Za-z]+|\\\\(?:\[\d\w+\])?|=(?=<<)|\\.|\.\.\.+|\*\*(?![0-9(-])|(?<![\w)])\*\*|{_SIGNS}|[\s\S])
   |\Z)""",
    re.VERBOSE,
)
_WIDE = re.compile(r"\s{3}|\t|quad")
_DOLLAR_SPAN = re.compile(r"\$([^$]+)\$(?![0-9]|\.[0-9])")
_AMOUNT_THEN_PROSE = re.compile(r" ?[\d.][^\\{^]*(?:(?=[a-z]*[aeiou])[a-z]{3}|[-+*/=(×÷] ?$| x $)|[ +*/=-]")
_GLUED = re.compile(r"([a-z]?)((?:arc)?(?:sin|cos|tan)h?|cosec|sec|cot|ln|log|sqrt|pi)(theta|[xyABr]|t(?<!cost))?")
_ARGUMENT = re.compile(r"\s*(?:[(\[{|\d^_√π\\θα-ω²³⁻₀-₉]|-\w|(?:theta|pi|alpha|[A-Za-z])(?![A-Za-z]))")
_AFTER_TIMES = re.compile(r"\s*[$£€]?(?:(?P<number>\.?\d|[½¼¾⅓⅔]|\\[dt]?frac\{\d)|[-−–]\.?\d|[(√π]|pi\b|\\(?:pi|sqrt))")
_X_AS_LETTER = re.compile(r"(?<![A-Za-z])[xX](?![A-Za-z]|\s*[\d($£.])|(?:^|[-+=(])\s*[xX](?![A-Za-z])")
_REMAINDER = re.compile(r" ?\d+(?![\d^a-z]|\.\d)")
_CARRIES_ON = re.compile(r" [-+=*/x×÷] ")
_CLOSES_UNIT = re.compile(r"[}\s]*[)/^²³]")
_ORDINALS = frozenset({"st", "nd", "rd", "th", "am", "pm"})


def tokenize(text: str, chooser: Chooser) -> list[Token]:
    return _Lexer(text, chooser).run()


class _Lexer:
    def __init__(self, text: str, chooser: Chooser) -> None:
        self.text = text
        self.chooser = chooser
        self.tokens: list[Token] = []
        self.gap = 0
        self.in_maths = False
        self.brackets = 0
        self.braces: list[str] = []
        """What opened each brace that is still open: a command's name, or nothing."""
        self.environments: list[str] = []

    def run(self) -> list[Token]:
        for match in _TOKEN.finditer(self.text):
            group = match.lastgroup
            start, end = match.end(1), match.end()
            if space := match[1]:
                self.gap = max(self.gap, 2 if space != " " and _WIDE.search(space) else 1)
            if group == "simple":
                self.emit(*known.SYMBOLS[match["simple"]], start, end)
            elif group == "whole":
                self.emit("num", match["whole"], start, end)
            elif group == "number" or group == "suffix":
                self.number(match, start, end)
            elif group == "sign":
                self.sign(match["sign"], start, end)
            elif group == "letters":
                self.letters(match["letters"], start, end)
            elif group != "space":
                self.markup(match, start, end)
        return self.tokens

    def emit(self, kind: str, text: str, start: int, end: int) -> None:
        self.tokens.append(tuple.__new__(Token, (kind, text, start, end, self.gap)))  # Twice as fast as Token(...).
        self.gap = 0

    def emit_all(self, signs: list[str], start: int, end: int) -> None:
        for sign in signs:
            self.emit(
                "num" if sign.isdigit() else "sym" if len(sign) == 1 and sign.isalpha() else sign, sign, start, end
            )

    def previous(self, back: int = 1) -> str:
        return self.tokens[-back].kind if len(self.tokens) >= back else "break"

    def number(self, match: re.Match[str], start: int, end: int) -> None:
        raw, suffix = match["number"], match["suffix"]
        if raw.isdigit() and not suffix:
            self.emit("num", raw, start, end)
            return
        lists = (self.brackets > 0 and ";" not in self.text) or (self.in_maths and "{" not in raw)
        numerals = separate(re.sub(r"[^0-9.,]", "", raw), lists, self.chooser)
        stop = match.end("number")
        for numeral in numerals[:-1]:
            self.emit("num", numeral, start, start + len(numeral))
            start += len(numeral) + 1
            self.emit(",", ",", start - 1, start)
        if not suffix:
            self.emit("num", numerals[-1], start, end)
        elif suffix[0] not in "eE" and "." not in numerals[-1]:
            self.emit("num", numerals[-1], start, stop)
            self.emit("dots", "…", stop, end)
        elif suffix[0] not in "eE":
            self.emit("num", numerals[-1] + "…", start, end)
        elif self.chooser.takes(Choice.LETTERS):
            self.emit("num", numerals[-1], start, stop)
            self.emit_all(re.findall(r"\d+|.", suffix), stop, end)
        else:
            self.emit("num", numerals[-1] + suffix.lower(), start, end)

    def sign(self, sign: str, start: int, end: int) -> None:
        if sign == "{":
            self.braces.append("")
        elif sign == "}" and self.braces and self.braces.pop():
            return
        elif sign in "([" or sign == r"\{":
            self.brackets += 1
        elif sign in ")]" or sign == r"\}":
            self.brackets = max(self.brackets - 1, 0)
        elif sign[:2] in ("&", r"\\", "\n", "$", "?", "**", "!=", "+-"):
            self.contextual(sign[:2], start, end)
            return
        meaning = known.SYMBOLS.get("…" if sign.startswith("..") else sign)
        if meaning == ("dots", "…") and self.previous(2) == "rel" and _REMAINDER.match(self.text, end):
            self.emit("rem", "r", start, end)  # 17 ÷ 5 = 3 … 2
        elif sign == "." and self.previous() == "unit" and _CARRIES_ON.match(self.text, end):
            pass  # 24 sq. ft. + 35 sq. ft.
        elif meaning:
            self.emit(*meaning, start, end)
        elif sign in known.VULGAR_FRACTIONS:
            top, bottom = unicodedata.normalize("NFKC", sign).split("⁄")
            self.emit_all(["frac", "{", top, "}", "{", bottom, "}"], start, end)
        elif sign in known.SILENT:
            pass
        elif len(sign) == 1 and (plain := unicodedata.normalize("NFKC", sign)).isascii() and plain.isalpha():
            self.letters(plain, start, end)  # An equation editor's italic letter.
        elif len(sign) == 1 and (sign.isalpha() or "①" <= sign <= "⑳" or sign >= "\U0001f300" or sign == "\ufe0f"):
            self.emit("word" if sign.isalpha() else "break", sign, start, end)
        else:
            self.emit("unknown", sign, start, end)

    def contextual(self, sign: str, start: int, end: int) -> None:
        """The signs whose meaning depends on what surrounds them."""
        inside = self.environments[-1] if self.environments else ""
        after_operand = self.previous() in OPERAND_ENDS
        if sign == "&":
            if inside == "matrix":
                self.emit("&", sign, start, end)
            elif not inside and not self.in_maths and self.gap and self.text[end : end + 1] == " ":
                self.emit("word", "and", start, end)
            else:
                self.gap = 3 if inside in ("array", "tabular", "cases") else 1
        elif sign == r"\\":
            self.emit({"matrix": "row", "cases": "and"}.get(inside, "break"), "\n", start, end)
        elif sign == "\n":
            if self.in_maths or inside:
                self.gap = max(self.gap, 1)
            else:
                self.emit("break", "\n", start, end)
        elif sign == "$":
            span = _DOLLAR_SPAN.match(self.text, start)
            if self.in_maths or (span and not _is_money(span[1], after_operand and not self.gap)):
                self.in_maths, self.gap = not self.in_maths, 3
            elif self.previous() == "num" or self.text[end:].lstrip()[:1] in set("0123456789.(-"):
                self.emit("currency", sign, start, end)
        elif sign == "?":
            operator_follows = self.text[end:].lstrip()[:1] in set("+-×*÷/=\\}%") and self.previous() != "word"
            if self.previous() in OPERATORS or self.previous() == "{" or (operator_follows and not after_operand):
                self.emit("sym", known.BOX, start, end)
            else:
                self.emit("break", ".", start, end)
        elif sign == "**":
            if after_operand and not self.gap and re.match(r"[\w(-]", self.text[end:]):
                self.emit("^", "^", start, end)  # Otherwise it is Markdown's bold.
        elif sign == "!=" and after_operand and not self.gap and re.match(r" ?\d", self.text[end:]):
            self.emit("!", "!", start, start + 1)
            self.emit("rel", "=", start + 1, end)
        elif sign == "+-" and after_operand:
            self.emit_all(["+", "-"], start, end)
        else:
            self.emit(*known.SYMBOLS[sign], start, end)

    def markup(self, match: re.Match[str], start: int, end: int) -> None:
        text = self.text[start:end]
        if match["edge"]:
            self.in_maths, self.gap = text in (r"\(", r"\[") or (text == "$$" and not self.in_maths), 3
        elif match["wrapper"]:
            self.braces.append(match["wrapper"])
        elif match["script"]:
            raised = text[0] in known.SUPERSCRIPTS
            plain = "".join((known.SUPERSCRIPTS if raised else known.SUBSCRIPTS)[char] for char in text)
            self.emit_all(["^" if raised else "_", "{", *re.findall(r"\d+|.", plain), "}"], start, end)
        elif match["recurring"]:
            fixed = re.split(r"\\|\(|\d[\u0305\u0307]", text)[0]
            self.emit("num", f"{fixed}({re.sub(r'[^0-9]', '', text[len(fixed) :])})", start, end)
        elif match["leibniz"]:
            order = re.sub(r"\D", "", unicodedata.normalize("NFKC", match["order"] or "")) or "1"
            if match["of"]:
                power = {"1": "", "2": "²", "3": "³", "4": "⁴"}[order]
                self.emit("sym", f"d{power}{match['of']}/d{match['by']}{power}", start, end)
            else:
                for _ in range(int(order)):
                    self.emit("deriv", match["by"], start, end)
        elif match["degree"]:
            self.emit("unit", "°" + (match["scale"] or ""), start, end)
        elif match["bold_number"]:
            self.emit("num", re.sub(r"[^0-9.]", "", text), start, end)
        elif match["environment"]:
            self.environment(match["side"], match["name"], start, end)
        elif match["numbers"]:
            self.emit(
                "const", "ℝ" if "R" in text and "^" not in text else re.sub(r"mathbb|[\\{} ]", "", text), start, end
            )
        elif match["measure"]:
            self.measure(match["extent"], match["unit"], start, end)
        elif match["accent"]:
            mark = {"hat": "\u0302", "overrightarrow": "\u20d7"}.get(match["accent"], "\u0304")
            self.emit("sym", (match["under"] or text[-1]) + mark, start, end)
        elif match["figure"]:
            self.emit("sym", ("△" if "△" in text or "tri" in text else "∠") + match["corners"], start, end)
        elif match["blank"]:
            self.emit("sym", known.BOX, start, end)

    def measure(self, extent: str, name: str, start: int, end: int) -> None:
        """Reads "square metres" and "per hour" as parts of a unit, after an amount; elsewhere they are words."""
        unit, previous = SPELLINGS.get(name), self.previous()
        if unit and extent == "per" and previous == "unit":
            self.emit("/", "/", start, start)
            self.emit("unit", unit, start, end)
        elif unit and extent != "per" and previous in ("num", "sym", "}"):
            self.emit("unit", unit, start, end)
            self.emit_all(["^", "2" if extent[0] == "s" else "3"], end, end)
        else:
            self.emit("word", extent.rstrip("."), start, start + len(extent))
            self.gap = 1
            self.letters(name, end - len(name), end)

    def environment(self, side: str, name: str, start: int, end: int) -> None:
        if side == "end":
            kind = self.environments.pop() if self.environments else ""
            while self.previous() in ("row", "and"):
                self.tokens.pop()
            self.emit("end" if kind == "matrix" else "break", "\n", start, end)
            return
        if name in known.MATRICES or (name == "array" and self.previous() in ("(", "[", "|")):
            self.environments.append("matrix")
            self.emit("begin", name, start, end)
            return
        if self.previous() == "set{":
            self.tokens.pop()
            name = "cases"
        self.environments.append(name)
        # After an equals sign, cases define a function piece by piece, and no one row is its value.
        self.emit("unknown" if self.previous() == "rel" else "break", "\n", start, end)

    def letters(self, run: str, start: int, end: int) -> None:
        lower = run.lower()
        following = self.text[end : end + 1]
        if Choice.PATTERN in self.chooser.taken and run not in ("or", "and", "of", "pi"):
            self.pattern_letters(run, following, start, end)
        elif self.is_unit(run, end):
            self.emit("unit", SPELLINGS.get(run) or SPELLINGS[lower], start, end)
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
        if previous == "/" or previous == "unit":
            return self.previous(2 if previous == "/" else 1) == "unit" or (
                self.previous(2) in ("num", "}") and self.previous(3) in ("^", "num") and self.text_has_unit()
            )
        upright = bool(self.braces) and self.braces[-1] in known.TEXT_COMMANDS
        if previous == "(" and self.previous(2) == "num" and _CLOSES_UNIT.match(self.text, end):  # 150 (m)
            return (len(run) > 1 or upright or self.tokens[-1].gap > 0) and not self.chooser.takes(Choice.LETTERS)
        amount = previous in ("num", ")", "}", "const") or (previous == "sym" and self.tokens[-1].text == known.BOX)
        if not amount or self.text[end : end + 1] in ("(", "_"):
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
        if lower in ("or", "and", "of", "not") or (previous in ("num", "{") and lower in _ORDINALS):
            return False
        in_text = any(brace in known.TEXT_COMMANDS for brace in self.braces)
        if lower not in known.SHORT_WORDS and not (in_text and lower == run):
            vowels = any(letter in "aeiou" for letter in lower)
            in_order = all(0 < ord(b) - ord(a) < 3 for a, b in pairwise(lower))
            if len(run) == 2 or in_order or (len(run) < 5 and not vowels):
                return True
        if len(run) > 3 or in_text:
            return False
        rest = self.text[end : end + 3]
        ends_term = not re.match(r"\s*[A-Za-z0-9$£]", rest)
        ends_term = ends_term or self.previous(2) == "sym"
        after_operator = previous in ("+", "-", "×", "rel") and len(run) == 2
        return (
            self.in_maths or rest[:1] in set("^²³") or (ends_term and (after_operator or (tight and previous == "num")))
        )

    def letter(self, letter: str, start: int, end: int) -> None:
        previous = self.previous()
        rest = self.text[end : end + 24]
        if letter in "xX" and previous not in OPERATORS and self.is_times(end):
            self.emit("×", "×", start, end)
        elif letter in "rR" and previous == "num" and _REMAINDER.match(rest) and not self.chooser.takes(Choice.LETTERS):
            self.emit("rem", letter, start, end)
        elif letter == "U" and previous in (")", "]") and re.match(r" ?[(\[]", rest):
            self.emit("union", letter, start, end)
        elif self.in_maths and not any(brace in known.TEXT_COMMANDS for brace in self.braces):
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
        if after is None:
            between_terms = spaced and previous != "word" and re.match(r" [a-zA-Z](?![a-zA-Z])", self.text[end:])
            return bool(between_terms) and self.chooser.takes(Choice.TIMES) != (not self.in_maths)
        if previous == "word":
            return spaced and bool(after["number"] or any(token.kind == "num" for token in self.tokens[-4:]))
        if after["number"]:
            usual = spaced or self.text[end] == " " or (previous != "sym" and not _X_AS_LETTER.search(self.text))
        else:
            usual = spaced and not self.in_maths
        return not self.chooser.takes(Choice.NOT_TIMES) if usual else self.chooser.takes(Choice.TIMES)


def _is_money(between: str, after_amount: bool) -> bool:
    """Whether the text between two dollar signs lies between two prices, and is not a maths span."""
    match = _AMOUNT_THEN_PROSE.match(between)
    return match is not None and (after_amount or len(match[0]) > 1)
