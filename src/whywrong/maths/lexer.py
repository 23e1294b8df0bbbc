"""Text in any mix of plain maths, Unicode, LaTeX and prose, as a list of tokens."""

import re
import unicodedata

from whywrong.maths import vocabulary as known
from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.letters import REMAINDER, LetterReader
from whywrong.maths.numerals import separate
from whywrong.maths.tokens import OPERAND_ENDS, OPERATORS, Token
from whywrong.maths.units import SPELLINGS

_D = r"(?:d|\\mathrm\{~?d\}|\\partial|∂)\ ?"
_ORDER = r"(?:\^\{?[2-4]\}?|[²³])"
_DOTS = r"(?:[…⋯]|\.\.\.|\\[lc]?dots)(?:[…⋯.]|\ ?\\[lc]?dots){0,40}"
_EQUATION_TAG = r"(?:-{3,40}|—{1,40})>?\ ?\((?:\d|i{1,3}|iv)\)(?=\s*$)"
_NO_PAISE = r"(?<=\d)/-(?![\w(\\{√]|\.\d|\ [\d(])"  # Rs. 680/-
_NAME = r"\ ?(?:[^\W\d_]{3,20}(?:\ [^\W\d_]{1,20}){0,3}|[\u4e00-\u9fff]{1,2})\ ?"
_UPRIGHT = r"\\(?:text|mathrm)\ ?"
_SIGNS = "|".join(map(re.escape, sorted((s for s in known.SYMBOLS if len(s) > 1 and s[0] != "\\"), key=len)[::-1]))
# The first four kinds are only short cuts for the commonest tokens.
_TOKEN = re.compile(
    rf"""(?P<space>(?:[^\S\n]|\\[,;:!> ]|~(?!=)|\\q?quad|[\u200b-\u200f\u2060-\u2064\ufeff])*)(?:
    (?P<whole>[0-9]+(?=[-+=*/)x^]|\ [-+=*/x]|$))|(?P<simple>[-+=](?=[ \w(])|[/^](?=[0-9]))
   |(?P<bracket>[()×÷])|(?P<plain>[xynt](?=[-+=)^]|\ [-+=]|$)|(?!sq|cu|co[sz]|per|plus|INR)[A-Za-z]{{3,}}(?=[ .,?]|$))
   |(?P<recurring>[0-9]*\.[0-9]*(?:\\(?:dot|overline|bar)\ ?(?:\{{[0-9]+\}}|[0-9])[0-9]*|[0-9][\u0305\u0307][0-9]*)+
        |[0-9]+\.[0-9]*\([0-9]+\)(?=\s*$))
   |(?P<number>(?:[1-9][0-9]{{0,2}}(?:(?:[ \u00a0\u2009\u202f']|\\,|\\\ )[0-9]{{3}})+
        (?![0-9]|(?<!000)/|-[a-z]{{3}})|[0-9]+|(?<![\w.)])\.[0-9]+)
        (?:(?:[.,]|\{{,\}}|,\\!\ ?)[0-9]+)*)
        (?P<suffix>[eE][+-]?[0-9]+(?![\w.^(])|\ ?(?!{_DOTS}\ ?\d){_DOTS})?
   |(?P<leibniz>(?:\\[dt]?frac\{{\s*|(?<![A-Za-z])){_D}(?P<order>{_ORDER})?\ ?(?P<of>[A-Za-z])?\s*
        (?P<rule>/|\}}\s*\{{)\s*{_D}(?P<by>[a-zθ])(?![a-z]){_ORDER}?(?(rule)\s*\}}?))
   |(?P<not_applicable>(?:(?<=[\d)}}]\ )|(?<=[\d)}}]\ \())(?:N/A|n/a|NA)(?=\)?\.?(?:$|,)))
   |(?P<spaced_unit>(?:[kcdm]\ m|[km]\ g|m\ [lL])(?![A-Za-z'’]))
   |(?P<rupees>(?:Rs|RS(?=\.)|INR)(?![A-Za-z])\.?)
   |(?P<measure>(?P<extent>square|cubic|sq\.?|cu\.?|per)\ (?:\\,\ )?(?P<unit>[a-z]+)\b)
   |(?P<both_roots>[a-z](?:_?1[,/]\ ?2|₁[,/]₂|_\{{1[,/]\ ?2\}})(?=\ ?=[^\n]{{0,80}}(?:±|\\pm|\+/?-)))
   |(?P<plus_or_minus>plus\ or\ minus\b)
   |(?P<because>(?<=\d\ )(?:(?:bcs?|b/c|coz|cuz|bcoz)(?=\ \w)|cos(?=\ \d{{1,9}}\ ?[-+x×*/÷]\ ?\d)))
   |(?P<letters>[A-Za-zÀ-ÖØ-öø-ɏµ]+(?:['’](?:s|t|m|d|ve|re|ll)\b)?)
   |(?P<degree>(?:\^\s*(?:\\circ|\{{\s*\\circ\s*\}})|[°º])(?:\ ?(?:\\(?:mathrm|text)\{{)?(?P<scale>[CF])\b\}}?)?)
   |(?P<bold_number>\\(?:mathbf|boldsymbol)\{{[0-9][0-9 .,]*\}})
   |(?P<ignored>\\(?:color|textcolor|hspace|phantom|label|tag)\*?\{{[^{{}}]*\}}|\\(?:left|right)\.|<<[^<>]*>>
        |{_EQUATION_TAG}|{_NO_PAISE})
   |(?P<environment>\\(?P<side>begin|end)\{{(?P<name>[A-Za-z]+)\*?\}}(?:\s*\{{[lcr| ]+\}})?)
   |(?P<numbers>\\mathbb\ ?(?:\{{[RZNQC]\}}|[RZNQC])(?:\^\{{?[+*]\}}?)?)
   |\\(?P<accent>bar|overline|hat|overrightarrow)\ ?(?:\{{(?P<under>[A-Za-z]{{1,2}})\}}|[A-Za-z](?![A-Za-z]))
   |(?P<figure>(?:\\angle|∠|\\triangle|△)\s*(?P<corners>[A-Z]{{1,3}})(?![A-Za-z]))
   |\\(?P<wrapper>{"|".join(known.TEXT_COMMANDS | known.STYLE_COMMANDS)})\s*\{{
   |(?P<edge>\$\$|\\[()\[\]])
   |(?P<named_subscript>_(?:\{{(?:{_UPRIGHT}\{{{_NAME}\}}|{_NAME})\}}|{_UPRIGHT}\{{{_NAME}\}}))
   |(?P<blank>(?:\\?_){{2,}}|\[\ ?\](?!\s*$))
   |(?P<script>[{"".join(known.SUPERSCRIPTS)}]+|[{"".join(known.SUBSCRIPTS)}]+)
   |(?P<dots>{_DOTS})
   |(?P<sign>\\[A-Za-z]+|\\\\(?:\[\d\w+\])?|=(?=<<)|\\.|\*\*(?![0-9(-])|(?<![\w)])\*\*|{_SIGNS}|[\s\S])
   |\Z)""",
    re.VERBOSE,
)
_WIDE = re.compile(r"\s{3}|\t|quad")
_DOLLAR_SPAN = re.compile(r"\$([^$]+)\$(?![0-9]|\.[0-9])")
_AMOUNT_THEN_PROSE = re.compile(r" ?[\d.][^\\{^]*(?:(?=[a-z]*[aeiou])[a-z]{3}|[-+*/=(×÷] ?$| x $)|[ +*/=-]")
_AFTER_AND = re.compile(r" (?![ =<>≤≥≈+×÷]|- |\\(?:[lgn]eq|[lgn]e\b|[lg]t|approx|times|div|cdot))")
_CLOSES_ALONE = re.compile(r"\s*(?:\\right)?\\?[)\]}](?!\s*(?:[-+*/×÷^(²³x\d]|\\times|\\div|\\cdot))")
_AFTER_PLUS_MINUS = re.compile(r" |√|\\?sqrt|root")
_RESULT_THEN_OPERAND = re.compile(r"\d{1,3} [1-9]\d\d(?=[-+x×*/÷][^ =]{1,40}=)")
_CARRIES_ON = re.compile(r" [-+=*/x×÷] ")


def tokenize(text: str, chooser: Chooser) -> list[Token]:
    return _Lexer(text if text.isascii() else text.translate(known.HALF_WIDTH), chooser).run()


class _Lexer(LetterReader):
    def run(self) -> list[Token]:
        for match in _TOKEN.finditer(self.text):
            group = match.lastgroup
            start, end = match.end(1), match.end()
            if (space := match[1]) == " ":
                self.gap = self.gap or 1
            elif space:
                self.gap = max(self.gap, 2 if _WIDE.search(space) else 1)
            if group == "simple":
                self.emit(*known.SYMBOLS[match["simple"]], start, end)
            elif group == "whole":
                self.emit("num", match["whole"], start, end)
            elif group == "number" or group == "suffix":
                self.number(match, start, end)
            elif group == "plain" or group == "letters":
                self.letters(match[group], start, end)
            elif group == "bracket" or group == "sign":
                self.sign(match[group], start, end)
            elif group == "both_roots":
                self.variable(self.text[start], start, end)
            elif group == "plus_or_minus":
                self.sign("±", start, end)
            elif group == "because":
                self.because(match["because"], start, end)
            elif group != "space":
                self.markup(match, start, end)
        return self.tokens

    def number(self, match: re.Match[str], start: int, end: int) -> None:
        raw, suffix = match["number"], match["suffix"]
        if raw.isdigit() and not suffix:
            self.emit("num", raw, start, end)
            return
        if self.spans_two_equations(start, end):
            result, operand = raw.split(" ")
            self.emit("num", result, start, start + len(result))
            self.gap = 2
            self.emit("num", operand, end - len(operand), end)
            return
        lists = (self.brackets > 0 and ";" not in self.text) or (self.in_maths and "{" not in raw)
        digits = re.sub(r"[^0-9.,]", "", raw)
        only_a_list = "," in raw and digits == raw and self.fills_brackets(end)
        numerals = digits.split(",") if only_a_list else separate(digits, lists, self.chooser)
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

    def spans_two_equations(self, start: int, end: int) -> bool:
        """Whether the space in `50+60=110 180-110=70` parts two numbers, and not the thousands of one."""
        compact = self.previous() == "rel" and not self.gap and _RESULT_THEN_OPERAND.match(self.text, start)
        return bool(compact and compact.end() == end) and self.chooser.takes(Choice.APART)

    def because(self, spelling: str, start: int, end: int) -> None:
        """As it is spelled in a text message. "cos" is first read as the cosine."""
        if spelling == "cos" and not self.chooser.takes(Choice.NOTE):
            self.letters(spelling, start, end)
        else:
            self.emit("word", "because", start, end)

    def fills_brackets(self, end: int) -> bool:
        """`(0,1)` or `[1,200]` by itself. As one number it would need no brackets, and the two kinds would be equal."""
        back = 2 if self.previous() == "-" else 1
        apart = self.previous(back + 1) in ("break", "rel", "in", "union", "intersect", ",")
        return apart and self.previous(back) in ("(", "[", "{", "set{") and bool(_CLOSES_ALONE.match(self.text, end))

    def sign(self, sign: str, start: int, end: int) -> None:
        if sign == "{":
            self.braces.append("")
        elif sign == "}" and self.braces and (command := self.braces.pop()):
            self.texts_open -= command in known.TEXT_COMMANDS
            return
        elif sign in "([" or sign == r"\{":
            self.brackets += 1
        elif sign in ")]" or sign == r"\}":
            self.brackets = max(self.brackets - 1, 0)
        elif sign[:2] in ("&", r"\\", "\n", "$", "?", "**", "!=", "+-"):
            self.contextual(sign[:2], start, end)
            return
        meaning = known.SYMBOLS.get(sign)
        if sign == "." and self.previous() == "unit" and _CARRIES_ON.match(self.text, end):
            pass  # 24 sq. ft. + 35 sq. ft.
        elif (
            sign == "<"
            and self.text.startswith("- ", end)
            and self.text.count(" <- ", max(start - 80, 0), end + 80) > 1
        ):
            self.emit("break", "←", start, end)  # A function machine, run backwards.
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
            elif not inside and not self.in_maths and self.gap and self.joins_two_things(end):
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
        elif sign == "!=" and after_operand and not self.gap and self.may_be_factorial(end):
            self.emit("!", "!", start, start + 1)
            self.emit("rel", "=", start + 1, end)
        elif sign == "+-" and after_operand and self.adds_a_negative(end):
            self.emit_all(["+", "-"], start, end)
        else:
            self.emit(*known.SYMBOLS[sign], start, end)

    def adds_a_negative(self, end: int) -> bool:
        """`5+-3`, against `1 +- 4` and `3+-√7`. Either may be meant the other way."""
        return bool(_AFTER_PLUS_MINUS.match(self.text, end)) == self.chooser.takes(Choice.PLUS_MINUS)

    def may_be_factorial(self, end: int) -> bool:
        """`5!=120` and `n!=24`, against `x!=1` and `x-1!=0`."""
        counts = self.previous() != "sym" or self.tokens[-1].text in ("n", "k", "m", "r")
        return counts and self.previous(2) != "^" and bool(re.match(r" ?[1-9]", self.text[end : end + 2]))

    def joins_two_things(self, end: int) -> bool:
        """Whether an ampersand is "and". Beside a sign, it is what is left of the row of an `aligned` block."""
        return self.previous() not in OPERATORS and bool(_AFTER_AND.match(self.text, end))

    def markup(self, match: re.Match[str], start: int, end: int) -> None:
        text = self.text[start:end]
        if match["edge"]:
            self.in_maths, self.gap = text in (r"\(", r"\[") or (text == "$$" and not self.in_maths), 3
        elif match["wrapper"]:
            self.braces.append(match["wrapper"])
            self.texts_open += match["wrapper"] in known.TEXT_COMMANDS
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
        elif match["dots"]:
            self.emit(*(("rem", "r") if self.leads_to_remainder(end) else ("dots", "…")), start, end)
        elif match["named_subscript"]:
            self.emit("_", "_", start, start + 1)
            self.emit("sym", re.sub(r"\\[a-z]+|[_{} ]", "", text), start + 1, end)
        elif match["spaced_unit"]:
            self.spaced_unit(text[0], text[2], start, end)
        elif match["not_applicable"]:  # Beside a root that is thrown out.
            self.emit("word", "not", start, start + 1)
            self.emit("word", "applicable", end - 1, end)
        elif match["rupees"]:
            self.emit("currency", "₹", start, end)
        elif match["blank"]:
            self.emit("sym", known.BOX, start, end)

    def leads_to_remainder(self, end: int) -> bool:
        """`17 ÷ 5 = 3 … 2`, where the quotient may have a label."""
        kinds = [token.kind for token in self.tokens[-9:] if token.kind not in ("word", "(", ")")]
        return kinds[-2:] == ["rel", "num"] and bool(REMAINDER.match(self.text, end))

    def measure(self, extent: str, name: str, start: int, end: int) -> None:
        """Reads "square metres" and "per hour" as parts of a unit, after an amount; elsewhere they are words."""
        unit, previous = SPELLINGS.get(name), self.previous()
        if unit and extent == "per" and previous == "unit":
            self.emit("/", "/", start, start)
            self.emit("unit", unit, start, end)
        elif unit and extent != "per" and previous in ("num", "sym", "const", "}"):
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


def _is_money(between: str, after_amount: bool) -> bool:
    """Whether the text between two dollar signs lies between two prices, and is not a maths span."""
    match = _AMOUNT_THEN_PROSE.match(between)
    return match is not None and (after_amount or len(match[0]) > 1)
