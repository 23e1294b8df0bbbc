"""These download a small model on their first run."""

import pytest

pytest.importorskip("onnxruntime")

import httpx2
import numpy as np

from whywrong import InputError
from whywrong.misconceptions.taxonomy.ranking import DEFAULT_EMBEDDER
from whywrong.models.cache import FOLDER_VARIABLE
from whywrong.models.embedder import Embedder

TEXTS = ["Halves the number", "Divides it by two", "Reads a clock's hands the wrong way round, hour for minute"]


@pytest.fixture(scope="module")
def embedder():
    return Embedder(DEFAULT_EMBEDDER)


def test_closeness_follows_meaning(embedder):
    closeness = embedder.embed(TEXTS) @ embedder.embed(TEXTS[:1])[0]
    assert closeness[0] == pytest.approx(1, abs=1e-5) and closeness[1] > closeness[2] + 0.2


def test_a_vector_does_not_depend_on_the_rest_of_its_batch(embedder):
    together = embedder.embed(["long " * 5_000, "\ud800", *TEXTS, TEXTS[0]])
    assert np.allclose(together[[2, 5]], embedder.embed(TEXTS[:1]), atol=1e-5)


def test_kept_vectors_are_read_back_and_made_again_when_damaged(embedder, tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    first = embedder.embed_and_keep(TEXTS)
    [kept] = tmp_path.glob("*/*")
    kept.write_bytes((-first).tobytes())
    assert np.array_equal(embedder.embed_and_keep(TEXTS), -first)
    kept.write_bytes(b"cut short")
    assert np.allclose(embedder.embed_and_keep(TEXTS), first)


def test_a_folder_without_a_model_or_with_a_damaged_one_is_named(tmp_path):
    with pytest.raises(InputError, match=r"it has no tokenizer\.json"):
        Embedder(str(tmp_path))
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(InputError, match="can't be loaded"):
        Embedder(str(tmp_path))


def test_a_download_that_a_proxy_refuses_is_one_line(monkeypatch):
    def refused(*_, **__):
        raise httpx2.ProxyError("407 Proxy Authentication Required")

    monkeypatch.setattr("whywrong.models.embedder.hf_hub_download", refused)
    with pytest.raises(InputError, match="can't be downloaded"):
        Embedder("invented/model")
