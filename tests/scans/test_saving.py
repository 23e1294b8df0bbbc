import pytest

from whywrong.records import InputError
from whywrong.scans import read_saved, scripts_to_yaml, transcript_from_json, transcript_to_json
from whywrong.scans.plain_yaml import read_yaml
from whywrong.transcripts import Box, Ink, Line, Page, Transcript

STORED = Transcript(
    (Page("class.zip", 1, "sample.pdf"), Page("class.zip", 2, "sample.pdf", "It is too dark to read. Scan it again.")),
    (
        Line("1) 3x=15", 1, Box(0.1, 0.2, 0.5, 0.25), ("1) 3x=15", "1) 3x=75")),
        Line("", ink=Ink.CROSSED_OUT),
        Line("[0.50]", readings=("[0.50]",), doubt="a symbol in it is unclear"),
    ),
    "Page 3 is missing.",
)


@pytest.fixture
def version_1(request):
    return request.path.with_name("version_1.yaml")


def test_version_1_opens_whole_and_survives_saving(version_1, tmp_path):
    intake = read_saved(version_1)
    assert intake.scripts[0].transcript == STORED and intake.roster["Sample Pupil"].student_id == "007"
    (tmp_path / "again.yaml").write_text(scripts_to_yaml(intake.scripts, intake.roster), "utf-16")
    again = read_saved(tmp_path / "again.yaml")
    assert (again.scripts, again.roster) == (intake.scripts, intake.roster)
    assert transcript_from_json(transcript_to_json(STORED)) == STORED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "version: 2", "upgrade whywrong"),
        ("scripts:", "items:", "not a transcript"),
        ("text: '[0.50]'", "text: [0.50]", "single quotes"),
        ("text: '[0.50]'", "text: a: b", "line 15"),
        ("text: '[0.50]'", "text: *nowhere", "not YAML"),
        pytest.param("text: '[0.50]'", "text: " + "[" * 100_000, "not YAML", id="nested"),
        ("- text: 1)", "- txt: 1)", '"txt" is not one of its keys'),
        ("crossed out, page: 1", "crossed out, page: 9", "not listed"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(version_1, tmp_path, old, new, message):
    (tmp_path / "edited.yaml").write_text(version_1.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_saved(tmp_path / "edited.yaml")


def test_an_anchor_is_followed_as_gradescope_writes_them():
    assert read_yaml("a.yml", b"a: &1\n- :sid: 007\nb: *1\n") == {"a": [{":sid": "007"}], "b": [{":sid": "007"}]}
