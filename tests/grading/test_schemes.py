"""Worked solutions with marks. Every question and working here is invented."""

import pytest

from whywrong import mark
from whywrong.grading import rubric_for, without_marks
from whywrong.records import Question

BRACKET = "Solve 3(x + 4) = 27", "3x + 12 = 27 [1]\n3x = 15 [1]\nx = 5 [1]"
CARRIED = BRACKET[0], "3x + 12 = 27 [M1]\n3x = 15 [M1]\nx = 5 [A1]"
ALL_CARRIED = BRACKET[0], "3x + 12 = 27 [1]\n3x = 15 [1 ft]\nx = 5 [1 ft]"
EXPAND = "Expand and simplify 2(x + 3) + 4(x - 1)", "= 2x + 6 + 4x - 4 [1]\n= 6x + 2 [1]"
FRACTIONS = "Work out 1/6 + 1/3", "1/6 + 2/6 [1]\n= 3/6 [1]\n= 1/2 [1]"
QUADRATIC = "Solve x^2 - 5x + 6 = 0", "(x - 2)(x - 3) = 0 [2]\nx = 2 or x = 3 [1]"
PAIR = "Solve x + y = 10 and x - y = 2", "2x = 12 [1]\nx = 6 [1]\ny = 4 [1]"
FACTORISE = "Factorise 2x^2 + 10x + 12", "2(x^2 + 5x + 6) [1]\n2(x + 2)(x + 3) [1]"
STORY = "Ada buys 4 boxes of 12 pens and gives 5 away. How many has she left?", "4 × 12 = 48 [1]\n48 - 5 = 43 [1]"
CIRCLE = "A circle has diameter 6 cm. Find its area.", "r = 3 [1]\nA = 9π [1]"
SHOW = "Show that (x + 1)^2 - (x - 1)^2 = 4x", "x^2 + 2x + 1 - (x^2 - 2x + 1) [1]\n(x + 1)^2 - (x - 1)^2 = 4x [1]"
EXPLAIN = "Solve 2x = 8, and say what you did.", "Says that both sides are halved [1]\nx = 4 [1]"
UNSPLIT = BRACKET[0], "3x + 12 = 27\n3x = 15\nx = 5 [3]"
PARTS = (
    "f(x) = x^3 - 12x.\n(a) Find f'(x).\n(b) Find the least value of f for x > 0.",
    "(a) f'(x) = 3x^2 - 12 ------2 points\n(b) x = 2 ------4 points\nf(2) = -16 ------5 points",
)
METHODS = (
    "Give a factor of 91 other than 1 and 91, and its square.",
    "Method 1: n = 7, so s = 49 ......2 marks\nMethod 2: n = 13, so s = 169 ......2 marks",
)
SOLID = (
    "In the pyramid PQRS, PQ ⊥ plane QRS and QR ⊥ RS. Prove that RS ⊥ PR.",
    "So PQ ⊥ RS [1]\nHence RS ⊥ plane PQR [2]",
)
CHECKED = "Solve 2x + 1 = 7", "2x = 6 [1]\nx = 3 [1]\nCheck: 2(3) + 1 = 7"
LADDER = "A right-angled triangle has short sides 5 cm and 12 cm. How long is the third?", "c^2 = 169 [1]\nc = 13 [1]"
ODD = "Prove that the sum of two odd numbers is even.", "2m + 2n + 2 = 2(m + n + 1) [2]\nso it is a multiple of 2 [1]"
EIGEN = (
    "Find the eigenvalues and eigenvectors of [[2,1],[1,2]].",
    "λ = 1 or λ = 3 [1]\nFor λ = 1, v = (1,-1) [1]\nFor λ = 3, v = (1,1) [1]",
)
REDUCE = "Row reduce [[1,2,1],[2,5,4]].", "R2 -> R2 - 2R1: [[1,2,1],[0,1,2]] [1]\nR1 - 2R2: [[1,0,-3],[0,1,2]] [1]"
INVERSE = "Find the inverse of [[3,1],[5,2]].", "det = 1 [1]\nA^-1 = [[2,-1],[-5,3]] [2]"
PLANES = "Solve x + y + z = 4, x - y + 3z = 2.", "y - z = 1 [1]\n(x,y,z) = (3 - 2t, 1 + t, t) [2]"
LIMIT = "Evaluate lim_{x->0} (1 - cos x)/x^2.", "= lim_{x->0} sin x/(2x) [1]\n= 1/2 [1]"
BY_PARTS = "Find ∫ x e^x dx.", "u = x, v = e^x [1]\nx e^x - ∫ e^x dx [1]\n= x e^x - e^x + C [1]"
GROWTH = "Solve dy/dx = 2xy, y(0) = 3.", "ln y = x^2 + C [1]\ny = A e^(x^2) [1]\ny = 3e^(x^2) [1]"
EVEN_LENGTH = "Write a regular expression for binary strings of even length.", "((0|1)(0|1))* [2]"


@pytest.mark.parametrize(
    ("task", "working", "expected"),
    [
        (BRACKET, "3x+12=27\n3x=15\nx=5", "+++"),
        (BRACKET, "27 = 12 + 3x\n15 = 3x\n5 = x", "+++"),
        (BRACKET, "X=5", "+++"),
        # Another valid route earns the marks before its result, and is a person's to judge until it gets there.
        (BRACKET, "x+4=9\nx=5", "+++"),
        (BRACKET, "x+4=9\nx=13", "??-"),
        (BRACKET, "3x+12=27", "+--"),
        (BRACKET, "3x=15", "++-"),
        (BRACKET, "3x+12=27\n3x=39\nx=13", "+--"),
        (BRACKET, "3x+4=27\n3x=23\nx=23/3", "---"),
        (BRACKET, "x=7", "---"),
        # Copied, and lucky.
        (BRACKET, "3(x+4)=27", "---"),
        (BRACKET, "3x+4=27\nx=5", "--?"),
        (BRACKET, "3x+12=27\n3x=15\nx=5\nx=6", "++-"),
        (CARRIED, "3x+4=27\n3x=23\nx=23/3", "-+-"),
        (CARRIED, "3x+4=27\n3x=31\nx=31/3", "---"),
        (ALL_CARRIED, "3x+4=27\n3x=23\nx=23/3", "-++"),
        (ALL_CARRIED, "3x+4=27\n3x=23\nx=20", "-+-"),
        (ALL_CARRIED, "3x+4=27\nx=23/3", "-?+"),
        (ALL_CARRIED, "3x+12=27\n3x=39\nx=13", "+-+"),
        (EXPAND, "2(x+3)+4(x-1)", "--"),
        (EXPAND, "2x+4x+6-4", "+-"),
        (EXPAND, "2 + 6x", "++"),
        (EXPAND, "2x+6+4x-1\n6x+2", "-?"),
        (FRACTIONS, "1/6+2/6=3/6", "++-"),
        (FRACTIONS, "3/18+6/18=9/18=1/2", "+++"),
        (FRACTIONS, "2/9", "---"),
        (QUADRATIC, "(x-3)(x-2)=0\nx=3\nx=2", "++"),
        (QUADRATIC, "x = (5 ± √(25-24))/2\nx = 3, 2", "++"),
        (QUADRATIC, "(x-3)(x-2)=0\nx=3", "+-"),
        (QUADRATIC, "x^2-5x+6=0", "--"),
        (PAIR, "2y=8\ny=4\nx=6", "+++"),
        (PAIR, "2x=12\nx=6\ny=16", "++-"),
        (PAIR, "y=4", "--+"),
        (FACTORISE, "2(x^2+5x+6)", "+-"),
        (FACTORISE, "2(x+3)(x+2)", "++"),
        (STORY, "12 x 4 = 48 pens\n48 - 5 = 43 pens", "++"),
        (STORY, "3 × 12 = 36\n12 - 5 = 7\n36 + 7 = 43", "++"),
        (STORY, "4 × 12 = 48\n48 + 5 = 53", "+-"),
        (STORY, "4 + 12 = 16\n16 - 5 = 11", "--"),
        (CIRCLE, "r = 6/2 = 3\nA = 28.3", "++"),
        (CIRCLE, "r = 3\nA = 6π", "+-"),
        (SHOW, "(x+1)^2-(x-1)^2=4x", "--"),
        (EXPLAIN, "I divided by 2\nx=4", "?+"),
        (UNSPLIT, "3x+12=27\n3x=15\nx=6", "?"),
        (UNSPLIT, "3x+4=27\nx=23/3", "-"),
        (PARTS, "(i) f'(x) = 3(x-2)(x+2)\n(ii) x = 2\nThe least value is -16", "+++"),
        (PARTS, "a) f'(x) = 3x^2 - 12", "+--"),
        (PARTS, "(b) f(2) = 8 - 24 = -16", "-++"),
        (METHODS, "n = 13\ns = 169", "+"),
        (SOLID, "$SR \\perp QP$\n$\\therefore RS \\perp$ plane $QRP$", "++"),
        (SOLID, "RS ⊥ PQ", "+-"),
        (BRACKET, "@#~ ((", "???"),
        (CHECKED, "2x=6\nx=3", "++"),
        (PAIR, "(6, 4)", "+++"),
        # A chain earns what it reaches before it goes wrong.
        (FRACTIONS, "1/6+2/6=3/12", "+--"),
        (FRACTIONS, "3/18+6/18=9/36", "?--"),
        # A side that goes without saying, and the student's own choice of letters.
        (QUADRATIC, "(x-2)(x-3)", "+-"),
        (LADDER, "25 + 144 = 169\n169 cm", "+-"),
        (ODD, "(2a+1) + (2b+1) = 2(a+b+1)\nso it is even", "+?"),
        (GROWTH, "ln y = x^2 + k\ny = B e^(x^2)\ny = 2e^(x^2)", "++-"),
        # University answers that may be written in many ways.
        (EIGEN, "λ1 = 1, λ2 = 3\nFor λ = 1, v = (-1, 1)\nFor λ = 3, v = (2, 2)", "+++"),
        (REDUCE, "[[1,2,1],[0,1,2]]\n[[1,0,-3],[0,1,2]]", "++"),
        (INVERSE, "[3 1 | 1 0; 5 2 | 0 1]\n[1 0 | 2 -1; 0 1 | -5 3]\nSo the inverse is [2 -1; -5 3]", "++"),
        (PLANES, "z is free\ny = 1 + z\nx = 3 - 2z", "++"),
        (LIMIT, "This is 0/0, so\n= lim_{x->0} sin(x)/(2x)\n= 1/2", "++"),
        (BY_PARTS, "u = x, v = e^x\n= x e^x - ∫ e^x dx\n= x e^x + e^x + C", "++-"),
        (EVEN_LENGTH, "(00|01|10|11)*", "+"),
        (EVEN_LENGTH, "(00|11)*", "-"),
    ],
)
def test_items(task, working, expected, ticks):
    marking = mark(task[0], working, solution=task[1])
    assert ticks(marking) == expected
    grade = marking.grade
    assert grade.low == sum(item.points for item in grade.items if item.applies)
    assert grade.low <= grade.score <= grade.high
    assert marking.needs_review or "?" not in expected


@pytest.mark.parametrize(
    ("solution", "points"),
    [
        ("a = 1 [2]\nb = 2 [0.5]\nc = 3[1]", [2, 0.5, 1]),
        ("a = 1 (2 marks)\nb = 2 [1 mark]\nc = 3 [M1 A1]", [2, 1, 2]),
        ("a = 1 [1]\nb = 2 [2]\nc = 3 [3]", [1, 2, 3]),
        ("a = 1 -----2 points\nb = 2 -----5 points (one each)\nc = 3 ……6分", [2, 3, 1]),
        ("a = 1 ....1 mark\nb = 2 ....1 mark\nc = 3 ....2 marks", [1, 1, 2]),
        ("a = 1 ---2 points, so b = 2 ---3 points", [2, 1]),
        ("(1) a = 1 ---2 points\nb = 2 ---4 points\n(2) c = 3 ---1 point\nd = 4 ---3 points", [2, 2, 1, 2]),
        ("(Total ---9 points)\n(1) a = 1 ---4 points\n(2) b = 2 ---5 points", [4, 5]),
        ("(Total 6 marks)\na = 1 (2 marks)\nb = 2 (5 marks)\nc = 3", [2, 3, 1]),
        ("7. (In all ---9 points)\n(1) a = 1 ---4 points\n(2) b = 2 ---6 points\nc = 3 ---9 points", [4, 2, 3]),
        ("The scheme [5]\na = 1 [2]\nb = 2 [3]", [2, 3]),
        ("a = 1 [2]\nb = 2 [3]\n[5]", [2, 3]),
        ("Q3. (4 marks)\na = 1 [2]\nb = 2 [2]\nOr else c = 3 [2]\nb = 2 [2]", [2, 2]),
        ("a = 1 [1]\nMethod 1\nb = 2 [2]\nMethod 2\nc = 3 [2]", [1, 2]),
        ("\\begin{cases} a = 1 \\\\[4pt]\nb = 2 \\end{cases} [2]", [2]),
    ],
)
def test_marks(solution, points):
    rubric = rubric_for(Question(solution=solution))
    assert [item.points for item in rubric.items] == points
    assert rubric.out_of == sum(points)


@pytest.mark.parametrize("solution", ["x = 5", "A = [2]", "x ∈ [1, 2]", "y = \\sqrt[3]", "It meets it at 2 points"])
def test_a_solution_without_marks_is_no_rubric(solution):
    assert mark(working="x = 5", solution=solution).grade is None
    assert without_marks(solution) == solution


def test_marks_are_not_read_as_maths():
    marking = mark(STORY[0], "43", solution=STORY[1])
    assert (marking.verdict, marking.key, marking.needs_review) == ("correct", "43", False)


def test_an_item_says_where_and_why():
    first, second, _ = mark(BRACKET[0], "3(x+4)=27\n3x=15\nx=6", solution=BRACKET[1]).grade.items
    assert (second.step, second.reason, second.source) == (2, "It states 3x = 15.", "rule")
    assert (first.step, first.reason) == (2, "A later result implies it. It states 3x = 15.")


def test_a_route_that_cannot_be_checked_leaves_the_skipped_marks_open(ticks):
    working = "(b) p + q = 7r\nu v = w + 1\nm < 4n + k\nf(2) = -16"
    marking = mark(PARTS[0], working, solution=PARTS[1])
    assert ticks(marking) == "-?+"
    assert marking.grade.items[1].estimate > 0.5


def test_an_answer_given_apart_is_no_step():
    grade = mark(BRACKET[0], answer="5", solution=BRACKET[1]).grade
    assert (grade.score, grade.items[-1].step) == (3, None)


@pytest.mark.parametrize("working", ["", "idk", "x = @#", "I ran out of time, sorry", "x" * 30_000])
def test_no_silent_zero(working):
    marking = mark(BRACKET[0], working, solution=BRACKET[1])
    assert marking.needs_review
    assert marking.grade.low == 0


def test_going_on_after_the_last_result_is_not_called_incorrect():
    marking = mark(PARTS[0], "(b) f(2) = -16\n(a) f'(x) = 3x^2 - 12", solution=PARTS[1])
    assert (marking.grade.score, marking.verdict, marking.hint) == (5, "unsure", None)


def test_a_step_taken_wrongly_is_not_another_route(ticks):
    marking = mark("Solve 9x + 4 = 2x + 25", "7x + 4 = 25\n7x = 29\nx = 29/7", solution="7x = 21 [1]\nx = 3 [1]")
    assert (ticks(marking), marking.needs_review) == ("--", False)


def test_calculus_is_read_as_it_is_typed():
    solution = "v' = 3e^{3x} [1]\nf'(x) = 2x e^{3x} + 3x^2 e^{3x} [1]"
    marking = mark("Differentiate f(x) = x^2 e^(3x)", "v=e^3x v'=3e^3x\nf'(x)=2xe^3x+3x^2e^3x", solution=solution)
    assert (marking.verdict, marking.grade.score) == ("correct", 2)
    marking = mark("Find lim x->0 sin(2x)/x", "lim x->0 2cos(2x) = 1", solution="lim x->0 2cos(2x) [1]\n2 [1]")
    assert (marking.first_wrong_step, marking.grade.items[1].applies) == (1, False)


def test_roots_that_follow_an_error_under_another_letter_are_open():
    working = "(5-L)(2-L)+4=0\nL^2-7L+14=0\nL = (7 ± i√7)/2"
    marking = mark(
        "Find the eigenvalues of [[5,2],[2,2]]", working, solution="λ^2 - 7λ + 6 = 0 [1]\nλ = 1 or λ = 6 [2 ft]"
    )
    assert [item.applies for item in marking.grade.items] == [False, None]


def test_the_work_is_bounded():
    solution = "\n".join(f"x + {n} = y [1]" for n in range(150))
    marking = mark(working="\n".join(f"x^2 + {n} = y" for n in range(150)), solution=solution)
    assert {item.reason for item in marking.grade.items} == {
        "It can't be checked: it takes more work than the limit allows."
    }


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("The least value is 17, when x = 2", "17"),
        ("When k = 1, S = 12", "S = 12"),
        ("So y' = 2x - 1/x, x > 0", "y' = 2x - 1/x"),
        ("x1 + x2 = -4km/(k^2 + 1)", "x_1 + x_2 = -4km/(k² + 1)"),
        ("$\\cos\\langle \\vec m, \\vec n\\rangle = \\frac{\\sqrt5}{5}$", "√5/5"),
    ],
)
def test_what_a_line_concludes(line, result):
    (item,) = rubric_for(Question(solution=f"{line} [1]")).items
    assert item.when[0].specification.endswith(result)


def test_a_result_with_none_of_its_working_needs_a_route_that_we_can_check(ticks):
    assert ticks(mark(UNSPLIT[0], "x + 4 = 9\nx = 5", solution=UNSPLIT[1])) == "+"
    solution = "p = 12\nq = 30\nr = 42 [3]"
    assert ticks(mark(working="a + b = 7c\nu v = w + 1\nm < 4n + k\nr = 42", solution=solution)) == "?"


@pytest.mark.parametrize(
    ("task", "working", "verdict"),
    [
        (CHECKED, "x = 3", "correct"),
        (ODD, "2a + 1 + 2b + 1 = 2(a + b + 1)", "unsure"),
        (EIGEN, "λ = 1, 3\nλ = 1: v = (1,1)\nλ = 3: v = (1,-1)", "incorrect"),
        (INVERSE, "[[2,-1],[-5,3]]", "correct"),
    ],
)
def test_the_end_of_a_solution_is_the_key_only_where_it_is_the_answer(task, working, verdict):
    marking = mark(task[0], working, solution=task[1])
    assert (marking.verdict, marking.key_doubt) == (verdict, None)


def test_full_marks_for_a_wrong_answer_go_to_review():
    marking = mark(BRACKET[0], "3(x+4)=30\n3x+12=30\n3x=18\nx=6", solution="3x = 15 [M1]\nx = 5 [1 ft]")
    assert (marking.verdict, marking.grade.low, marking.needs_review) == ("incorrect", 2, True)
    assert "full marks" in marking.notes[0]
