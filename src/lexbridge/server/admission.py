"""From a POST to a call of the service: its fields, its key, and its place in the queue."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from lexbridge.options.server import ServeOptions
from lexbridge.server.access import Access
from lexbridge.server.batching import BATCH_CHARACTERS
from lexbridge.server.bodies import fields_of, read_body
from lexbridge.server.gate import Handler
from lexbridge.server.replies import Refusal, reply
from lexbridge.server.schemas import Question

Q = TypeVar("Q", bound=Question)
Work = Coroutine[Any, Any, object]


class Admission:
    def __init__(self, access: Access, options: ServeOptions) -> None:
        self._access, self._options = access, options
        self.under_way = 0

    def handler(self, kind: type[Q], answer: Callable[[Q], Work]) -> Handler:
        async def handle(request: Request) -> Response:
            body = await read_body(request, self._options.max_bytes)
            fields = fields_of(request, body)
            self._access.check_key(_key(request, fields))
            question = kind.checked(fields)
            # A place is taken only now, so that slow senders and those without a key cannot fill the queue.
            if self.under_way >= self._options.max_queue:
                raise Refusal(429, "Too many requests are waiting; try again shortly", {"Retry-After": "1"})
            self.under_way += 1
            try:
                work, small = answer(question), len(body) < BATCH_CHARACTERS
                return reply(await (work if small else _unless_abandoned(work, request)))
            finally:
                self.under_way -= 1

        return handle


def _key(request: Request, fields: dict[str, Any]) -> str | None:
    if (key := fields.get("api_key")) and isinstance(key, str):
        return key
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


async def _unless_abandoned(work: Work, request: Request) -> object:
    """Stop when the client leaves. For a small request, watching would cost more than it saves."""
    working, leaving = asyncio.create_task(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()
