import struct
import zipfile

import pytest

from whywrong.records import InputError
from whywrong.tables import archives, read_upload
from whywrong.tables.archives import is_archive, read_archive

TABLE = "answer\n4\n"


def test_a_name_is_only_a_label(zipped, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    link = zipfile.ZipInfo("link.csv")
    link.external_attr = 0o120777 << 16
    files = {"../up.csv": TABLE, "a\\B.PDF": "x", "a/": "", ".DS_Store": "", "__MACOSX/a/._b": "", link: "up.csv"}
    members = read_archive("work.zip", zipped(files))
    assert [(m.name, m.suffix, m.read()) for m in members] == [
        ("../up.csv", ".csv", TABLE.encode()),
        ("a/B.PDF", ".pdf", b"x"),
    ]
    assert len(read_upload("work.zip", zipped(files)).responses) == 1
    assert not list(tmp_path.iterdir())


def test_a_workbook_is_not_an_archive(workbook, zipped):
    assert not is_archive(workbook(Sheet=[["answer"]]).read_bytes())
    assert is_archive(zipped({"class.xlsx": workbook(Sheet=[["answer"]]).read_bytes()}))


@pytest.mark.parametrize("extra", [{}, {"[Content_Types].xml": ""}])
def test_an_archive_or_workbook_that_expands_too_far_is_refused(zipped, extra):
    with pytest.raises(InputError, match="times its size, and the limit is 200"):
        read_upload("work", zipped({"a.csv": b"0" * 21_000_000} | extra))


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("_MOST_FILES", "holds 2 files"),
        ("_MOST_LISTED", "far more files"),
        ("MOST_BYTES", "limits are"),
        ("_MOST_IN_ALL", "limits are"),
    ],
)
def test_the_limits_on_count_and_size(zipped, monkeypatch, limit, message):
    monkeypatch.setattr(archives, limit, 1)
    with pytest.raises(InputError, match=message):
        read_archive("work.zip", zipped({"a.csv": TABLE, "b.csv": TABLE}))


@pytest.mark.parametrize(("offset", "value", "message"), [(8, 1, "password"), (24, 3, "damaged"), (10, 12, "method")])
def test_an_entry_that_cannot_be_unpacked_is_named(zipped, offset, value, message):
    data = bytearray(zipped({"a.csv": TABLE}))
    struct.pack_into("<H", data, data.rindex(b"PK\x01\x02") + offset, value)
    with pytest.raises(InputError, match=message):
        read_upload("work.zip", bytes(data))


def test_a_download_that_stopped_or_holds_no_table(zipped):
    with pytest.raises(InputError, match="archive is damaged"):
        read_upload("work.zip", zipped({"a.csv": TABLE})[:50])
    with pytest.raises(InputError, match="holds no table"):
        read_upload("work.zip", zipped({"inner.zip": zipped({"a.csv": TABLE})}))


def test_a_mac_archive_has_its_accents_joined_and_its_hidden_files_uncounted(zipped, monkeypatch):
    monkeypatch.setattr(archives, "_MOST_FILES", 1)
    packed = zipped({"Zoe\u0308.pdf": "x", "__MACOSX/._Zoe\u0308.pdf": ""})
    assert [member.name for member in read_archive("work.zip", packed)] == ["Zo\xeb.pdf"]
