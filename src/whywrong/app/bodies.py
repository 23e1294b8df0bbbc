"""What every route of the API shares: how it reads JSON, and how it may refuse."""

import json
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, BeforeValidator, Field

_REFUSALS = {
    400: "The body is not text, or is nested too deeply.",
    401: "The server has an access token, and the request did not bring it.",
    403: "The request came from another site's page.",
    413: "The body is too large.",
    421: "The request is not addressed to localhost, and the server has no access token.",
    422: "The request cannot be used.",
}


class Refusal(BaseModel):
    detail: str = Field(description="The cause and the remedy, in one line.")


def _as_text(value: object) -> object:
    """JSON can spell half a surrogate pair, which no output could encode."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else "" if value is None else value


def text(longest: int | None = None) -> BeforeValidator:
    """For a field that takes a string, a number as it was spelt, or null for nothing."""
    return BeforeValidator(_as_text, json_schema_input_type=Annotated[str, Field(max_length=longest)] | float | None)


Text = Annotated[str, text()]


class _Spelt(Request):
    async def json(self) -> Any:
        # 0.50 and 0.5 are different answers. NaN is how pandas writes an empty cell.
        body = await self.body()
        return json.loads(body, parse_float=str, parse_int=str, parse_constant=lambda name: name * (name != "NaN"))


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_spelt(request: Request) -> Response:
            return await handle(_Spelt(request.scope, request.receive))

        return handle_spelt


def refusals(causes: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    """For the schema."""
    return {status: {"model": Refusal, "description": cause} for status, cause in causes.items()}


def api_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=f"/api{prefix}", route_class=_Route, responses=refusals(_REFUSALS))
