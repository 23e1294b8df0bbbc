"""Who may ask, how much they may send, and what a browser may do with the answer."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whywrong.app.refusals import as_json, is_api

MOST_UPLOADED = 200_000_000
"""Bytes in a request that carries files."""
MOST_SENT = 10_000_000
"""Bytes in any other request."""
_OWN_NAMES = frozenset({"localhost", "127.0.0.1", "[::1]"})
_COOKIE = "whywrong-token"
_REMEDIES = ("Open the whole link that whywrong printed when it started.", "Send Authorization: Bearer TOKEN.")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Stands before every route. Without a token, it serves only requests that are addressed to this machine."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        has_files = request.headers.get("content-type", "").startswith("multipart/") and not is_api(request)
        most = MOST_UPLOADED if has_files else MOST_SENT
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise HTTPException(413, _too_large(most))
            return message

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refusal(request, most) or self._app)(scope, counted, stamped)

    def _refusal(self, request: Request, most: int) -> Response | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        if self._token:
            if request.method == "GET" and self._is_token(request.query_params.get("token", "")):
                return self._sign_in(request)
            # A proxy in front may have added a password of its own.
            scheme, _, bearer = headers.get("authorization", "").partition(" ")
            if not self._is_token(bearer if scheme.lower() == "bearer" else request.cookies.get(_COOKIE, "")):
                refusal = _told(request, f"This needs the access token. {_REMEDIES[is_api(request)]}", 401)
                refusal.headers["WWW-Authenticate"] = "Bearer"
                return refusal
        elif (name if port.isdigit() else host) not in _OWN_NAMES:
            # A site can point its own name at this machine, and a browser would then let it read our pages.
            return _told(request, "whywrong answers only to localhost. For another name, set WHYWRONG_TOKEN.", 421)
        is_foreign = headers.get("origin", "//" + host).lower().partition("//")[2] != host
        is_embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            request.method != "GET" or headers.get("sec-fetch-dest") != "document"
        )
        if is_foreign or is_embedded:
            return _told(request, "whywrong takes no requests from other sites' pages.", 403)
        length = headers.get("content-length", "")
        return _told(request, _too_large(most), 413) if length.isdecimal() and int(length) > most else None

    def _is_token(self, given: str) -> bool:
        return compare_digest(given.encode(), (self._token or "").encode())

    def _sign_in(self, request: Request) -> Response:
        """Move the token from the address to a cookie."""
        response = RedirectResponse("/", 303)
        response.set_cookie(_COOKIE, self._token or "", httponly=True, secure=request.url.scheme == "https")
        return response


def _told(request: Request, message: str, status: int) -> Response:
    """Not a page, whose style sheets would be refused too."""
    return as_json(message, status) if is_api(request) else PlainTextResponse(message, status)


def _too_large(most: int) -> str:
    return f"That is more than {most // 1_000_000} MB, which is the most that can be sent at once. Send it in parts."
