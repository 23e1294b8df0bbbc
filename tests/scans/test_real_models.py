"""Both readers with real models: the default local one, and a small vision model on a real loopback server."""

from random import Random

import torch
from PIL import ImageOps

from whywrong import Question, Response, Verdict, mark_responses
from whywrong.evaluation.paper import photographed
from whywrong.evaluation.rendering import handwritten
from whywrong.models.llm import LanguageModel, Settings
from whywrong.models.llm.in_process import has_bfloat16

VISION_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


def test_the_local_reader_keeps_a_mistake_as_it_was_written(tmp_path):
    chance = Random(2)
    photo, _ = photographed([handwritten(line, chance) for line in ("3x + 4 = 27", "x = 23/3")], chance)
    (tmp_path / "photo.jpg").write_bytes(photo)
    (marking,) = mark_responses([Response(Question(text="Solve 3(x+4)=27"), scan=str(tmp_path / "photo.jpg"))])
    assert marking.transcript.lower() == "3x+4=27\nx=\\frac{23}{3}"
    assert marking.first_wrong_step == 1 or marking.reason.startswith("Line 1 was read as 3x+4=27, but")


def test_a_vision_model_too_small_for_the_job_blames_nobody(serve, tmp_path):
    # The server cuts a picture into tiles along its longer side, so a strip costs least.
    ImageOps.expand(handwritten("2x + 3 = 7", Random(0)), (200, 10), 255).save(tmp_path / "strip.png")
    response = Response(Question(text="Solve 2x = 4"), scan=str(tmp_path / "strip.png"))
    dtype = "bfloat16" if has_bfloat16(torch.device("cpu")) else "float32"
    with (
        serve(VISION_MODEL, dtype=dtype) as url,
        LanguageModel(Settings(f"local:{VISION_MODEL}", url, max_tokens=12, concurrency=1, timeout=600)) as model,
    ):
        (marking,) = mark_responses([response], llm=model)
    # The instructions are under 350 tokens, and each of five tiles adds 64.
    assert model.usage.requests == 2 and model.usage.input_tokens > 2 * 500 and not model.stopped
    assert (marking.verdict, marking.needs_review) == (Verdict.UNREADABLE, True)
    assert "The vision model did not read it" in marking.reason
