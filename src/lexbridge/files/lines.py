"""From bytes to lines of text."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from contextlib import suppress

from lexbridge.errors import InputError
from lexbridge.files.reading import open_input
from lexbridge.files.streams import Location, Stream

MAX_LINE_CHARACTERS = 250_000_000  # text8, a common corpus, is one line of 100 million


def codec_name(encoding: str) -> str:
    """Python's name for a text encoding, with `utf-8-sig` as `utf-8`."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # also refuses codecs such as "hex"
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise InputError(
            f"unknown encoding {encoding!r}; give --encoding a name such as utf-8, utf-16 or cp1252"
        ) from None


def undecodable(encoding: str) -> str:
    return f"not valid {codec_name(encoding)}; name the file's encoding with --encoding (cp1252, utf-16, ...)"


def decode(stream: Stream, encoding: str, location: Location) -> Iterator[str]:
    """The text of a stream, in pieces as they arrive, without a byte-order mark."""
    decoder = codecs.getincrementaldecoder(codec_name(encoding))()
    line, mark = 1, "\ufeff"
    while True:
        data, state = stream.read1(1 << 16), decoder.getstate()
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeError:
            decoder.setstate(state)
            with suppress(UnicodeError):  # again, a byte at a time, to find the line
                for byte in data:
                    line += decoder.decode(bytes([byte])).count("\n")
            raise InputError(undecodable(encoding), location, line) from None
        if text:
            yield text.removeprefix(mark)
            line, mark = line + text.count("\n"), ""
        if not data:
            return


def read_lines(location: Location, encoding: str = "utf-8-sig") -> Iterator[str]:
    """Lines without their LF or CRLF. No other character ends a line."""
    with open_input(location) as stream:
        pending: list[str] = []
        number, length = 1, 0
        for text in decode(stream, encoding, location):
            first, *others = text.split("\n")
            pending.append(first)
            length += len(first)
            if length > MAX_LINE_CHARACTERS:
                message = f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters; split it into lines"
                raise InputError(message, location, number)
            if others:
                for line in ("".join(pending), *others[:-1]):
                    yield line.removesuffix("\r")
                pending, number, length = others[-1:], number + len(others), len(others[-1])
        if length:
            yield "".join(pending).removesuffix("\r")
