"""Invented labelled work, and models small enough to learn it in a second."""

import csv
from itertools import product

import pytest

from whywrong import Labelled, Question, Response, load_model
from whywrong.reports.label_sheet import label_row
from whywrong.training import QUICK, train_classifier

SUM, SHARE = Question("Q1", "Work out 1/2 + 1/3"), Question("Q2", "Which is greater, 0.5 or 0.25?", "0.5")
WAYS = [
    (SUM, "2/5", "I added the tops and the bottoms", "across"),
    (SUM, "2/5", "I just guessed this one", "unclear"),
    (SUM, "5/6", "I made them both sixths", "sound"),
    (SUM, "5/6", "the tops and bottoms get added but I copied a friend", "across"),
    (SHARE, "0.25", "it has more digits so it is longer", "longer"),
    (SHARE, "0.25", "no idea at all", "unclear"),
    (SHARE, "0.5", "a half beats a quarter", "sound"),
]
ENDINGS = [" ".join(pair) for pair in product(("and", "then", "so"), ("stopped", "checked", "wrote it", "left"))]


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("WHYWRONG_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def rows():
    return [
        Labelled(Response(question, f"{words} {ending}", answer, f"row-{n}", "Sample Pupil"), label)
        for n, ((question, answer, words, label), ending) in enumerate(product(WAYS, ENDINGS))
    ]


@pytest.fixture(scope="session")
def ways():
    """Each way of answering, in words that no training row has."""
    return [Labelled(Response(question, f"well {words}", answer), label) for question, answer, words, label in WAYS]


@pytest.fixture(scope="session")
def quick_folder(rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick") / "model"
    train_classifier(rows, folder, QUICK)
    return folder


@pytest.fixture(scope="session")
def quick(quick_folder):
    return load_model(quick_folder)


@pytest.fixture
def table(tmp_path):
    def write(labelled, name="labelled.csv"):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            lines = [label_row(row.response, row.label) for row in labelled]
            csv.writer(file).writerows([list(lines[0]), *(line.values() for line in lines)])
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def bases(rows, tmp_path_factory):
    """An encoder and a causal model, each of one small layer."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers
    from transformers import AutoModel, BertConfig, LlamaConfig, PreTrainedTokenizerFast

    tokenizer = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    texts = [f"{row.response.answer} right wrong : {row.response.working}" for row in rows]
    tokenizer.train_from_iterator(texts, trainers.WordLevelTrainer(special_tokens=["[UNK]"], show_progress=False))
    size = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    folders = {}
    for name, config in (("encoder", BertConfig), ("causal", LlamaConfig)):
        folders[name] = folder = str(tmp_path_factory.mktemp(name))
        torch.manual_seed(0)
        AutoModel.from_config(config(vocab_size=tokenizer.get_vocab_size(), **size)).save_pretrained(folder)
        PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return folders
