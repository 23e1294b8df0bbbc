"""One attempt at one request to a server, and what its outcome means."""

import asyncio
from typing import Any, cast

from pydantic_ai import BinaryContent, ModelRequest, ModelResponse, UserPromptPart, exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from whywrong.models.llm.attempts import FREE, Attempt, reply_of, shown
from whywrong.models.llm.completions import completed
from whywrong.models.llm.prompts import Cause, Prompt, Undecided
from whywrong.models.llm.providers import http_client, model_at
from whywrong.models.llm.settings import Endpoint, Reasoning, Settings
from whywrong.models.llm.spending import Tokens


class AtServer:
    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self._endpoint, self._settings = endpoint, settings
        self._http = http_client(endpoint, settings.timeout)
        self._model = model_at(endpoint, self._http)
        self._takes_schema = self._model.profile.get("supports_json_schema_output", False)
        self._thinks = self._model.profile.get("supports_thinking", False)
        self._reached = False

    async def close(self) -> None:
        await self._http.aclose()

    async def attempt(self, prompt: Prompt, schema: dict[str, Any], sample: int) -> Attempt:
        if prompt.options:
            return Attempt(Undecided(Cause.REJECTED, "a server does not say how likely a given reply is"), FREE)
        if self._settings.reasoning and self._endpoint.protocol != "openai" and not self._thinks:
            # The library would drop the setting in silence.
            remedy = f"{self._endpoint.model} is not known to reason. Leave out --reasoning"
            return Attempt(Undecided(Cause.UNUSABLE, remedy), FREE)
        with_schema = self._takes_schema
        try:
            async with asyncio.timeout(self._settings.timeout):
                response = await self._response(prompt, schema, sample)
        except TimeoutError:
            return Attempt(Undecided(Cause.TIMED_OUT, f"after {self._settings.timeout:g} s"), None)
        except exceptions.ModelHTTPError as error:
            self._reached = True
            if with_schema and error.status_code in (400, 422) and "response_format" in str(error.body):
                self._takes_schema = False
                return Attempt(Undecided(Cause.REJECTED, self._explained(error)), FREE, retry=True)
            return self._http_failure(error)
        except exceptions.ModelConnectionError as error:
            if error.phase != "connect":
                return Attempt(Undecided(Cause.BUSY, "the connection was lost"), None, retry=True)
            remedy = f"{self._endpoint.url} can't be reached. Check the address, and that the server is running"
            return Attempt(Undecided(Cause.UNUSABLE, remedy), FREE, retry=self._reached)
        except exceptions.ContentFilterError:
            return Attempt(Undecided(Cause.REFUSED), None)
        except exceptions.UserError as error:
            return Attempt(Undecided(Cause.REJECTED, shown(error, self._endpoint.key)), FREE)
        except Exception:  # A body that is not the protocol's fails in each library in ways of its own.
            return Attempt(Undecided(Cause.MALFORMED, "it was not a model's reply"), None)
        self._reached = True
        usage = response.usage
        return Attempt(
            _reply(response, schema), Tokens(usage.input_tokens, usage.output_tokens) if usage.input_tokens else None
        )

    async def _response(self, prompt: Prompt, schema: dict[str, Any], sample: int) -> ModelResponse:
        if self._settings.completion:
            return await completed(self._http, self._endpoint, prompt, schema, self._model_settings(sample))
        shape = ModelRequestParameters()
        if schema:
            shape = ModelRequestParameters(
                output_mode="native" if self._takes_schema else "prompted",
                output_object=OutputObjectDefinition(schema, name="reply", strict=True),
            )
        # The library's version check belongs to its agents, which is one reason to make a direct request.
        return await model_request(
            self._model,
            [_message(prompt)],
            model_settings=self._model_settings(sample),
            model_request_parameters=shape,
            instrument=False,
        )

    def _model_settings(self, sample: int) -> ModelSettings:
        settings: dict[str, Any] = {"max_tokens": self._settings.max_tokens, "timeout": self._settings.timeout}
        # Hosted and reasoning models sample by default, and many refuse a temperature. Others may not sample.
        if self._settings.temperature is not None or not (self._endpoint.hosted or self._thinks):
            settings["temperature"] = self._settings.temperature_of(sample)
        if (effort := self._settings.reasoning) and self._thinks:
            settings["thinking"] = effort is not Reasoning.NONE and str(effort)
        elif effort:
            settings["openai_reasoning_effort"] = str(effort)
        return cast(ModelSettings, settings)

    def _http_failure(self, error: exceptions.ModelHTTPError) -> Attempt:
        status, endpoint = error.status_code, self._endpoint
        if status in (401, 403) or isinstance(error, exceptions.ModelAuthenticationError):
            remedy = f"{endpoint.url} refused the key, with status {status}. Check {endpoint.key_variable}"
        elif status == 402 or isinstance(error, exceptions.ModelQuotaExceededError):
            remedy = f"{endpoint.url} says that the account's quota is spent"
        elif status in (404, 405) or 300 <= status < 400 or isinstance(error, exceptions.ModelNotFoundError):
            remedy = (
                f'{endpoint.url} does not serve "{endpoint.model}" (status {status}).'
                " Check the name, and the address, which for most servers ends in /v1"
            )
        elif status in (408, 409, 429) or status >= 500:
            return Attempt(Undecided(Cause.BUSY, self._explained(error)), FREE, True, error.retry_after)
        else:
            return Attempt(Undecided(Cause.REJECTED, self._explained(error)), FREE)
        return Attempt(Undecided(Cause.UNUSABLE, remedy), FREE)

    def _explained(self, error: exceptions.ModelHTTPError) -> str:
        body = error.body
        while isinstance(body, dict) and (inner := body.get("message") or body.get("error") or body.get("detail")):
            body = inner
        return f"status {error.status_code}" + (f": {shown(body, self._endpoint.key)}" if body else "")


def _message(prompt: Prompt) -> ModelRequest:
    text = prompt.text.encode(errors="replace").decode()
    images = [BinaryContent(image.data, media_type=image.media_type) for image in prompt.images]
    return ModelRequest([UserPromptPart([text, *images] if images else text)], instructions=prompt.instructions)


def _reply(response: ModelResponse, schema: dict[str, Any]) -> str | Undecided:
    if response.finish_reason == "content_filter":
        return Undecided(Cause.REFUSED)
    is_cut_off = response.finish_reason == "length"
    if response.finish_reason == "error" or (schema and not response.text and not is_cut_off):
        return Undecided(Cause.MALFORMED, "it was empty or ended in an error")
    return reply_of(response.text or "", is_cut_off, schema)
