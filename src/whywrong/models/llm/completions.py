"""OpenAI's older protocol, in which a model carries on a text. Pydantic AI does not speak it."""

from typing import Any

import httpx2
from pydantic_ai import ModelResponse, TextPart, exceptions
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from whywrong.models.llm.prompts import Prompt
from whywrong.models.llm.settings import Endpoint


async def completed(
    http: httpx2.AsyncClient, endpoint: Endpoint, prompt: Prompt, schema: dict[str, Any], settings: ModelSettings
) -> ModelResponse:
    """It fails with the exceptions of a chat request, so that both are retried and explained alike."""
    if prompt.images:
        raise exceptions.UserError("completion mode takes no images")
    body: dict[str, Any] = {"model": endpoint.model, "prompt": prompt.as_document(schema)}
    body |= {name: value for name, value in settings.items() if name in ("max_tokens", "temperature")}
    body |= {"stop": prompt.stop} if prompt.stop else {}
    headers = {"authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    try:
        response = await http.post(f"{endpoint.url}/completions", json=body, headers=headers)
    except httpx2.TransportError as error:
        is_unreached = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
        raise exceptions.ModelConnectionError(endpoint.model, "", phase="connect" if is_unreached else None) from error
    if not response.is_success:
        raise exceptions.ModelHTTPError(response.status_code, endpoint.model, response.text, headers=response.headers)
    reply = response.json()
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    return ModelResponse(
        [TextPart(str(choice["text"] or ""))],
        usage=RequestUsage(input_tokens=usage.get("prompt_tokens", 0), output_tokens=usage.get("completion_tokens", 0)),
        finish_reason=choice.get("finish_reason"),
    )
