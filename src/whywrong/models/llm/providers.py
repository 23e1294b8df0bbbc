"""A connection to one endpoint, with the libraries' own retries, tracing and ambient credentials turned off."""

import httpx2
from pydantic_ai.models import Model

from whywrong.models.llm.settings import Endpoint
from whywrong.records import InputError

_CONNECT_SECONDS = 5
_NEEDED_HEADERS = frozenset(
    "host accept accept-encoding connection content-length content-type anthropic-version anthropic-beta".split()
)
_KEY_HEADERS = {
    "openai": {"authorization": "Bearer "},
    "anthropic": {"authorization": "Bearer ", "x-api-key": ""},
    "google": {"x-goog-api-key": ""},
}
"""For a named server. Those that speak Anthropic's protocol differ in the header that they read."""


def http_client(endpoint: Endpoint, timeout: float) -> httpx2.AsyncClient:
    async def set_headers(request: httpx2.Request) -> None:
        # The libraries describe this computer in headers, and add a provider's account and secrets from the
        # environment whatever the address. So a named server gets only what its protocol needs.
        for name in list(request.headers):
            describes_us = name.startswith(("x-stainless-", "x-goog-api-client"))
            if describes_us or not (endpoint.hosted or name in _NEEDED_HEADERS):
                del request.headers[name]
        request.headers["user-agent"] = "whywrong"
        if endpoint.key and not endpoint.hosted:
            request.headers.update({name: how + endpoint.key for name, how in _KEY_HEADERS[endpoint.protocol].items()})
        # Each library would give the whole time-out to connecting. The caller keeps the deadline for the reply.
        request.extensions["timeout"] = httpx2.Timeout(None, connect=_CONNECT_SECONDS).as_dict()

    try:
        return httpx2.AsyncClient(
            timeout=httpx2.Timeout(timeout, connect=_CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=None),
            event_hooks={"request": [set_headers]},
            trust_env=not endpoint.is_on_this_computer,  # Work meant for a local model must not pass through a proxy.
        )
    # The library's message would repeat a proxy's password.
    except (ImportError, ValueError, OSError, httpx2.InvalidURL):
        raise InputError(
            "the network's settings can't be used. HTTPS_PROXY and ALL_PROXY take an http:// address (SOCKS needs"
            " pip install socksio), and SSL_CERT_FILE a file of certificates"
        ) from None


def model_at(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    # Given no key, each library would look for one of its own.
    return {"openai": _openai, "anthropic": _anthropic, "google": _google}[endpoint.protocol](
        endpoint, endpoint.key or "none", http
    )


def _openai(endpoint: Endpoint, key: str, http: httpx2.AsyncClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIChatModelSettings
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    client = AsyncOpenAI(base_url=endpoint.url, api_key=key, http_client=http, max_retries=0)
    if endpoint.hosted:
        unstored = OpenAIChatModelSettings(openai_store=False)
        return OpenAIChatModel(endpoint.model, provider=OpenAIProvider(openai_client=client), settings=unstored)
    profile = OpenAIModelProfile(
        supports_json_schema_output=True,
        supports_json_object_output=False,
        # Some servers ignore a schema, and those that enforce one do not show it to the model.
        native_output_requires_schema_in_instructions=True,
        # Every server knows the older name for this limit.
        openai_chat_supports_max_completion_tokens=False,
        # The schema would be a second, which many models' chat templates refuse.
        openai_chat_supports_multiple_system_messages=False,
    )
    provider = OpenAICompatibleProvider("server", openai_client=client, profile=profile)
    return OpenAIChatModel(endpoint.model, provider=provider)


def _anthropic(endpoint: Endpoint, key: str, http: httpx2.AsyncClient) -> Model:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(base_url=endpoint.url, api_key=key, http_client=http, max_retries=0, open_telemetry=False)
    return AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=client))


def _google(endpoint: Endpoint, key: str, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    # It retries only when given retry options.
    return GoogleModel(endpoint.model, provider=GoogleProvider(base_url=endpoint.url, api_key=key, http_client=http))
