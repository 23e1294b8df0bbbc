"""Which model to ask, where it is, and within what limits."""

import os
from dataclasses import dataclass, field, replace
from enum import StrEnum
from hashlib import file_digest
from importlib.util import find_spec
from ipaddress import ip_address
from itertools import filterfalse
from pathlib import Path
from urllib.parse import urlsplit

from whywrong.extras import needing
from whywrong.models.cache import content_key
from whywrong.models.folder import MANIFEST
from whywrong.models.llm.tuned import Tuned, open_tuned
from whywrong.records import InputError

SERVER_KEY = "WHYWRONG_LLM_KEY"
"""The only key that a server named by its address is ever sent."""
TINKER_CHECKPOINT = "tinker://"

# For each hosted provider: its address, the variable by which its own tools change that, and the variables for its key.
_HOSTED = {
    "openai": ("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
    "anthropic": ("https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY",)),
    "google": (
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    ),
    "tinker": ("https://tinker.thinkingmachines.dev/services/tinker-prod", "TINKER_BASE_URL", ("TINKER_API_KEY",)),
}
# For each protocol: the extra that it needs, and the modules that show it to be installed.
_EXTRAS = {
    "openai": ("llm", "pydantic_ai openai"),
    "anthropic": ("llm", "pydantic_ai anthropic"),
    "google": ("llm", "pydantic_ai google google.genai"),
    "hf": ("train", "torch transformers peft accelerate llguidance"),
    "tinker": ("tinker", "tinker"),
}
_LARGEST_HASHED = 300_000_000
"""Bytes. A larger file of weights is known by its size and date, since reading it would take seconds."""
_ALIASES = {"gemini": "google", "ollama": "local", "vllm": "local", "llamacpp": "local", "llama.cpp": "local"}
_OLLAMA = "http://localhost:11434/v1"
_VOTING_TEMPERATURE = 0.8


class Reasoning(StrEnum):
    NONE = "none"
    MINIMAL = "minimal"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True, slots=True)
class Price:
    """US dollars for a million tokens."""

    input: float
    output: float


@dataclass(frozen=True, slots=True)
class Settings:
    name: str
    """`provider:model`, or the folder of a fine-tuned model."""
    url: str | None = None
    """The address of a server to use in place of the provider's own."""
    samples: int = 1
    """How many replies vote on each judgement."""
    concurrency: int = 4
    """The most requests in flight at once."""
    timeout: float = 120
    """Seconds to wait for one reply."""
    max_tokens: int = 4_096
    """The longest reply, with its reasoning."""
    cap: float | None = None
    """The most to spend, in US dollars."""
    price: Price | None = None
    """In place of the provider's listed price."""
    dry_run: bool = False
    """Count what would be sent, and send nothing."""
    temperature: float | None = None
    """Without one, the first sample is greedy where the model allows it."""
    reasoning: Reasoning | None = None
    """How hard the model thinks. Without one, a server chooses, and a model in this process does not think."""
    completion: bool = False
    """Give the prompt as plain text to carry on, with no chat template."""

    @property
    def manner(self) -> tuple[str, ...]:
        """The choices that change a reply, where they were made."""
        return (
            *([] if self.temperature is None else [f"temperature {self.temperature:g}"]),
            *([f"reasoning {self.reasoning}"] if self.reasoning else []),
            *(["completion"] if self.completion else []),
        )

    def temperature_of(self, sample: int) -> float:
        return self.temperature if self.temperature is not None else _VOTING_TEMPERATURE if sample else 0

    def __post_init__(self) -> None:
        for name in ("samples", "concurrency", "timeout", "max_tokens"):
            if not getattr(self, name) > 0:
                raise InputError(f"the language model's {name.replace('_', ' ')} must be more than 0.")
        amounts = (self.cap or 0, *((self.price.input, self.price.output) if self.price else ()))
        if not all(0 <= amount < float("inf") for amount in amounts):
            raise InputError("a spending cap or a price must be a number of dollars, 0 or more.")
        if not 0 <= (self.temperature or 0) <= 2:
            raise InputError("the temperature must be from 0 to 2.")
        if self.completion and self.reasoning:
            raise InputError("--completion uses no chat template, so it can't set --reasoning. Leave one out.")


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Where requests go."""

    protocol: str
    """`openai`, `anthropic`, `google`, `tinker`, or `hf` for a model that runs in this process."""
    model: str
    url: str
    hosted: bool
    """Whether it is the provider's own service, with the provider's key and prices."""
    key_variable: str
    key: str = field(repr=False)
    weights: str = ""
    """For a folder, a digest of what it holds, so that a model that is trained again is not answered from the cache."""
    tuned: Tuned | None = None
    """For a folder that `whywrong train llm` wrote."""

    @property
    def is_on_this_computer(self) -> bool:
        host = urlsplit(self.url).hostname or "localhost"  # A model in this process has no address.
        try:
            return ip_address(host).is_loopback or ip_address(host).is_unspecified
        except ValueError:
            return host == "localhost"


def endpoint_of(settings: Settings) -> Endpoint:
    endpoint = _named(settings) if settings.url else _in_folder(settings) or _named(settings)
    require_extra(*_EXTRAS[endpoint.protocol])
    if settings.completion and endpoint.protocol in ("anthropic", "google"):
        raise InputError(f"{settings.name} has no completion mode. Leave out --completion.")
    return endpoint


def require_extra(extra: str, modules: str) -> None:
    """Without the time that it takes to import them."""
    with needing(extra, "This language model"):
        for module in filterfalse(find_spec, modules.split()):
            raise ModuleNotFoundError(name=module)


def _in_folder(settings: Settings) -> Endpoint | None:
    name = settings.name.removeprefix("hf:")
    folder = Path(name).expanduser()
    if not (name and folder.is_dir()):
        return None
    # Without hf:, an adapter that has no manifest is most likely a damaged copy of one of ours.
    if not (folder / MANIFEST).exists() and (name != settings.name or (folder / "config.json").exists()):
        return _in_process(folder)
    tuned = open_tuned(folder)
    if not tuned.tinker_path:
        return replace(_in_process(folder), tuned=tuned)
    if name != settings.name:
        raise InputError(f"{folder}: its weights are at Tinker. To send the work there, name the folder without hf:")
    # The folder never says where Tinker is, so one from a stranger can't send the work or the key elsewhere.
    return replace(_named(replace(settings, name=f"tinker:{tuned.tinker_path}")), tuned=tuned)


def _in_process(folder: Path) -> Endpoint:
    digests = []
    for file in sorted(file for kind in ("*.safetensors", "*config.json", "*.jinja") for file in folder.glob(kind)):
        with file.open("rb") as opened:
            size, date = file.stat().st_size, file.stat().st_mtime_ns
            digests.append(f"{size} {date}" if size > _LARGEST_HASHED else file_digest(opened, "sha256").hexdigest())
    return Endpoint("hf", str(folder), "", False, "", "", content_key(*digests))


def _named(settings: Settings) -> Endpoint:
    prefix, _, model = settings.name.partition(":")
    if prefix.lower() in ("hf", "tinker") and settings.url:
        raise InputError(f"--llm {settings.name} does not use --llm-url. Leave it out, or write local: for {prefix}:")
    if prefix == "hf" and model:
        return Endpoint("hf", model, "", False, "", "")
    if settings.name.startswith(TINKER_CHECKPOINT):
        model = settings.name
    provider = _ALIASES.get(prefix.lower(), prefix.lower())
    known = provider in _HOSTED or provider == "local"
    url = settings.url or (_OLLAMA if prefix.lower() == "ollama" else None)
    if url and not known:
        model = settings.name  # A server's own name for a model may have a colon in it: qwen3:8b.
    if not model or not (known or url):
        raise InputError(
            f'--llm "{settings.name}" is not provider:model, or a folder. The providers are openai, anthropic, gemini,'
            " ollama, hf and tinker; for any other server, add --llm-url."
        )
    if url:
        protocol = provider if provider in _HOSTED else "openai"
        return Endpoint(protocol, model, _address(url, "--llm-url"), False, SERVER_KEY, _key(SERVER_KEY))
    if provider not in _HOSTED:
        raise InputError(f"--llm {settings.name} needs its server's address: --llm-url http://localhost:8000/v1")
    url, url_variable, key_variables = _HOSTED[provider]
    variable = next(filter(os.environ.get, key_variables), key_variables[0])
    if not _key(variable) and not settings.dry_run:
        raise InputError(f"{settings.name} needs a key. Set {variable}.")
    url = _address(os.environ.get(url_variable) or url, url_variable)
    return Endpoint(provider, model, url, True, variable, _key(variable))


def _key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Set it again.")
    return key


def _address(url: str, origin: str) -> str:
    # The address is shown in messages, so it may hold no secret, and one that is refused is not repeated.
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        usable = False
    if not usable:
        raise InputError(f"{origin} is not a web address. It should look like http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query:
        raise InputError(f"{origin} may hold no password or query. Put the server's key in {SERVER_KEY}.")
    return url.rstrip("/")
