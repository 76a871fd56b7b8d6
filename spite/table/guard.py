"""Keeping other sites away from the table, and the page away from other sites."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2048

# Any port will do, so that a forwarded one works. It is the name that gives away a rebound domain.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """ASGI middleware that lets through only small requests from the table's own page."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "http":
            answer = JSONResponse({"error": found[1]}, found[0]) if (found := _fault(scope)) else self._app
            await answer(scope, receive, send_with_headers)


def _fault(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    if not _LOOPBACK.fullmatch(headers.get("host", "")):
        return 403, "the table answers only as 127.0.0.1 or localhost"
    if _is_cross_site(scope, headers):
        return 403, "the table takes requests only from its own page"
    # The HTTP server holds a body to its declared length, so none needs to be read to be measured.
    if "transfer-encoding" in headers:
        return 411, "a body must declare its length"
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return 413, f"a body has at most {MAX_BODY_BYTES} bytes"
    # No form can send this type, and another site's script would have to ask first.
    if scope["method"] == "POST" and headers.get("content-type", "").partition(";")[0] != "application/json":
        return 415, "a body must be application/json"
    return None


def _is_cross_site(scope: Scope, headers: Headers) -> bool:
    own_origin = f"http://{headers['host']}"
    if headers.get("origin", own_origin) != own_origin:
        return True
    follows_link = (scope["method"], scope["path"], headers.get("sec-fetch-dest")) == ("GET", "/", "document")
    return headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not follows_link
