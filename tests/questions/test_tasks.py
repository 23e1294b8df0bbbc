"""Questions as teachers set them, and the keys that follow."""

import pytest

from whywrong import mark
from whywrong.maths.reading import read_tree
from whywrong.questions import read_task, written
from whywrong.records import Question

TABLE = r"\begin{tabular}{|c|c|c|} \hline \(x\) & 0 & %s \\ \hline \(y\) & & %s \\ \hline \end{tabular}"
MACHINE = "A function machine multiplies by 3 and then adds 4. "
FREQUENCIES = r"\begin{tabular}{cc} Pets & Frequency \\ 0 & 4 \\ 1 & 9 \\ 2 & 5 \\ Total & 18 \end{tabular} "

# A question, its answer, and a wrong answer.
CALCULATIONS = [
    ("Solve 3(x + 4) = 27. Show your working. [3 marks]", "x = 5", "x = 6"),
    ("Solve x^2 - 5x + 6 = 0 by factorising", "x = 2 or x = 3", "x = 2"),
    ("Solve x^2 + 4x - 5 = 0 by completing the square", "x = 1 or x = -5", "x = -1 or x = 5"),
    ("Solve by elimination: 2x + y = 7 and x - y = 2", "x = 3, y = 1", "x = 1, y = 3"),
    ("Find the value of x that satisfies 2x + 1 = 9", "4", "5"),
    ("Solve 5 < x + 3 < 12", "2 < x < 9", "5 < x < 9"),
    ("List the integers that satisfy -2 < x ≤ 2", "-1, 0, 1, 2", "-2, -1, 0, 1"),
    ("Write as an inequality: x is greater than 9", "x > 9", "x ≥ 9"),
    ("2x + y = 7 and x - y = 2. Find y", "1", "3"),
    ("Rearrange v = u + gt to make t the subject", "t = (v - u)/g", "t = (v + u)/g"),
    ("Express y in terms of x: 2x + y = 9", "y = 9 - 2x", "y = 9 + 2x"),
    ("Simplify by collecting like terms: 6x - 2y - x", "5x - 2y", "3xy"),
    ("Write x^2 + 8x + 2 in the form (x + a)^2 + b", "(x + 4)^2 - 14", "x^2 + 8x + 2"),
    ("Write sqrt(75) in the form k sqrt(3)", "5sqrt(3)", "sqrt(75)"),
    ("Find y when x = 3 and 2x + 4y = 26", "5", "8"),
    ("Here is a table of values for y = x^2 + 1. " + TABLE % ("-3", r"\bigstar"), "10", "-8"),
    ("Here is a table of values for 2x + y = 12. " + TABLE % (r"\bigstar", "4"), "4", "8"),
    ("Round 4.56 m to the nearest 10 cm", "4.6 m", "0 m"),
    ("Round £4.56 to the nearest 10p", "£4.60", "£4.50"),
    ("Find the circumference of a circle of radius 4 cm, to the nearest mm", "25.1 cm", "25 cm"),
    ("Find the smallest integer that satisfies 3 - 2x < 27", "-11", "-12"),
    ("How many integers satisfy -2 < 2x ≤ 5?", "3", "7"),
    (MACHINE + "The input is 6. Find the output.", "22", "30"),
    (MACHINE + "What is the input if the output is 19?", "5", "61"),
    ("Find the median of 1, 2, 3 with frequencies 8, 3, 2", "1", "2"),
    ("Find the range of 1, 2, 3 with frequencies 0, 4, 1", "1", "2"),
    ("The mean of 3, 8, 19 and another number is 12. Find the other number.", "18", "6"),
    ("Reflect the point (3, 5) in the y-axis", "(-3, 5)", "(3, -5)"),
    # Identities
    ("3(x + 4) = 3x + □. What goes in the box?", "12", "4"),
    ("5(2x + 1) - 3(x - 2) ≡ Ax + B. Find the value of B", "11", "-1"),
    ("x^2 - 10x + 3 ≡ (x - p)^2 + q. Find q", "-22", "28"),
    ("12ab - 8b^2 ≡ 4b(□). What goes in the box?", "3a - 2b", "3a - 2"),
    ("x^5 × x^3 = x^n. Find n", "8", "15"),
    ("(2 + sqrt(3))^2 = a + b sqrt(3). Find a", "7", "4"),
    ("sqrt(75) + sqrt(12) = n sqrt(3). Find n", "7", "29"),
    # Functions
    ("Find the roots of y = x^2 - 5x + 6", "x = 2 or x = 3", "x = -2 or x = -3"),
    ("Find the centre of the circle x^2 + y^2 - 4x + 6y = 12", "(2, -3)", "(-2, 3)"),
    ("f(x) = 2x + 1. Find f(5)", "11", "2"),
    ("f(x) = 2x + 1 and g(x) = x^2. Find fg(3)", "19", "49"),
    ("f(x) = 2x + 1 and g(x) = x^2. Find gf(x)", "(2x + 1)^2", "2x^2 + 1"),
    ("f(x) = 2x + 1 and h(x) = x - 4. Find fh(9)", "11", "15"),
    ("f(x) = 2x + 1. Find f^-1(x)", "(x - 1)/2", "1/(2x + 1)"),
    ("Find the turning point of y = (x - 3)^2 + 5", "(3, 5)", "(-3, 5)"),
    ("Find the discriminant of 2x^2 - 3x - 4 = 0", "41", "-23"),
    # Lines
    ("Find the gradient of the line through (1, 2) and (3, 8)", "3", "1/3"),
    ("What is the slope of the line 2x + 5y = 10?", "-2/5", "2"),
    ("Find the gradient of a line perpendicular to y = 4x - 1", "-1/4", "4"),
    ("Find the midpoint of A(1, 2) and B(3, 8)", "(2, 5)", "(1, 3)"),
    ("Find the distance from (1, 2) to (4, 6)", "5", "7"),
    ("What is the y-intercept of y = 3x - 2?", "-2", "3"),
    ("Where does the line y = 3x - 6 cross the x-axis?", "(2, 0)", "(0, -6)"),
    ("Find the equation of the line with gradient 2 that passes through (3, 1)", "y = 2x - 5", "y = 2x + 1"),
    ("Find the equation of the line through (1, 2) and (3, 8)", "3x - y = 1", "y = 3x + 2"),
    # Sequences
    ("What is the next term of the sequence 3, 9, 15, 21, ...?", "27", "22"),
    ("Find the next term: 2, 6, 18, 54", "162", "90"),
    (r"Find the \( n^{\text{th}} \) term of 5, 8, 11, 14", "3n + 2", "n + 3"),
    ("Find the nth term of 3, 6, 11, 18, 27", "n^2 + 2", "2n^2 + 1"),
    ("Here are the first four terms of a sequence: 5, 8, 11, 14. Find the nth term.", "3n + 2", "5n + 3"),
    ("Find the 20th term of the sequence 5, 8, 11, 14", "62", "60"),
    ("The nth term of a sequence is 4n + 3. Find the third term.", "15", "46"),
    ("Write the first 3 terms of the sequence with nth term 4n + 3", "7, 11, 15", "3, 7, 11"),
    ("The first term of a sequence is 50 and the term-to-term rule is -4. Find the 6th term.", "30", "26"),
    # Geometry
    ("Find the area of a rectangle with length 8 cm and width 5 cm", "40 cm^2", "26 cm^2"),
    ("A rectangle is 8 cm long and 5 cm wide. Find its perimeter.", "26 cm", "13 cm"),
    ("Find the area of a rectangle 2 m by 50 cm", "1 m^2", "100 m^2"),
    ("A triangle has a base of 8 m and a height of 5 m. What is its area?", "20 m^2", "40 m^2"),
    ("A square has an area of 49 cm^2. Find the length of each side.", "7 cm", "24.5 cm"),
    ("Find the area of a circle with diameter 10 cm. Give your answer in terms of π", "25π cm^2", "100π cm^2"),
    ("Find the circumference of a circle of radius 4 cm, to 1 decimal place", "25.1 cm", "50.3 cm"),
    ("Find the volume of a cuboid measuring 3 cm by 4 cm by 5 cm", "60 cm^3", "12 cm^3"),
    ("A right-angled triangle has shorter sides 6 cm and 8 cm. Find the hypotenuse.", "10 cm", "14 cm"),
    ("Two angles of a triangle are 50° and 60°. Find the third angle.", "70°", "250°"),
    ("Find the sum of the interior angles of a 12-sided polygon", "1800°", "2160°"),
    ("Find the size of each exterior angle of a regular octagon", "45°", "135°"),
    # Calculus and matrices
    ("Differentiate sin(3x) using the chain rule", "3cos(3x)", "cos(3x)"),
    ("Given y = x^3, find dy/dx", "3x^2", "3x^3"),
    ("Find the gradient of the curve y = x^3 at x = 2", "12", "8"),
    ("Integrate 6x^2 with respect to x", "2x^3 + C", "12x"),
    ("Integrate 3/x + cos(2x)", "3ln|x| + sin(2x)/2 + C", "3ln|x| + sin(2x) + C"),
    ("Find the determinant of [[1, 2], [3, 4]]", "-2", "10"),
    ("Find the inverse of the matrix [[2, 1], [5, 3]]", "[[3, -1], [-5, 2]]", "[[3, 1], [5, 2]]"),
    ("Find the magnitude of the vector (3, 4)", "5", "7"),
]

WORD_PROBLEMS = [
    "What goes into 20?",
    "Find the missing number: 3, 6, 12",
    "Find the largest even integer that satisfies 2x < 27",
    MACHINE + "What is the output if 19 is the input?",
    "A function machine squares, multiplies by 3 and then adds 4. The input is 6. Find the output.",
    "A function machine multiplies by 0 and then adds 4. The output is 6. Find the input.",
    "Find the interquartile range of 1, 2, 3, 4, 5, 6",
    "A rectangle has area 40 and width 5. Find its length.",
    "A rectangle has length 8 and width 5. Its area is doubled. What is it now?",
    "Find the area and the perimeter of a rectangle with length 8 and width 5",
    "Find the area of a semicircle with radius 4",
    "A square has perimeter 36. Find its area.",
    "A triangle has sides 6 cm and 8 cm. Find the third side.",
    "Write as an inequality: x is greater than or equal to 9",
    "Find the largest integer that satisfies x > 6",
    "Find the radius of the circle x^2 + 2y^2 = 9",
    "Find the centre of the circle x^2 + xy + y^2 = 9",
    "Find the area of a rectangle with length 8 cm and width 5",
    "Round 4.56 m to the nearest 10 kg",
    "A line has 5 points on it.",
    "Find the gradient of y = x^2",
    "Find the gradient of the line through (2, 1) and (2, 7)",
    "Find the equation of a line parallel to y = 2x + 1",
    "Find the next term: 1, 2, 4",
    "Find the next term: 2, 3, 5, 8",
    "Find the next two terms of 3, 7, 11, 15",
    "Is 67 a term of the sequence 11, 15, 19?",
    "Find the sum of the first 10 terms of 5, 8, 11",
    "Which of these is a factor of 6p^2 + 11p?",
    "3(x + 4) ≡ 5x + A. Find A",
    "f(x) = x^2 + 1. Find f^-1(x)",
    "f(x) = 2x + 1. Find g(3)",
    "Find the inverse of [[1, 2], [2, 4]]",
    "Find the size of each interior angle of a hexagon",
]

# Words that we don't know, and a key that shows what they ask.
STORIES = [
    (FREQUENCIES + "What is the mode?", "1", "9", "mode-gives-frequency"),
    ("I think of a number, double it and add 9 to get 35. What is it?", "13", "8.5", "inverse-function-order-kept"),
    (
        "A tin has 20 sweets, 7 of them mints. Find the probability of a mint.",
        "7/20",
        "7/13",
        "probability-part-to-part",
    ),
    ("Priya has to expand 4(x + 3). What should she get?", "4x + 12", "4x + 3", "expand-first-term-only"),
    ("A lawn is 9 m across and 7 m deep. What is its area?", "63 m^2", "32 m^2", "area-as-perimeter"),
    ("A taxi charges £3 plus £2 a mile. What do 9 miles cost?", "£21", "£45", "fixed-charge-added-to-rate"),
]

SOUND_WORKINGS = [
    ("Find the gradient of the line through (1, 2) and (3, 8)", "m = (8 - 2)/(3 - 1)\nm = 6/2\nm = 3"),
    ("Find the gradient of 2x + 5y = 10", "5y = 10 - 2x\ny = 2 - 2x/5\nm = -2/5"),
    ("Find the y-intercept of 2x + 5y = 10", "x = 0\n5y = 10\ny = 2"),
    ("Find the equation of the line with gradient 2 through (3, 1)", "y = 2x + c\n1 = 6 + c\nc = -5\ny = 2x - 5"),
    ("Find the midpoint of (1, 2) and (3, 8)", "(1 + 3)/2 = 2\n(2 + 8)/2 = 5\n(2, 5)"),
    ("Find the nth term of 5, 8, 11, 14", "difference = 3\n3n\n5 - 3 = 2\n3n + 2"),
    ("Find the 20th term of 5, 8, 11, 14", "3n + 2\n3 × 20 + 2 = 62"),
    ("Find the area of a circle with radius 3 cm, to 1 dp", "A = πr^2\nA = π × 3^2\nA = 28.3 cm^2"),
    ("A right-angled triangle has legs 6 and 8. Find the hypotenuse.", "c^2 = 6^2 + 8^2\nc^2 = 100\nc = 10"),
    ("Two angles of a triangle are 50° and 60°. Find the third angle.", "50 + 60 = 110\n180 - 110 = 70"),
    ("f(x) = 2x + 1 and g(x) = x^2. Find fg(3)", "g(3) = 9\nf(9) = 19\nfg(3) = 19"),
    ("f(x) = 2x + 1. Find f^-1(x)", "y = 2x + 1\ny - 1 = 2x\nx = (y - 1)/2\nf^-1(x) = (x - 1)/2"),
    ("5(2x + 1) - 3(x - 2) ≡ Ax + B. Find B", "10x + 5 - 3x + 6\n7x + 11\nB = 11"),
    ("Find y when x = 3 and 2x + 4y = 26", "2x + 4y = 26\n6 + 4y = 26\n4y = 20\ny = 5"),
    ("Find the turning point of y = x^2 - 6x + 14", "y = (x - 3)^2 + 5\n(3, 5)"),
    ("Find the discriminant of 2x^2 - 3x - 4 = 0", "b^2 - 4ac\n9 + 32 = 41"),
]


@pytest.mark.parametrize(("question", "right", "wrong"), CALCULATIONS)
def test_a_calculation_needs_no_key(question, right, wrong):
    assert mark(question, answer=right).verdict == "correct"
    assert mark(question, answer=wrong).verdict == "incorrect"


@pytest.mark.parametrize(("question", "right", "wrong"), CALCULATIONS)
def test_the_key_that_we_show_is_right_and_agrees_with_the_teacher(question, right, wrong):
    assert mark(question, answer=mark(question, answer=wrong).key).verdict == "correct"
    assert not read_task(Question(text=question, key=right)).key_in_doubt


@pytest.mark.parametrize("question", WORD_PROBLEMS)
def test_no_key_is_guessed(question):
    assert read_task(Question(text=question)).expected is None


@pytest.mark.parametrize(("question", "key", "answer", "misconception"), STORIES)
def test_a_key_shows_what_a_story_asks(question, key, answer, misconception):
    assert mark(question, answer=answer).verdict == "unsure"
    assert mark(question, answer=answer, key=key).candidates[0].id == misconception


@pytest.mark.parametrize(("question", "working"), SOUND_WORKINGS)
def test_the_usual_working_for_a_named_quantity_is_not_flagged(question, working):
    marking = mark(question, working)
    assert (marking.verdict, marking.first_wrong_step) == ("correct", None)


def test_a_wrong_key_is_doubted():
    assert read_task(Question(text="Solve 2x + 1 = 9", key="5")).key_in_doubt
    assert not read_task(Question(text="Make v the subject of F = v^2/r", key="v = sqrt(Fr)")).key_in_doubt


def test_a_statement_with_no_unknown_is_written_as_it_stands():
    statement = read_tree("15 + 4 = 19")
    assert written(read_task(Question(text="Solve 2x = 8")), statement) == statement
