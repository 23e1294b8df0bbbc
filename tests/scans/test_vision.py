import base64
import io
import json

import pytest
from PIL import Image

from whywrong import Question, Response, Source, Verdict, mark_responses
from whywrong.benchmarks import Run, measure
from whywrong.evaluation.datasets import Data
from whywrong.grading import read_rubrics
from whywrong.models.cache import cache_folder, forget_student
from whywrong.records import InputError
from whywrong.scans import (
    ScanSettings,
    gather_scripts,
    needs_consent,
    parse_name_area,
    responses_of,
    scripts_to_yaml,
    transcribe,
)

QUESTION = Question("1", "Solve 3(x+4)=27", key="x = 5", solution="Expand first")
REMOTE = {"name": "openai:m", "url": None}
RUBRIC = "version: 1\nitems:\n- {id: answer, text: Finds x, points: 1, when: {answer: x = 5}}\n"
GRAPH = "- {id: graph, text: Sketches the graph, points: 2}\n"


def copy(*texts):
    return {"lines": [{"text": text, "box": [100, 100 * n, 600, 100 * n + 80]} for n, text in enumerate(texts, 1)]}


def pictures(request):
    content = request.body["messages"][-1]["content"]
    urls = [part["image_url"]["url"] for part in content if "image_url" in part] if isinstance(content, list) else []
    return [base64.b64decode(url.partition(",")[2]) for url in urls]


def copy_or_judge(request):
    if "items_to_judge" not in json.dumps(request.body["messages"][-1]):
        return copy("3x=15", "x=5")
    return {"judgements": [{"item": 1, "reason": "It is there.", "applies": True}]}


def test_the_reader_sees_the_page_alone_and_reads_it_once(llm_server, open_llm, photo):
    llm_server.reply = lambda request: copy("3x+4=27", "3x=23", r"x=\frac{23}{3}")
    response = Response(QUESTION, student="Sample Pupil", scan=str(photo("Sample Pupil.jpg")))
    first, again = (next(mark_responses([response], llm=open_llm())) for _ in range(2))
    assert first == again and first.first_wrong_step == 1 and first.transcript.startswith("3x+4=27\n")
    assert [len(pictures(request)) for request in llm_server.requests] == [1, 1]
    sent = json.dumps([request.body for request in llm_server.requests])
    assert not any(secret in sent for secret in ("Solve 3", "x = 5", "Expand first", "Pupil"))
    assert forget_student("Sample Pupil") == 3


@pytest.mark.parametrize("second", [["3x=12", "x=4"], ["3x=15", "x=5", "x=4"], ["3x=15"]])
def test_a_reader_that_mends_a_mistake_is_caught_by_its_other_reading(llm_server, open_llm, photo, second):
    llm_server.reply = lambda request: copy(*(second if "compared" in json.dumps(request.body) else ["3x=15", "x=5"]))
    marking = next(mark_responses([Response(QUESTION, scan=str(photo("a.jpg")))], llm=open_llm()))
    assert (marking.verdict, marking.needs_review) == (Verdict.UNSURE, True)


def test_a_page_is_blank_only_if_it_has_no_ink(llm_server, open_llm, photo, page, tmp_path):
    llm_server.reply = lambda request: copy()
    page(("x = 5", 20, 20), size=(200, 90)).save(tmp_path / "written.png")
    responses = [Response(QUESTION, scan=str(path)) for path in (photo("blank.png"), tmp_path / "written.png")]
    assert [marking.verdict for marking in mark_responses(responses, llm=open_llm())] == ["blank", "unsure"]


def test_a_page_that_fails_is_named_and_is_asked_for_again(llm_server, open_llm, photo):
    scripts = gather_scripts([photo("a.jpg")]).scripts
    (failed,) = transcribe(scripts, llm=open_llm())
    assert "malformed" in failed.transcript.pages[0].problem
    llm_server.reply = lambda request: copy("x=5")
    (read,) = transcribe(scripts, llm=open_llm())
    assert read.transcript.working == "x=5" and read.transcript.lines[0].box.right == 0.6


@pytest.mark.parametrize("model", [REMOTE, {"name": "ollama:m-cloud"}])
def test_nothing_goes_to_a_remote_model_unasked(llm_server, open_llm, photo, model):
    llm = open_llm(**model)
    assert needs_consent(ScanSettings(), llm) and not needs_consent(ScanSettings(reader="local"), llm)
    with pytest.raises(InputError, match=r"--name-area.*--send-names"):
        list(transcribe(gather_scripts([photo("a.jpg")]).scripts, llm=llm))
    # Read here, a name on the page would still go out as a line of the working.
    for settings in (ScanSettings(), ScanSettings(reader="local")):
        with pytest.raises(InputError, match=r"--name-area.*--send-names"):
            list(mark_responses([Response(QUESTION, scan=str(photo("a.jpg")))], llm=llm, scans=settings))
    assert not llm_server.requests


@pytest.mark.parametrize(
    ("settings", "name_shows"),
    [(ScanSettings(name_area=parse_name_area("top:25%")), False), (ScanSettings(send_names=True), True)],
)
def test_the_name_is_blanked_and_exif_is_never_sent(llm_server, open_llm, tmp_path, settings, name_shows):
    image, exif = Image.new("RGB", (100, 100), "white"), Image.Exif()
    image.paste("black", (10, 5, 40, 20))
    exif.update({315: "Sample Pupil"})
    image.save(tmp_path / "a.jpg", exif=exif)
    (tmp_path / "rubric.yaml").write_text(RUBRIC + GRAPH)
    llm_server.reply, rubrics = copy_or_judge, read_rubrics(tmp_path / "rubric.yaml")
    response = Response(QUESTION, scan=str(tmp_path / "a.jpg"))
    (marking,) = mark_responses([response], rubrics=rubrics, llm=open_llm(**REMOTE), scans=settings)
    assert (marking.grade.score, marking.grade.items[1].source) == (3, Source.LLM)
    sent = [picture for request in llm_server.requests for picture in pictures(request)]
    assert len(sent) == 3 and not any(b"Exif" in picture or b"Pupil" in picture for picture in sent)
    assert {Image.open(io.BytesIO(picture)).convert("L").getextrema()[0] < 100 for picture in sent} == {name_shows}


def test_a_drawing_goes_to_the_teacher_where_no_model_may_see_it(llm_server, open_llm, pdf, tmp_path):
    settings = ScanSettings("local", parse_name_area("top:5"))
    (tmp_path / "rubric.yaml").write_text(RUBRIC + GRAPH)
    rubrics = read_rubrics(tmp_path / "rubric.yaml")
    response = Response(QUESTION, scan=str(pdf("a.pdf", ["x = 5"])))
    (marking,) = mark_responses([response], rubrics=rubrics, llm=open_llm(**REMOTE), scans=settings)
    assert [item.applies for item in marking.grade.items] == [True, None] and marking.needs_review
    assert not llm_server.requests


@pytest.mark.parametrize("area", ["", "top", "top:0", "0,0,1,0.1", "50,0,40,10", "0,0,100,120", "top:nan"])
def test_an_area_that_would_hide_nothing_is_refused(area):
    with pytest.raises(InputError, match="top:12"):
        parse_name_area(area)


def test_bench_rubric_grades_from_the_image_and_from_a_frozen_transcript(llm_server, open_llm, photo, tmp_path):
    folder, llm_server.reply = photo("algebra/a.jpg").parent, copy_or_judge
    (folder / "rubric.yaml").write_text(RUBRIC)
    (folder / "scripts.csv").write_text(f"id,question,scan,items\na,{QUESTION.text},a.jpg,answer\n")

    def scores(llm):
        figures = measure("rubric", Run(Data(folder), llm=llm))
        return {f.name.partition(":")[0]: f.value for f in figures if f.name.endswith("all items right, algebra")}

    found = scores(open_llm())
    assert found["exact checks"] == found["the model alone, from the image"] == 1
    saved = scripts_to_yaml(transcribe(gather_scripts([folder]).scripts, llm=open_llm()), {})
    (folder / "transcript.yaml").write_text(saved.replace("text: x=5", "text: x=50"))
    assert scores(None) == {"exact checks": 0}


def test_a_damaged_page_in_the_cache_is_read_again(llm_server, open_llm, photo):
    llm_server.reply = lambda request: copy("x=5")
    responses = [Response(QUESTION, scan=str(photo("a.jpg")))]
    first = list(mark_responses(responses, llm=open_llm()))
    (entry,) = (cache_folder() / "pages").iterdir()
    entry.write_bytes(b"\0" * 20)
    assert list(mark_responses(responses, llm=open_llm())) == first


def test_a_model_in_this_process_needs_no_consent(open_llm, script):
    responses = responses_of(script("3x=15", "x=5"), [QUESTION])
    assert next(mark_responses(responses, llm=open_llm("hf:invented/model", url=None))).verdict is Verdict.CORRECT
