"""The native format: one safetensors file with the words and a matrix that can be memory-mapped."""

from __future__ import annotations

import json
from collections.abc import Iterator

import numpy as np

from lexbridge.errors import InputError
from lexbridge.files.streams import Stream, read_exactly, require_bytes, skip
from lexbridge.vectors import tensors
from lexbridge.vectors.rows import Matrix, Rows, row_blocks, shown

VERSION = 1
_KIND = "lexbridge-vectors"
_END = "\udcff"  # the byte 0xFF, which UTF-8 never uses, so that a word may hold any character
_ALIGNMENT = 64


def encode(words: list[str], array: Matrix, half: bool) -> Iterator[bytes]:
    dtype = np.dtype("<f2" if half else "<f4")
    if half and (peaks := np.maximum(array.max(axis=1), -array.min(axis=1))).max() > np.finfo(dtype).max:
        word = shown(words[int(peaks.argmax())])
        raise InputError(f"the vector of {word} is too large for float16; save in full precision")
    names = _padded((_END.join(words) + _END).encode(errors="surrogateescape"), b"\xff")
    end = len(names) + array.size * dtype.itemsize
    entries = {
        "__metadata__": {"kind": _KIND, "version": str(VERSION)},
        # The words come first, so that a download can stop after the rows that it needs.
        "words": {"dtype": "U8", "shape": [len(names)], "data_offsets": [0, len(names)]},
        "vectors": {
            "dtype": "F16" if half else "F32",
            "shape": array.shape,
            "data_offsets": [len(names), end],
        },
    }
    header = _padded(bytes(8) + json.dumps(entries).encode(), b" ")[8:]
    yield len(header).to_bytes(8, "little") + header + names
    for block in row_blocks(*array.shape):
        yield array[block].astype(dtype, copy=False).tobytes()


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % _ALIGNMENT)


def read(stream: Stream, location: str, limit: int) -> Rows:
    header = tensors.read_header(stream, tensors.header_size(stream.read(8), location), location)
    names, matrix = _parts(header, location)
    require_bytes(stream, max(names.stop, matrix.stop) - header.size, location)
    count, position = min(limit, matrix.shape[0]), header.size
    for tensor in sorted((names, matrix), key=lambda tensor: tensor.start):
        skip(stream, tensor.start - position, location)
        if tensor is names:
            text = read_exactly(stream, names.stop - names.start, location).decode(errors="surrogateescape")
            position = names.stop
        elif matrix.dtype == "F32" and stream.seekable() and count:
            array: Matrix = np.memmap(stream, "<f4", "r", matrix.start, (count, matrix.shape[1]))
            position = stream.seek(matrix.stop)
        else:
            array = tensors.read_rows(stream, matrix, count, location)
            position = matrix.start + count * matrix.row_bytes
    words = text.split(_END, count)
    words.pop()
    if len(words) < count:
        raise tensors.corrupt(location)
    return Rows(words, array, "native", matrix.shape[0])


def _parts(header: tensors.Header, location: str) -> tuple[tensors.Tensor, tensors.Tensor]:
    if header.metadata.get("kind") != _KIND:
        raise InputError(
            "this safetensors file has no words, as lexbridge did not write it as vectors; "
            "for a Hugging Face model, name hf:OWNER/MODEL",
            location,
        )
    version = str(header.metadata.get("version"))
    if version.isdecimal() and version != str(VERSION):
        message = f"written by a newer lexbridge, in format version {version}; upgrade lexbridge"
        raise InputError(message, location)
    if version != str(VERSION) or not header.tensors.keys() >= {"words", "vectors"}:
        raise tensors.corrupt(location)
    names, matrix = header.tensors["words"], header.tensors["vectors"]
    tensors.check_matrix(matrix, location)
    if max(names.start, matrix.start) < min(names.stop, matrix.stop):
        raise tensors.corrupt(location)
    return names, matrix
