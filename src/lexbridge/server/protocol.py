"""uvicorn's HTTP connections, with the limits on a request's headers that they lack.

httptools halves a request's cost, but drops the body of one that offers an upgrade to HTTP/2, as Java's
client does on every request. h11 takes those connections over.
"""

from __future__ import annotations

import asyncio
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

SECONDS_FOR_HEADERS = 30
_MAX_HEADER_BYTES = 65_536


class _Impatient(asyncio.Protocol):
    """Closes a connection whose next request's headers do not come, or it would stay open for ever."""

    cycle: Any
    loop: asyncio.AbstractEventLoop
    transport: asyncio.Transport

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._timer = self.loop.call_later(SECONDS_FOR_HEADERS, self._close_if_idle)

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._timer = self.loop.call_later(SECONDS_FOR_HEADERS, self._close_if_idle)
        super().on_response_complete()  # type: ignore[misc]

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _idle(self) -> bool:
        return self.cycle is None or bool(self.cycle.response_complete)

    def _close_if_idle(self) -> None:
        if self._idle():
            self.transport.close()


class _H11Connection(_Impatient, H11Protocol):
    pass


class Connection(_Impatient, HttpToolsProtocol):
    _held = 0  # bytes that have led to neither a request nor a piece of its body

    def data_received(self, data: bytes | memoryview) -> None:
        data = bytes(data)
        if self._idle() and not self._held and b"\r\nupgrade:" in data.lower():
            return self._hand_over(data)
        self._held += len(data)
        super().data_received(data)
        if self._held > _MAX_HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's headers are too long.")

    def on_headers_complete(self) -> None:
        self._held = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held = 0
        super().on_body(body)

    def _hand_over(self, data: bytes) -> None:
        self._timer.cancel()
        self._unset_keepalive_if_required()
        self.connections.discard(self)
        other = _H11Connection(self.config, self.server_state, self.app_state, self.loop)
        self.transport.set_protocol(other)
        other.connection_made(self.transport)
        other.data_received(data)
