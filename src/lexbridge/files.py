"""The one way to open a user's file, and the one way to write a file."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from lexbridge.errors import InputError

Location = str | os.PathLike[str]


@contextmanager
def open_input(location: Location) -> Iterator[BinaryIO]:
    """The bytes of a path, a URL or `-` (stdin), decompressed."""
    import fsspec

    if location == "-":
        yield sys.stdin.buffer
        return
    with fsspec.open(os.fspath(location), "rb", compression="infer") as stream:
        yield stream


def read_lines(location: Location, encoding: str = "utf-8-sig") -> Iterator[str]:
    """Lines without their LF or CRLF. No other character ends a line."""
    with open_input(location) as stream:
        for number, line in enumerate(stream, 1):
            try:
                yield line.decode(encoding).removesuffix("\n").removesuffix("\r")
            except UnicodeDecodeError:
                raise InputError("cannot be decoded; name its encoding with --encoding", location, number) from None


@contextmanager
def atomic_write(path: Location) -> Iterator[BinaryIO]:
    """A stream whose content appears under `path` whole or not at all."""
    path = Path(path)
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as stream:
            yield stream
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
