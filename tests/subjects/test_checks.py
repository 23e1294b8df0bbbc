"""Each kind of rubric check, on answers as students type them. `|` at the start of a line is kept."""

import subprocess
import sys

import pytest
import yaml

from whywrong.subjects import CHECKS

SINGULAR = "[1 2 3; 2 4 6; 1 1 1]"
NULL = {"of": "[1 2 3; 2 4 6]", "space": "null"}
SYSTEM = "x + y + z = 3, x - y = 1"
SHM = "y'' + y = 0"
HEAT = {"of": "u_t = 4u_xx", "conditions": ["u(0,t) = u(pi,t) = 0", "u(x,0) = sin(2x)"]}
ENDS_AB = {"of": "(a|b)*ab", "as": "dfa"}

CASES = [
    ("determinant", "[1 2 0; 3 1 4; 0 2 1]", "det A = 1(1-8) - 2(3-0)\n= -13", True),
    ("determinant", "[1 2 0; 3 1 4; 0 2 1]", "The determinant is 13", False),
    ("determinant", "[k 1; 1 k]", "(k-1)(k+1)", True),
    ("determinant", "[1 2; 3 4]", "I would expand along the top", None),
    ("inverse", "[1 2; 3 4]", "A^-1 = -1/2 [4 -2; -3 1]", True),
    ("inverse", "[1 2; 3 4]", "[1 0 | -2 1]\n[0 1 | 3/2 -1/2]", True),
    ("inverse", "[1 2; 3 4]", r"\begin{pmatrix} 4 & -2 \\ -3 & 1 \end{pmatrix}", False),
    ("inverse", "[1 2; 3 4]", "[1 2; 3 4]^-1", None),
    ("inverse", SINGULAR, "det A = 0 so A is singular", True),
    ("rank", SINGULAR, "rank(A) = 2, so the nullity is 1", True),
    ("rank", SINGULAR, "Rank is 3", False),
    ("rank", {"of": SINGULAR, "follow_through": "yes"}, "[1 2 3; 0 1 2; 0 0 1]\nrank A = 3", True),
    ("echelon_form", SINGULAR, "[2 4 6; 0 -1 -2; 0 0 0]", True),
    ("echelon_form", {"of": SINGULAR, "reduced": "yes"}, "[1 2 3; 0 1 2; 0 0 0]", False),
    ("echelon_form", {"of": SINGULAR, "reduced": "yes"}, "1 0 -1\n0 1 2\n0 0 0", True),
    ("row_operations", "[1 2; 3 4]", "R2 -> R2 - 3R1\n[1 2; 0 -2]", True),
    ("row_operations", "[1 2; 3 4]", "R2 -> R2 - 3R1\n[1 2; 0 2]\nR1 - R2\n[1 1; 0 2]", False),
    ("eigenvalues", "[2 1; 1 2]", "λ1 = 3, λ2 = 1", True),
    ("eigenvalues", "[2 1; 1 2]", "The eigenvalues are 1 and 3.", True),
    ("eigenvalues", "[2 1; 1 2]", "lambda = 3", False),
    ("eigenvalues", "[2 -1; 1 2]", r"\lambda = 2 \pm i", True),
    ("eigenvalues", "[1 1; 1 0]", "λ = (1 ± sqrt(5))/2", True),
    ("eigenvalues", "[1 1; 1 0]", "λ = 1.62, -0.62", None),
    ("eigenvectors", "[2 1; 1 2]", "λ = 3: v = (5, 5)\nλ = 1: v = t(-1, 1)", True),
    ("eigenvectors", "[2 1; 1 2]", "λ = 1: v = (5, 5)\nλ = 3: v = (-1, 1)", False),
    ("eigenvectors", {"of": "[0 -1; 1 0]", "eigenvalue": "i"}, "v = (i, 1)", True),
    ("eigenvectors", {"of": "[2 0 0; 0 2 0; 0 0 1]", "eigenvalue": "2"}, "v = (1, 1, 0)", False),
    ("basis", NULL, "Basis: {(-2,1,0), (1,1,-1)}", True),
    ("basis", NULL, "v1 = [-2, 1, 0]^T\nv2 = [-3, 0, 1]^T", True),
    ("basis", NULL, "x = s(-2,1,0) + t(-3,0,1)", True),
    ("basis", NULL, "{(-2,1,0), (4,-2,0)}", False),
    ("basis", NULL, "{(-2,1,0), (-3,0,1), (1,1,-1)}", False),
    ("basis", {"of": SINGULAR, "space": "column"}, "Col A = span{(1,2,1), (0,0,1)}\nNul A = span{(1,-2,1)}", True),
    ("basis", {"span": "(1,0,1), (0,1,1)"}, "<1,1,2> and <1,-1,0>", True),
    ("solution_set", SYSTEM, "x = 1 + t, y = t, z = 2 - 2t", True),
    ("solution_set", SYSTEM, "(x,y,z) = (2,1,0) + s(-1,-1,2), s in R", True),
    ("solution_set", SYSTEM, "x = 2 - z/2, y = 1 - z/2, z is free", True),
    ("solution_set", SYSTEM, "x = 1, y = 0, z = 2", False),
    ("solution_set", "[1 1 | 1; 2 2 | 3]", "The system is inconsistent", True),
    ("limit", "lim x->0 sin(3x)/x", "= lim x->0 3cos(3x)\n= 3", True),
    ("limit", "lim x->0+ 1/x", "infinity", True),
    ("limit", "lim x->0 |x|/x", "The limit does not exist", True),
    ("limit", "lim x->0 |x|/x", "1", False),
    ("limit", "lim x->inf (1+1/x)^x", "2.718", True),
    ("limit", "lim x->0 1/x^2", "DNE", None),
    ("derivative", "x^2 sin(x)", "u = x^2, u' = 2x\ndy/dx = 2x sin x + x^2 cos x", True),
    ("derivative", {"of": "x^2 y^3", "by": "xy"}, "f_x = 2xy^3\nf_xy = 6xy^2", True),
    ("derivative", {"of": "e^(2x)", "order": "2"}, "f'(x) = 2e^2x\nf''(x) = 2e^2x", False),
    ("antiderivative", "sin(x)cos(x)", "-cos(2x)/4 + C", True),
    ("antiderivative", {"of": "1/x", "constant": "yes"}, "ln|x|", False),
    ("integral", "integral from 1 to inf of 1/x dx", "so it diverges", True),
    ("integral", "integral from 0 to 1 of 1/sqrt(x) dx", "= 2", True),
    ("integral", "integral from 0 to pi of sin(x) dx", "0", False),
    ("series", "sum n=1 to inf of 1/2^n", "S = (1/2)/(1 - 1/2) = 1", True),
    ("series", "sum n=0 to inf of (-2)^n", "1/3", False),
    ("taylor", {"of": "ln(x)", "at": "1", "degree": "2"}, "P2(x) = (x-1) - (x-1)^2/2", True),
    ("taylor", {"of": "sin(x)", "degree": "5"}, "sin x = x - x^3/3! + ...", False),
    ("taylor", "e^(2x)", r"e^{2x} = \sum_{n=0}^{\infty} \frac{2^n x^n}{n!}", True),
    ("convergence", "sum n=1 to inf of n!/n^n", "It converges by the ratio test", True),
    ("convergence", "sum n=2 to inf of 1/(n ln(n))", "The terms go to 0 so it converges", False),
    ("convergence", "sum n=1 to inf of (-1)^n/n", "converges absolutely", False),
    ("convergence", "sum n=1 to inf of (-1)^n/n", "Since sum 1/n diverges, it converges conditionally", True),
    ("solves", SHM, "y = Acos(x) + Bsin(x)", True),
    ("solves", SHM, "y(t) = c1 e^(it) + c2 e^(-it)", True),
    ("solves", SHM, "y = A sin(x + B)", True),
    ("solves", "y'' - y' - 6y = 0", "y=Ae^3x+Be^-2x", True),
    ("solves", SHM, "y = A sin x + 2B sin x", False),
    ("solves", {"of": SHM, "conditions": ["y(0) = 1", "y'(pi) = 0"]}, "y = cos x", True),
    ("solves", {"of": SHM, "conditions": ["y(0) = 1", "y'(0) = 0"]}, "y = cos x + sin x", False),
    ("solves", "dy/dx = -x/y", "y dy = -x dx\nx^2 + y^2 = C", True),
    ("solves", "dy/dx = 2y/x", "y/x^2 = C", True),
    ("solves", "(2xy + 1)dx + x^2 dy = 0", "x^2 y + x^2 = C", False),
    ("solves", {"of": "y' = 3y/(2x)", "conditions": ["y(1) = 2"]}, "y^2 = 4x^3", True),
    ("solves", HEAT, "u(x,t) = e^(-16t) sin(2x)", True),
    ("solves", HEAT, "u(x,t) = e^(-4t) sin(2x)", False),
    ("solves", "∂²u/∂t² = 9 ∂²u/∂x²", "u = f(x - 3t) + g(x + 3t)", True),
    ("solves", "u_tt = 9u_xx", "u = f(x - 3t)", False),
    ("language", "(a|b)*ab", "(a+b)*ab", True),
    ("language", "(a|b)*ab", r"The regex is $b^*a(a \cup bb^+a \cup ba)^*b$", True),
    ("language", "a*", "a+", False),
    ("language", "a?", "q0 -a-> q1\naccepting: q0, and q1", True),
    ("language", "a*", "ε | aa* | ∅b", None),
    ("language", ENDS_AB, "q0: a->q1, b->q0\nq1: a->q1, b->q2\nq2: a->q1, b->q0\nStart q0, accept q2", True),
    ("language", ENDS_AB, "| | a | b |\n|---|---|---|\n| ->A | B | A |\n| B | B | C |\n| *C | B | A |", True),
    ("language", ENDS_AB, "δ(q0,a) = {q0,q1}, δ(q0,b) = q0, δ(q1,b) = q2\nF = {q2}", False),
    ("language", "(a|b)*ab", "q0 --a,b--> q0\nq0 -a-> q1 -b-> q2\nq2 is the only accepting state", True),
    ("language", "(a|b)*ab", "q0 -a-> q1, q1 -b-> q2\nq0 loops on everything\nfinal: q2", None),
    ("language", "(a|b)*ab", "q0 -a-> q1, q1 -b-> q2", None),
]


@pytest.mark.parametrize(("kind", "specification", "script", "met"), CASES)
def test_check(kind, specification, script, met):
    outcome = CHECKS[kind](specification)(script.splitlines())
    assert outcome.met is met, outcome


def test_every_kind_is_covered_and_its_example_works():
    assert {case[0] for case in CASES} == set(CHECKS)
    for kind, make in CHECKS.items():
        with pytest.raises(ValueError, match="write it as in") as refusal:
            make({})
        example = str(refusal.value).partition(f"write it as in {kind}: ")[2]
        assert make(yaml.load(example, yaml.BaseLoader))(["I ran out of time"]).met is None


def test_the_shortest_string_that_tells_two_languages_apart_is_given():
    assert '"ab"' in CHECKS["language"]("(a|b)*ab")(["(a|b)(a|b)*ab"]).reason
    assert "the empty string" in CHECKS["language"]("(ab)*")(["ab(ab)*"]).reason


@pytest.mark.parametrize(
    ("kind", "specification", "remedy"),
    [
        ("determinant", "[1 2 3; 4 5 6]", "square"),
        ("basis", {"of": "[1 2; 3 4]"}, '"space" is missing'),
        ("basis", {"of": "[1 2; 3 4]", "space": "left"}, "null, column, row"),
        ("rank", {"matrix": "[1 2; 3 4]"}, "its fields are of, follow_through"),
        ("limit", "sin(x)/x", "not a limit"),
        ("eigenvectors", {"of": "[2 1; 1 2]", "eigenvalue": "2"}, "not an eigenvalue"),
        ("solves", {"of": "y' = y", "conditions": ["starts at 1"]}, "condition"),
        ("language", "(a|b", "regular expression"),
        ("limit", "lim x->9 x^x^x^x", "too large"),
        ("limit", "lim x->9 2^(x*x*x*x*x*x*x*x*x*x)", "too large"),
    ],
)
def test_a_wrong_specification_says_how_to_mend_it(kind, specification, remedy):
    with pytest.raises(ValueError, match=remedy):
        CHECKS[kind](specification)


@pytest.mark.parametrize(
    ("kind", "specification", "script"),
    [
        ("language", "(a|b)*a" + "(a|b)" * 24, "(b|a)*a" + "(b|a)" * 24),
        ("language", "a*", "((a{99}){99}){99}"),
        ("determinant", "[1 2; 3 4]", "[" * 1_500),
        ("rank", "[1 2; 3 4]", "rank 2\n" * 500),
        ("limit", "lim x->0 sin(x)/x", "9^9^9^9"),
    ],
)
def test_work_past_the_limits_is_undecided(kind, specification, script):
    assert CHECKS[kind](specification)(script.splitlines()).met is None


def test_school_questions_load_nothing_heavy():
    code = (
        "import sys, whywrong; whywrong.mark('Solve 2x = 6', 'x = 3'); "
        "assert not {'sympy', 'automata', 'whywrong.subjects.recognising'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
