"""Seeds, and changes to them in whole words and well-formed maths, since random bytes seldom get past the lexer."""

import re
from pathlib import Path

HERE = Path(__file__).parent
WORDS = [word.replace("␣", " ").replace("↵", "\n") for word in (HERE / "words.txt").read_text("utf-8").split()]
_LEAVES = "0 0 1 1 2 3 -1 0.5 1/3 64 999 1e-99 99999999999999999999 x x x y n e i π ∞".split()
_SHAPES = (
    r"#+#|#-#|#*#|#/#|(#)/(#)|(#)(#)|(#)^(#)|#^#|-#|(#)!|#%|#±#|# cm|#°|#=#|#<#|#,#|#:#|# r #|# or #|(#,#)|[#,#)|"
    r"{#,#}|[[#,#],[#,#]]|sqrt(#)|\sqrt[#]{#}|abs(#)|ln(#)|log(#,#)|exp(#)|sin(#)|tan(#)|acos(#)|tanh(#)|floor(#)|"
    r"gcd(#,#)|max(#,#)|det(#)|f(#)|\binom{#}{#}|d/dx(#)|\int (#) dx|\int_{#}^{#}(#) dx|[#]_{#}^{#}|"
    r"\sum_{n=#}^{#}(#)|\prod_{n=#}^{#}(#)|\lim_{x \to #}(#)"
).split("|")


def seeds(target):
    return (HERE / "seeds" / f"{target}.txt").read_text("utf-8").strip().split("\n\n")


def maths(chance, depth=3):
    if chance.randint(0, depth) == 0:
        return chance.choice(_LEAVES)
    return re.sub("#", lambda _: maths(chance, depth - 1), chance.choice(_SHAPES))


def mutated(text, chance):
    parts = re.findall(r"\\?[A-Za-z_]+|\d+|.", text, re.DOTALL)
    for _ in range(chance.choice((1, 1, 1, 2, 3))):
        operands = [position for position, part in enumerate(parts) if part.isdigit() or part in ("x", "y")]
        start = chance.randint(0, len(parts))
        end, draw = start + chance.choice((0, 0, 1, 1, 2, 5)), chance.random()
        if draw < 0.5 and operands:
            parts[chance.choice(operands)] = chance.choice(("{}", "({})")).format(maths(chance, chance.randint(0, 3)))
        elif draw < 0.55:
            parts[start:end] *= chance.choice((2, 2, 3, 10, 60))
        else:
            parts[start:end] = chance.choices(WORDS, k=chance.choice((0, 0, 1, 1, 1, 2)))
    return "".join(parts)
