"""Invented labelled work, a model small enough to learn it in a second, and a stand-in for Tinker on loopback.

The stand-in speaks the protocol in the SDK's source, with the SDK's own request classes and protobuf messages. It
trains and samples the small model for real, so a wrong mask or shift in what it is sent shows in the results.
"""

import copy
import csv
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product

import numpy as np
import pytest
import torch
from peft import LoraConfig, get_peft_model
from tinker import types
from tinker.proto import tinker_public_pb2 as proto
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import AutoModelForCausalLM, LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from whywrong.marking.consulting.material import instructions

KEY = "tml-invented"
WAYS = {
    "adds-across": ("2/5", "I added tops and bottoms"),
    "keeps-bigger": ("2/3", "I kept the bigger one"),
    "sound": ("5/6", "I made them sixths"),
    "unclear": ("2/5", "I guessed"),
}
ENDINGS = [" ".join(pair) for pair in product(("and", "then", "so", "but"), ("stopped", "checked", "wrote it", "left"))]
TEMPLATE = "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>\n{% endfor %}"


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    path = tmp_path_factory.mktemp("work") / "labelled.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "student", "question", "answer", "working", "label"])
        for n, (label, ending) in enumerate(product(WAYS, ENDINGS)):
            answer, words = WAYS[label]
            writer.writerow([f"row-{n}", "Sample Pupil", "1/2 + 1/3", answer, f"Pupil: {words} {ending}", label])
    return path


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    words = Tokenizer(models.BPE())
    words.pre_tokenizer, words.decoder = pre_tokenizers.ByteLevel(False, use_regex=False), decoders.ByteLevel()
    texts = [
        instructions("label").strip(),
        '{"question": "1/2 + 1/3", "key": "5/6", "labels": ["sound", "unclear", "adds-across", "keeps-bigger"], ',
        '"answer": "", "verdict": "incorrect", "fits": "", "working": ["[name]: ',
        *(text for label, way in WAYS.items() for text in (label, *way)),
        *ENDINGS,
    ]
    alphabet, controls = pre_tokenizers.ByteLevel.alphabet(), ["<|start|>", "<|end|>"]
    words.train_from_iterator(texts, trainers.BpeTrainer(special_tokens=controls, initial_alphabet=alphabet))
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<|end|>", chat_template=TEMPLATE)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 4}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=512, **sizes))
    # The head is not trained, so it must be able to be sure of a token as it is.
    torch.nn.init.normal_(model.lm_head.weight, std=0.25)
    model.save_pretrained(folder)
    return folder


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("WHYWRONG_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("TINKER_API_KEY", raising=False)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """On so small a model, more threads only wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, name = self.server, self.path.removeprefix("/api/v1/")
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        with server.lock:
            server.calls.append(name)
            server.headers.append(dict(self.headers))
            try:
                if self.headers["x-api-key"] != KEY:
                    status, reply = 401, {"detail": f"Unknown key {self.headers['x-api-key']}"}
                else:
                    route, _, rest = name.partition("/")
                    given = json.loads(body) if self.headers["content-type"] == "application/json" and body else body
                    status, reply = 200, getattr(server, route)(given or rest)
            except (KeyError, OSError) as error:
                status, reply = 404, {"detail": f"Not found: {error}"}
        is_proto = hasattr(reply, "SerializeToString")
        payload = reply.SerializeToString() if is_proto else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/x-protobuf" if is_proto else "application/json")
        self.send_header("content-length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """A method for each route."""

    request_queue_size = 256

    def __init__(self, base):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.base, self.lock = str(base), threading.Lock()
        self.calls, self.headers, self.seen, self.results = [], [], [], []
        self.runs, self.saved, self.lifetimes, self.models = {}, {}, {}, []
        self.says = []
        """The tokens that sampling gives."""

    def _later(self, result, **more):
        self.results.append(result)
        return {"request_id": str(len(self.results) - 1), **more}

    def _model(self, name):
        return AutoModelForCausalLM.from_pretrained({self.base: self.base}[name])

    def _logprobs(self, model, tokens, targets):
        self.seen.append(tokens)
        return model(torch.tensor([tokens])).logits[0].log_softmax(-1)[range(len(targets)), targets]

    def client(self, _):
        return {}

    sessions = session_heartbeat = telemetry = client

    def create_session(self, body):
        types.CreateSessionRequest(**body)
        return {"session_id": f"session-{len(self.calls)}"}

    def retrieve_future(self, body):
        return self.results[int(body["request_id"])]

    def create_model(self, body):
        request = types.CreateModelRequest(**body)
        model, id = self._model(request.base_model), f"{request.session_id}:train:{request.model_seq_id}"
        torch.manual_seed(request.lora_config.seed)
        model = get_peft_model(
            model, LoraConfig(r=request.lora_config.rank, lora_alpha=32, target_modules="all-linear")
        )
        self.runs[id] = model, torch.optim.Adam(one for one in model.parameters() if one.requires_grad)
        return self._later({"model_id": id})

    def get_info(self, body):
        return {"model_id": body["model_id"], "model_data": {"model_name": self.base}}

    def forward_backward(self, body):
        request, total = proto.ForwardBackwardRequest.FromString(body), 0
        assert request.loss_fn == "cross_entropy"
        for datum in request.data:
            tokens = np.frombuffer(datum.model_input[0].encoded_text.tokens, np.int32).tolist()
            targets = np.frombuffer(datum.loss_fn_inputs["target_tokens"].dense, np.int64).tolist()
            weights = torch.tensor(np.frombuffer(datum.loss_fn_inputs["weights"].dense, np.float32))
            total -= self._logprobs(self.runs[request.model_id][0], tokens, targets) @ weights
        total.backward()
        return self._later(proto.ForwardBackwardOutput(metrics={"loss:sum": total.item()}))

    def optim_step(self, body):
        model, optimizer = self.runs[body["model_id"]]
        adam = types.AdamParams(**body["adam_params"])
        optimizer.param_groups[0].update(lr=adam.learning_rate, betas=(adam.beta1, adam.beta2), eps=adam.eps)
        torch.nn.utils.clip_grad_norm_(model.parameters(), adam.grad_clip_norm)
        optimizer.step()
        optimizer.zero_grad()
        return self._later({})

    def save_weights(self, body, kind="weights"):
        path = f"tinker://{body['model_id']}/{kind}/{body['path']}"
        self.saved[path], self.lifetimes[path] = copy.deepcopy(self.runs[body["model_id"]]), body.get("ttl_seconds")
        return self._later({"path": path})

    def save_weights_for_sampler(self, body):
        return self.save_weights(body, "sampler_weights")

    def load_weights(self, body):
        request = types.LoadWeightsRequest(**body)
        assert request.optimizer
        self.runs[f"{request.session_id}:train:{request.model_seq_id}"] = copy.deepcopy(self.saved[request.path])
        return self._later({"path": request.path})

    def create_sampling_session(self, body):
        request = types.CreateSamplingSessionRequest(**body)
        self.models.append(self.saved[request.model_path][0] if request.model_path else self._model(request.base_model))
        return {"sampling_session_id": str(len(self.models) - 1)}

    def samplers(self, id):
        return {"sampler_id": id, "base_model": self.base}

    def asample(self, body):
        request = types.SampleRequest(**body)
        tokens, reply = request.prompt.to_ints(), proto.SampleResponse()
        reply.sequences.add(stop_reason=proto.STOP_REASON_STOP, tokens=np.array(self.says or [0], np.int32).tobytes())
        with torch.no_grad():
            found = self._logprobs(self.models[int(request.sampling_session_id)], tokens, tokens[1:]).numpy()
        if request.prompt_logprobs:
            scored = np.full(len(tokens), np.nan, np.float32)
            scored[-request.prompt_logprobs_last_n :] = found[-request.prompt_logprobs_last_n :]
            reply.prompt_logprobs = scored.tobytes()
        return self._later(reply, sample_sequence_ids=["0"])


@pytest.fixture
def tinker_server(base, monkeypatch, own_cache):
    server = StandIn(base)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("TINKER_BASE_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("TINKER_API_KEY", KEY)
    monkeypatch.setenv("TINKER_TELEMETRY", "0")
    yield server
    server.shutdown()
    server.server_close()
