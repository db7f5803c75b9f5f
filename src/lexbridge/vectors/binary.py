"""Reading word2vec binary: a text header, then each word, a space and its float32 numbers."""

from __future__ import annotations

import re

from lexbridge.errors import InputError
from lexbridge.files.streams import BLOCK, Stream, truncated
from lexbridge.vectors.layout import HEADER, is_number
from lexbridge.vectors.rows import MAX_LINE_BYTES, Collector, Rows

_NUMERALS = re.compile(rb"[-+.,\deE\s]*")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd]")


def recognises(head: bytes) -> bool:
    """Text has the same header, so the first row decides. A faulty text row must still count as text."""
    header = HEADER.match(head)
    if not header:
        return False
    dim, body = int(header[2]), head[header.end() :].lstrip(b"\r\n")
    fields = body.partition(b"\n")[0].split()[1:]
    if sum(bool(is_number(field)) and len(field) > 1 for field in fields) >= min(dim, 3):
        return False
    _, space, rest = body.partition(b" ")
    if not space or _NUMERALS.fullmatch(rest[: 4 * dim]):
        return False
    is_row = len(fields) >= dim and all(map(is_number, fields[-dim:]))
    # Not to the end of the sample, which may lie inside a character.
    return not is_row and bool(_CONTROL.search(rest.decode(errors="replace")[:500]))


def read(stream: Stream, location: str, limit: int, encoding: str) -> Rows:
    first = b""
    while not (header := HEADER.match(first)):
        first += stream.readline()
    rows = Collector(location, int(header[2]), encoding)
    width = 4 * rows.dim
    data, start = b"", 0
    while len(rows.words) < limit:
        space = data.find(b" ", start)
        end = space + 1 + width
        if space >= 0 and end <= len(data):
            rows.add_word(data[start:space].lstrip(b"\n"))  # the C tool ends each row with a newline
            rows.numbers += data[space + 1 : end]
            start = end
        elif len(data) - start > MAX_LINE_BYTES:
            raise InputError(f"word {len(rows.words) + 1:,} has no end; the file is corrupt", location)
        elif piece := stream.read1(BLOCK):
            data, start = data[start:] + piece, 0
        elif data[start:].strip(b"\r\n"):
            raise truncated(location)
        else:
            break
    more = bool((data[start:] + stream.read(4)).strip(b"\r\n"))
    return rows.finish("binary", int(header[1]), more)
