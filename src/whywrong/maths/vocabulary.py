"""What each symbol, LaTeX command and word of maths stands for: the kind of token, and its text."""

_TRIGONOMETRY = ["sin", "cos", "tan", "sec", "csc", "cot"]
TRIGONOMETRY = frozenset(_TRIGONOMETRY)
INVERSES = {name: "a" + name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
OF_RECIPROCAL = {"acot": "atan", "asec": "acos", "acsc": "asin"}
"""Inverse functions that are read as another one, of one over the argument."""
FUNCTIONS = {
    **{"arc" + name[1:]: name for name in OF_RECIPROCAL},
    **{name + end: name + end for name in _TRIGONOMETRY for end in ("", "h")},
    **{start + name: inverse for name, inverse in INVERSES.items() for start in ("a", "arc")},
    **{name: name for name in ("ln", "log", "exp", "sqrt", "cbrt")},
    "cosec": "csc",
    "cosech": "csch",
    "lg": "lg",
    "root": "sqrt",
}
BRACKETED_FUNCTIONS = {
    **{name: name for name in ("abs", "floor", "ceil", "min", "max", "gcd", "lcm", "binomial", "det", "sign")},
    **{name: name for name in OF_RECIPROCAL},
    "hcf": "gcd",
    "gcf": "gcd",
    "ncr": "binomial",
    "factorial": "fact",
    "sgn": "sign",
    "ceiling": "ceil",
}
"""Names that are also words, and are functions only before a bracket."""

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau phi chi psi omega "
    "Gamma Delta Theta Lambda Phi Psi Omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξρστφχψωΓΔΘΛΦΨΩ", strict=True))
BOX = "□"


def _each(spellings: str, kind: str, text: str = "") -> dict[str, tuple[str, str]]:
    return dict.fromkeys(spellings.split(), (kind, text or kind))


SYMBOLS: dict[str, tuple[str, str]] = {
    **{sign: (sign, sign) for sign in "+/^_()[]{},:;!'|&⌊⌋⌈⌉"},
    **_each("- − – — ‐ ‑ ﹣", "-"),
    **_each(r"± +/- +- \pm", "±"),
    **_each(r"∓ \mp", "∓"),
    **_each(r"* × · ⋅ ∙ ∗ ✕ ✖ \times \cdot \ast", "×"),
    **_each(r"÷ ➗ \div", "÷"),
    **_each("⁄ ∕", "/"),
    **_each("** ˆ", "^"),
    **_each("，", ","),
    **_each(r"∶ \colon", ":"),
    **_each(r"⟨ \langle", "("),
    **_each(r"⟩ \rangle", ")"),
    **_each(r"\over", "over"),
    **_each(r"∖ \setminus \backslash", "without"),
    **_each(r"\lbrack", "["),
    **_each(r"\rbrack", "]"),
    **_each(r"\{ \lbrace", "set{"),
    **_each(r"\} \rbrace", "set}"),
    **_each(r"∣ \| \vert \lvert \rvert \mid", "|"),
    **{rf"\{name}": (sign, sign) for name, sign in zip(("lfloor", "rfloor", "lceil", "rceil"), "⌊⌋⌈⌉", strict=True)},
    **_each(r"′ ’ \prime", "'"),
    **_each(r"% \%", "%"),
    **_each(r"° º ˚ \degree", "unit", "°"),
    **_each("℃", "unit", "°C"),
    **_each("¢", "unit", "¢"),
    **_each(r"= == ≡ \equiv :=", "rel", "="),
    **_each(r"≈ ≃ ≅ ≒ ≐ ~= \approx \simeq \doteq \fallingdotseq", "rel", "≈"),
    **_each(r"≠ != =/= <> \ne \neq", "rel", "≠"),
    **_each(r"< \lt", "rel", "<"),
    **_each(r"> \gt", "rel", ">"),
    **_each(r"≤ ⩽ ≦ <= =< \le \leq \leqslant", "rel", "≤"),
    **_each(r"≥ ⩾ ≧ >= \ge \geq \geqslant", "rel", "≥"),
    **_each(r"∈ \in", "in"),
    **_each(r"∪ \cup", "union"),
    **_each(r"∩ \cap", "intersect"),
    **_each(r"∧ \land \wedge", "and"),
    **_each(r"∨ \lor \vee", "or"),
    **_each(r"¬ \neg \lnot", "not"),
    **_each(r"π \pi", "const", "π"),
    **_each(r"∞ \infty", "const", "∞"),
    **_each("ℝ", "const", "ℝ"),
    **_each(r"∅ \emptyset \varnothing", "const", "∅"),
    **_each("√", "fn", "sqrt"),
    **_each("∛", "fn", "cbrt"),
    **_each(r"\sqrt", "radical"),
    **_each(r"\frac \dfrac \tfrac \cfrac", "frac"),
    **_each(r"\binom \dbinom \tbinom", "binom"),
    **_each(r"∑ Σ \sum", "sum"),
    **_each(r"∏ \prod", "prod"),
    **_each(r"∫ \int", "integral"),
    **_each(r"\lim", "lim"),
    **_each(r"□ ☐ ▢ ◻ ⬜ ■ ★ ☆ \square \Box \blacksquare \bigstar \star", "sym", BOX),
    **_each(r"△ ▲ \triangle \bigtriangleup", "sym", "△"),
    **_each(r"○ ◯ ● \bigcirc", "sym", "○"),
    **_each(r"◇ ◆ \diamond \Diamond", "sym", "◇"),
    **_each(r"→ -> --> ⟶ \to \rightarrow \longrightarrow", "arrow", "→"),
    **_each(r"⇒ => ==> ⟹ ⇔ <=> ⟺ \Rightarrow \Longrightarrow \implies \iff \Leftrightarrow", "break", "⇒"),
    **_each(r"∴ \therefore 所以 答 解 得 即", "word", "so"),
    **_each(r"∵ \because 因为", "word", "because"),
    **_each("设", "word", "let"),
    **_each("或", "word", "or"),
    **_each("舍去", "word", "rejected"),
    **_each("检验 验算", "word", "check"),
    **_each(r"✓ ✔ ☑ ✅ \checkmark", "break", "✓"),
    **_each("✗ ✘ ❌", "break", "✗"),
    **_each('. 。 " “ ” ‘ ` • // # \\# ← <-- 、', "break", "."),
    **_each(r"£ \pounds", "currency", "£"),
    **_each(r"\$", "currency", "$"),
    **_each(r"€ \euro", "currency", "€"),
    **{sign: ("currency", sign) for sign in "¥₹"},
    **{letter: ("sym", letter) for letter in GREEK.values()},
    **{rf"\{name}": ("sym", letter) for name, letter in GREEK.items()},
    **{rf"\var{name}": ("sym", GREEK[name]) for name in ("epsilon", "theta", "phi")},
    **{rf"\{name}": ("fn", meaning) for name, meaning in (FUNCTIONS | BRACKETED_FUNCTIONS).items() if name != "sqrt"},
}
NAMES: dict[str, tuple[str, str]] = {
    **{name: ("sym", letter) for name, letter in GREEK.items()},
    **_each("pi Pi PI", "const", "π"),
    **_each("inf infinity oo", "const", "∞"),
    **_each("mod modulo", "unknown", "mod"),
}

SILENT = frozenset(
    rf"\{name}"
    for name in "left middle right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle textstyle limits "
    "nolimits hline large Large LARGE huge small nonumber notag rm bf it".split()
)
"""Commands that only change how maths looks."""
TEXT_COMMANDS = frozenset({"text", "textrm", "textbf", "textit", "mbox", "textnormal", "mathrm", "operatorname"})
STYLE_COMMANDS = frozenset({"mathbf", "boldsymbol", "mathit", "mathsf", "bm", "boxed", "fbox", "underline", "vec"})
MATRICES = frozenset({"matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "smallmatrix"})

HALF_WIDTH = {code: code - 0xFEE0 for code in range(ord("！"), ord("～")) if chr(code) != "，"}
"""The full-width forms of East Asian keyboards. Their comma stays apart, since it is never a decimal point."""
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿˣʸᵃᵇᵏᵐᵗᵀ", "0123456789+-()nxyabkmtT", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙₓₐₖ", "0123456789+-nxak", strict=True))
VULGAR_FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"

SHORT_WORDS = frozenset(
    "am an as at be by do go he hi if in is it me my no of oh ok on or so to up us we ie eg vs im mr ms dr mrs "
    "try why dry fly sky idk lhs rhs dp sf cf act ago all art bet bit box boy buy cow cry den dot few fit fix for got "
    "him his hit hot how lot low now not opt eq eqn hcf lcm gcd gcf nth "
    "sq cu mpg avg pts tv any best cent cost first".split()
)
"""Words that the test for a run of variables (`pq`, `abc`) would otherwise take for one."""
NUMBER_WORDS = {
    **dict(zip("zero one two three four five six seven eight nine ten".split(), range(11), strict=True)),
    **dict(zip("eleven twelve thirteen fourteen fifteen sixteen".split(), range(11, 17), strict=True)),
    **dict(zip("seventeen eighteen nineteen".split(), range(17, 20), strict=True)),
    **dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10), strict=True)),
}
SCALE_WORDS = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
PART_WORDS = {
    "half": 2,
    "halves": 2,
    "quarter": 4,
    "twelfth": 12,
    "hundredth": 100,
    "thousandth": 1000,
    **dict(zip("third fourth fifth sixth seventh eighth ninth tenth".split(), range(3, 11), strict=True)),
}
