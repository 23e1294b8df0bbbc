"""Replies as models write them."""

import pytest

from whywrong.evaluation.parsing import choices, final_number, has_mistake, listed, next_turn, wrong_step, yes_or_no
from whywrong.models.llm import Written


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("Answer: 1,200", "1200"),
        ("So she has 3 boxes.\n\n**Final Answer:** $1,200.00", "1200"),
        ("The answer is **18** dollars, for 9 eggs.", "18"),
        ("### Answer:\n\n72\n\nThat took 3 steps.", "72"),
        (r"\[ \boxed{1{,}200} \] after 4 days", "1200"),
        (r"$\boxed{\text{\$}35}$ for 2", "35"),
        (r"Answer: $\frac{3}{4}$", "3/4"),
        ("#### 1,000,000", "1000000"),
        ("Answer: −4", "-4"),
        ("Answer: -$4", "-4"),
        ("Answer: 5 * 3 = 15", "15"),
        ("Answer: 15 (5 * 3 = 15, less 0)", "15"),
        ("Answer: 5\nNo, wait. Answer: 6", "6"),
        ("The student's answer is 17, but there are 27.", "27"),
        ("To find the answer, add 2 and 3 to get 5.", "5"),
        ("That leaves 10-4", "4"),
        ("The numbers are 3,4", "4"),
        ("<think>Answer: 7</think>It is 8.", "8"),
        ("Answer: 7, I think.</think>\nIt is 8.", "8"),
        ("<|channel|>analysis<|message|>9?<|channel|>final<|message|>2.50", "5/2"),
        ("<answer>12</answer> from 3 steps", "12"),
        ("Answer: 12\n\nProblem: A bus has 4 wheels.\nAnswer: 4", "12"),
        ("<think>It must be 7", None),
        ("I can't say.", None),
        ("", None),
    ],
)
def test_final_number(reply, number):
    assert final_number(Written(reply)) == number


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        ("Yes", True),
        ("**No.**", False),
        ("Step 2 is wrong, I know.\nAnswer: **yes**", True),
        ("Yes, it looks odd at first.\nAnswer: no", False),
        ("No, the solution is correct.", False),
        ("No mistakes here.", False),
        ("Yes, the solution is incorrect.", True),
        ("Yes, the student made a slip. The correct answer is 4.", True),
        ("Answer: incorrect", True),
        ("The solution is not correct.", True),
        ("The solution is correct.", False),
        ("<think>Yes, wrong.</think>No", False),
        ("Yes, the solution is correct.", None),
        ("No, the solution is incorrect.", None),
        ("Nothing to note: I do not know; eyes tired.", None),
        ("No one could say.", None),
        ("Step 1 is correct and step 2 is wrong, perhaps.", None),
        ("", None),
    ],
)
def test_has_mistake(reply, found):
    assert has_mistake(Written(reply)) is found


@pytest.mark.parametrize(
    ("reply", "step"),
    [
        ("2", 2),
        ("**Step 3**", 3),
        ("Step 1 gives 40, which is right.\nAnswer: 2", 2),
        ("Answer: Step 2, since 4 is not 5", 2),
        ("The first mistake is in step 4.", 4),
        ("Step 1 is fine. Step 2 is incorrect.", 2),
        ("Answer: 0", 0),
        ("Answer: none", 0),
        ("There are no mistakes.", 0),
        ("<think>Answer: 1</think>3", 3),
        ("Step 1: She has 4 apples.", None),
        ("Step 1 is wrong, or step 2 is wrong.", None),
        ("Answer: 2.5", None),
        ("I am not sure.", None),
    ],
)
def test_wrong_step(reply, step):
    assert wrong_step(Written(reply)) == step


def test_half_a_reply_gives_only_what_it_stated():
    assert final_number(Written("First 3 * 4 = 12, and then", True)) is None
    assert final_number(Written("Answer: 12\nTo explain, 3", True)) == "12"
    assert has_mistake(Written("Step 1 is correct, and", True)) is None
    assert wrong_step(Written("There is no mistake in step 1, and", True)) is None


def test_lists_and_turns():
    assert listed(Written("<think>Hm?</think>\n1. **How many?**\n\n- How far?")) == ("How many?", "How far?")
    assert next_turn(Written("**Teacher:** Why 3?\nStudent: Because.")) == "Why 3?"
    assert listed(Written(" ")) is next_turn(Written("<think>Why")) is None
    reply = Written("**Right:** No\n**Labels:** 3 (adds 2 tops), 1, 3, 99 and that is all")
    assert (choices(reply, "labels?", 5), yes_or_no(reply, "right")) == ([3, 1], False)
    assert choices(Written("I would say 3."), "labels?", 5) == []
