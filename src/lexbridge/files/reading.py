"""Opening paths, pipes and URLs, compressed or not."""

from __future__ import annotations

import importlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from lexbridge.errors import InputError
from lexbridge.files.streams import Location, Stream, pulled, unread

_SIGNATURES = {"gzip": rb"\x1f\x8b\x08", "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", "lzma": rb"\xfd7zXZ\x00"}
_REMEDIES = {
    FileNotFoundError: "no such file; check the path",
    NotADirectoryError: "no such file; check the path",
    IsADirectoryError: "this is a folder; name a file inside it",
    PermissionError: "permission to read is denied; change the file's permissions, or use a copy",
}


@contextmanager
def open_input(location: Location) -> Iterator[Stream]:
    """The bytes of a path, a URL or `-` (stdin), decompressed. Only a plain local file is seekable."""
    with ExitStack() as stack:
        try:
            stream = _open(os.fspath(location), stack)
            head = stream.readline(10)  # stops at a newline, so that typed input is not held up
        except OSError as error:
            raise _unreadable(error, location) from None
        stream = unread(stream, head)
        for codec, signature in _SIGNATURES.items():
            if re.match(signature, head):
                archive = stack.enter_context(importlib.import_module(codec).open(stream, "rb"))
                stream = _decompressed(archive, location)
        yield stream


def require_present(location: object) -> None:
    """Refuse at once a local path that is missing. Anything else is left for its reader to judge."""
    if isinstance(location, str | os.PathLike) and not re.match(
        r"-$|[a-z][a-z0-9+]+:", name := os.fspath(location), re.I
    ):
        try:
            Path(os.path.expanduser(name)).stat()  # noqa: PTH111 (~name may be a file)
        except OSError as error:
            raise _unreadable(error, location) from None


def _open(name: str, stack: ExitStack) -> Stream:
    if name == "-":
        return _guarded(sys.stdin.buffer, name)
    if re.match(r"https?://", name, re.IGNORECASE):
        from lexbridge.files.download import download

        return stack.enter_context(download(name))
    if re.match(r"[a-z][a-z0-9+]+://", name):
        import fsspec

        try:
            filesystem, path = fsspec.url_to_fs(name)
            stack.callback(lambda: filesystem)  # an archive closes when its file system is dropped
            return _guarded(stack.enter_context(filesystem.open(path, "rb")), name)
        except OSError:
            raise
        except (ImportError, ValueError) as error:
            raise InputError(f"cannot open this kind of address: {error}", name) from None
        except Exception as error:  # each back end has error types of its own
            raise InputError(
                f"cannot be opened ({error}); check the address and your credentials", name
            ) from None
    return stack.enter_context(Path(os.path.expanduser(name)).open("rb"))  # noqa: PTH111 (~name may be a file)


def _unreadable(error: OSError, location: Location) -> InputError:
    fallback = f"cannot be read ({error.strerror or error}); check the path and the disk"
    # Windows reports a folder as denied.
    kind = IsADirectoryError if os.path.isdir(location) else type(error)  # noqa: PTH112
    return InputError(_REMEDIES.get(kind, fallback), location)


def _guarded(source: Any, location: Location) -> Stream:
    def pull(size: int) -> bytes:
        try:
            return bytes(getattr(source, "read1", source.read)(size))
        except OSError as error:
            raise _unreadable(error, location) from None

    return pulled(pull)


def _decompressed(archive: Any, location: Location) -> Stream:
    def pull(size: int) -> bytes:
        try:
            return bytes(archive.read1(size))
        except InputError:
            raise
        except Exception as error:  # each codec has error types of its own
            cause = "truncated" if isinstance(error, EOFError) else f"corrupt ({error})"
            raise InputError(f"the archive is {cause}; download or copy it again", location) from None

    return pulled(pull)
