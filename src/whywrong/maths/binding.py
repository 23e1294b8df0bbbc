"""How tightly each operator binds."""

# How tightly each operator
LIST, OR, AND, RELATION, RATIO, LOOSE, SUM, PRODUCT, SIGN, UNIT, FRACTION, POWER, POSTFIX = range(1, 14)
STARTS_OPERAND = frozenset(
    {"num", "sym", "const", "fn", "(", "[", "{", "frac", "radical", "binom", "begin", "⌊", "⌈"}
    | {"sum", "prod", "integral", "deriv", "lim"}
)
BINDING = {
    ",": LIST,
    ";": LIST,
    "or": OR,
    "and": AND,
    "rel": RELATION,
    "in": RELATION,
    ":": RATIO,
    "union": RATIO,
    "rem": RATIO,
    "intersect": LOOSE,
    "without": LOOSE,
    "over": LOOSE,
    "+": SUM,
    "-": SUM,
    "±": SUM,
    "∓": SUM,
    "×": PRODUCT,
    "÷": PRODUCT,
    "of": PRODUCT,
    "unit": UNIT,
    "currency": UNIT,
    "/": FRACTION,
    "|": FRACTION,
    "^": POWER,
    "!": POSTFIX,
    "%": POSTFIX,
    **dict.fromkeys(STARTS_OPERAND, FRACTION),
}
