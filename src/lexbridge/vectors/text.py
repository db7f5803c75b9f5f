"""Reading word2vec, fastText and GloVe text: a word and its numbers on each line."""

from __future__ import annotations

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from functools import partial

import numpy as np

from lexbridge import progress
from lexbridge.errors import InputError
from lexbridge.files.lines import decode, undecodable
from lexbridge.files.streams import BLOCK, Stream
from lexbridge.vectors.fields import Block, parse
from lexbridge.vectors.layout import SAMPLE_LINES, find_layout
from lexbridge.vectors.rows import MAX_LINE_BYTES, Collector, Rows, counted
from lexbridge.vectors.threads import ordered_map


def read(stream: Stream, location: str, limit: int, encoding: str) -> Rows:
    if encoding == "utf-8":  # parsed as bytes; only the words are decoded
        pieces = iter(partial(stream.read1, BLOCK), b"")
    else:
        pieces = (text.encode(errors="replace") for text in decode(stream, encoding, location))
    source = _Lines(pieces, location)
    sample = b"".join(block.data for block in source.take(SAMPLE_LINES + 1))
    while sample.isspace() and (block := next(source.take(SAMPLE_LINES), None)):
        sample += block.data
    if sample.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise InputError(undecodable(encoding), location, 1)
    sample = sample.removeprefix(BOM_UTF8)
    dim, claimed, start = find_layout(sample, location)
    source.put_back(Block(sample[start:], 1 + sample.count(b"\n", 0, start)))

    rows = Collector(location, dim)
    doubtful: list[int] = []
    with progress.task(f"Reading {location}", min(claimed, limit) if claimed else None) as advance:
        while len(rows.words) < limit and source.has_more():  # blank lines leave a pass short of the limit
            blocks = source.take(limit - len(rows.words))
            for parsed in ordered_map(partial(parse, dim=dim, location=location), blocks):
                for token, line in zip(parsed.tokens, parsed.lines, strict=True):
                    rows.add_word(token, line)
                rows.numbers += parsed.numbers.data
                doubtful += parsed.doubtful
                advance(len(parsed.tokens))
    result = rows.finish("glove" if claimed is None else "text", claimed, source.has_more())
    if doubtful:
        result.notes.append(
            f"{counted(len(doubtful), 'row')} with more than {counted(dim, 'number')}, first at line "
            f"{doubtful[0]}; the extra ones are read as part of the word"
        )
    return result


class _Lines:
    """Cuts pieces of a file into blocks of whole lines, reading no further than it is asked to."""

    def __init__(self, pieces: Iterator[bytes], location: str) -> None:
        self._pieces, self._location = pieces, location
        self._rest, self._line = b"", 1

    def take(self, wanted: int) -> Iterator[Block]:
        while wanted:
            parts, size, count = [self._rest], len(self._rest), _newlines(self._rest)
            ended = False
            while count < wanted and (size < BLOCK or not count) and not ended:
                if size > MAX_LINE_BYTES:
                    message = (
                        f"longer than the limit of {MAX_LINE_BYTES:,} bytes; check that these are vectors"
                    )
                    raise InputError(message, self._location, self._line)
                piece = next(self._pieces, None)
                ended = piece is None
                if piece:
                    parts.append(piece)
                    size, count = size + len(piece), count + _newlines(piece)
            if not size:
                return
            data = b"".join(parts)
            if count >= wanted:
                count, end = wanted, size - len(data.split(b"\n", wanted)[-1])
            else:
                end = size if ended else data.rfind(b"\n") + 1
            block = Block(data[:end], self._line)
            self._rest, self._line, wanted = data[end:], self._line + count, wanted - count
            yield block

    def put_back(self, block: Block) -> None:
        self._rest, self._line = block.data + self._rest, block.line

    def has_more(self) -> bool:
        """Whether anything but blank lines is left."""
        while not self._rest.strip():
            blank, newline, self._rest = self._rest.rpartition(b"\n")
            self._line += _newlines(blank + newline)
            piece = next(self._pieces, None)
            if piece is None:
                return False
            self._rest = self._rest[-BLOCK:] + piece
        return True


def _newlines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # faster than bytes.count
