"""Byte streams that need not be seekable, and whose sizes cannot be trusted."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from typing import Any

from lexbridge.errors import InputError

Location = str | os.PathLike[str]
Stream = io.BufferedReader

BLOCK = 1 << 20


class _Pulled(io.RawIOBase):
    def __init__(self, pull: Callable[[int], bytes], head: bytes) -> None:
        self._pull, self._head = pull, head

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head[: len(buffer)] or self._pull(len(buffer))
        self._head = self._head[len(data) :]
        buffer[: len(data)] = data
        return len(data)


def pulled(pull: Callable[[int], bytes], head: bytes = b"") -> Stream:
    """A stream of `head`, then of what `pull(size)` returns until that is empty."""
    return io.BufferedReader(_Pulled(pull, head), 1 << 16)


def unread(stream: Stream, head: bytes) -> Stream:
    """`stream` as it was before `head` was read from it."""
    if not stream.seekable():
        return pulled(stream.read1, head)
    stream.seek(-len(head), os.SEEK_CUR)
    return stream


def truncated(location: Location, line: int | None = None) -> InputError:
    return InputError(
        "the file is truncated: it ends in the middle of its data; download or copy it again", location, line
    )


def require_bytes(stream: Stream, size: int, location: Location) -> None:
    """Refuse a file with fewer than `size` bytes left. Pipes and downloads show that only as they end."""
    if stream.seekable() and stream.tell() + size > os.fstat(stream.fileno()).st_size:
        raise truncated(location)


def read_exactly(stream: Stream, size: int, location: Location) -> bytearray:
    """`size` bytes. Memory grows as they arrive, so a false size allocates nothing."""
    require_bytes(stream, size, location)
    data = bytearray()
    while len(data) < size:
        piece = stream.read(min(BLOCK, size - len(data)))
        if not piece:
            raise truncated(location)
        data += piece
    return data


def skip(stream: Stream, size: int, location: Location) -> None:
    if stream.seekable():
        require_bytes(stream, size, location)
        stream.seek(size, os.SEEK_CUR)
    else:
        for done in range(0, size, BLOCK):
            read_exactly(stream, min(BLOCK, size - done), location)
