from pathlib import Path

import pytest

from whywrong.grading import read_rubrics
from whywrong.grading.drafting import draft
from whywrong.records import InputError

ITEM = "items:\n- text: t\n  points: 1\n"
BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{last}'] * 9)}]\n" for last, name in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("version: 2\n" + ITEM, 1, "Upgrade whywrong"),
        ("version: 1.0\n" + ITEM, 1, 'Write "version: 1"'),
        ("# no version\n" + ITEM, 2, 'Start the file with "version: 1"'),
        ("# no version\n", 1, "empty"),
        (ITEM + "  pionts: 2", 5, 'Did you mean "points"?'),
        (ITEM + "  points: 2", 5, "given twice"),
        (ITEM + "total: 2", 5, 'no key "total"'),
        ("items:\n- text: t", 3, 'no "points"'),
        ("items:\n- text: t\n  points: two", 4, "not a number"),
        ("items:\n- text: t\n  points: 1/0", 4, "not a number"),
        ("items:\n- text: t\n  points: -1", 1, "out_of"),
        ("items: []", 2, "a list of 1 to"),
        ("items:\n- just words", 3, "name: value"),
        ("items:\n- {text: Adds, then halves, points: 1}", 3, "quotes"),
        (ITEM + "out_of: 5", 5, "reach only 1 of 5"),
        (ITEM + "floor: 3", 5, "below the ceiling"),
        (ITEM + "  id: a\n- text: u\n  points: 1\n  id: a", 8, 'two items have the id "a"'),
        (ITEM + "  needs: z", 5, 'no item has the id "z"'),
        (ITEM + "  needs: 2\n- {text: u, points: 1, needs: 1}", 3, "1 -> 2 -> 1"),
        (ITEM + "  implied_by: 1", 3, "depend on each other"),
        (ITEM + "  part: first", 5, "label of a part"),
        (ITEM + "  follow_through: yes", 5, "needs a result"),
        (ITEM + "  when: x = 5", 5, "name of a check"),
        (ITEM + "  when:\n    states: 3x + = (", 6, "not a result that can be read"),
        (ITEM + "  when: {states: x = 2, y = 3}", 5, "quotes"),
        (ITEM + "  when: {states: [1, 4]}", 5, "quotes"),
        (ITEM + "  when: {state: x = 2}", 5, 'Did you mean "states"?'),
        (ITEM + "  when: {form: factorize}", 5, 'Did you mean "factorised"?'),
        (ITEM + "  when: {units: smoots}", 5, "not a unit"),
        (ITEM + "  when: {first_error: blunder}", 5, "Choose from slip"),
        (ITEM + "  when: {misconception: expand-first-term}", 5, 'Did you mean "expand-first-term-only"?'),
        (ITEM + "  when: {antiderivative: [a, b]}", 5, "not a list"),
        (ITEM + '  when: {states: "\\sqrt{2}"}', 5, "single quotes"),
        (ITEM + "  when: a: b", 5, "not YAML"),
        (ITEM + "  id: !!python/object/apply:os.getcwd []", 5, "tag"),
        (ITEM + "  id: \x00", 5, "control character"),
        (ITEM + "  needs: &loop [*loop]", 5, "aliases"),
        pytest.param(BOMB, 2, "aliases", id="aliases that multiply"),
        pytest.param("items: " + "[" * 5_000, 1, "nested", id="deep nesting"),
    ],
)
def test_a_wrong_rubric_gets_one_line(text, line, says, rubric_file):
    path = rubric_file(text)
    with pytest.raises(InputError) as error:
        read_rubrics(path)
    assert str(error.value).startswith(f"{path}, line {line}: ")
    assert says in str(error.value)
    assert "\n" not in str(error.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"none\.yaml: "):
        read_rubrics(tmp_path / "none.yaml")


def test_a_question_that_no_response_has(rubrics):
    read = rubrics("question_id: q7\n" + ITEM)
    read.require(["q7", "q8"])
    with pytest.raises(InputError, match=r'line 2: no response has the question_id "q7".*q1, q2'):
        read.require(["q2", "q1"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(encoding, tmp_path):
    path = tmp_path / "rubric.yaml"
    path.write_bytes("version: 1\r\nitems:\r\n- text: x² ÷ 2\r\n  points: 1\r\n".encode(encoding))
    assert read_rubrics(path).of("any").items[0].text == "x² ÷ 2"


def test_as_it_is_copied_from_markdown(tmp_path):
    path = tmp_path / "rubric.yaml"
    path.write_bytes(b"```yaml\r\nversion: 1\r\nitems:\r\n- {text: Neat, points: 1}\r\n```\r\n")
    assert read_rubrics(path).of("any").items[0].text == "Neat"


def test_an_alias_shares_an_item(rubrics):
    read = rubrics("questions:\n  a:\n    items: [&neat {text: Neat, points: 1}]\n  b:\n    items: [*neat]")
    assert read.of("a") == read.of("b")


def test_a_written_rubric_reads_back_the_same(rubrics):
    original = read_rubrics(Path(__file__).with_name("version_1.yaml")).by_question
    assert rubrics(draft(original)).by_question == original
