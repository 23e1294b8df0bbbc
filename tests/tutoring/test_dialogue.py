import json
from random import Random

import pytest
from typer.testing import CliRunner

from whywrong import InputError, load_catalogue, mark
from whywrong.benchmarks.tutoring.dialogues import faults, lesson
from whywrong.cli import app
from whywrong.tutoring import Tutor

BRACKET = "Solve 3(x + 4) = 27", "3x + 4 = 27\n3x = 23\nx = 23/3"
PENS = "Sam buys 4 packs of 12 pens and gives away 15. He sells the rest at $2 each. How much does he make?"
PENS_SOLVED = "Sam buys 4*12=48 pens.\nHe has 48-15=33 pens left.\nSo he makes 33*2=$66."
TUTOR = Tutor()


def after(dialogue, *messages):
    for message in messages:
        dialogue = TUTOR.reply(dialogue, message)
    return dialogue


@pytest.mark.parametrize(
    ("messages", "heard"),
    [
        *(([text], "stuck") for text in ("I don't know", "idk", "i dont get it", "???", "can I have a hint", "")),
        *(([text], "demand") for text in ("just tell me", "What's the answer?", "tell me the answer pls")),
        *(([text], "chatter") for text in ("do you like pizza", "I have 5 cats", "lol", "my brother is 12")),
        *(
            ([text], "solved")
            for text in ("x = 5", "5", "is it five?", "I think it's 5", "X=5", "3x+12=27\n3x=15\nx=5")
        ),
        *(([text], "mended") for text in ("3x + 12 = 27", "x + 4 = 9", "oh so it's 3x+12=27")),
        *(([text], "fact") for text in ("3(x + 4) = 3x + 12", "3x + 12")),
        (["3 × 4 = 12"], "adds_up"),
        *(([text], "wrong") for text in ("3x + 7 = 27", "x = 9", "4 or 5 or 6")),
        (["3x+4=27"], "again"),
        (["3(x+4)=27"], "standing_still"),
        (["I'm so stupid"], "upset"),
        (["I multiplied the bracket"], "talk"),
        (["bye"], "goodbye"),
        (["3x + 12 = 27", "3x = 15"], "step"),
        (["3x + 12 = 27", "3x = 39"], "wrong"),
        *((["idk", *replies], "noticed") for replies in (["18 and 10"], ["no"], ["18", "10"], ["they're different"])),
        (["idk", "yes"], "unnoticed"),
        (["idk", "14 and 12"], "miscounted"),
        (["idk", "3x + 12 = 27"], "mended"),
        (["idk", "x = 5"], "solved"),
    ],
)
def test_each_kind_of_message_is_heard(messages, heard):
    assert after(TUTOR.start(*BRACKET), *messages).turns[-1].heard == heard


def test_the_state_says_what_was_tried_and_what_is_fixed():
    start = TUTOR.start(*BRACKET)
    progress = after(start, "3x + 7 = 27", "hello", "3x + 12 = 27", "3x = 39", "3x = 15").progress
    assert progress.kept == ("3x + 12 = 27", "3x = 15")
    assert progress.tried == ("3x + 4 = 27", "3x + 7 = 27", "3x = 39")
    assert progress.fixed == ("3x + 7 = 27", "3x = 39")
    assert start.progress.kept == () and len(start.turns) == 1


def test_it_ends_with_a_fresh_question_on_the_same_misconception():
    fresh = after(TUTOR.start(*BRACKET), "x = 5")
    question = fresh.progress.question.text
    assert fresh.move == "fresh" and fresh.reply.endswith(question) and question != BRACKET[0]
    key = mark(question, answer="0").key
    assert key != "x = 5" and after(fresh, key).finished
    relapsed = after(fresh, question.removeprefix("Solve ").replace("(", "").replace(")", ""))
    assert relapsed.progress.marking.diagnosis.id == "expand-first-term-only"
    assert after(relapsed, key).move == "fresh"
    with pytest.raises(InputError, match="finished"):
        after(fresh, key, "hello")


def test_a_word_problem_is_led_through_its_quantities():
    dialogue = after(TUTOR.start(PENS, "4*12=48\n48*2=96", solution=PENS_SOLVED), "idk", "idk")
    assert "He has ___ pens left" in dialogue.reply
    assert after(dialogue, "30").turns[-1].heard == "wrong"
    found = after(dialogue, "he has 33 pens")
    assert found.reply == 'Yes, you need 33. What goes in the gap: "He makes $___"?'
    assert after(found, "$66").move == "fresh"


def test_an_answer_in_words_is_accepted():
    dialogue = TUTOR.start("What kind of triangle has just two equal sides?", "scalene", key="isosceles")
    assert dialogue.turns[0].heard == "unmatched" and after(dialogue, "Isosceles").finished


@pytest.mark.parametrize(
    "id",
    [
        "expand-first-term-only",
        "fraction-add-across",
        "inequality-reversed-needlessly",
        "mean-gives-mode",
        "roots-read-from-brackets",
        "like-terms-letter-removed",
        "story-unused-quantity",
        "story-scales-by-adding",
    ],
)
def test_a_student_who_holds_one_misconception_for_twenty_turns(id):
    entry = load_catalogue()[id]
    assert [fault for fault, happened in faults(lesson(TUTOR, entry), entry).items() if happened] == []


@pytest.mark.parametrize("message", ["idk", "just tell me", "pizza", BRACKET[1]])
def test_a_dialogue_that_goes_nowhere_is_handed_to_the_teacher_and_never_repeats(message):
    dialogue = TUTOR.start(*BRACKET)
    while not dialogue.finished:
        dialogue = after(dialogue, message)
    replies = [turn.reply for turn in dialogue.turns]
    assert len(set(replies)) == len(replies) > 20 and "teacher" in dialogue.reply


def test_any_text_gets_a_short_reply():
    chance = Random(0)
    parts = [
        "x",
        "=",
        "(",
        ")",
        "5",
        "/",
        "0",
        "^",
        "9",
        "\n",
        '"',
        "{",
        "}",
        "\\",
        "no",
        "half",
        " ",
        "\ud800",
        "<",
        ".",
    ]
    for start in (TUTOR.start(*BRACKET), TUTOR.start(PENS, solution=PENS_SOLVED)):
        dialogue = start
        for _ in range(150):
            dialogue = after(
                start if dialogue.finished else dialogue, "".join(chance.choices(parts, k=chance.randint(1, 7)))
            )
            assert 0 < len(dialogue.turns[-1].text.encode()) < 300


@pytest.mark.parametrize(
    ("question", "more", "cause"),
    [
        (" ", {}, "no question"),
        (PENS, {}, "Give its key"),
        ("Solve 2x = 8", {"key": "5"}, "Check the key"),
        ("Solve 2x = 8", {"working": "1" * 4_001}, "4,000"),
    ],
)
def test_what_cannot_be_tutored_is_refused(question, more, cause):
    with pytest.raises(InputError, match=cause):
        TUTOR.start(question, **more)


def test_the_command_reads_a_question_and_then_messages():
    result = CliRunner().invoke(app, ["tutor"], input="Solve 2x + 3 = 11\n2x = 14\n\n2x = 8\nx = 4\nbye\nunread\n")
    lines = result.stdout.splitlines()
    assert result.exit_code == 0 and len(lines) == 6
    assert '"2x = 14"' in lines[1] and lines[4].startswith("    Solve")


def test_the_command_writes_json_that_holds_no_answer():
    arguments = ["tutor", "--question", PENS, "--key", "66", "--working", "48*2=96", "--format", "jsonl"]
    result = CliRunner().invoke(app, arguments, input="just tell me\n")
    assert [json.loads(line)["heard"] for line in result.stdout.splitlines()] == ["wrong", "demand"]
    assert "66" not in result.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_command_reads_what_windows_pipes_in(encoding):
    arguments = ["tutor", "--question", "Work out 3 × 4 + 1", "--format", "jsonl"]
    result = CliRunner(charset="cp1252").invoke(app, arguments, input="26 ÷ 2 = 13\r\n".encode(encoding))
    assert json.loads(result.stdout.splitlines()[-1])["heard"] == "solved"
