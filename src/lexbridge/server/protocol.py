"""Choose an HTTP parser for each connection.

httptools halves a request's cost, but drops the body of one that offers an upgrade to HTTP/2, as Java's
client does on every request. h11 reads those.
"""

from __future__ import annotations

import asyncio
from typing import Any

from uvicorn.protocols.http.auto import AutoHTTPProtocol
from uvicorn.protocols.http.h11_impl import H11Protocol


class Chooser(asyncio.Protocol):
    def __init__(self, **arguments: Any) -> None:
        self._arguments = arguments

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        kind: Any = H11Protocol if b"\r\nupgrade:" in data.lower() else AutoHTTPProtocol
        chosen = kind(**self._arguments)
        self._transport.set_protocol(chosen)
        chosen.connection_made(self._transport)
        chosen.data_received(data)
