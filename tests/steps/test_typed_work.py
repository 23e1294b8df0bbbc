"""Work as it is typed on a phone or in a form. The rows are model-written. Lines are separated by " | "."""

import pytest

from whywrong import mark

IN_PARTS = [
    ("f(x) = 2x + 3. (a) Find f(4). (b) Solve f(x) = 15.", "(a) 11 (b) 6", "a) 2x4+3=11 | b) 2x+3=15 | 2x=12 | x=6"),
    ("Find the gradient and y-intercept of 2y = 6x + 8", "gradient 3, intercept 4", "y=3x+4 | m=3 | c=4"),
    ("Find the mean and range of 3, 9, 6", "mean = 6, range = 6", "mean = 18/3 = 6 | range = 9-3 = 6"),
    ("(a) Expand 3(x + 2) (b) Factorise 4y + 12", "a) 3x + 6  b) 4(y + 3)", "a) 3x+6 | b) 4(y+3)"),
    ("(a) Solve 2x = 10 (b) Solve 3x + 1 = 7", "(a) x = 5 (b) x = 2", "(a) x=5 | (b) 3x=6 | x=2"),
    ("Solve (i) x + 4 = 9 (ii) 2x - 1 = 5", "", "i) x=5 | ii) 2x=6 | x=3"),
    (
        "3 teas and 2 coffees cost £7.60. 1 tea and 2 coffees cost £5.20. Find the cost of each.",
        "tea = £1.20, coffee = £2",
        "3t+2c=7.60 | t+2c=5.20 | 2t=2.40 | t=1.20 | 2c=4 | c=2 | tea is £1.20 and coffee is £2",
    ),
    ("a) Work out 15% of 60 b) Work out 2/3 of 27", "", "A) 6+3=9 | B) 27/3=9 | 9x2=18"),
    (
        "(a) Factorise x^2 - x - 6. (b) Hence solve x^2 - x - 6 = 0.",
        "(a) (x - 3)(x + 2) (b) x = 3, x = -2",
        "a. (x-3)(x+2) | b. x=3 or -2",
    ),
    (
        "(a) Factorise x^2 - x - 6. (b) Hence solve x^2 - x - 6 = 0.",
        "(a) (x - 3)(x + 2) (b) x = 3, x = -2",
        "(x-3)(x+2) | x=3 or -2",
    ),
]
IN_WORDS = [
    ("Is 91 a prime number?", "No", "no because 7x13=91"),
    ("Is 50 a term of the sequence 3n + 1?", "no", "3n+1=50 | 3n=49 | n=16.3 | No its not a whole number"),
    ("What type of triangle has sides 5, 5 and 8?", "isosceles", "Its isosceles as 2 sides are the same"),
    ("Ali scored 42/60 and Bea 36/50. Who did better?", "Bea", "Ali=70% | Bea=72% | Bea did better"),
    ("Is a triangle with sides 7, 24, 25 right-angled?", "Yes", "49+576=625 | 25^2=625 | so yes it is"),
    ("Does (3, 7) lie on y = 2x + 2?", "No", "7=2(3)+2 | 7=8 | No"),
]
TAKEN_BACK = [
    ("Solve 5x - 3 = 17", "", "5x=14 | x=2.8 | oops sorry should be +3 | 5x=20 | x=4"),
    ("Solve 5x - 3 = 17", "", "~~5x=14~~ | 5x=20 | x=4"),
    ("Solve 2x - 5 = 9", "", "2x=4 | x=2 | wait thats not right | 2x=14 | x=7"),
    ("Work out 2 + 3 x 4", "", "20 | oops bidmas | 2+12=14"),
]
TYPED = [
    ("Differentiate y = x^2 sin x", "", "u = x^2  v = sinx | u' = 2x  v' = cosx | dy/dx = 2xsinx + x^2cosx"),
    (
        "Find the sum of the first 20 terms of 5, 8, 11, ...",
        "670",
        "a=5, d=3, n=20 | Sn = n/2(2a+(n-1)d) | S20 = 10(10+57) | = 670",
    ),
    (
        "The 3rd term of an arithmetic sequence is 11 and the 7th is 27. Find the 10th term.",
        "39",
        "u3 = a+2d = 11 | u7 = a+6d = 27 | 4d=16 | d=4 | a=3 | u10 = 3+9x4 = 39",
    ),
    ("u_(n+1) = 2u_n + 1 and u_1 = 3. Find u_4.", "31", "u2=7 | u3=15 | u4=31"),
    (
        "Find the area between y = x^2 and y = 2x",
        "4/3",
        "x^2=2x | x=0,2 | ∫(2x-x^2)dx = x^2-x^3/3 | 4-8/3 = 4/3 units^2",
    ),
    (
        "A ball is thrown up at 14 m/s. Find the greatest height. Take g = 9.8.",
        "10 m",
        "v^2=u^2+2as | 0=196-19.6s | s=10m",
    ),
    ("Find x if sin 35 = x/12, to 2 d.p.", "6.88", "x = 12 x sin35 | x = 12 x 0.574 | x = 6.88"),
    ("List the integers n such that -2 < n ≤ 3", "-1, 0, 1, 2, 3", "not -2 cos its not equal | -1 0 1 2 3"),
    ("Solve 3x + 2 = 9", "", "3x=7 | x=2.3 recurring"),
    ("Solve 3x^2 - 5x - 2 = 0", "", "D = 25+24 = 49 | √D = 7 | x1 = (5+7)/6 = 2 | x2 = (5-7)/6 = -1/3"),
    ("A house was £250,000 and rose 8%. Find the new price.", "£270,000", "250k x 1.08 = 270k"),
    ("Find the midpoint of (2, 8) and (6, -2)", "", "x: (2+6)/2=4 | y: (8-2)/2=3 | M(4,3)"),
    ("Differentiate y = 4√x + 3/x", "", "y=4x^1/2+3x^-1 | dy/dx=2x^-1/2-3x^-2 | = 2/√x - 3/x^2"),
    (
        "Masses of 3 kg and 2 kg hang over a pulley. Find the tension. g = 9.8",
        "23.52 N",
        "3g-T=3a | T-2g=2a | g=5a | a=1.96 | T=2(9.8)+2(1.96)=23.52N",
    ),
    (
        "A stone falls for 3 s from rest. Find its speed. g = 9.8",
        "29.4 m/s",
        "u=0 a=9.8 t=3 | v=u+at | v=0+9.8x3 | v=29.4ms-1",
    ),
    ("Find the work done by 15 N over 4 m", "60 J", "W=Fd=15x4=60Nm"),
]
ENDINGS = [
    ("Work out 3/10 + 1/4", "", "6/20+5/20 | 11/20 cant simplify"),
    ("Factorise 2x + 6", "", "2(x+3) can't be factorised any more"),
    ("Solve x^2 + 2x - 24 = 0", "", "(x+6)(x-4)=0 | x=-6 / x=4"),
    ("Solve 4x^2 = 1", "", "x=1/2 / x=-1/2"),
    ("Solve y = x^2 and y = x + 6", "", "x^2-x-6=0 | x=3 or x=-2 | (3,9) (-2,4)"),
    ("Solve y = x^2 and y = x + 6", "", "x^2-x-6=0 | x=3 or x=-2 | so (3, 9) and (-2, 4)"),
    ("Solve y = 2x and y = x + 6", "", "2x=x+6 | x=6 | (6, 12)"),
    ("Solve 2(3x + 1) = 5(x + 2)", "", "6x+2=5x+10 | 6x-5x=10-2 | 1x=8"),
    ("Solve 4(x - 1) ≤ 2x + 6", "", "4x-4<=2x+6 | 2x<=10 | x<=5 | test x=0: -4<=6 true"),
    ("Solve x^2 - 5x + 4 < 0", "", "critical values 1 and 4 | below the axis | {x: 1<x<4}"),
    ("Share £96 in the ratio 1:3:4", "", "96/8=12 | 12, 36, 48 | adds up to 96"),
    ("Find the area of a parallelogram with base 12 cm and height 5 cm", "60 cm²", "bxh | 12x5=60cm sq"),
    ("Find the nth term of 2, 9, 16, 23", "", "diff=7 | 0th term=-5 | 7n-5 | n=2: 14-5=9 ✓"),
    ("Solve 4sin^2 x = 1 for 0 ≤ x ≤ 360", "", "sinx=1/2 | x=30, 150 | sinx=-1/2 | x=210, 330"),
    (
        "Solve 2sin x cos x = sin x for 0 ≤ x < 360",
        "0, 60, 180, 300",
        "sinx(2cosx-1)=0 | sinx=0 so x=0, 180 | cosx=1/2 so x=60, 300",
    ),
    ("Solve 4x + 3 = 23", "", "23 - 3 = 20 | 20 ÷ 4 = 5 | 4 x 5 + 3 = 23"),
    ("Solve 2a + 3b = 12 and a - b = 1", "", "a=b+1 | 2(b+1)+3b=12 | 5b=10 | b=2, a=3 | eq1: 6+6=12 eq2: 3-2=1"),
    (
        "The angles on a line are 3x and 2x + 30. Find x.",
        "30",
        "3x+2x+30=180° | 5x=150° | x=30° | so the angles are 90 and 90",
    ),
    ("P(win) = 0.45 and P(draw) = 0.2. Find P(lose).", "0.35", "1-0.65=.35 (35%)"),
    (
        "Triangle ABC has b = 7, c = 9 and A = 60°. Find a to 3 s.f.",
        "8.19",
        "a^2 = 7^2+9^2-2x7x9xcos60 | a^2 = 130-63 = 67 | a = 8.19 (3sf)",
    ),
    ("Find the modulus and argument of 1 + i", "sqrt(2), pi/4", "|z| = √2 | arg z = tan^-1(1) = π/4"),
    (
        "Find the standard deviation of 2, 4, 4, 4, 5, 5, 7, 9",
        "2",
        "mean = 40/8 = 5 | Σx^2 = 232 | var = 232/8 - 25 = 4 | sd = 2",
    ),
    (
        "Solve y = x + 1 and x^2 + y^2 = 25",
        "",
        "x^2+(x+1)^2=25 | 2x^2+2x-24=0 | x^2+x-12=0 | x=3 or x=-4 | when x=3 y=4 | when x=-4 y=-3",
    ),
    (
        "Which is better value: 400 g for £1.20 or 750 g for £2.10?",
        "750 g",
        "120/400=0.3p per g | 210/750=0.28p per g | the 750g one",
    ),
    ("Solve x^2 = 49", "", "x = 7 or -7 since (-7)^2=49 too"),
    ("Solve x^2 - 4x = 0", "", "x(x-4)=0 | either x=0 | or x-4=0 so x=4"),
    ("Solve 2x + 3 ≥ 11", "", "2x >= 8 | x >= 4 | so x can be 4, 5, 6 etc"),
    (
        "A recipe for 4 people uses 300 g of flour. How much for 6 people?",
        "450 g",
        "4 ppl = 300g | 2 ppl = 150g | 6 ppl = 450g",
    ),
    ("Find the minimum value of x^2 - 8x + 3", "-13", "2x-8=0 | x=4 | 16-32+3=-13 | d2y/dx2=2>0 so min"),
    ("Solve y = 2x and y = x^2 - 3", "", "x^2-2x-3=0 | x=3 -> y=6 | x=-1 -> y=-2"),
    ("Share 45 sweets between Al and Bo in the ratio 4:5", "20 and 25", "45/9=5 | Al=4x5=20 | Bo=5x5=25 | 20+25=45 ✔"),
    ("A sphere has radius 3. Find its volume in terms of π.", "36π", "V=4/3πr^3 | V=4/3 x π x 27 | V=36π ≈ 113.1"),
    ("Find the mode of 3, 5, 5, 7, 9", "", "5 as it appears 2 times"),
    (
        "Make x the subject of y = (x + 1)/(x - 2)",
        "",
        "y(x-2)=x+1 | xy-2y=x+1 | xy-x=2y+1 | x(y-1)=2y+1 | x=(2y+1)/(y-1), y≠1",
    ),
    ("Find the maximum area of a rectangle with perimeter 20", "25", "A=x(10-x) | dA/dx=10-2x=0 | x=5 | A=25 when x=5"),
    ("I think of a number, double it and add 7. I get 31. What is it?", "12", "2n+7=31 | n=12 | 12x2=24+7=31"),
    (
        "Ben is 3 times as old as Amy. Their ages add to 48. How old is Ben?",
        "36",
        "A=x B=3x | 4x=48 | x=12 | Ben is 36 and Amy is 12",
    ),
]
HABITS = [
    ("X ~ B(10, 0.3). Find P(X = 2) to 4 d.p.", "0.2335", "10C2 x 0.3^2 x 0.7^8 | = 45 x 0.09 x 0.0576 | = 0.2335"),
    ("Find the inverse of f(x) = 3x - 5", "", "y=3x-5 | x=3y-5 | x+5=3y | f^-1(x) = (x+5)/3"),
    ("Write 7/8 as a percentage", "", "1/8=12.5 | 12.5x7=87.5%"),
    ("Solve sin 2x = 0.5 for 0 ≤ x ≤ 180", "15, 75", "0≤2x≤360 | 2x = 30, 150 | x = 15, 75"),
    (
        "3 teas and 2 coffees cost £7.60. 1 tea and 2 coffees cost £5.20. Find the cost of a tea.",
        "£1.20",
        "3t+2c=760 | t+2c=520 | 2t=240 | t=120 | t=£1.20",
    ),
    (
        "Sam buys 3 books at £4.99. Find the change from £20.",
        "£5.03",
        "5x3=15 | 15-3p=14.97 | 20-14.97=5.03 | he gets £5.03 change from £20",
    ),
    ("a:b = 2:3 and b:c = 4:5. Find a:b:c.", "8:12:15", "2:3 x4 = 8:12 | 4:5 x3 = 12:15 | a:b:c=8:12:15"),
    (
        "Find the opposite side when the adjacent is 9 and the angle is 32°, to 1 d.p.",
        "5.6",
        "TOA | tan32=o/9 | 0.62x9=5.62 | o=5.6",
    ),
    ("Differentiate 5x^3 - 2x + 7", "", "5x^3=15x^2 | 2x=2 | f'(x)=15x^2-2"),
]


def marked(question, key, working):
    return mark(question, working.replace(" | ", "\n"), key=key)


@pytest.mark.parametrize(("question", "key", "working"), IN_PARTS + IN_WORDS + TAKEN_BACK + TYPED + ENDINGS + HABITS)
def test_sound_work_is_correct_and_unflagged(question, key, working):
    marking = marked(question, key, working)
    assert (marking.verdict, marking.first_wrong_step) == ("correct", None), (marking.reason, marking.steps)


@pytest.mark.parametrize(
    ("question", "key", "working", "line", "cause"),
    [
        (
            "Solve x^2 + 4x - 3 = 0",
            "",
            "a=1 b=4 c=-3 | x = (-4 ± √(16-12))/2 | x = -1 or -3",
            2,
            "quadratic-formula-discriminant-sign",
        ),
        (
            "Solve 2x + 3y = 13 and 3x + 2y = 12",
            "",
            "6x+9y=13 | 6x+4y=12 | 5y=1 | y=0.2",
            1,
            "elimination-scales-one-side",
        ),
        (
            "Find the equation of the line through (1, 5) and (3, 11)",
            "y=3x+2",
            "m=6/2=3 | 5=3(1)+c | c=8 | y=3x+8",
            3,
            "equation-same-operation",
        ),
        (
            "A car accelerates from 4 m/s at 2 m/s² for 5 s. How far does it travel?",
            "45 m",
            "s=ut+1/2at^2 | s=4x5+0.5x2x5^2 | s=20+10 | s=30m",
            3,
            "power-square-as-double",
        ),
        ("Differentiate y = 3/x^2", "", "y=3x^-2 | dy/dx=-6x^-1", 2, "derivative-negative-power-raised"),
        (
            "f(x) = 2x + 3. (a) Find f(4). (b) Solve f(x) = 15.",
            "(a) 11 (b) 6",
            "a) 11 | b) 2x+3=15 | 2x=18 | x=9",
            3,
            "equation-same-operation",
        ),
        (
            "(a) Expand 3(x + 2) (b) Factorise 4y + 12",
            "a) 3x + 6  b) 4(y + 3)",
            "a) 3x+6 | b) 4(y+12)",
            2,
            "factorise-first-term-only",
        ),
        ("Solve 2x - 5 = 9", "", "2x=4 | wait | x=2", 3, "equation-same-operation"),
        ("Find the inverse of f(x) = 4x - 1", "", "y=4x-1 | 1/(4x-1)", 2, "inverse-function-as-reciprocal"),
    ],
)
def test_the_wrong_line_and_its_cause_are_named(question, key, working, line, cause):
    marking = marked(question, key, working)
    assert (marking.verdict, marking.first_wrong_step, marking.diagnosis.id) == ("incorrect", line, cause)


@pytest.mark.parametrize(
    ("question", "key", "working", "verdict"),
    [
        ("Is 91 a prime number?", "No", "yes because its odd", "incorrect"),
        ("Find the mean and range of 3, 9, 6", "mean = 6, range = 6", "mean = 6 | range = 6-3 = 3", "incorrect"),
        ("Find the gradient and y-intercept of 2y = 6x + 8", "gradient 3, intercept 4", "m=4 | c=3", "unsure"),
        ("a) Work out 15% of 60 b) Work out 2/3 of 27", "", "a) 9", "incorrect"),
        (
            "3 teas and 2 coffees cost £7.60. 1 tea and 2 coffees cost £5.20. Find the cost of each.",
            "tea = £1.20, coffee = £2",
            "tea £2, coffee £1.20",
            "incorrect",
        ),
        ("Solve y = 2x and y = x^2 - 3", "", "x^2-2x-3=0 | when x=3 y=6", "incorrect"),
        ("Solve y = 2x and y = x^2 - 3", "", "x^2-2x-3=0 | when x=3 y=6 | when x=-1 y=2", "incorrect"),
        ("What type of triangle has sides 5, 5 and 8?", "isosceles", "not isosceles", "unsure"),
        (
            "Ben is 3 times as old as Amy. Their ages add to 48. How old is Ben?",
            "36",
            "4x=48 | Ben is 12 and Amy is 36",
            "incorrect",
        ),
        ("Ali scored 42/60 and Bea 36/50. Who did better?", "Bea", "Ali because 42 is more than Bea", "unsure"),
        ("Write 2/3 as a decimal to 2 d.p.", "", "2/3=0.66", "incorrect"),
        ("Is it more or less than 5?", "less than 5", "more than 5", "unsure"),
        ("Solve y = x^2 and y = x + 6", "", "x^2-x-6=0 | x=3 or x=-2 | (3,9), (-2,5)", "incorrect"),
        ("Solve x^2 + 2x - 24 = 0", "", "x=6 / x=-4", "incorrect"),
        ("Work out 1/4 + 1/2", "", "2/6 cant simplify", "incorrect"),
        ("Solve x + y = 7 and x - y = 1", "", "x=4, y=3 | x=5 | y=2", "incorrect"),
    ],
)
def test_a_near_miss_is_not_called_correct(question, key, working, verdict):
    assert marked(question, key, working).verdict == verdict


def test_the_steps_of_each_part_point_into_the_working():
    working = "my answers\n(a)\n2x = 8\nx = 4 (b) 3y = 9\ny = 2"
    marking = mark("(a) Solve 2x + 1 = 9 (b) Solve 3y - 1 = 8", working)
    assert [step.text for step in marking.steps] == ["my answers", "(a)", "2x = 8", "x = 4", "(b) 3y = 9", "y = 2"]
    assert all(working[step.start : step.end] == step.text for step in marking.steps)
    assert (marking.first_wrong_step, marking.reason) == (6, "Part (b): The answer is y = 2, but it should be y = 3.")


def test_lettered_options_are_not_parts():
    assert mark("What is 3 + 4? (a) 7 (b) 12", "7", key="7").verdict == "correct"


def test_a_true_limit_that_is_not_the_one_asked_for_is_no_early_stop():
    marking = mark(r"Find $\lim_{x\to 0} \frac{1-\cos 2x}{x^2}$", "lim x->0 sin(2x)/(2x) = 1")
    assert marking.verdict == "incorrect"
    assert "stops-early" not in [candidate.id for candidate in marking.candidates]
