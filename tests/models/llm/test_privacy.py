import pytest

from whywrong import Response
from whywrong.models.llm import anonymiser


@pytest.mark.parametrize(
    ("student", "id", "text", "sent"),
    [
        ("Sample Pupil", None, "SAMPLE PUPIL\nx = 4", "[name]\nx = 4"),
        ("Pupil, Sample", None, "Sample's answer is 4 (samplepupil)", "[name]'s answer is 4 ([name])"),
        ("Zoë Müller", None, "zoe muller and Zoe\u0308", "[name] and [name]"),
        ("李小龙", None, "我是李小龙，x = 4", "我是[name]，x = 4"),
        ("Dummy Learner (s4471)", None, "s4471: 4471 ÷ 17 = 263", "[name]: 4471 ÷ 17 = 263"),
        ("20931877", None, "20931877\n2093 + 1877", "[name]\n2093 + 1877"),
        ("s4471", "resp-0042", "Name: Dummy Learner\nresp-0042, dummy@school.example", "[name]\n[name], [name]"),
        ("12", "7", "Student no. 12: 12 + 7 = 19", "[name]: 12 + 7 = 19"),
        ("Max Tan", None, "Tan, Max: tan 30 < max(1, 2), \\tan y", "[name]: tan 30 < max(1, 2), \\tan y"),
        ("Mei Tan", None, "Miss Tan says tan x = 1", "Miss [name] says tan x = 1"),
        ("Al X", "r1", "R1 → R1 - 2R2, x is also 4", "R1 → R1 - 2R2, x is also 4"),
        ("(.*)", "", "anything", "anything"),
        (None, None, "3 @ 4.50 = 13.50", "3 @ 4.50 = 13.50"),
    ],
)
def test_names_and_ids_go_and_the_maths_stays(student, id, text, sent):
    assert anonymiser(Response(student=student, id=id))(text) == sent
