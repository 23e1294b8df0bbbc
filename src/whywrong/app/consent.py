"""What a language model would be sent, to whom, and at what cost."""

from urllib.parse import urlsplit

from whywrong.models.llm import LanguageModel


def is_remote(llm: LanguageModel) -> bool:
    return urlsplit(llm.endpoint.url).hostname not in (None, "localhost", "127.0.0.1", "::1")
