"""Reading fastText `.bin` models, in one pass and without holding their table of n-grams."""

from __future__ import annotations

import struct
from typing import NamedTuple

import numpy as np

from lexbridge.errors import InputError
from lexbridge.files.streams import Stream, read_exactly, require_bytes, skip, truncated
from lexbridge.vectors.rows import MAX_DIM, MAX_LINE_BYTES, Collector, Matrix, Rows, row_blocks
from lexbridge.vectors.subwords import ngram_hashes

_MAGIC = struct.pack("<i", 793712314)
_NEWEST_VERSION = 12
_SUPERVISED = 3
_LONGEST_NGRAM = 100


class _Model(NamedTuple):
    dim: int
    buckets: int
    shortest: int
    longest: int
    words: int
    entries: int  # words, then labels
    pruned: int
    new: bool


def recognises(head: bytes) -> bool:
    if head.startswith(_MAGIC):
        return True
    if len(head) < 32:
        return False
    dim, *_, loss, kind = struct.unpack_from("<8i", head)  # old models begin with their settings
    return bool(1 <= dim <= MAX_DIM and 1 <= loss <= 4 and 1 <= kind <= 3)


def read(stream: Stream, location: str, limit: int, encoding: str) -> Rows:
    model = _read_settings(stream, location)
    rows = Collector(location, model.dim, encoding)
    count, width = min(limit, model.words), 4 * model.dim
    tokens = []
    for entry in range(model.entries):
        token = _read_entry(stream, location)
        if entry < count:
            tokens.append(token)
    for token in tokens:
        rows.add_word(token)
    skip(stream, 8 * max(model.pruned, 0), location)
    if model.new and read_exactly(stream, 1, location)[0]:
        message = "this fastText model is quantised (.ftz); use the .bin or .vec file that it was made from"
        raise InputError(message, location)
    height, dim = struct.unpack("<2q", read_exactly(stream, 16, location))
    if dim != model.dim or height != model.words + model.buckets:
        raise _corrupt(location)
    require_bytes(stream, height * width, location)
    rows.numbers = read_exactly(stream, count * width, location)
    result = rows.finish("fasttext", model.words, count < model.words)
    if model.buckets and model.longest > 0 and count:
        skip(stream, (model.words - count) * width, location)
        with np.errstate(over="ignore", invalid="ignore"):  # reported later, with the word
            _average_with_ngrams(result.array, tokens, model, stream, location)
    return result


def _corrupt(location: str) -> InputError:
    return InputError("this fastText model is corrupt; download it again, or use its .vec file", location)


def _read_settings(stream: Stream, location: str) -> _Model:
    data = read_exactly(stream, 8, location)
    new = data.startswith(_MAGIC)
    version = int.from_bytes(data[4:], "little") if new else 0
    if version > _NEWEST_VERSION:
        raise InputError(f"fastText format version {version} is unknown; use the model's .vec file", location)
    data = read_exactly(stream, 84, location) if new else data + read_exactly(stream, 68, location) + bytes(8)
    dim, kind, buckets, shortest, longest, entries, words, pruned = struct.unpack("<i24x4i12x2i12xq", data)
    if version == 11 and kind == _SUPERVISED:  # these store a length, but were trained without n-grams
        longest = 0
    if not 0 <= words <= entries or buckets < 0 or longest > _LONGEST_NGRAM:
        raise _corrupt(location)
    require_bytes(stream, 10 * entries, location)
    return _Model(dim, buckets, shortest, longest, words, entries, pruned, new)


def _read_entry(stream: Stream, location: str) -> bytes:
    """An entry is a token, a zero byte, a count of 8 bytes and a kind of 1."""
    token = b""
    while (end := (ahead := stream.peek()).find(0)) < 0:
        if not ahead:
            raise truncated(location)
        token += stream.read(len(ahead))
        if len(token) > MAX_LINE_BYTES:
            raise _corrupt(location)
    return token + stream.read(end + 10)[:end]


def _average_with_ngrams(
    array: Matrix, tokens: list[bytes], model: _Model, stream: Stream, location: str
) -> None:
    """Turn each word's own row into the mean of that row and the rows of its n-grams."""
    pairs = []  # bucket and word in one number, so that sorting puts them in the file's order
    for start in range(0, len(tokens), 50_000):
        hashes, owners = ngram_hashes(tokens[start : start + 50_000], model.shortest, model.longest)
        pairs.append((hashes % np.uint32(model.buckets)).astype(np.int64) << 32 | (owners + start))
    keys = np.concatenate(pairs)
    del pairs
    keys.sort()
    terms = np.ones(len(array), np.float32)
    for block in row_blocks(model.buckets, model.dim):
        data = read_exactly(stream, (block.stop - block.start) * 4 * model.dim, location)
        table = np.frombuffer(data, "<f4").reshape(-1, model.dim)
        low, high = np.searchsorted(keys, [block.start << 32, block.stop << 32])
        waiting = keys[low:high]
        while len(waiting):  # an indexed += adds once to each word, so repeats wait for another round
            words, first = np.unique(waiting & 0xFFFFFFFF, return_index=True)
            array[words] += table[(waiting[first] >> 32) - block.start]
            terms[words] += 1
            waiting = np.delete(waiting, first)
    array /= terms[:, None]
