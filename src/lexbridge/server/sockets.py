"""The listening socket, opened here so that its failures are told in the user's terms."""

from __future__ import annotations

import errno
import ipaddress
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from lexbridge.errors import InputError

_REMEDIES = {
    errno.EADDRINUSE: "the port is in use; choose another with --port, or take a free one with --port 0",
    errno.EACCES: "this user may not use the port; choose one above 1023 with --port",
    errno.EADDRNOTAVAIL: "this machine does not have that address; change --host",
}


class Address(NamedTuple):
    family: int
    place: tuple[Any, ...]

    @property
    def loopback(self) -> bool:
        return ipaddress.ip_address(self.place[0]).is_loopback


def resolve(host: str, port: int) -> Address:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(f"--host {host!r} is not a known address; give one such as 127.0.0.1") from None
    family, *_, place = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return Address(family, place)


def _written(place: tuple[Any, ...]) -> str:
    host, port = place[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@contextmanager
def _explaining(place: tuple[Any, ...]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = _REMEDIES.get(error.errno or 0, error.strerror)
        raise InputError(f"cannot listen on {_written(place)}: {cause}") from None


@contextmanager
def bound(address: Address) -> Iterator[socket.socket]:
    with _explaining(address.place):
        # asyncio turns Nagle's delay off only where the protocol is named: 40 ms on each answer otherwise.
        opened = socket.socket(address.family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    with opened:
        with _explaining(address.place):
            if os.name == "posix":  # on Windows it would let two servers share the port
                opened.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            opened.bind(address.place)
        yield opened


def listen(opened: socket.socket) -> str:
    """Start taking connections, and return the URL."""
    with _explaining(opened.getsockname()):
        opened.listen(socket.SOMAXCONN)
    return f"http://{_written(opened.getsockname())}"
