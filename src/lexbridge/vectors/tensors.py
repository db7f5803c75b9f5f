"""The safetensors container, read here so that streams, byte ranges and bfloat16 all work with numpy."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

import numpy as np

from lexbridge.errors import InputError
from lexbridge.files.streams import Stream, read_exactly
from lexbridge.vectors.rows import Matrix, check_dim

_MAX_HEADER_BYTES = 100_000_000  # the format's own limit
_FLOATS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2", "F64": "<f8"}


class Tensor(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    start: int  # bytes from the start of the file
    stop: int

    @property
    def row_bytes(self) -> int:
        return self.shape[1] * np.dtype(_FLOATS[self.dtype]).itemsize


class Header(NamedTuple):
    tensors: dict[str, Tensor]
    metadata: dict[str, Any]
    size: int


def corrupt(location: str) -> InputError:
    return InputError("this safetensors file is corrupt; download, copy or write it again", location)


def recognises(head: bytes) -> bool:
    return head[4:9] == b"\0\0\0\0{"


def header_size(first_eight: bytes, location: str) -> int:
    size = int.from_bytes(first_eight, "little")
    if not 2 <= size <= _MAX_HEADER_BYTES:
        raise corrupt(location)
    return size


def read_header(stream: Stream, size: int, location: str) -> Header:
    data, base = read_exactly(stream, size, location), 8 + size
    try:
        entries = json.loads(data)
        metadata, tensors = dict(entries.pop("__metadata__", None) or {}), {}
        for name, entry in entries.items():
            start, stop = entry["data_offsets"]
            if not all(type(n) is int and n >= 0 for n in (*entry["shape"], start, stop - start)):
                raise ValueError
            tensors[name] = Tensor(str(entry["dtype"]), tuple(entry["shape"]), base + start, base + stop)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise corrupt(location) from None
    return Header(tensors, metadata, base)


def check_matrix(tensor: Tensor, location: str) -> None:
    if tensor.dtype not in _FLOATS:
        raise InputError(f"the vectors are quantised ({tensor.dtype!r}); use a floating-point copy", location)
    if len(tensor.shape) != 2 or tensor.shape[0] * tensor.row_bytes != tensor.stop - tensor.start:
        raise corrupt(location)
    check_dim(tensor.shape[1], location)


def read_rows(stream: Stream, tensor: Tensor, count: int, location: str) -> Matrix:
    """The next `count` rows, as float32."""
    values = np.frombuffer(read_exactly(stream, count * tensor.row_bytes, location), _FLOATS[tensor.dtype])
    if tensor.dtype == "BF16":  # the upper half of a float32
        values = (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32, copy=False).reshape(count, tensor.shape[1])
