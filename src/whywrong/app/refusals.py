"""What went wrong -> one line with the cause: as JSON for the API, and otherwise for a person."""

import sqlite3

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from whywrong.app.pages import problem
from whywrong.app.store.database import Conflict, Missing
from whywrong.records import InputError

REFUSED = (InputError, HTTPException, RequestValidationError, sqlite3.OperationalError, ClientDisconnect, Exception)
"""Under the last, Starlette still logs the traceback."""
_STATUSES: dict[type[Exception], int] = {Missing: 404, Conflict: 409}
_METHODS = ("GET", "POST", "DELETE")
_NOWHERE = "There is nothing at this address. Check it for a slip."
_WORDS = {404: _NOWHERE, 405: "This address does not take that kind of request."}


def is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


def as_json(message: str, status: int) -> Response:
    return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)


async def refuse(request: Request, error: Exception) -> Response:
    status, message = _cause(error)
    response = as_json(message, status) if is_api(request) else problem(request, message, status)
    if status == 405:
        # Starlette's own list has only the methods of the first route at the address.
        response.headers["Allow"] = ", ".join(method for method in _METHODS if _is_routed(request, method))
    return response


def _is_routed(request: Request, method: str) -> bool:
    return any(route.matches({**request.scope, "method": method})[0] is Match.FULL for route in request.app.routes)


def _cause(error: Exception) -> tuple[int, str]:
    match error:
        case InputError():
            return _STATUSES.get(type(error), 422), str(error)
        case RequestValidationError():
            first = error.errors()[0]
            if first["loc"][0] == "path":
                return 404, _NOWHERE
            if first["type"] == "json_invalid":
                return 422, f"The body is not JSON ({first['ctx']['error']}, at character {first['loc'][1]})."
            if isinstance(first.get("input"), bytes):
                return 422, "Send the body as JSON, with Content-Type: application/json."
            place = ".".join(map(str, first["loc"][1:])) or "the request"
            return 422, f"{place[:80]}: {first['msg'].removeprefix('Value error, ')}."
        case HTTPException():
            return error.status_code, _WORDS.get(error.status_code, error.detail)
        case ClientDisconnect():
            return 400, "The request was cut off, so nothing was saved."
        case _ if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
            return 503, f"The store cannot be used ({error}), so nothing was saved. Check the disk, and try again."
        case _:
            return 500, f"A fault in whywrong stopped that ({type(error).__name__}). Please report it."
