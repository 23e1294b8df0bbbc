"""What a server's failure means: whether to try again, to give up on one request, or to stop."""

import re
import ssl
from collections.abc import Iterator

import httpx2
from pydantic_ai import exceptions

from whywrong.models.llm.attempts import FREE, Attempt, shown
from whywrong.models.llm.prompts import Cause, Undecided
from whywrong.models.llm.settings import Endpoint

_NO_ROOM = re.compile("maximum context length|exceed_context_size_error|max_model_len")
"""As vLLM and llama.cpp put it."""
_NO_IMAGES = re.compile("image input is not supported|missing data required for image input")
"""llama.cpp and Ollama give this under status 500, though it will never pass."""


def http_failure(error: exceptions.ModelHTTPError, endpoint: Endpoint) -> Attempt:
    status, body = error.status_code, error.body
    while isinstance(body, dict) and (inner := body.get("message") or body.get("error") or body.get("detail")):
        body = inner
    said = f"status {status}" + (f": {shown(body, endpoint.key)}" if body else "")
    if status in (401, 403) or isinstance(error, exceptions.ModelAuthenticationError):
        # It may also be a school's web filter, or a region that the provider does not serve.
        remedy = f"{endpoint.url} refused the request ({said}). Check {endpoint.key_variable}"
    elif status == 402 or isinstance(error, exceptions.ModelQuotaExceededError):
        remedy = f"{endpoint.url} says that the account's quota is spent"
    elif status == 407:
        remedy = "the proxy wants a password. Give it in HTTP_PROXY and HTTPS_PROXY"
    elif status in (404, 405) or 300 <= status < 400 or isinstance(error, exceptions.ModelNotFoundError):
        remedy = (
            f'{endpoint.url} does not serve "{endpoint.model}" (status {status}).'
            " Check the name, and the address, which for most servers ends in /v1"
        )
    elif isinstance(error, exceptions.ModelContextWindowExceededError) or _NO_ROOM.search(str(error.body)):
        return Attempt(Undecided(Cause.TOO_LONG, said), FREE)
    elif (status in (408, 409, 429) or status >= 500) and not _NO_IMAGES.search(said):
        return Attempt(Undecided(Cause.BUSY, said), FREE, True, error.retry_after)
    else:
        return Attempt(Undecided(Cause.REJECTED, said), FREE)
    return Attempt(Undecided(Cause.UNUSABLE, remedy), FREE)


def connection_failure(error: exceptions.ModelConnectionError, endpoint: Endpoint, was_reached: bool) -> Attempt:
    causes = list(_causes(error))
    if proxy := next((cause for cause in causes if isinstance(cause, httpx2.ProxyError)), None):
        remedy = f"the proxy refused to reach {endpoint.url} ({shown(proxy)}). Check HTTPS_PROXY"
    elif error.phase != "connect":
        return Attempt(Undecided(Cause.BUSY, "the connection was lost"), None, retry=True)
    elif any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        remedy = f"{endpoint.url} has a certificate that is not trusted. If your network has its own, set SSL_CERT_FILE"
    else:
        remedy = f"{endpoint.url} can't be reached. Check the address, and that the server is running"
    return Attempt(Undecided(Cause.UNUSABLE, remedy), FREE, retry=was_reached)


def _causes(error: BaseException) -> Iterator[BaseException]:
    while cause := error.__cause__ or error.__context__:
        yield (error := cause)
