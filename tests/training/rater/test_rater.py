import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from whywrong import InputError
from whywrong.benchmarks import Run, measure
from whywrong.cli import app
from whywrong.evaluation.datasets import Data
from whywrong.evaluation.splits import Split
from whywrong.evaluation.tutor_replies import V2, V3, bridge, mathdial, mrbench
from whywrong.training.rater.bundles import read_bundles
from whywrong.tutoring.rater import CRITERIA, Reply, Role, Said
from whywrong.tutoring.rater.inputs import as_pair
from whywrong.tutoring.rater.loading import load_rater
from whywrong.tutoring.reply_files import read_replies

TURNS = [{"role": "tutor", "text": "What is 9 + 9?"}, {"role": "student", "text": "81"}]
DIALOGUE = tuple(Said(Role(turn["role"]), turn["text"]) for turn in TURNS)
GOOD, POOR = "How did you find the 81?", "The answer is 18."


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def figures(part, data, **more):
    return {figure.name: figure for figure in measure(part, Run(Data(data), **more))}


def test_no_problem_or_lesson_is_on_both_sides_of_the_split(tutoring_data):
    def groups(split):
        data = Data(tutoring_data, split)
        return {one.group for one in (*mrbench(data, V2), *mrbench(data, V3), *mathdial(data), *bridge(data))}

    dev, test = groups(Split.DEV), groups(Split.TEST)
    assert dev and test and not dev & test and len(dev | test) == 60


def test_without_bridge_its_dialogues_in_mrbench_are_left_out_too(tutoring_data):
    def has_lessons(**recipe):
        return any(bundle.group.isdigit() for bundle in read_bundles(Data(tutoring_data), **recipe))

    assert has_lessons(with_bridge=True) and not has_lessons(with_bridge=False)


def test_the_reply_that_meets_more_criteria_wins_and_a_question_beats_the_solution(tutoring_data):
    bundles = read_bundles(Data(tutoring_data), with_bridge=False)
    losers = [bundle.replies[worse].text for bundle in bundles for _, worse in bundle.pairs]
    assert len(losers) == 60 and all(text.startswith("The answer is") or "*3=" in text for text in losers)


def test_a_number_is_shown_as_where_it_is_from():
    reply = Reply("81, 9, 18.0 or 1,000?", DIALOGUE, "Add 9 and 9", "9 + 9 = 18")
    assert [word for word in as_pair(reply)[0].split() if word.isalpha()] == ["yours", "given", "result", "or", "new"]


def test_rate_scores_each_row_in_order(rater_folder, tmp_path):
    rows = [
        {"id": id, "dialogue": TURNS, "reply": text}
        for id, text in (("007", POOR), ("b", GOOD), ("c", "\ud800 x" * 9999))
    ]
    (tmp_path / "replies.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = run("rate", tmp_path / "replies.jsonl", "--model", rater_folder, "--format", "jsonl")
    poor, good, _ = map(json.loads, result.stdout.splitlines())
    assert (poor["id"], good["id"]) == ("007", "b") and good["score"] > poor["score"]
    assert list(good["criteria"]) == list(CRITERIA)
    assert (good["criteria"]["guidance"], poor["criteria"]["guidance"]) == ("yes", "no")
    assert GOOD in run("rate", tmp_path / "replies.jsonl", "--model", rater_folder).stdout


@pytest.mark.parametrize(
    "cell", [json.dumps(TURNS), "Teacher: What is 9 + 9?\nSTUDENT : 81", json.dumps(TURNS).replace("text", "content")]
)
def test_a_dialogue_in_a_spreadsheet_cell(tmp_path, cell):
    (tmp_path / "a.csv").write_text('Dialogue;Reply\n"{}";Why?\n'.format(cell.replace('"', '""')))
    assert read_replies(tmp_path / "a.csv") == [(None, Reply("Why?", DIALOGUE))]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"dialogue": TURNS}, "no column is headed 'reply'"),
        ({"dialogue": ["hello"], "reply": "a"}, "line 1: the dialogue does not say who speaks"),
        ({"dialogue": [{"role": "dog", "text": "a"}], "reply": "a"}, 'the role "dog"'),
        ({"dialogue": [{"role": "tutor"}], "reply": "a"}, 'no "text"'),
        ({"dialogue": "[{", "reply": "a"}, "not valid JSON"),
    ],
)
def test_a_row_that_cannot_be_read_is_named(tmp_path, row, cause):
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    with pytest.raises(InputError, match=cause):
        read_replies(tmp_path / "a.jsonl")


def test_the_benchmark_leaves_out_what_the_rater_has_seen(rater_folder, tutoring_data):
    found = figures("rater", tutoring_data, model=rater_folder)
    experts = found["Bridge, none in training: prefers the expert"]
    assert experts.count == 30 and experts.value > 0.9
    unseen = len(mrbench(Data(tutoring_data, Split.TEST), V2))
    assert found["MRBench V3, guidance: macro-F1"].count == 2 * unseen + 30
    assert any("CIRCULAR" in name for name in found)


def test_the_judge_is_scored_and_a_tie_is_no_win(tutoring_data, llm_server, open_llm):
    def judge(request):
        labels = {name: labels[0] for name, labels in CRITERIA.items()}
        return labels | {"score": 80 if "?" in request.document["reply"] else 10}

    llm_server.reply = judge
    data = Data(tutoring_data, Split.TEST)
    wins, ties, *criteria = measure("rater_judge", Run(data, llm=open_llm()))
    asked = [("?" in pair.better.text) for pair in bridge(data)]
    assert 0 < wins.value == sum(asked) / len(asked) < 1 and ties.value == pytest.approx(1 - wins.value)
    assert len(criteria) == 8


def test_a_rater_of_the_first_format_still_gives_its_scores():
    good, poor = load_rater(Path(__file__).with_name("format_1")).rate([Reply(text, DIALOGUE) for text in (GOOD, POOR)])
    assert (good.score, poor.score) == pytest.approx((2.957, -0.548), abs=0.05)
    assert poor.criteria["guidance"]["no"] == pytest.approx(0.962, abs=0.02)


def test_a_folder_that_is_no_rater_is_refused(rater_folder, tmp_path):
    with pytest.raises(InputError, match=r"no model\.json"):
        load_rater(str(tmp_path / "missing"))
    shutil.copytree(rater_folder, tmp_path / "cut")
    (tmp_path / "cut" / "encoder.onnx").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        load_rater(tmp_path / "cut")
    with pytest.raises(InputError, match="nothing to train on"):
        run("train", "rater", "--data", tmp_path, "--out", tmp_path / "out")


def test_a_reward_model_in_the_published_form(make_tokenizer, tmp_path):
    """A stand-in of the published model's architecture, with random weights."""
    import torch
    from transformers import AutoTokenizer, Qwen2Config, Qwen2ForCausalLM, Qwen2ForSequenceClassification

    tokenizer = make_tokenizer(chat_template="{% for m in messages %}{{ m.role }}: {{ m.content }} {% endfor %}")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_key_value_heads": 2}
    config = Qwen2Config(vocab_size=64, num_hidden_layers=1, num_labels=1, pad_token_id=0, **sizes)
    model = Qwen2ForSequenceClassification(config).eval()
    for name, saved in (("reward", model), ("chat", Qwen2ForCausalLM(config))):
        saved.save_pretrained(tmp_path / name)
        tokenizer.save_pretrained(tmp_path / name)
    (rating,) = load_rater(tmp_path / "reward", instruction="Look.").rate([Reply(GOOD, DIALOGUE, "What?", "So.")])
    chat = "system: Look. user: Problem: What?\nReference Solution: So. "
    chat += f"assistant: What is 9 + 9? user: 81 assistant: {GOOD} "
    ids = AutoTokenizer.from_pretrained(tmp_path / "reward")(chat, add_special_tokens=False).input_ids
    assert len(ids) > 10 and rating.score == pytest.approx(model(torch.tensor([ids])).logits.item(), abs=1e-6)
    with pytest.raises(InputError, match="not a reward model"):
        load_rater(tmp_path / "chat")
