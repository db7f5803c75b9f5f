"""Writing files whole or not at all."""

from __future__ import annotations

import errno
import importlib
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from lexbridge.errors import InputError
from lexbridge.files.streams import Location

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_DESCRIPTORS = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}


def require_absent(path: Location, overwrite: bool) -> None:
    """Refuse to go on if writing to `path` would replace a file."""
    with _explained(path):
        if not overwrite and not is_device(path) and _target(path).is_file():
            raise InputError("this file exists; choose another name, or replace it with --overwrite", path)


def require_not_an_input(path: Location, inputs: Iterable[Location]) -> None:
    """Refuse to write a result over the text that it is made from, which no option can have meant."""
    if not is_device(path) and any(_target(path) == _target(other) for other in inputs):
        raise InputError("this file is also an input; choose another name for the output", path)


@contextmanager
def atomic_write(path: Location) -> Iterator[BinaryIO]:
    """A stream whose content appears under `path` whole or not at all, compressed if the name says so.

    Devices, pipes and `-` (stdout) are written directly.
    """
    with ExitStack() as stack:
        with _explained(path):
            opener = _direct if is_device(path) else _renamed
            stream: Any = stack.enter_context(opener(path))
        codec = COMPRESSIONS.get(Path(path).suffix.lower())
        if codec == "gzip":
            import gzip

            # Without a name or a time, the same content gives the same bytes.
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        elif codec:
            stream = stack.enter_context(importlib.import_module(codec).open(stream, "wb"))
        yield stream


def _target(path: Location) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (~name may be a file)


def is_device(path: Location) -> bool:
    name = os.fspath(path)
    if name in _DESCRIPTORS or name.startswith(("/dev/fd/", "/proc/self/fd/")):
        return True  # even where the shell has pointed it at a regular file
    target = _target(path)
    return target.exists() and not target.is_file() and not target.is_dir()


def is_broken_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)


@contextmanager
def _explained(path: Location) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, BrokenPipeError) or (path == "-" and is_broken_pipe(error)):
            raise  # the reader has had enough, as with `| head`
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "free some space, or write elsewhere" if full else "choose another path"
        raise InputError(f"cannot be written ({error.strerror or error}); {remedy}", path) from None


class _File(io.FileIO):
    """Explains its own errors, so that the caller's other OS errors are not blamed on this file."""

    def __init__(self, file: Path | int, mode: str, shown: Location) -> None:
        super().__init__(file, mode)
        self._shown = shown

    def write(self, data: Any) -> int:
        with _explained(self._shown):
            return super().write(data)


def _direct(path: Location) -> io.BufferedWriter:
    descriptor = _DESCRIPTORS.get(os.fspath(path))
    if descriptor is not None:
        return io.BufferedWriter(_File(os.dup(descriptor), "w", path))
    return io.BufferedWriter(_File(Path(path).expanduser(), "a", path))


@contextmanager
def _renamed(path: Location) -> Iterator[io.BufferedWriter]:
    target = _target(path)
    if target.is_dir():
        raise InputError("this is a folder; name a file to write", path)
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError("this file is read-only; change its permissions, or choose another path", path)
    with suppress(FileExistsError):  # a file in the way is better explained by the next step
        target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    stream: io.BufferedWriter = io.BufferedWriter(_File(temporary, "x", path))
    try:
        with suppress(OSError):  # a new file, or a file system without modes
            temporary.chmod(target.stat().st_mode & 0o777)
        yield stream
        with _explained(path):
            stream.close()  # the caller's text wrapper may have done so already
            with temporary.open("ab") as written:
                os.fsync(written.fileno())
            temporary.replace(target)
    finally:
        with suppress(InputError, OSError):  # the first error is the one to report
            stream.close()
        temporary.unlink(missing_ok=True)
