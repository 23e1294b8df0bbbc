"""Questions on number that need no key, and those that must not be given one."""

from string import Formatter

import pytest

from whywrong import compare, mark
from whywrong.maths.patterns import read_rewrite
from whywrong.questions import read_task
from whywrong.questions.phrases import grammar
from whywrong.records import Question

KEYS = [
    ("What is 10 more than 395?", "405"),
    ("What number is 1,000 less than 20,450?", "19450"),
    ("How much greater is 31 than 17?", "14"),
    ("Subtract 8 from 21", "13"),
    ("Take 8 away from 21", "13"),
    ("Divide 84 by 7", "12"),
    ("What is 84 divided by 7?", "12"),
    ("Share £45 equally between 9", "£5"),
    ("Write three thousand and five in figures", "3005"),
    ("Find the distance at 40 mph for 3 hours", "120 miles"),
    ("By how much is 31 greater than 17?", "14"),
    ("What must be added to 7 to make 20?", "13"),
    ("What number is halfway between -4 and 10?", "3"),
    ("What is the value of the 7 in 4725?", "700"),
    ("Half of a number is 12. What is the number?", "24"),
    ("20 is 25% of what number?", "80"),
    ("What percentage is 20 of 80?", "25%"),
    ("By what percentage is 50 more than 40?", "25%"),
    ("What is 10% more than 10% less than 100?", "99"),
    ("Convert 3 feet to inches", "36 in"),
    ("How many metres are in 100 kilometres?", "100000 m"),
    ("Treble 14", "42"),
    ("What is the remainder when 47 is divided by 5?", "2"),
    ("What is the value of the digit 7 in 4,725?", "700"),
    ("What is the 6 worth in 3.061?", "0.06"),
    ("List the factors of 18", "1, 2, 3, 6, 9, 18"),
    ("How many factors does 18 have?", "6"),
    ("What is the number of factors of 18?", "6"),
    ("What is the 6th multiple of 7?", "42"),
    ("List the first 4 multiples of 9", "9, 18, 27, 36"),
    ("Find the HCF of 24 and 36", "12"),
    ("Estimate 48 × 3.1 by rounding each number to 1 significant figure", "150"),
    ("A number is 3.4 to 1 decimal place. What is its upper bound?", "3.45"),
    ("Find the lower bound of 250 rounded to the nearest 10", "245"),
    ("Find the upper bound of 4700, correct to 2 significant figures", "4750"),
    ("Write 12 as a percentage of 80", "15%"),
    ("What percentage of 80 is 12?", "15%"),
    ("Find 20 per cent of 80", "16"),
    ("What fraction of 40 is 15?", "3/8"),
    ("Increase £80 by 15%", "£92"),
    ("What is 15% less than 80?", "68"),
    ("Increase 200 by 10% and then by 20%", "264"),
    ("Increase £500 by 10% each year for 3 years", "£665.50"),
    ("Find the percentage change from 40 to 50", "25%"),
    ("What is the multiplier for a decrease of 8%?", "0.92"),
    ("After a 20% increase the price is £72. Find the original price.", "£60"),
    ("A price is reduced by 20% to £72. What is the original price?", "£90"),
    ("15% of a number is 12. What is the number?", "80"),
    ("3/4 of a number is 18. Find the number.", "24"),
    ("Simplify the ratio 50 cm : 2 m", "1:4"),
    ("Write 4:10 in the form 1:n", "1:2.5"),
    ("Write the ratio 9:4 in the form n:1", "2.25:1"),
    ("Write the ratio of 12 to 30", "2:5"),
    ("Which is the largest: 0.45, 0.5, 0.125?", "0.5"),
    ("Which is smaller, -3 or -8?", "-8"),
    ("How many minutes are there in 3/4 of an hour?", "45 min"),
    ("How many minutes are in half an hour?", "30 min"),
    ("Find the number of seconds in a day", "86400 s"),
    ("Write 3 metres and 7 centimetres in metres", "3.07 m"),
    ("5 miles ≈ 8 km. Convert 20 miles to km.", "32 km"),
    ("5 miles ≈ 8 km\n40 km ≈ □ miles", "25 miles"),
    ("1 1/2 + 2 3/4 = Leave your answer as a mixed number", "4 1/4"),
    ("Share £60 in the ratio 2:3", "£24, £36"),
    ("Share 60 in the ratio 3:2. What is the smaller share?", "24"),
    ("Two numbers are in the ratio 2:7 and differ by 30. Find the larger part.", "42"),
    ("The ratio of cats to dogs is 3:5. What fraction are dogs?", "5/8"),
    ("2/7 of the pets are cats and the rest are dogs. Find the ratio of cats to dogs.", "2:5"),
    ("4 pens cost £10. How much do 6 pens cost?", "£15"),
    ("4 painters take 6 days. How long will 3 painters take?", "8 days"),
    ("2/3 = □/12", "8"),
    ("Write 0.3 hours in minutes", "18 min"),
    ("How many minutes are there from 9:35 to 11:10?", "95 min"),
    ("How many minutes are there from 11:45 am to 1:10 pm?", "85 min"),
    ("Find the speed in km/h for 30 km in 20 minutes", "90 km/h"),
    ("Find the median of this set of data: 9, 2, 7, 4", "5.5"),
    ("Here is a list: 9, 2, 7. What is the range?", "7"),
    ("The values 1, 2, 3 have frequencies 5, 3, 2. Find the mean.", "1.7"),
    ("The probability of rain is 0.3. What is the probability that it does not rain?", "0.7"),
    ("The probability that Asha wins is 2/9. Find the probability that Asha doesn't win.", "7/9"),
    ("Two independent events have probabilities 0.3 and 0.4. Find the probability that both happen.", "0.12"),
    ("The probability of winning is 0.3. How many wins would you expect in 200 games?", "60"),
    ("A bag contains 3 red and 5 blue counters. What is the probability of picking a blue counter?", "5/8"),
]
WRITTEN = [
    ("Write 3^4 × 3^5 as a single power", "3⁹"),
    ("Write 4:10 in the form 1:n", "1 : 2.5"),
    ("What fraction of 40 is 15?", "3/8"),
    ("Solve x^2 + x - 6 = 0", "x = -3 or x = 2"),
    ("Solve 3 < 2x + 1 < 9", "1 < x < 4"),
    ("Solve x > 2 or x > 6", "x > 2"),
    ("Solve x^2 ≥ 9", "x ≤ -3 or x ≥ 3"),
    ("Solve (x - 1)^2 ≤ 0", "x = 1"),
]
NOT_RIGHT = [("Simplify the ratio 50 cm : 2 m", "25:1"), ("Write 4:10 in the form 1:n", "2:5")]
WORD_PROBLEMS = [
    "Is 7 more than 5?",
    "12 is how much more than 5?",
    "Double a number is 12. Find the number.",
    "The square root of a number is 9. What is the number?",
    "The square of what number is 49?",
    "What is the lowest number 4 and 6 go into?",
    "Which is the smallest number that can be written with 4, 1, 9?",
    "Write these from the smallest: 3, 7, 5",
    "By how much is 80 increased by 15%?",
    "Multiply 3 and 4 by 5",
    "Write 2:3 as a fraction",
    "Convert 20°C to °F",
    "Convert £5 to dollars",
    "Convert 5 miles to km",
    "Find the percentage change from 50 to 40",
    "Divide 3 into 12",
    "Subtract 10 by 3",
    "Increase 15% to 80",
    "What is the value of the digit 7 in 7,725?",
    "List the prime factors of 18",
    "Find the sum of the factors of 18",
    "Estimate 48 × 3.1",
    "4 pens cost £10 each. How much do 6 pens cost?",
    "4 pens cost £10. How much do 6 pencils cost?",
    "After a 20% increase the profit is £72. Find the original price.",
    "How many minutes are there from 2:10 to 4:30 pm?",
    "The ratio of cats to dogs is 3:5. What fraction are rabbits?",
    "What is 1/2 of 12?  Then double your answer.",
    "The probability of rain is 0.3. What is the probability that it does not snow?",
    "Two events have probabilities 0.3 and 0.4. Find the probability that both happen.",
    "A bag contains 3 red and 5 blue counters. What is the probability of picking 2 blue counters?",
    "The mean of a list is 6. Find the range.",
]
STORIES = [
    ("Ava and Ben split a bill in the ratio 3:4. Ava pays £21. What does Ben pay?", "£28", "shareFromShare"),
    ("Ava and Ben split a bill in the ratio 3:7. Ben pays £24 more. What is the bill?", "£60", "shareFromGap"),
    ("In a sale, a coat is 25% off and now sells for £48. What was it before?", "£64", "beforeDecrease"),
    ("A recipe for 4 people needs 300 g of rice. How much is needed for 6 people?", "450 g", "inProportion"),
    ("A film starts at 18:50 and lasts 1 hour 35 minutes. When does it end?", "20:25", "timeAfter"),
    ("Estimate 48 × 3.1", "150", "estimate"),
]


@pytest.mark.parametrize(("question", "key"), KEYS)
def test_the_key_is_worked_out(question, key):
    assert compare(key, mark(question, answer="0").key or "").verdict == "equal"
    assert mark(question, answer=key).verdict == "correct"


@pytest.mark.parametrize(("question", "key"), WRITTEN)
def test_the_key_is_written_as_the_question_wants(question, key):
    assert mark(question, answer="0").key == key


@pytest.mark.parametrize(("question", "answer"), NOT_RIGHT)
def test_a_near_answer_is_not_accepted(question, answer):
    assert mark(question, answer=answer).verdict == "incorrect"


@pytest.mark.parametrize("question", WORD_PROBLEMS)
def test_no_key_is_guessed(question):
    assert mark(question, answer="5").key is None


@pytest.mark.parametrize(("question", "key", "quantity"), STORIES)
def test_a_story_is_recognised_only_by_its_key(question, key, quantity):
    assert read_task(Question(text=question, key=key)).subject.text == quantity
    assert read_task(Question(text=question, key="1234")).subject is None


def test_every_meaning_uses_only_what_its_phrase_finds():
    for phrase in (*grammar().quantities, *grammar().guesses):
        names = [part.name for fragment in phrase.fragments for part in fragment if part.name.isupper()]
        assert read_rewrite(f"phrase({', '.join([*names, 'Z'])}) -> {phrase.meaning}").result


def test_every_wording_fits_its_quantity():
    for name, wording in grammar().wordings.items():
        count = len(read_rewrite(grammar().definitions[name][0]).pattern.args)
        assert {field for _, field, _, _ in Formatter().parse(wording) if field} == set(map(str, range(count)))
