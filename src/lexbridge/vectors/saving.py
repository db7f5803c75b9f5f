"""Writing vectors, a block at a time."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

import numpy as np

from lexbridge.errors import InputError
from lexbridge.files import Location, atomic_write
from lexbridge.files.writing import COMPRESSIONS
from lexbridge.vectors import binary, native
from lexbridge.vectors.layout import SAMPLE_LINES, find_layout
from lexbridge.vectors.rows import Matrix, row_blocks, shown
from lexbridge.vectors.threads import ordered_map

FORMATS = ("text", "glove", "binary", "native")
_SUFFIXES = {"": "text", ".vec": "text", ".txt": "text", ".bin": "binary", ".safetensors": "native"}


def save(words: list[str], array: Matrix, path: Location, format: str | None, half: bool) -> None:
    location = os.fspath(path)
    format = format or format_of(location)
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}; --format takes {', '.join(FORMATS)}")
    if half and format != "native":
        raise InputError("only the native format holds float16; write a .safetensors file", location)
    check_words(words, array, format, location)
    pieces = native.encode(words, array, half) if format == "native" else _word2vec(words, array, format)
    with atomic_write(path) as stream:
        stream.writelines(pieces)


def format_of(location: str) -> str:
    path = PurePath(location.lower())
    suffix = PurePath(path.stem).suffix if path.suffix in COMPRESSIONS else path.suffix
    if suffix not in _SUFFIXES:
        message = (
            f"{suffix} names no format; end the name in .vec, .txt, .bin or .safetensors, or give --format"
        )
        raise InputError(message, location)
    return _SUFFIXES[suffix]


def check_words(words: list[str], array: Matrix, format: str, location: str) -> None:
    """Refuse words that would not be read back as they are."""
    if format == "native":
        return
    if format == "binary":
        bad = next(filter(re.compile("[ \n]").search, words), None)
        head = b"".join(_word2vec(words[:SAMPLE_LINES], array[:SAMPLE_LINES], format))
        if bad is None and "" in words[:1] and not binary.recognises(head[:4096]):  # it would pass for text
            bad = ""
    else:
        bad = next((w for w in words if "\n" in w or "\r" in w or w.strip(" \t") not in (w, "")), None)
        if bad is None and not _reads_back(words, array, format):
            bad = words[0]
    if bad is not None:
        message = f"the {format} format cannot hold the word {shown(bad)}; use --format native (.safetensors)"
        raise InputError(message, location)


def _reads_back(words: list[str], array: Matrix, format: str) -> bool:
    """First words that end in numbers can pass for a header or another dimension."""
    sample = b"".join(_word2vec(words[:SAMPLE_LINES], array[:SAMPLE_LINES], format))
    try:
        layout = find_layout(sample, "")
    except InputError:
        return False
    plain = layout.claimed is None and not words[0].startswith("\ufeff")
    return layout.dim == array.shape[1] and (format != "glove" or plain)


def _word2vec(words: list[str], array: Matrix, format: str) -> Iterator[bytes]:
    if format != "glove":
        yield b"%d %d\n" % array.shape
    yield from ordered_map(partial(_lines, words, array, format), row_blocks(*array.shape))


def _lines(words: list[str], array: Matrix, format: str, block: slice) -> bytes:
    matrix = np.ascontiguousarray(array[block], "<f4")
    rows = [row.tobytes() for row in matrix] if format == "binary" else _decimals(matrix)
    return b"".join(b"%b %b\n" % (word.encode(), row) for word, row in zip(words[block], rows, strict=True))


def _decimals(matrix: Matrix) -> list[bytes]:
    """Each row as the shortest decimals that give the same float32 numbers back."""
    import pyarrow as pa
    import pyarrow.compute as pc

    offsets = np.arange(0, matrix.size + 1, matrix.shape[1], dtype=np.int32)
    rows = pa.ListArray.from_arrays(offsets, pa.array(matrix.ravel()).cast(pa.string()))
    return list(pc.binary_join(rows, " ").cast(pa.binary()).to_pylist())
