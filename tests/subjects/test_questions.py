"""Questions with no rubric: the ruling on the answer, and the lines that are blamed."""

import pytest
from flint import fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st

from whywrong.records import Question, Status
from whywrong.subjects import judge_lines, rule_on

REDUCE = "Row reduce A = [1 2 1; 2 5 4; 1 3 3] to echelon form."
EIGEN = "Find the eigenvalues of A = [[4,1],[2,3]]."

RULINGS = [
    (EIGEN, "", "λ = 2, 5", True),
    (EIGEN, "", "5 and 2", True),
    (EIGEN, "", "λ = 2, -5", False),
    (REDUCE, "", "[1 2 1; 0 1 2; 0 0 0]", True),
    (r"Find a basis for the null space of $\begin{bmatrix}1&2&3\\0&1&1\end{bmatrix}$", "", "(2,2,-2)", True),
    ("Find the determinant of [[1,2,0],[3,1,4],[0,2,1]]", "", "-13", True),
    ("Find det(A) for A = [[1,2,0],[3,1,4],[0,2,1]]", "", "13", False),
    ("Find A^-1, where A = [1 0 0; 0 2 0; 1 0 1].", "", "[1 0 0; 0 1/2 0; -1 0 1]", True),
    ("Find an eigenvector of [2 1; 1 2] for the eigenvalue 3", "", "(2, 2)", True),
    ("Use Gaussian elimination to solve x + y + z = 3, x - y = 1", "", "x = t, y = t - 1, z = 4 - 2t", True),
    ("Solve the system x + y + z = 4, x - y + 3z = 2.", "", "(x,y,z) = (5,0,-1) + s(-2,1,1)", True),
    ("Solve the system x + y + z = 4, x - y + 3z = 2.", "", "x = 3, y = 1, z = 0", False),
    ("Find the Maclaurin series of ln(1+2x) up to the x^3 term.", "", "2x - 2x^2 + 8x^3/3", True),
    ("Find the Maclaurin series of e^x up to and including the term in x³.", "", "1 + x + x^2/2", False),
    ("Evaluate lim_{x->0} sin(2x)/x", "", "This is 0/0, so\n= lim_{x->0} 2cos(2x)\n= 2", True),
    ("Find ∫ x e^x dx", "", "u = x, v = e^x\n= x e^x - ∫ e^x dx\n= x e^x + e^x + C", False),
    ("Find a basis for the plane through the origin.", "(1,0,1), (0,1,1)", "(1,1,2), (1,-1,0)", True),
    ("Give the line in parametric form.", "(1,2) + t(1,1)", "(0,1) + s(-2,-2)", True),
    ("Solve y'' + y = 0, y(0) = 1, y'(0) = 0", "", "y = cos x", True),
    ("Solve y'' + y = 0, y(0) = 1, y'(0) = 0", "", "y = sin x", False),
    ("Find the general solution of dy/dx = 2xy.", "y = Ce^(x^2)", "ln|y| = x^2 + K", True),
    ("Solve y'' + 9y = 0, given that y = 2 and y' = 0 when x = 0.", "", "y = 2cos 3x", True),
    ("Solve dy/dx = 3y given that y = 2 when x = 0", "", "y = e^{3x}", False),
    ("Find the first four nonzero terms of the Maclaurin series for cos(x)", "", "1 - x^2/2 + x^4/24", False),
    ("Does the series Σ sin(n)/n^2 converge?", "", "It diverges", False),
    ("Convert the regular expression (ab)* to an NFA", "", "q0 -a-> q1, q1 -b-> q0, accept q0", True),
    ("Solve dx/dt = -3x with x(0) = 2", "", "x(t) = 2e^(-3t)", True),
    ("Find the limit of (x^2-4)/(x-2) as x approaches 2", "", "4", True),
    (r"Evaluate $\lim_{x \to \infty} \frac{3x+1}{x}$", "", "0", False),
    ("Evaluate ∫ x e^x dx", "", "(x-1)e^x + C", True),
    ("Does the series Σ 1/n^2 converge?", "", "Yes, it converges", True),
    ("Find the sum of the series sum from n=0 to infinity of 1/3^n", "", "3/2", True),
    ("Find the Taylor polynomial of degree 2 for f(x) = e^x about x = 0", "", "1 + x + x^2/2", True),
    ("Find ∂f/∂y for f(x,y) = x^2 sin(y)", "", "x^2 cos(y)", True),
    ("Give a DFA for the language of (a|b)*a", "", "δ(p,a)=r, δ(p,b)=p, δ(r,a)=r, δ(r,b)=p\nstart p, accept r", True),
    ("Write a regular expression for strings over {0,1} that end in 01.", "", "(0+1)*01", True),
    ("Write a regular expression for strings with no b.", "a*", "(aa)*", False),
]


@pytest.mark.parametrize(("question", "key", "script", "met"), RULINGS)
def test_ruling(question, key, script, met):
    outcome = rule_on(Question(text=question, key=key), script.splitlines())
    assert outcome is not None and outcome.met is met, outcome


@pytest.mark.parametrize(
    "question",
    [
        "Solve 3(x + 4) = 27",
        "Solve x + y + z = 6, x - y + z = 2, x + y - z = 0",
        "The speed limit is 30 mph. Sam's car goes 2 miles. Find the sum of 3 and 4.",
        "Differentiate 3x^2 + 2x",
        "Find the determinant of 2A, where A = [1 2 0; 3 1 4; 0 2 1].",
        "Find the eigenvalues of the inverse of [2 1; 1 2].",
        "Find the eigenvalues of A^-1 where A = [2 1; 1 2].",
        "Find the largest eigenvalue of [2 1; 1 2].",
        "Solve y' = y with y(0) = 1, and find y(2).",
        "Find the derivative of sin(x) at x = 0",
        "Give a minimal DFA for (a|b)*a",
        "Give a DFA for the complement of (a|b)*a",
    ],
)
def test_a_question_that_is_not_fully_understood_gets_no_ruling(question):
    assert rule_on(Question(text=question), ["3"]) is None


WORKINGS = [
    (REDUCE, "R2 -> R2 - 2R1, R3 -> R3 - R1\n[1 2 1; 0 1 2; 0 1 2]\nR3 - R2\n[1 2 1; 0 1 2; 0 0 0]", []),
    (REDUCE, "R2 -> R2 - 2R1, R3 -> R3 - R1\n[1 2 1; 0 1 3; 0 1 2]\nR3 - R2\n[1 2 1; 0 1 3; 0 0 -1]", [1]),
    (REDUCE, "[1 2 1]\n[2 5 4]\n[1 3 3]\n~ [1 2 1]\n[0 1 2]\n[0 1 3]\n~ [1 2 1]\n[0 1 2]\n[0 0 1]", [5]),
    (REDUCE, "A = [1 2 1; 2 5 4; 1 3 3] = [1 2 1; 0 1 2; 0 1 2]\n= [1 2 1; 0 1 2; 0 0 0]", []),
    (REDUCE, "R1 <-> R3\n[1 3 3; 2 5 4; 1 2 1]\nR2 - 2R1 -> R2\n[1 3 3; 0 1 2; 1 2 1]", []),
    (REDUCE, "[1 2 1; 2 5 4; 1 3 4]\n~ [1 2 1; 0 1 2; 0 1 3]", [0]),
    ("", r"\begin{pmatrix}1&2\\3&4\end{pmatrix} \xrightarrow{R_2-3R_1} \begin{pmatrix}1&2\\1&-2\end{pmatrix}", [0]),
    (EIGEN, "det(A - λI) = (4-λ)(3-λ) - 2\n= λ^2 - 7λ + 10 = 0\n(λ-2)(λ-5) = 0\nλ = 2, 5", []),
    (EIGEN, "det(A - λI) = (4-λ)(3-λ) - 2\n= λ^2 - 7λ + 6 = 0\n(λ-1)(λ-6) = 0\nλ = 1, 6", [1]),
    (EIGEN, "λ^2 - 7λ + 10 = 0\n(λ+2)(λ+5) = 0\nλ = -2, -5", [1]),
    (EIGEN, "A - 2I = [2 1; 2 1] ~ [2 1; 0 0]\nA - 5I = [-1 1; 2 -2] ~ [1 -1; 0 0]", []),
    ("Find the determinant of A = [1 2 0; 3 1 4; 0 2 1]", "det A = 1(1-8) + 2(3-0)\n= -7 + 6\n= -1", [0]),
    ("Find lim x->2 (x^2-4)/(x-2)", "= lim x->2 (x-2)(x+2)/(x-2)\n= x + 2\n= 4", []),
    ("Find lim x->0 sin(3x)/x", "lim x->0 sin(3x)/x = 0/0\n= lim x->0 cos(3x)\n= 1", [1]),
    ("Find f''(x) for f(x) = sin(2x)", "f'(x) = cos(2x)\nf''(x) = -2sin(2x)", [0]),
    ("Find ∫ 2x cos(x^2) dx", "u = x^2, du = 2x dx\n∫ 2x cos(x^2) dx = ∫ cos u du\n= sin u + C\n= sin(x^2) + C", []),
    ("Find ∫ x cos x dx", "∫ x cos x dx = x sin x - ∫ sin x dx\n= x sin x - cos x + C", [1]),
    ("Find the Maclaurin series of x cos x", "cos x = 1 - x^2/2 + x^4/4 - ...", [0]),
    (r"Evaluate $\int_0^2 x\sqrt{x^2+5}\,dx$", "u = x²+5\nlimits 5 to 9\n= (27 - 11.18)/3\n= 5.273 (3dp)", []),
    ("", "sum_{n=1}^inf 1/2^n = 2", [0]),
    ("Solve dy/dx = xy", "dy/y = x dx\n∫ 1/y dy = ∫ x dx\nln|y| = x^2/2 + C\ny = e^(x^2/2 + C) = Ae^(x^2/2)", []),
    ("Solve y'' - 3y' + 2y = 0", "r^2 - 3r + 2 = 0\nr = -1, -2\ny = Ae^-x + Be^-2x", [1]),
    ("Give a DFA for (0|1)*1", "δ(0,0) = 0\nδ(0,1) = 1\n1 = 1, 0 = 0\nF = {1}", []),
]


@pytest.mark.parametrize(("question", "script", "wrong"), WORKINGS)
def test_one_slip_is_charged_once_and_sound_work_never(question, script, wrong):
    judgements = judge_lines(Question(text=question), script.splitlines())
    assert judgements
    assert sorted(step for step, found in judgements.items() if found.status is Status.WRONG) == wrong, judgements


def _written(rows):
    return "[" + "; ".join(" ".join(map(str, row)) for row in rows) + "]"


@settings(max_examples=40, deadline=None)
@given(
    st.lists(st.lists(st.integers(-6, 6), min_size=4, max_size=4), min_size=3, max_size=3),
    st.permutations(range(3)),
    st.integers(1, 5),
)
def test_a_true_row_reduction_is_never_flagged(rows, order, factor):
    target, source, _ = order
    after = [list(row) for row in rows]
    after[target] = [a - factor * b for a, b in zip(rows[target], rows[source], strict=True)]
    reduced = fmpq_mat(rows).rref()[0].tolist()
    lines = [f"R{target + 1} -> R{target + 1} - {factor}R{source + 1}", _written(after), f"~ {_written(reduced)}"]
    question = Question(text=f"Find the reduced row echelon form of {_written(rows)}")
    assert [judge_lines(question, lines)[step].status for step in (1, 2)] == [Status.VALID] * 2
    assert rule_on(question, lines).met
