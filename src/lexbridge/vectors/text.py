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
from lexbridge.vectors.layout import EMBED_FIRST, SAMPLE_LINES, find_layout
from lexbridge.vectors.rows import MAX_LINE_BYTES, Collector, Rows, counted
from lexbridge.vectors.threads import ordered_map


def read(stream: Stream, location: str, limit: int, encoding: str) -> Rows:
    if encoding == "utf-8":  # parsed as bytes; only the words are decoded
        pieces = iter(partial(stream.read1, BLOCK), b"")
    else:
        pieces = (text.encode(errors="replace") for text in decode(stream, encoding, location))
    source = _Lines(pieces, location)
    source.skip_blank()
    first = source.line
    sample = b"".join(block.data for block in source.take(SAMPLE_LINES + 1))
    if sample.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise InputError(undecodable(encoding), location, 1)
    sample = sample.removeprefix(BOM_UTF8)
    dim, claimed, start = find_layout(sample, location)
    source.put_back(Block(sample[start:], first + sample.count(b"\n", 0, start)))

    rows = Collector(location, dim)
    doubtful: list[int] = []
    with progress.task(f"Reading {location}", min(claimed, limit) if claimed else None) as advance:
        while len(rows.words) < limit and source.skip_blank():  # blank lines leave a pass short of the limit
            blocks = source.take(limit - len(rows.words))
            for parsed in ordered_map(partial(parse, dim=dim, location=location), blocks):
                for token, line in zip(parsed.tokens, parsed.lines, strict=True):
                    rows.add_word(token, line)
                rows.numbers += parsed.numbers.data
                doubtful += parsed.doubtful
                advance(len(parsed.tokens))
    result = rows.finish("glove" if claimed is None else "text", claimed, more=source.skip_blank())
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
        self._rest, self.line = b"", 1

    def take(self, wanted: int) -> Iterator[Block]:
        while wanted:
            parts, size, count = [self._rest], len(self._rest), _newlines(self._rest)
            ended = False
            while count < wanted and (size < BLOCK or not count) and not ended:
                if size > MAX_LINE_BYTES:
                    message = (
                        f"longer than the limit of {MAX_LINE_BYTES:,} bytes; if this is text, {EMBED_FIRST}"
                    )
                    raise InputError(message, self._location, self.line)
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
            block = Block(data[:end], self.line)
            self._rest, self.line, wanted = data[end:], self.line + count, wanted - count
            yield block

    def put_back(self, block: Block) -> None:
        self._rest, self.line = block.data + self._rest, block.line

    def skip_blank(self) -> bool:
        """Pass over blank lines, and say whether anything is left."""
        while True:
            blank = len(self._rest) - len(self._rest.lstrip())
            self.line += self._rest.count(b"\n", 0, blank)
            more, self._rest = blank < len(self._rest), self._rest[self._rest.rfind(b"\n", 0, blank) + 1 :]
            if more or len(self._rest) > MAX_LINE_BYTES:
                return True
            piece = next(self._pieces, None)
            if piece is None:
                return False
            self._rest += piece


def _newlines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # faster than bytes.count
