"""One attempt at one request to a server."""

import asyncio
from dataclasses import replace
from typing import Any, cast

from pydantic_ai import BinaryContent, ModelRequest, ModelResponse, UserPromptPart, exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from whywrong.models.llm.attempts import FREE, Attempt, reply_of, shown
from whywrong.models.llm.completions import completed
from whywrong.models.llm.failures import connection_failure, http_failure
from whywrong.models.llm.ollama import OllamaCheck
from whywrong.models.llm.prompts import Cause, Prompt, Undecided
from whywrong.models.llm.providers import http_client, model_at
from whywrong.models.llm.settings import Endpoint, Reasoning, Settings
from whywrong.models.llm.spending import Tokens


class AtServer:
    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self._endpoint, self._settings = endpoint, settings
        self._http = http_client(endpoint, settings.timeout)
        self._model = model_at(endpoint, self._http)
        self._ollama = OllamaCheck(self._http, endpoint)
        self._takes_schema = self._model.profile.get("supports_json_schema_output", False)
        self._thinks = self._model.profile.get("supports_thinking", False)
        self._reached = False
        self._crowded: set[tuple[Prompt, int]] = set()
        """The samples to ask for again, with the reply's length left to the server."""

    async def close(self) -> None:
        await self._http.aclose()

    async def attempt(self, prompt: Prompt, schema: dict[str, Any], sample: int) -> Attempt:
        if prompt.options:
            return Attempt(Undecided(Cause.REJECTED, "a server does not say how likely a given reply is"), FREE)
        if self._settings.reasoning and self._endpoint.protocol != "openai" and not self._thinks:
            # The library would drop the setting in silence.
            remedy = f"{self._endpoint.model} is not known to reason. Leave out --reasoning"
            return Attempt(Undecided(Cause.UNUSABLE, remedy), FREE)
        if blindness := self._ollama.blindness_to(prompt):
            return Attempt(blindness, FREE)
        with_schema, is_crowded = self._takes_schema, (prompt, sample) in self._crowded
        self._crowded.discard((prompt, sample))
        try:
            async with asyncio.timeout(self._settings.timeout):
                response = await self._response(prompt, schema, self._model_settings(sample, is_crowded))
                used = _tokens(response)
                objection = await self._ollama.objection_to(prompt, used)
        except TimeoutError:
            return Attempt(Undecided(Cause.TIMED_OUT, f"after {self._settings.timeout:g} s"), None)
        except exceptions.ModelHTTPError as error:
            self._reached, failure = True, http_failure(error, self._endpoint)
            if with_schema and error.status_code in (400, 422) and "response_format" in str(error.body):
                self._takes_schema = False
                return replace(failure, retry=True)
            if not is_crowded and self._may_fit(failure):
                self._crowded.add((prompt, sample))
                return replace(failure, retry=True, retry_after=0)
            return failure
        except exceptions.ModelConnectionError as error:
            return connection_failure(error, self._endpoint, self._reached)
        except exceptions.ContentFilterError:
            return Attempt(Undecided(Cause.REFUSED), None)
        except exceptions.UserError as error:
            return Attempt(Undecided(Cause.REJECTED, shown(error, self._endpoint.key)), FREE)
        except Exception:  # A body that is not the protocol's fails in each library in ways of its own.
            return Attempt(Undecided(Cause.MALFORMED, "it was not a model's reply"), None)
        self._reached = True
        return Attempt(objection or self._reply(response, schema), used if used.input else None)

    def _may_fit(self, failure: Attempt) -> bool:
        """vLLM refuses a prompt that leaves no room for the longest reply. The room that is left is under our limit."""
        is_too_long = isinstance(failure.reply, Undecided) and failure.reply.cause is Cause.TOO_LONG
        is_compatible = self._endpoint.protocol == "openai" and not self._endpoint.hosted
        return is_too_long and is_compatible and not self._settings.completion

    async def _response(self, prompt: Prompt, schema: dict[str, Any], settings: ModelSettings) -> ModelResponse:
        if self._settings.completion:
            return await completed(self._http, self._endpoint, prompt, schema, settings)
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
            model_settings=settings,
            model_request_parameters=shape,
            instrument=False,
        )

    def _model_settings(self, sample: int, is_crowded: bool) -> ModelSettings:
        settings: dict[str, Any] = {"timeout": self._settings.timeout}
        if not is_crowded:
            settings["max_tokens"] = self._settings.max_tokens
        # Hosted and reasoning models sample by default, and many refuse a temperature. Others may not sample.
        if self._settings.temperature is not None or not (self._endpoint.hosted or self._thinks):
            settings["temperature"] = self._settings.temperature_of(sample)
        if (effort := self._settings.reasoning) and self._thinks:
            settings["thinking"] = effort is not Reasoning.NONE and str(effort)
        elif effort:
            settings["openai_reasoning_effort"] = str(effort)
        return cast(ModelSettings, settings)

    def _reply(self, response: ModelResponse, schema: dict[str, Any]) -> str | Undecided:
        if response.finish_reason == "content_filter":
            return Undecided(Cause.REFUSED)
        is_cut_off = response.finish_reason == "length"
        if response.finish_reason == "error" or (schema and not response.text and not is_cut_off):
            return Undecided(Cause.MALFORMED, "it was empty or ended in an error")
        stopped_early = 0 < response.usage.output_tokens < self._settings.max_tokens and not self._endpoint.hosted
        if schema and is_cut_off and stopped_early:
            return Undecided(Cause.CUT_OFF, "the server's context is full: start it with a longer one")
        return reply_of(response.text or "", is_cut_off, schema)


def _message(prompt: Prompt) -> ModelRequest:
    text = prompt.text.encode(errors="replace").decode()
    images = [BinaryContent(image.data, media_type=image.media_type) for image in prompt.images]
    return ModelRequest([UserPromptPart([text, *images] if images else text)], instructions=prompt.instructions)


def _tokens(response: ModelResponse) -> Tokens:
    usage = response.usage
    return Tokens(usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
