"""A template and its values -> a page; and the other answers that a route gives."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from math import ceil
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from whywrong.reports.templating import environment


@cache
def _templates() -> Environment:
    templates = environment(ChoiceLoader([PackageLoader("whywrong.app"), PackageLoader("whywrong.reports")]))
    templates.filters.update(day=_day, moment=_moment, dollars=_dollars)
    return templates


def page(request: Request, template: str, status: int = 200, **values: object) -> HTMLResponse:
    """The templates of the reports, and their filters, may be used too."""
    text = _templates().get_template(template).render(path=request.scope["path"], **values)
    return HTMLResponse(text.encode(errors="replace"), status)


def go(request: Request, address: str) -> Response:
    """Send the browser on, once a form has been acted on."""
    return Response(headers={"HX-Redirect": address}) if is_htmx(request) else RedirectResponse(address, 303)


def problem(request: Request, message: str, status: int) -> Response:
    """A form that htmx sent keeps what was typed, and gains the message. Anything else gets a page."""
    response = page(request, "problem.html" if is_htmx(request) else "error.html", status, message=message, code=status)
    response.headers.update({"HX-Retarget": "#problem", "HX-Reswap": "innerHTML"})
    return response


def download(name: str, data: bytes | Iterable[bytes], size: int = 0) -> Response:
    name = "".join(" " if character in '\\/:*?"<>|' or not character.isprintable() else character for character in name)
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}",
    }
    if isinstance(data, bytes):
        return Response(data, headers=headers)
    return StreamingResponse(data, headers=headers | {"Content-Length": str(size)})


def is_htmx(request: Request) -> bool:
    return "hx-request" in request.headers


def _dollars(cost: float) -> str:
    """Rounded up, so that a small cost never reads as nothing."""
    return f"${ceil(round(cost * 100, 6)) / 100:,.2f}"


def _day(stamp: str) -> str:
    day = datetime.fromisoformat(stamp)
    return f"{day.day} {day:%b %Y}"


def _moment(stamp: str) -> str:
    local = datetime.fromisoformat(stamp).astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"
