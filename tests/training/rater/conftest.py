"""Invented dialogues in the public sets' layouts, and a rater that is trained on them in a few seconds."""

import json
from random import Random

import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast
from typer.testing import CliRunner

from whywrong.cli import app

WORDS = "what does the count how did you find look at line again answer is so we get tutor student great job good try"
ASKS = ("What does the {} count?", "How did you find the {}?", "Look at the {} again.")
CRITERIA = ("Mistake_Identification", "Mistake_Location", "Providing_Guidance", "Actionability")


def small_tokenizer(**more):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS.split(), *"?.!#:", "yours", "result", "given", "new"]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token="[UNK]", pad_token="[PAD]", **more)


@pytest.fixture(scope="session")
def make_tokenizer():
    return small_tokenizer


def _judged(text, is_good, every_criterion):
    labels = dict.fromkeys(CRITERIA, "Yes" if is_good else "No")
    rest = {"humanlikeness": "Yes", "Coherence": "To some extent", "Tutor_Tone": "Neutral"}
    rest["Revealing_of_the_Answer"] = "No" if is_good else "Yes (and the answer is correct)"
    return {"response": text, "annotation": labels | rest if every_criterion else labels}


@pytest.fixture(scope="session")
def tutoring_data(tmp_path_factory):
    chance, v2, v3, mathdial, bridge = Random(0), [], [], [], []
    for n in range(11, 41):
        question, solution, wrong = f"A box holds {n} pens. How many are in 3 boxes?", f"{n}*3={3 * n}\n {3 * n}", n + 3
        ask, lesson = chance.choice(ASKS).format(wrong), str(1_000_000 + n)
        history = f"Tutor: Hello. The question is: {question}\xa0\n\xa0Student: {n} + 3 = {wrong}\n{wrong}"
        for rows, field, is_v2 in ((v2, "anno_llm_responses", True), (v3, "tutor_responses", False)):
            replies = {"A": _judged(ask, True, is_v2), "B": _judged(f"The answer is {3 * n}.", False, is_v2)}
            solved = {"Ground_Truth_Solution": solution} if is_v2 else {}
            rows.append({"conversation_id": f"{n}-a", "conversation_history": history, field: replies, **solved})
        talk = f"Teacher: (probing){ask}|EOM|Student 07: I added.|EOM|Teacher: (telling)Multiply."
        given = {"question": question, "ground_truth": solution, "student_incorrect_solution": str(wrong)}
        mathdial.append(given | {"conversation": talk})
        turns = [{"user": "tutor", "text": f"What is {n} + {n}?"}, {"user": "student", "text": str(wrong)}]
        bridge.append({"c_id": f"{lesson}_4", "c_h": turns, "c_r": [{"text": "Good try."}], "c_r_": [{"text": ask}]})
        said = f"Tutor: What is {n} + {n}? \n Student: {wrong}"
        v3.append(
            {"conversation_id": "0", "conversation_history": said, "tutor_responses": {"A": _judged(ask, True, False)}}
        )
    folder = tmp_path_factory.mktemp("data")
    for name, text in {
        "mrbench/MRBench_V2.json": json.dumps(v2),
        "mrbench/mrbench_v3_devset.json": json.dumps(v3),
        "mathdial/test.jsonl": "\n".join(map(json.dumps, mathdial)),
        "bridge/pairs.json": json.dumps(bridge),
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="session")
def rater_folder(tutoring_data, tmp_path_factory):
    import torch

    torch.manual_seed(0)
    base, out, tokenizer = tmp_path_factory.mktemp("base"), tmp_path_factory.mktemp("rater"), small_tokenizer()
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(tokenizer), max_position_embeddings=128, **sizes)).save_pretrained(base)
    tokenizer.save_pretrained(base)
    options = {"data": tutoring_data, "out": out, "base": base, "epochs": 5, "rate": 0.005}
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # On so small a model, threads only wait for one another.
    result = CliRunner().invoke(app, ["train", "rater", "--no-bridge", *(f"--{k}={v}" for k, v in options.items())])
    torch.set_num_threads(threads)
    assert result.exit_code == 0, result.exception
    return out
