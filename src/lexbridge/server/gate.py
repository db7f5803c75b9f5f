"""What every request passes through: the site check, CORS and the error shape.

This is plain ASGI, since a framework's middleware would cost as much as translating a short sentence.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lexbridge.server.access import Access
from lexbridge.server.replies import Refusal, error_reply

Handler = Callable[[Request], Awaitable[Response]]

_SECONDS_TO_DRAIN = 2
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "86400",
}


class Gate:
    """`posts` are the app's own POST handlers, by path. They are called directly, to save its routing."""

    def __init__(self, app: ASGIApp, posts: Mapping[str, Handler], access: Access) -> None:
        self._app, self._posts, self._access = app, posts, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["path"] = "/" + scope["path"].lstrip("/")  # clients add /translate to a URL that ends in /
        request = Request(scope, receive)
        origin = request.headers.get("origin")
        try:
            self._access.check_site(request.headers.get("host", "").lower(), origin)
            if origin:
                send = _readable_by(origin, send)
            if scope["method"] == "POST" and (handler := self._posts.get(scope["path"].rstrip("/"))):
                answer: ASGIApp = await handler(request)
            elif scope["method"] == "OPTIONS":
                answer = Response(None, 204, _PREFLIGHT)
            else:
                answer = self._app
        except ClientDisconnect:
            return
        except Exception as error:
            answer = error_reply(error)
            if isinstance(error, Refusal) and error.status == 413:
                return await _answer_early(answer, receive, send)
        await answer(scope, receive, send)


def _readable_by(origin: str, send: Send) -> Send:
    added = [(b"access-control-allow-origin", origin.encode("latin-1")), (b"vary", b"Origin")]

    async def sending(message: Message) -> None:
        await send({**message, "headers": [*message["headers"], *added]} if "headers" in message else message)

    return sending


async def _answer_early(answer: Response, receive: Receive, send: Send) -> None:
    """Answer whole, then discard the body for a moment: a client that is cut off while it is still sending
    sees a reset connection, and never the answer."""
    answer.headers["Connection"] = "close"
    await send({"type": "http.response.start", "status": answer.status_code, "headers": answer.raw_headers})
    await send({"type": "http.response.body", "body": answer.body, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_DRAIN):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
