import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from whywrong.records import InputError
from whywrong.scans import gather_scripts, is_scan, page_image
from whywrong.scans.class_list import read_students
from whywrong.scans.images import picture
from whywrong.transcripts import Page

ENCRYPTED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"


def pages_by_student(intake):
    return {script.student: len(script.transcript.pages) for script in intake.scripts}


def zipped(folder):
    path = folder.with_suffix(".zip")
    with zipfile.ZipFile(path, "w") as archive:
        for file in folder.rglob("*"):
            archive.write(file, file.relative_to(folder.parent))
    return path


@pytest.mark.parametrize("pack", [lambda folder: folder, zipped])
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Student 01.jpg", "Student 02.PNG", "IMG_0001.jpg"], {"IMG_0001": 1, "Student 01": 1, "Student 02": 1}),
        (["A/1.jpg", "A/2.jpg", "B/IMG_7.jpg"], {"A": 2, "B": 1}),
        (["pupil_p1.jpg", "pupil_p2.jpg", "other page 1.jpg"], {"other": 1, "pupil": 2}),
        (["pupilsample_101_9001_a.jpg", "pupilsample_LATE_101_9002_b.jpg"], {"pupilsample": 2}),
        (["pupila_101_9_a.jpg", "pupila_102_9_a.jpg"], {"pupila (101)": 1, "pupila (102)": 1}),
        (["A B_7_assignsubmission_file/x.jpg", "C D_8_assignsubmission_file_x.jpg"], {"A B": 1, "C D": 1}),
        (["A B_7_assignsubmission_file_/x.jpg", "A B_7_assignsubmission_file_/y.jpg"], {"A B": 2}),
        (["doc_20270102_0915_1.jpg", "doc_20270102_0916_1.jpg"], {"doc_20270102_0915_1": 1, "doc_20270102_0916_1": 1}),
    ],
)
def test_files_go_to_their_students(photo, tmp_path, pack, names, expected):
    for name in names:
        photo(f"class/{name}")
    source = pack(tmp_path / "class")
    assert is_scan(source)
    assert pages_by_student(gather_scripts([source])) == expected


def test_gradescope_names_its_files_in_its_metadata(pdf, tmp_path):
    pdf("export/11.pdf", ["x"], ["y"])
    pdf("export/12.pdf", ["x"])
    (tmp_path / "export/submission_metadata.yml").write_text(
        "---\n11.pdf:\n  :submitters:\n  - :name: Sample Pupil\n    :sid: '007'\n  - :name: Other Pupil\n    :sid: 8\n"
        "13.pdf:\n  :submitters:\n  - :name: Third Pupil\n"
    )
    intake = gather_scripts([tmp_path / "export"])
    assert pages_by_student(intake) == {"Sample Pupil": 2, "Other Pupil": 2, "12": 1}
    assert intake.roster["Sample Pupil"].student_id == "007"
    assert "missing: 13.pdf" in intake.notes[1] and "12.pdf matches no student" in intake.notes[2]


def test_namesakes_in_two_folders_stay_apart(photo, tmp_path):
    photo("9A/Pupil.jpg"), photo("9B/Pupil.jpg")
    assert len(pages_by_student(gather_scripts([tmp_path / "9A", tmp_path / "9B"]))) == 2


def test_what_is_missing_or_passed_over_is_listed(photo, tmp_path):
    photo("class/pupil sample p1.jpg"), photo("class/pupil sample p3.jpg"), photo("class/stranger.jpg")
    (tmp_path / "class/notes.txt").write_text("Set on Monday")
    (tmp_path / "class/.DS_Store").write_text("")
    intake = gather_scripts([tmp_path / "class"], students=["Sample Pupil", "Absent Pupil"])
    assert intake.notes[0] == "2 scripts on 3 pages."
    assert intake.notes[1].endswith("not scans: notes.txt.")
    assert intake.notes[2:] == [
        "pupil sample: Page 2 is missing.",
        "No script was found for: Absent Pupil.",
        "Not in the class list: stranger.",
    ]
    assert intake.scripts[0].transcript.doubt == "Page 2 is missing."


def test_a_stack_is_dealt_out_in_order(pdf, photo, tmp_path):
    intake = gather_scripts([pdf("class.pdf", *[["x"]] * 4)], 2, ["Student 01", "Student 02"])
    numbers = {script.student: [page.number for page in script.transcript.pages] for script in intake.scripts}
    assert numbers == {"Student 01": [1, 2], "Student 02": [3, 4]}
    for number in (8, 9, 10, 11):
        photo(f"photos/IMG_{number}.jpg")
    assert pages_by_student(gather_scripts([tmp_path / "photos"], 2)) == {"IMG_8": 2, "IMG_10": 2}


@pytest.mark.parametrize(("pages", "in_doubt"), [(5, True), (4, False)])
def test_a_stack_that_does_not_fit_the_list_gets_no_names(pdf, pages, in_doubt):
    intake = gather_scripts([pdf("class.pdf", *[["x"]] * pages)], 2, ["Student 01", "Student 02", "Student 03"])
    assert intake.scripts[1].student == "class, pages 3-4"
    assert sum(pages_by_student(intake).values()) == pages
    assert all(bool(script.transcript.doubt) is in_doubt for script in intake.scripts)


@pytest.mark.parametrize(
    "text", ["Sample Pupil\nOther Pupil\n", "Class 9A\n\nFirst name;Surname\r\nSample;Pupil\r\nOther;Pupil\r\n"]
)
def test_a_class_list_may_have_a_header(tmp_path, text):
    (tmp_path / "list.csv").write_text(text)
    assert read_students(tmp_path / "list.csv") == ["Sample Pupil", "Other Pupil"]


def test_a_bad_file_gets_its_cause_and_the_rest_go_on(pdf, photo, tmp_path):
    pdf("class/locked.pdf", ["x"], trailer=ENCRYPTED), photo("class/sound.png")
    (tmp_path / "class/cut.pdf").write_bytes(b"%PDF-1.4\n1 0 obj")
    (tmp_path / "class/empty.jpg").write_bytes(b"")
    Image.new("1", (9_000, 9_000)).save(tmp_path / "class/huge.png")
    causes = {s.student: s.transcript.pages[0].problem for s in gather_scripts([tmp_path / "class"]).scripts}
    assert "encrypted" in causes["locked"] and "64 million pixels" in causes["huge"] and not causes["sound"]
    assert "damaged" in causes["cut"] and "damaged" in causes["empty"]


def test_a_folder_with_no_scans_is_refused(tmp_path):
    (tmp_path / "class.csv").write_text("working\nx=1")
    assert not is_scan(tmp_path / "class.csv")
    with pytest.raises(InputError, match="no scans here"):
        gather_scripts([tmp_path])


def test_a_photo_is_turned_upright_and_loses_its_metadata(tmp_path):
    image, exif = Image.new("RGB", (80, 40), "white"), Image.Exif()
    image.paste("black", (0, 0, 16, 16))
    exif.update({274: 6, 315: "Sample Pupil"})
    image.save(tmp_path / "photo.jpg", exif=exif, comment="Sample Pupil")
    shown = page_image(Page(str(tmp_path / "photo.jpg")))
    upright = Image.open(io.BytesIO(shown))
    assert upright.size == (40, 80) and upright.getpixel((35, 5))[0] < 50
    assert b"Sample Pupil" not in shown and not upright.getexif()


@pytest.mark.parametrize(("mode", "paper"), [("RGBA", (0, 0, 0, 0)), ("I;16", 65_535), ("1", 1), ("LA", (0, 0))])
def test_paper_is_white_in_any_mode(tmp_path, mode, paper):
    Image.new(mode, (8, 8), paper).save(tmp_path / "page.png")
    assert picture(Page(str(tmp_path / "page.png"))).getpixel((0, 0)) == (255, 255, 255)


def test_heic_is_opened(request):
    image = picture(Page(str(request.path.with_name("invented.heic"))))
    assert image.size == (64, 96) and image.getpixel((56, 8))[0] < 50 < image.getpixel((8, 8))[0]


def test_a_name_as_macos_spells_it_is_the_one_in_the_class_list(photo):
    intake = gather_scripts([photo("class/Zoe\u0308 Sample.jpg").parent], students=["Sample, Zo\u00eb"])
    assert pages_by_student(intake) == {"Zo\u00eb Sample": 1} and intake.notes == ["1 script on 1 page."]


def test_threads_may_draw_one_pdf_at_once(pdf):
    pages = [Page(str(pdf("two.pdf", ["x = 1"], ["x = 2"])), number) for number in (1, 2)] * 8
    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(lambda page: page_image(page, 200), pages))
    assert drawn == drawn[:2] * 8 and drawn[0] != drawn[1]
