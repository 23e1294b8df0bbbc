import os
from pathlib import Path

import pytest

from whywrong.models.cache import FOLDER_VARIABLE, content_key, forget_student, note_student, purge, recall, remember


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_what_is_remembered_is_recalled_by_section_and_key(folder):
    remember("index", "a", b"one")
    assert [recall("index", "a"), recall("index", "b"), recall("replies", "a")] == [b"one", None, None]


def test_a_key_depends_on_where_its_parts_divide():
    assert content_key("ab", "c") != content_key("a", "bc")
    assert content_key("ab", b"c") == content_key("ab", "c")


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's folders private by other means")
def test_nobody_else_can_read_it(folder):
    remember("index", "a", b"one")
    assert [path.stat().st_mode & 0o077 for path in (folder, *folder.rglob("*"))] == [0, 0, 0]


def test_a_purge_takes_only_our_own_files(folder):
    remember("index", "a", b"one")
    remember("replies", "a", b"two")
    (folder / "index" / "notes.txt").write_text("mine")
    assert purge("replies") == 1 and recall("index", "a") == b"one"
    assert purge() == 1
    assert [path.name for path in folder.rglob("*.*")] == ["notes.txt"]


def test_a_folder_that_cannot_be_made_is_no_error(folder):
    folder.write_text("a file is in the way")
    remember("index", "a", b"one")
    assert recall("index", "a") is None


def test_forgetting_a_student_takes_their_entries_in_every_section(folder):
    for section, key, student in (("replies", "a", "Student 01"), ("pages", "b", "Student 01"), ("pages", "c", "02")):
        remember(section, key, b"work")
        note_student(key, student)
    assert forget_student("student  01") == 2
    assert [recall("replies", "a"), recall("pages", "b"), recall("pages", "c")] == [None, None, b"work"]


def test_an_entry_that_windows_will_not_replace_stands_and_no_copy_is_left(folder, monkeypatch):
    def in_use(*_):
        raise PermissionError(13, "Access is denied")

    remember("pages", "a", b"work")
    monkeypatch.setattr(Path, "replace", in_use)
    remember("pages", "a", b"work")
    assert [path.read_bytes() for path in (folder / "pages").iterdir()] == [b"work"]


def test_forgetting_a_student_takes_an_entry_that_a_kill_left_half_written(folder, monkeypatch):
    note_student("a", "Student 01")
    with monkeypatch.context() as killed:
        for name in ("replace", "unlink"):
            killed.setattr(Path, name, lambda *_, **__: None)
        remember("pages", "a", b"work")
    assert recall("pages", "a") is None
    assert forget_student("Student 01") == 1 and not list((folder / "pages").iterdir())


@pytest.mark.parametrize(("noted", "typed"), [("Zoe\u0308", "Zo\u00eb"), ("Zo\u00eb", "Zoe\u0308")])
def test_a_name_is_forgotten_however_its_accents_are_spelt(folder, noted, typed):
    remember("pages", "a", b"work")
    note_student("a", noted)
    assert forget_student(typed) == 1
